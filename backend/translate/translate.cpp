// The steps from a program to a target's code: split, optimise, validate, and then strip or cross-compile.
#include <spvmix/target.h>
#include <spvmix/validate.h>

#include <algorithm>

#include "backend/adapt/adapt.h"
#include "backend/codes.h"
#include "backend/cross/cross.h"
#include "backend/cross/slots.h"
#include "backend/rewrite/rewrite.h"
#include "support/diagnostics.h"

namespace spvmix {
namespace {

using backend::ParsedModule;
using backend::Words;

class Translator {
public:
    Translator(const Program& program, const TargetOptions& options, const backend::SlotCounts* reserved)
        : program_(program), reflection_(program.reflection()), options_(options), reserved_(reserved) {}

    Result<std::vector<TargetCode>> translate() {
        errors_ = backend::checkPipeline(reflection_, options_.target);
        if (isText() && (options_.strictFloats || options_.hlslDecorations || !options_.entryPointName.empty())) {
            errors_.push_back(makeError(backend::codes::kTargetOption,
                                        "only SPIR-V can have strict floats, HLSL decorations or another entry name"));
        }
        if (!errors_.empty()) return {.diagnostics = std::move(errors_)};

        if (!options_.keepsDebugVariables()) reduced_ = backend::withoutDebugRecords(program_.words());
        std::vector<TargetCode> code;
        if (isText()) {
            const std::vector<backend::StageModule> stages = split();
            if (errors_.empty()) return backend::crossCompile(stages, reflection_, options_.target, reserved_);
        } else if (options_.splitStages) {
            for (const backend::StageModule& module : split())
                code.push_back(asCode(module.words, maskOf(module.stage)));
        } else {
            code.push_back(asCode(finish(adjusted({source().begin(), source().end()})), ~StageMask{0}));
        }
        if (!errors_.empty()) return {.diagnostics = std::move(errors_)};
        return {std::move(code)};
    }

private:
    std::span<const uint32_t> source() const { return reduced_ ? std::span(*reduced_) : program_.words(); }
    bool isText() const { return options_.target != Target::Spirv; }
    bool optimises() const { return options_.optimisation != Optimisation::None; }
    void add(const Diagnostics& errors) { errors_.insert(errors_.end(), errors.begin(), errors.end()); }

    std::optional<ParsedModule> parse(std::span<const uint32_t> words) {
        std::optional<ParsedModule> module = ParsedModule::parse(words);
        if (!module) {
            errors_.push_back(makeError(backend::codes::kInvalidModule, "the module is malformed"));
        }
        return module;
    }

    std::vector<backend::StageModule> split() {
        std::vector<backend::StageModule> stages;
        const std::optional<ParsedModule> whole = parse(source());
        if (!whole) return stages;
        for (const EntryPoint& entry : reflection_.entryPoints) {
            Words words = adjusted(backend::extractStages(*whole, maskOf(entry.stage)));
            if (needsImageFormats(entry.stage)) words = withImageFormats(std::move(words));
            const std::optional<ParsedModule> module = isText() ? parse(words) : std::nullopt;
            if (module) add(backend::checkFeatures(*module, entry.stage, options_.target));
            // A GLSL parameter cannot have an image's format.
            const bool isGlsl = options_.target == Target::Glsl || options_.target == Target::Essl;
            const bool inlines = module && isGlsl && backend::passesImages(*module);
            if (module && options_.target == Target::Essl) {
                const Stage next = &entry == &reflection_.entryPoints.back() ? Stage::Fragment : (&entry)[1].stage;
                words = backend::splitVaryings(*module, entry.stage, next);
            }
            Words unoptimised = isText() && optimises() ? words : Words();
            stages.push_back({entry.stage, finish(std::move(words), inlines), std::move(unoptimised)});
        }
        return stages;
    }

    /// GLSL ES needs every image's format, and SPIRV-Cross takes an HLSL image's element type from its format.
    bool needsImageFormats(Stage stage) const {
        if (options_.target != Target::Essl && options_.target != Target::Hlsl) return false;
        return std::any_of(reflection_.resources.begin(), reflection_.resources.end(), [&](const Resource& resource) {
            return resource.stages & maskOf(stage) && backend::lacksFormat(resource);
        });
    }

