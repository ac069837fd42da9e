#include <spvmix/shader_mixer.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "ir/spirv/module_writer.h"
#include "mixer/explain/explain.h"
#include "mixer/explain/link_facts.h"
#include "mixer/state/passes.h"

namespace spvmix {

using namespace mixer;

bool mixer::runPasses(Link& link, ir::ModuleWriter& writer) {
    buildTree(link);
    if (link.errorCount) return false;
    orderEntries(link);
    choosePolicy(link);
    mergeStreams(link);
    findEntryPoints(link);
    if (link.errorCount) return false;
    link.choices ? bindChoices(link) : bindSymbols(link);
    if (link.errorCount) return false;
    // From here on every symbol has a target, and no call is recursive.
    analyseUsage(link);
    if (link.choices) uniteStreamUses(link);
    deriveInterfaces(link);
    collectParameters(link);
    if (link.errorCount) return false;
    numberBindings(link);
    if (link.errorCount) return false;
    emitModule(link, writer);
    addDebugInfo(link, writer);
    if (const StagePairing* pairing = link.options.pairing; pairing && pairing->shared)
        *pairing->shared = describeSharedInterface(link);
    if (link.options.sources && !link.errorCount) *link.options.sources = listSources(link);
    return !link.errorCount;
}

namespace {

/// Runs the passes as far as they get, and lets `inspect` look at the link. It is told whether they all ran.
template <class Inspect>
auto inspectLink(const FragmentSource& source, const Composition& composition, const LinkOptions& options,
                 Inspect inspect) {
    return ir::withStack(ir::kCompilerStackBytes, [&] {
        ir::Arena arena(64 << 10);
        const std::shared_ptr<const ir::FragmentSnapshot> snapshot = source.snapshot();
        Link link(arena, *snapshot, composition, options);
        ir::ModuleWriter writer(arena);
        return inspect(link, runPasses(link, writer));
    });
}

}  // namespace

/// Keeps the arenas of finished links for later ones, without a lock.
class ShaderMixer::ScratchPool {
public:
    ScratchPool() = default;
    ScratchPool(const ScratchPool&) = delete;
    ScratchPool& operator=(const ScratchPool&) = delete;
    ~ScratchPool() {
        for (Slot& slot : slots_) delete slot.arena.load();
    }

    template <class Value, class Finish>
    Result<Value> link(const FragmentSource& source, const Composition& composition, const LinkOptions& options,
                       Finish finish) {
        bool needsCompiler = false;
        Result<Value> result = attempt<Value>(source, composition, options, finish,
                                              ir::hasStack(ir::kCompilerStackBytes) ? nullptr : &needsCompiler);
        if (!needsCompiler) return result;
        return ir::onNewStack(ir::kCompilerStackBytes,
                              [&] { return attempt<Value>(source, composition, options, finish, nullptr); });
    }

private:
    template <class Value, class Finish>
    Result<Value> attempt(const FragmentSource& source, const Composition& composition, const LinkOptions& options,
                          Finish finish, bool* needsCompiler) {
        // A thread goes back to the same slot, and so finds memory that its own core has cached.
        const size_t thread = std::hash<std::thread::id>()(std::this_thread::get_id());
        const size_t at = ir::combine(0, thread) % slots_.size();
        std::unique_ptr<ir::Arena> arena = take(at);

        const std::shared_ptr<const ir::FragmentSnapshot> snapshot = source.snapshot();
        Link link(*arena, *snapshot, composition, options);
        link.needsCompiler = needsCompiler;
        const Clock::rep now = Clock::now().time_since_epoch().count();
        link.isCold = Clock::duration(now - slots_[at].lastStart.exchange(now, std::memory_order_relaxed)) > kColdAfter;
        ir::ModuleWriter writer(*arena);
        Result<Value> result;
        if (runPasses(link, writer)) result.value.emplace(finish(link, writer));
        result.diagnostics = std::move(link.diagnostics);

        arena->reset();
        putBack(at, std::move(arena));
        return result;
    }

    using Clock = std::chrono::steady_clock;

