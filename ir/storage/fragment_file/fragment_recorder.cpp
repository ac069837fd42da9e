// Notes what links ask for, and names the files so that compiling again replaces them.
#include <fmt/core.h>
#include <spvmix/fragment_recorder.h>

#include <map>
#include <mutex>
#include <unordered_map>

#include "ir/fragment/snapshot.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "support/stack.h"

namespace spvmix {

class FragmentRecorder::Recording final : public ir::FragmentSnapshot {
public:
    explicit Recording(std::shared_ptr<const ir::FragmentSnapshot> source) : source_(std::move(source)) {}

    const ir::ResolvedFragment* find(const ir::FragmentRequest& request, Diagnostics& errors) const override {
        const ir::ResolvedFragment* found = source_->find(request, errors);
        const std::lock_guard lock(mutex_);
        if (found && !noted_.contains(found)) ir::withStack(ir::kWalkStackBytes, [&] { note(*found); });
        return found;
    }

    std::string sourceLine(std::string_view file, uint32_t line) const override {
        return source_->sourceLine(file, line);
    }

    void addSources(const ir::ResolvedFragment& resolved, std::vector<UsedSource>& sources) const override {
        source_->addSources(resolved, sources);
    }

    std::vector<FragmentFile> files() const {
        const std::lock_guard lock(mutex_);
        // One name can still cover several fragments, if macros change the interface of a slot's type.
        std::map<std::string, std::map<ir::Hash, const ir::Fragment*>> variantsByName;
        for (const auto& [resolved, macros] : noted_) {
            const ir::Fragment& fragment = *resolved->fragment;
            ir::Hash variant = 0;
            for (const ir::Dependency& used : fragment.dependencies) variant = ir::combine(variant, used.interfaceHash);
            variantsByName[stemOf(fragment.self(), macros)].emplace(variant, &fragment);
        }
        std::vector<FragmentFile> files;
        for (const auto& [stem, variants] : variantsByName) {
            size_t count = 0;
            for (const auto& [variant, fragment] : variants) {
                const std::string suffix = ++count == 1 ? "" : fmt::format(".{}", count);
                files.push_back({stem + suffix + ".spv", ir::writeFragment(*fragment)});
            }
        }
        return files;
    }

private:
    static std::string stemOf(const ir::ShaderRef& shader, ir::Hash macros) {
        // A plain HLSL file is named by its path.
        std::string name = shader.name.text.substr(shader.name.text.rfind('/') + 1);
        const bool isWhole = name == shader.name.text && shader.arguments.size() == shader.linkArguments.size();
        if (macros == 0 && isWhole) return name;
        return fmt::format("{}-{:012x}", name, ir::combine(shader.compileKey, macros) >> 16);
    }

    /// Bases first, on a stack of its own.
    void note(const ir::ResolvedFragment& root) const {
        std::vector<const ir::ResolvedFragment*> open{&root};
        while (!open.empty()) {
            const ir::ResolvedFragment* resolved = open.back();
            const size_t waiting = open.size();
            for (const ir::ResolvedFragment* base : resolved->bases) {
                if (!noted_.contains(base)) open.push_back(base);
            }
            if (open.size() > waiting) continue;
            if (!noted_.contains(resolved)) noted_.emplace(resolved, hashMacros(*resolved));
            open.pop_back();
        }
    }

    /// Of the composition's macros that it and its bases read; 0 if there are none.
    ir::Hash hashMacros(const ir::ResolvedFragment& resolved) const {
        ir::Hash macros = 0;
        for (const ir::MacroRead& macro : resolved.fragment->macros) {
            if (macro.value) macros = ir::combine(macros, ir::hashBytes(macro.name), ir::hashBytes(*macro.value));
        }
        for (const ir::ResolvedFragment* base : resolved.bases) {
            if (const ir::Hash inherited = noted_.at(base)) macros = ir::combine(macros, inherited);
        }
        return macros;
    }

    std::shared_ptr<const ir::FragmentSnapshot> source_;
    mutable std::mutex mutex_;
    mutable std::unordered_map<const ir::ResolvedFragment*, ir::Hash> noted_;
};

FragmentRecorder::FragmentRecorder(const FragmentSource& source)
    : recording_(std::make_shared<Recording>(source.snapshot())) {}

std::vector<FragmentFile> FragmentRecorder::files() const {
    return recording_->files();
}

std::shared_ptr<const ir::FragmentSnapshot> FragmentRecorder::snapshot() const {
    return recording_;
}

}  // namespace spvmix
