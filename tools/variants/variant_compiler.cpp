#include "tools/variants/variant_compiler.h"

#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include "frontend/cache/source_snapshot.h"
#include "frontend/library/loader.h"
#include "support/diagnostics.h"
#include "support/errors.h"
#include "tools/codes.h"
#include "tools/variants/portable.h"

namespace spvmix::tools {
namespace {

constexpr uint64_t kVariantsKept = 8;

void switchOff(const Variant& variant, Composition& node) {
    std::erase_if(node.macros, [&](const Composition::Macro& macro) { return variant.switchesOff(macro.name); });
}

Result<Composition> load(const Variant& variant, const frontend::SourceSnapshot& version) {
    const BuildTarget& subject = variant.subject();
    const LoadOptions options = variant.loadOptions();
    frontend::Loader loader(version, options.macros);
    Result<Composition> result;
    if (subject.composition) {
        result = frontend::expandEffects(*subject.composition, options.parameters, loader);
    } else if (subject.file.empty()) {
        result = loader.load(subject.effect, frontend::InputKind::Name, options.parameters, options.pass);
    } else {
        result = loader.load(subject.file, frontend::classifyInput(subject.file, version.sources()), options.parameters,
                             options.pass);
    }
    if (!result) return result;
    switchOff(variant, *result);
    result->macros.insert(result->macros.end(), options.macros.begin(), options.macros.end());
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

frontend::SourceSettings sourceSettingsOf(const BuildTarget& subject, std::shared_ptr<frontend::DiskView> disk) {
    frontend::SourceSettings settings{.searchPaths = subject.searchPaths, .disk = std::move(disk)};
    if (!subject.file.empty() &&
        frontend::classifyInput(subject.file, frontend::Sources(settings)) == frontend::InputKind::SourceFile)
        settings.give(subject.file);
    return settings;
}

VariantCompiler::VariantCompiler(const BuildOptions& options, std::shared_ptr<frontend::DiskView> disk)
    : options_(options), disk_(std::move(disk)) {}

std::shared_ptr<frontend::CompileCache> VariantCompiler::storeFor(const BuildTarget& subject) {
    std::shared_ptr<frontend::CompileCache>& store = stores_[subject.hasDebugInfo ? 1 : 0];
    if (!store) {
        LibraryOptions library = options_.library;
        library.debugInfo = subject.hasDebugInfo;
        library.threads = 1;
        store = std::make_shared<frontend::CompileCache>(library);
    }
    if (++linkCount_ % kVariantsKept == 0) {
        for (const std::shared_ptr<frontend::CompileCache>& each : stores_)
            if (each) each->forEachShelf([&](auto& shelf) { shelf.dropUnusedSince(linkCount_ - kVariantsKept); });
    }
    return store;
}

LinkedVariant VariantCompiler::link(const Variant& variant, const StageInterfaceMatcher* fit, bool wantsFragments) {
    const BuildTarget& subject = variant.subject();
    LinkedVariant linked;
    frontend::SearchLog log;
    frontend::guard(linked.diagnostics, [&] {
        frontend::SourceSettings settings = sourceSettingsOf(subject, disk_);
        settings.log = &log;
        std::shared_ptr<frontend::CompileCache> store = storeFor(subject);
        const auto version = std::make_shared<const frontend::SourceSnapshot>(std::move(store), settings, linkCount_);
        source_.current = version;
        std::optional<FragmentRecorder> recorder;
        if (wantsFragments) source_.current = recorder.emplace(source_).snapshot();

        Result<Composition> composition = load(variant, *version);
        linked.diagnostics = std::move(composition.diagnostics);
        if (composition) linkStages(variant, *composition, fit, linked);
        if (hasErrors(linked.diagnostics)) return;
        describeSearches(std::exchange(log, {}), version->sources(), subject, linked.searches);
        if (recorder) linked.fragments = recorder->files();
    });
    source_.current = nullptr;
    explainSwitches(variant, linked.diagnostics);
    if (hasErrors(linked.diagnostics)) linked.parts.clear();
    return linked;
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
                            .fixedImageFormats = options_.fixedImageFormats};
        if (fit) fit->constrain(options, pairing);
        const Result<Program> program = mixer_.link(composition, options);
        frontend::appendNew(linked.diagnostics, program.diagnostics);
        if (program)
            linked.parts.push_back({subject.hasDebugInfo ? withoutFolders(*program) : *program, std::move(shared)});
    };

    StageMask stages = 0;
    if (subject.isHlsl()) {
        const Result<StageMask> found = mixer_.stagesOf(composition);
        frontend::appendNew(linked.diagnostics, found.diagnostics);
        stages = found.value.value_or(0);
        for (const Stage stage : {Stage::Vertex, Stage::Fragment, Stage::Compute})
            if (stages & stagesOf(variant.side()) & maskOf(stage)) linkPart(stage);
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