    /// Links that start closer together than this find their data cached, and prefetching would only slow them.
    static constexpr std::chrono::microseconds kColdAfter{500};
    static constexpr size_t kFirstChunkBytes = 512 << 10;

    struct alignas(64) Slot {
        std::atomic<ir::Arena*> arena;
        std::atomic<Clock::rep> lastStart;
    };

    // Takes a cached arena. Threads may share a home slot; the one that finds it empty or full tries those after it.
    std::unique_ptr<ir::Arena> take(size_t at) {
        for (size_t step = 0; step < slots_.size(); ++step) {
            std::atomic<ir::Arena*>& slot = slots_[(at + step) % slots_.size()].arena;
            if (!slot.load(std::memory_order_relaxed)) continue;
            if (ir::Arena* arena = slot.exchange(nullptr)) return std::unique_ptr<ir::Arena>(arena);
        }
        return std::make_unique<ir::Arena>(kFirstChunkBytes);
    }

    void putBack(size_t at, std::unique_ptr<ir::Arena> arena) {
        for (size_t step = 0; step < slots_.size() && arena; ++step)
            arena.reset(slots_[(at + step) % slots_.size()].arena.exchange(arena.release()));
    }

    std::array<Slot, 64> slots_{};
};

ShaderMixer::ShaderMixer(const FragmentSource& source) : source_(source), scratch_(std::make_unique<ScratchPool>()) {}

ShaderMixer::~ShaderMixer() = default;

Result<Program> ShaderMixer::link(const Composition& composition, const LinkOptions& options) const {
    return scratch_->link<Program>(source_, composition, options, makeProgram);
}

Result<StageMask> ShaderMixer::stagesOf(const Composition& composition) const {
    constexpr size_t kTreeBytes = 64 << 10;
    ir::Arena arena(kTreeBytes);
    const std::shared_ptr<const ir::FragmentSnapshot> snapshot = source_.snapshot();
    const LinkOptions options;
    Link link(arena, *snapshot, composition, options);
    buildTree(link);
    if (link.errorCount) return {.diagnostics = std::move(link.diagnostics)};
    orderEntries(link);
    choosePolicy(link);
    pickEntryMethods(link);
    StageMask stages = 0;
    for (const LinkedStage& stage : link.stages)
        if (stage.exists) stages |= maskOf(stage.stage);
    return {stages, std::move(link.diagnostics)};
}

Result<std::string> ShaderMixer::explain(const Composition& composition, ExplainFormat format) const {
    return scratch_->link<std::string>(source_, composition, {}, [format](Link& link, const ir::ModuleWriter&) {
        return ir::withStack(ir::kWalkStackBytes,
                             [&] { return format == ExplainFormat::Dot ? explainAsDot(link) : explainAsText(link); });
    });
}

Result<LinkFacts> mixer::gatherFacts(const FragmentSource& source, const Composition& composition) {
    constexpr size_t kScratchBytes = 512 << 10;
    ir::Arena arena(kScratchBytes);
    const std::shared_ptr<const ir::FragmentSnapshot> snapshot = source.snapshot();
    const LinkOptions options;
    Link link(arena, *snapshot, composition, options);
    ir::ModuleWriter writer(arena);
    if (!runPasses(link, writer)) return {.diagnostics = std::move(link.diagnostics)};
    LinkFacts facts = factsOf(link);
    return {std::move(facts), std::move(link.diagnostics)};
}

Result<Outline> mixer::outlineOf(const FragmentSource& source, const Composition& composition,
                                 const LinkOptions& options) {
    return inspectLink(source, composition, options, [](Link& link, bool) -> Result<Outline> {
        if (link.errorCount && link.entries.span().empty()) return {.diagnostics = std::move(link.diagnostics)};
        return {makeOutline(link)};
    });
}

Result<std::string> mixer::explainName(const FragmentSource& source, const Composition& composition,
                                       std::string_view name) {
    return inspectLink(source, composition, {}, [&](Link& link, bool isLinked) -> Result<std::string> {
        if (!isLinked) return {.diagnostics = std::move(link.diagnostics)};
        return explainOneName(link, name);
    });
}

}  // namespace spvmix
