#include "tools/variants/variant_compiler.h"

#include "ir/types/stage_traits.h"

#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include "support/diagnostics.h"
#include "support/errors.h"
#include "tools/codes.h"
#include "tools/variants/portable.h"

namespace spvmix::tools {
namespace {

constexpr uint64_t kVariantsKept = 8;

Result<Composition> load(const Variant& variant, const frontend::InputSources& sources) {
    const std::optional<Composition>& given = variant.subject().composition;
    const LoadOptions options = variant.loadOptions();
    Result<Composition> result = given ? sources.snapshot().expandEffects(*given, options) : sources.load(options);
    if (result)
        std::erase_if(result->macros, [&](const Composition::Macro& macro) { return variant.switchesOff(macro.name); });
    return result;
}

/// A stage that has variants of its own must exist.
void requireStages(const Variant& variant, StageMask stages, Diagnostics& errors) {
    const Stage stage = variant.side() == Side::Vertex ? Stage::Vertex : Stage::Fragment;
    if (variant.side() == Side::Both || stages & maskOf(stage)) return;
    const std::vector<Axis>& axes = variant.subject().axes;
    const auto axis =
        std::find_if(axes.begin(), axes.end(), [&](const Axis& each) { return each.side == variant.side(); });
    errors.push_back(makeError(
        codes::kBadVariants, fmt::format("the shader has {0} variants, but no {0} stage", nameOf(stage)), axis->place));
}

void explainSwitches(const Variant& variant, Diagnostics& diagnostics) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.location.file.empty()) diagnostic.location = variant.subject().place;
        for (const Axis& axis : variant.subject().axes) {
            if (!variant.switchesOff(axis.name) || diagnostic.code != "undeclared-name" ||
                diagnostic.subject != axis.name)
                continue;
            diagnostic.notes.push_back(
                {fmt::format("a name that is off is undefined; write '{}={{0,1}}' to use it as a number", axis.name),
                 axis.place});
        }
    }
}

}  // namespace

VariantCompiler::VariantCompiler(const BuildOptions& options, frontend::DiskSnapshot disk)
    : options_(options), disk_(std::move(disk)) {}

frontend::BatchLibrary& VariantCompiler::libraryFor(const BuildTarget& subject) {
    std::optional<frontend::BatchLibrary>& library = libraries_[subject.hasDebugInfo ? 1 : 0];
    if (!library) {
        LibraryOptions options = options_.library;
        options.debugInfo = subject.hasDebugInfo;
        options.threads = 1;
        library.emplace(options, disk_, kVariantsKept);
    }
    return *library;
}

LinkedVariant VariantCompiler::link(const Variant& variant, const StageInterfaceMatcher* fit, bool wantsFragments) {
    const BuildTarget& subject = variant.subject();
    LinkedVariant linked;
    guard(linked.diagnostics, [&] {
        const frontend::InputSources sources =
            libraryFor(subject).open(subject.input(), frontend::BatchLibrary::SearchLogging::On);
        source_.current = sources.snapshot().snapshot();
        std::optional<FragmentRecorder> recorder;
        if (wantsFragments) source_.current = recorder.emplace(source_).snapshot();

        if (subject.mixins) {
            linked.diagnostics = compileMixins(variant, sources);
        } else {
            Result<Composition> composition = load(variant, sources);
            linked.diagnostics = std::move(composition.diagnostics);
            if (composition) linkStages(variant, *composition, fit, linked);
        }
        if (hasErrors(linked.diagnostics)) return;
        linked.searches = sources.searches();
        if (recorder) linked.fragments = recorder->files();
    });
    source_.current = nullptr;
    explainSwitches(variant, linked.diagnostics);
    if (hasErrors(linked.diagnostics)) linked.parts.clear();
    return linked;
}

Diagnostics VariantCompiler::compileMixins(const Variant& variant, const frontend::InputSources& sources) const {
    const StoredMixins& stored = *variant.subject().mixins;
    Composition alone;
    alone.macros = variant.loadOptions().macros;
    Result<std::vector<Composition::Mixin>> mixins{stored.instantiations};
    if (!stored.path.empty()) mixins = sources.mixinsIn(stored.path, alone.macros);
    if (!mixins) return std::move(mixins.diagnostics);
    Diagnostics diagnostics;
    UniqueAppender appender(diagnostics);
    for (const Composition::Mixin& mixin : *mixins) {
        // This fetches all that a link would: its bases, and the defaults of its slots.
        alone.mixins = {mixin};
        appender.append(mixer_.stagesOf(alone).diagnostics);
    }
    // A slot that has to be filled is no fault in a library.
    std::erase_if(diagnostics, [](const Diagnostic& it) { return it.code == "slot-cycle"; });
    return diagnostics;
}

void VariantCompiler::linkStages(const Variant& variant, const Composition& composition,
                                 const StageInterfaceMatcher* fit, LinkedVariant& linked) {
    const BuildTarget& subject = variant.subject();
    const TimeTrace::Span span(options_.library.trace, "link", subject.name);
    const auto linkPart = [&](std::optional<Stage> stage) {
        SharedInterface shared;
        mixer::StagePairing pairing{.shared = subject.hasSides() ? &shared : nullptr};
        LinkOptions options{.setPerGroup = options_.setPerGroup,
                            .onlyStage = stage,
                            .pairing = &pairing,
                            .noDemote = options_.noDemote,
                            .fixedImageFormats = options_.fixedImageFormats,
                            .hostLayout = subject.hostLayout.get(),
                            .debugLinesOnly = !options_.target.keepsDebugVariables()};
        if (fit) fit->constrain(options, pairing);
        const Result<Program> program = mixer_.link(composition, options);
        appendNew(linked.diagnostics, program.diagnostics);
        if (program)
            linked.parts.push_back({subject.hasDebugInfo ? withoutFolders(*program) : *program, std::move(shared)});
    };

    StageMask stages = 0;
    if (subject.isHlsl()) {
        const Result<StageMask> found = mixer_.stagesOf(composition);
        appendNew(linked.diagnostics, found.diagnostics);
        stages = found.value.value_or(0);
        for (const ir::StageTraits& traits : ir::kStages)
            if (stages & stagesOf(variant.side()) & maskOf(traits.stage)) linkPart(traits.stage);
        // The linker says what is missing.
        if (found && stages == 0) linkPart(std::nullopt);
    } else {
        linkPart(std::nullopt);
        for (const LinkedVariant::Part& part : linked.parts)
            for (const EntryPoint& entry : part.program.reflection().entryPoints) stages |= maskOf(entry.stage);
    }
    if (!hasErrors(linked.diagnostics)) requireStages(variant, stages, linked.diagnostics);
}

}  // namespace spvmix::tools