    Words withImageFormats(Words words) {
        std::optional<ParsedModule> module = parse(words);
        if (module && backend::passesImages(*module)) {
            Result<Words> inlined = backend::optimise(words, Optimisation::None);
            add(inlined.diagnostics);
            if (!inlined) return words;
            words = std::move(*inlined);
            module = parse(words);
        }
        return module ? backend::nameImageFormats(*module, reflection_) : words;
    }

    /// `step` gives the module's new words, or errors.
    template <class Step>
    void rewrite(Words& words, const Step& step) {
        const std::optional<ParsedModule> module = errors_.empty() ? parse(words) : std::nullopt;
        if (!module) return;
        Result<Words> result{step(*module)};
        add(result.diagnostics);
        if (result) words = std::move(*result);
    }

    /// Makes the changes that alter results, and so come before the optimiser and any cross-compiler.
    Words adjusted(Words words) {
        if (options_.invertY || options_.dxPositionW || options_.zeroBasedInstance || options_.zeroBasedVertex) {
            rewrite(words, [&](const ParsedModule& module) { return backend::adjustBuiltIns(module, options_); });
        }
        if (options_.strictFloats) rewrite(words, backend::makeFloatsStrict);
        return words;
    }

    void fitToHost(Words& words) {
        constexpr uint32_t kLinkedMinorVersion = 4;
        if (options_.namesBuffers || options_.hlslDecorations) rewrite(words, backend::nameBuffers);
        if (options_.hlslDecorations) {
            rewrite(words,
                    [&](const ParsedModule& module) { return backend::addHlslDecorations(module, reflection_); });
        }
        if (const std::string& name = options_.entryPointName; !name.empty()) {
            rewrite(words, [&](const ParsedModule& module) { return backend::renameEntryPoints(module, name); });
        }
        if (const uint32_t version = options_.spirvMinorVersion; version < kLinkedMinorVersion) {
            rewrite(words, [&](const ParsedModule& module) { return backend::lowerVersion(module, version); });
        }
        if (!options_.extensions.empty()) add(backend::checkExtensions(words, options_));
    }

    Words finish(Words words, bool inlines = false) {
        if ((optimises() || inlines) && errors_.empty()) {
            Result<Words> optimised = backend::optimise(words, options_.optimisation);
            add(optimised.diagnostics);
            if (optimised) words = std::move(*optimised);
        }
        if (!isText()) fitToHost(words);
        if (options_.strip && !isText()) words = backend::strip(words);
        if (options_.validate) {
            const bool isScalar = needsScalarBlockLayout(reflection_.layout);
            add(validate(words, isScalar ? ModuleKind::ScalarLayoutProgram : ModuleKind::Program));
        }
        return words;
    }

    TargetCode asCode(const Words& words, StageMask stages) const {
        TargetCode code{.bytes = {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)}};
        for (const EntryPoint& entry : reflection_.entryPoints) {
            if (!(stages & maskOf(entry.stage))) continue;
            code.entryPoint = code.stages ? "" : options_.entryPointName.empty() ? entry.name : options_.entryPointName;
            code.stages |= maskOf(entry.stage);
        }
        for (const backend::Descriptor& descriptor : backend::descriptorsOf(reflection_)) {
            if (descriptor.isPushConstant || !(descriptor.stages & stages)) continue;
            code.bindings.push_back({.key = std::string(descriptor.key),
                                     .space = descriptor.set,
                                     .slot = descriptor.binding,
                                     .count = descriptor.count()});
        }
        return code;
    }

    const Program& program_;
    const Reflection& reflection_;
    const TargetOptions& options_;
    const backend::SlotCounts* reserved_;
    std::optional<Words> reduced_;  // The program, less the debug information that the target cannot take.
    Diagnostics errors_;
};

}  // namespace

Result<std::vector<TargetCode>> translate(const Program& program, const TargetOptions& options) {
    return Translator(program, options, nullptr).translate();
}

Result<std::vector<TargetCode>> backend::translateApart(const Program& program, const TargetOptions& options,
                                                        const SlotCounts& reserved) {
    return Translator(program, options, &reserved).translate();
}

void backend::reserveSlots(std::span<const TargetCode> code, SlotCounts& reserved) {
    for (const TargetCode& stage : code) {
        if (stage.stages & (maskOf(Stage::Fragment) | maskOf(Stage::Compute))) continue;
        for (const TargetBinding& binding : stage.bindings) {
            uint32_t& count = reserved[static_cast<size_t>(binding.slotClass)];
            count = std::max(count, binding.slot + binding.count);
        }
    }
}

}  // namespace spvmix
