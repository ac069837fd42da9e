// spvmix pack: looks into packs, joins them, and converts them to and from other files.
#include <fmt/core.h>
#include <spvmix/pack.h>
#include <spvmix/source_paths.h>
#include <spvmix/validate.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "cli/codes.h"
#include "cli/workspace.h"
#include "ir/types/stage_traits.h"
#include "support/hash.h"
#include "support/os/files.h"

namespace spvmix::cli {
namespace {

std::vector<std::string> stageNames() {
    std::vector<std::string> names;
    names.reserve(ir::kStageCount);
    for (const ir::StageTraits& traits : ir::kStages) names.emplace_back(traits.name);
    return names;
}

constexpr size_t kMaxFileNameLength = 100;

/// Blanks become `+`, and other awkward bytes `%2F` and the like. Text that had to be cut gets a hash.
std::string asFileName(std::string_view text) {
    std::string name;
    for (const char c : text) {
        const bool isPlain =
            std::isalnum(static_cast<unsigned char>(c)) || std::string_view("_-=., ").find(c) != std::string_view::npos;
        name += isPlain ? std::string(1, c == ' ' ? '+' : c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return name.size() > kMaxFileNameLength
               ? fmt::format("{}~{:016x}", name.substr(0, kMaxFileNameLength), ir::hashBytes(text))
               : name;
}

std::string fromFileName(std::string_view name) {
    std::string text;
    for (size_t at = 0; at < name.size(); ++at) {
        const std::string_view digits = name.substr(at + 1, 2);
        uint8_t byte = 0;
        const bool isEscape =
            name[at] == '%' &&
            std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() == 2;
        text += isEscape ? static_cast<char>(byte) : name[at] == '+' ? ' ' : name[at];
        at += isEscape ? 2 : 0;
    }
    return text;
}

/// Whether `asFileName` had to cut it: a `~` of the text itself is escaped.
bool isCut(std::string_view fileName) {
    const size_t mark = fileName.rfind('~');
    return mark != std::string_view::npos && mark >= kMaxFileNameLength && fileName.size() - mark == 17;
}

/// The file beside a blob that holds a shader's whole name. It is hidden, so that `blobs/*` gives only blobs.
std::string nameFileOf(std::string_view cutName) {
    return fmt::format(".{}.name", cutName);
}

class PackCommand final : public Command {
public:
    Usage usage() override {
        return {
            "pack",
            "List, check, join, unpack or convert packs",
            {
                {"ACTION",
                 &action_,
                 "",
                 "'export' and 'import' convert to and from NVRHI blobs",
                 true,
                 {"list", "describe", "verify", "merge", "extract", "export", "import"}},
                {"FILE", &files_, "", "The packs, or for 'import' the blobs", true},
                {"-o,--output", &output_, "PATH", "The pack to write; for 'extract' and 'export', a folder"},
                {"--shader", &shader_, "NAME", "Only this shader; for 'import', its name instead of the file's"},
                {"--stage", &stage_, "", "Only this stage; for 'import', its stage instead of the file's", false,
                 stageNames()},
            },
            {
                "spvmix pack list game.pack",
                "spvmix pack merge part0.pack part1.pack -o whole.pack",
                "spvmix pack extract game.pack --shader plain --stage fragment -D FOG=1 -o unpacked",
                "spvmix pack export game.pack -o blobs",
                "spvmix pack import blobs/plain.vertex.bin blobs/plain.fragment.bin -o plain.pack",
            },
        };
    }

    /// It compiles nothing, and its `-D` picks variants.
    bool readsProjectFile() const override { return false; }

    ExitCode run(Workspace& workspace) override {
        workspace_ = &workspace;
        const bool writesFiles = action_ != "list" && action_ != "describe" && action_ != "verify";
        if (writesFiles && output_.empty()) return Workspace::refuseUsage("'pack " + action_ + "' needs -o");
        if (action_ == "import") return importBlobs();
        if (action_ == "verify") return verifyAll();
        if (action_ == "merge") return merge();
        if (files_.size() != 1) return Workspace::refuseUsage("'pack " + action_ + "' takes one pack");

        const std::optional<Pack> pack = workspace.take(Pack::open(files_[0]));
        if (!pack) return ExitCode::BadInput;
        workspace.markAsInput(files_[0]);
        if (action_ == "describe") return describe(*pack);
        const std::vector<PackVariant> chosen = choose(*pack);
        if (action_ == "list") return list(chosen);
        if (chosen.empty() && (isFiltered() || action_ == "export"))
            return workspace.fail(files_[0], codes::kNoInput, "the pack has no such variant");
        return action_ == "extract" ? extract(*pack, chosen) : exportBlobs(*pack, chosen);
    }

private:
    bool isFiltered() const { return !shader_.empty() || !stage_.empty() || !workspace_->loadOptions().macros.empty(); }

    std::vector<PackVariant> choose(const Pack& pack) const {
        const std::vector<Composition::Macro>& defines = workspace_->loadOptions().macros;
        std::vector<PackVariant> chosen;
        for (size_t i = 0; i < pack.variantCount(); ++i) {
            const PackVariant variant = pack.variant(i);
            const auto isDefined = [&](const Composition::Macro& define) {
                return fmt::format(" {} ", variant.key).find(fmt::format(" {}={} ", define.name, define.value)) !=
                       std::string::npos;
            };
            if ((shader_.empty() || variant.shader == shader_) && (stage_.empty() || nameOf(variant.stage) == stage_) &&
                std::all_of(defines.begin(), defines.end(), isDefined))
                chosen.push_back(variant);
        }
        return chosen;
    }

    ExitCode list(const std::vector<PackVariant>& variants) {
        std::string text;
        for (const PackVariant& variant : variants)
            text += fmt::format("{}\t{}\t{}\t{}\n", variant.shader, nameOf(variant.stage), variant.code.size(),
                                variant.key);
        return workspace_->write(output_.empty() ? "-" : output_, text);
    }

    ExitCode describe(const Pack& pack) {
        if (shader_.empty())
            return Workspace::refuseUsage("'pack describe' needs --shader, with a surface's or family's name");
        const std::string_view json = pack.description(shader_);
        if (json.empty())
            return workspace_->fail(pack.name(), codes::kNoInput,
                                    fmt::format("the pack has no surface or family '{}'", shader_));
        return workspace_->write(output_.empty() ? "-" : output_, json);
    }

    /// Beyond what opening checks: that each module is valid, and each reflection and fragment can be read.
    Diagnostics verify(const Pack& pack) const {
        std::set<const char*> seen;
        for (size_t i = 0; i < pack.variantCount(); ++i) {
            const PackVariant variant = pack.variant(i);
            Diagnostics faults;
            if (!variant.reflection.empty() && seen.insert(variant.reflection.data()).second)
                faults = decodeProgram({}, variant.reflection).diagnostics;
            if (faults.empty() && !variant.words().empty() && seen.insert(variant.code.data()).second)
                faults = validate(variant.words());
            if (faults.empty()) continue;
            faults[0].location = {pack.name()};
            faults[0].notes.push_back(
                {fmt::format("in the {} stage of '{}' {}", nameOf(variant.stage), variant.shader, variant.key)});
            return faults;
        }
        return pack.fragments().empty() ? Diagnostics{} : loadFragments(pack).diagnostics;
    }

    ExitCode verifyAll() {
        bool areSound = true;
        for (const std::string& file : files_) {
            const std::optional<Pack> pack = workspace_->take(Pack::open(file));
            const bool isSound = pack && workspace_->report(verify(*pack));
            if (isSound) {
                workspace_->write("-", fmt::format("{}: sound, with {} variants for {} and {} fragments\n", file,
                                                   pack->variantCount(), pack->target(), pack->fragments().size()));
            }
            areSound &= isSound;
        }
        return areSound ? ExitCode::Success : ExitCode::BadInput;
    }

    ExitCode save(PackWriter& writer) {
        // Other commands write HLSL, so the workspace allows this.
        if (isHlslPath(output_) && isFile(output_))
            return workspace_->fail(output_, codes::kOutputIsInput, "the output would replace an input");
        const std::optional<std::string> bytes = workspace_->take(writer.finish());
        return bytes ? workspace_->write(output_, *bytes) : ExitCode::BadInput;
    }

    // The output may be one of the packs: it then only gains.
    ExitCode merge() {
        if (isFiltered()) return Workspace::refuseUsage("'pack merge' takes whole packs");
        std::optional<PackWriter> writer;
        for (const std::string& file : files_) {
            const std::optional<Pack> pack = workspace_->take(Pack::open(file));
            if (!pack) return ExitCode::BadInput;
            if (!writer) writer.emplace(pack->target());
            writer->merge(*pack);
        }
        return save(*writer);
    }

    bool saveIn(const std::string& name, std::string_view bytes) {
        const std::string path = joinPath(output_, name);
        makeFolders(std::string(folderOf(path)));  // Writing reports a failure.
        return workspace_->write(path, bytes) == ExitCode::Success;
    }

    ExitCode extract(const Pack& pack, const std::vector<PackVariant>& variants) {
        const std::string extension = pack.target() == "spirv" ? "spv" : asFileName(pack.target());
        for (const PackVariant& variant : variants) {
            const std::string stem = fmt::format("{}.{}{}{}", asFileName(variant.shader), nameOf(variant.stage),
                                                 variant.key.empty() ? "" : ".", asFileName(variant.key));
            if (!saveIn(fmt::format("{}.{}", stem, extension), variant.code)) return ExitCode::BadInput;
            if (!variant.targetBindings.empty() && !saveIn(stem + ".bindings.json", variant.targetBindings))
                return ExitCode::BadInput;
            if (variant.reflection.empty()) continue;
            const std::optional<Program> program = workspace_->take(decodeProgram({}, variant.reflection));
            if (!program || !saveIn(stem + ".json", toJson(program->reflection()))) return ExitCode::BadInput;
        }
        if (isFiltered()) return ExitCode::Success;
        for (const PackItem& fragment : pack.fragments())
            if (!saveIn("fragments/" + asFileName(stemOf(fragment.name)) + ".spv", fragment.bytes))
                return ExitCode::BadInput;
        return ExitCode::Success;
    }

    ExitCode exportBlobs(const Pack& pack, const std::vector<PackVariant>& variants) {
        if (!workspace_->loadOptions().macros.empty())
            return Workspace::refuseUsage("a blob holds every variant, so 'pack export' takes no -D");
        std::set<std::pair<std::string_view, Stage>> done;
        for (const PackVariant& variant : variants) {
            if (!done.emplace(variant.shader, variant.stage).second) continue;
            const std::string stem = asFileName(variant.shader);
            if (isCut(stem) && !saveIn(nameFileOf(stem), variant.shader)) return ExitCode::BadInput;
            const std::string name = fmt::format("{}.{}.bin", stem, nameOf(variant.stage));
            if (!saveIn(name, exportNvrhiBlob(pack, variant.shader, variant.stage))) return ExitCode::BadInput;
        }
        return ExitCode::Success;
    }

    /// The name of the shader that `exportBlobs` would write to `file`. Nothing after an error.
    std::optional<std::string> shaderNameOf(const std::string& file, std::string_view stem) {
        if (!isCut(stem)) return fromFileName(stem);
        const std::string nameFile = joinPath(folderOf(file), nameFileOf(stem));
        std::string name;
        if (!readFile(nameFile, UINT32_MAX, name) && asFileName(name) == stem) return name;
        workspace_->fail(file, codes::kNoInput,
                         fmt::format("the shader's name was cut to fit a file's; put '{}' from the export beside the "
                                     "blob, or give --shader",
                                     nameFileOf(stem)));
        return std::nullopt;
    }

    ExitCode importBlobs() {
        const std::vector<std::string> stages = stageNames();
        PackWriter writer;
        for (const std::string& file : files_) {
            const std::string_view stem = stemOf(file);
            const std::string_view suffix = stem.substr(stem.rfind('.') + 1);
            const bool namesStage = suffix != stem && std::find(stages.begin(), stages.end(), suffix) != stages.end();
            if (!namesStage && stage_.empty())
                return Workspace::refuseUsage("'" + file + "' is not named like NAME.vertex.bin, so give --stage");
            const auto stage =
                std::find(stages.begin(), stages.end(), stage_.empty() ? suffix : std::string_view(stage_)) -
                stages.begin();
            const std::optional<std::string> shader =
                shader_.empty() ? shaderNameOf(file, namesStage ? stemOf(stem) : stem) : shader_;
            if (!shader) return ExitCode::BadInput;

            std::string blob;
            if (const std::error_code error = readFile(file, UINT32_MAX, blob))
                return workspace_->fail(file, codes::kNoInput, "the file cannot be read: " + error.message());
            workspace_->markAsInput(file);
            if (!workspace_->report(importNvrhiBlob(blob, *shader, ir::kStages.at(stage).stage, writer, file)))
                return ExitCode::BadInput;
        }
        return save(writer);
    }

    Workspace* workspace_ = nullptr;
    std::string action_;
    std::vector<std::string> files_;
    std::string output_;
    std::string shader_;
    std::string stage_;
};

}  // namespace

std::unique_ptr<Command> makePackCommand() {
    return std::make_unique<PackCommand>();
}

}  // namespace spvmix::cli
