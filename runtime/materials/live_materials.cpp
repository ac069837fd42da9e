#include <spvmix/live_materials.h>

#include <algorithm>
#include <future>
#include <map>
#include <set>

#include "runtime/materials/stand_in.h"
#include "runtime/parameters/store.h"
#include "runtime/program/compile_queue.h"
#include "runtime/rehearsal/warm_up_draw.h"
#include "support/diagnostics.h"
#include "support/errors.h"

namespace spvmix {

using namespace runtime;

class LiveMaterials::State {
public:
    State(const Device& device, const FragmentSource& source, const PipelineState& state,
          const LiveMaterialOptions& options)
        : device_(device),
          source_(source),
          mixer_(source),
          link_(options.link),
          state_(state),
          familyState_(state),
          queue_(options.builder),
          rehearses_(gainsByRehearsal(*device.state()->gpu)) {
        familyState_.zeroMissingAttributes = true;  // The material's own pipeline checks those that it reads.
    }

    std::shared_ptr<LiveProgram> addFamily(const Composition& composition) {
        Family family = require(Family::link(source_, composition, link_));
        for (const Selector& selector : family.selectors())
            if (!selector.from.empty())
                fail(codes::kPipelineMismatch, "the runtime cannot set '{}', as it is no uniform", selector.key);
        const Pipeline pipeline = start(family.program(), familyState_);
        queue_.push(pipeline.state()->compilation);
        require(pipeline.wait());
        families_.push_back({std::move(family), pipeline, std::make_shared<LiveProgram>(pipeline)});
        return families_.back().example;
    }

    /// Makes `program` if it is null.
    Diagnostics show(std::shared_ptr<LiveProgram>& program, const Composition& material) {
        Result<Program> linked = mixer_.link(material, link_);
        if (!linked) return std::move(linked.diagnostics);
        Diagnostics warnings = std::move(linked.diagnostics);
        const Pipeline own = start(*linked, state_);
        const bool isWarm = own.handle() != VK_NULL_HANDLE && (!rehearses_ || warm_.contains(own.state()->compilation));
        const Prepared* family = nullptr;
        const std::optional<Pipeline> now = isWarm ? own : findStandIn(material, *linked, family, warnings);

        if (!program) {
            program = std::make_shared<LiveProgram>(now.value_or(own));
        } else if (now) {
            appendNew(warnings, program->swap(*now));
        }
        if (family) fillIn(*program, *family);
        if (isWarm) {
            pending_.erase(program);
        } else {
            // The driver would compete with the frame that asks, so it starts at the next one unless it has to.
            if (!family) queue_.push(own.state()->compilation);
            pending_.insert_or_assign(program, Pending{own, !family});
        }
        return warnings;
    }

    Diagnostics update() {
        Diagnostics report;
        if (rehearsal_.valid() && rehearsal_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            report = rehearsal_.get();
        std::vector<WarmUpDraw> draws;
        std::map<const Compilation*, size_t> places;  // Instances of one material share a rehearsal.
        for (auto at = pending_.begin(); at != pending_.end();) {
            const std::shared_ptr<LiveProgram> program = at->first.lock();
            Pending& pending = at->second;
            if (program && !std::exchange(pending.isQueued, true)) queue_.push(pending.own.state()->compilation);
            if (program && (!pending.own.isReady() || rehearsal_.valid())) {
                ++at;
            } else if (program && rehearses_ && pending.own.handle() && !std::exchange(pending.isRehearsed, true)) {
                WarmUpDraw planned = planRehearsal(*program, pending.own, state_);
                const auto [place, isNew] = places.emplace(pending.own.state()->compilation.get(), draws.size());
                if (isNew) {
                    draws.push_back(std::move(planned));
                } else {
                    draws[place->second].draws.push_back(std::move(planned.draws.front()));
                }
                ++at;
            } else {
                if (program) swapIn(*program, pending.own, report);
                at = pending_.erase(at);
            }
        }
        if (!draws.empty()) {
            rehearsal_ = std::async(std::launch::async, [gpu = device_.state()->gpu, draws = std::move(draws)] {
                return rehearse(*gpu, draws);
            });
        }
        return report;
    }

    size_t pendingCount() const {
        return static_cast<size_t>(std::ranges::count_if(pending_, [](auto& item) { return !item.first.expired(); }));
    }

    Diagnostics wait() {
        Diagnostics report;
        while (!pending_.empty()) {
            appendNew(report, update());
            queue_.wait();
            for (const auto& [program, pending] : pending_) pending.own.wait();
            if (rehearsal_.valid()) rehearsal_.wait();
        }
        return report;
    }

private:
    struct Prepared {
        Family family;
        Pipeline pipeline;
        std::shared_ptr<LiveProgram> example;
    };

    struct Pending {
        Pipeline own;
        bool isQueued = false;
        bool isRehearsed = false;
    };

    Pipeline start(const Program& program, const PipelineState& state) {
        return startPipeline(
            device_, program, state,
            {.usesLibraries = queue_.usesLibraries(), .renderPassIdentity = queue_.identify(device_, state)});
    }

    std::optional<Pipeline> findStandIn(const Composition& material, const Program& own, const Prepared*& found,
                                        Diagnostics& warnings) const {
        Diagnostics lacks;
        for (const Prepared& prepared : families_) {
            Result<Selection> selection = prepared.family.select(material);
            if (selection && movesConstant(*selection)) {
                selection = {.diagnostics = {makeError(codes::kPipelineMismatch,
                                                       "the family has another key for a specialisation constant")}};
            }
            if (selection) {
                found = &prepared;
                const Program standIn = makeStandIn(prepared.family.program(), *selection, own);
                return shareCompilation(prepared.pipeline, standIn, familyState_);
            }
            if (lacks.empty()) lacks = std::move(selection.diagnostics);
        }
        warnOf(std::move(lacks), warnings);
        return std::nullopt;
    }

    /// The family's pipeline got its constants by the family's keys.
    bool movesConstant(const Selection& selection) const {
        return std::ranges::any_of(selection.keys, [&](const KeyMapping& key) {
            return state_.constants.contains(key.own) || state_.constants.contains(key.inFamily);
        });
    }

    /// Lavapipe makes new code for each new mix of kinds of texture, even of those that are never sampled.
    static void fillIn(LiveProgram& program, const Prepared& family) {
        if (family.example->pipeline().state() != family.pipeline.state()) return;
        BoundValues& bound = program.parameters().state().bound();
        const BoundValues& example = family.example->parameters().state().bound();
        for (uint32_t i = 0; i < family.pipeline.program().reflection().resources.size(); ++i) {
            for (uint32_t element = 0; element < bound.elementCountOf(i) && isHiddenKey(bound.resource(i).key);
                 ++element)
                if (const Descriptor* set = example.replacement(i, element); set && !set->buffer)
                    bound.write(i, element, *set);
        }
    }

    /// If the driver has refused the pipeline, the program goes on as it is.
    void swapIn(LiveProgram& program, const Pipeline& own, Diagnostics& report) {
        if (!own.handle()) return appendNew(report, own.wait());
        if (program.pipeline().state() != own.state()) appendNew(report, program.swap(own));
        if (warm_.size() >= sweepSize_) {
            std::erase_if(warm_, [](const auto& compilation) { return compilation.expired(); });
            sweepSize_ = 2 * warm_.size() + 1;
        }
        warm_.insert(own.state()->compilation);
    }

    Device device_;
    const FragmentSource& source_;
    ShaderMixer mixer_;
    LinkOptions link_;
    PipelineState state_;
    PipelineState familyState_;
    CompileQueue queue_;  // Outlives the pipelines below, so it need not wait for those that no one draws.
    bool rehearses_;
    std::vector<Prepared> families_;
    std::map<std::weak_ptr<LiveProgram>, Pending, std::owner_less<>> pending_;
    std::set<std::weak_ptr<Compilation>, std::owner_less<>> warm_;  // Those that have been swapped in.
    size_t sweepSize_ = 0;
    std::future<Diagnostics> rehearsal_;
};

LiveMaterials::LiveMaterials(const Device& device, const FragmentSource& source, const PipelineState& state,
                             const LiveMaterialOptions& options)
    : state_(std::make_unique<State>(device, source, state, options)) {}

LiveMaterials::~LiveMaterials() = default;

Result<std::shared_ptr<LiveProgram>> LiveMaterials::addFamily(const Composition& composition) {
    return attemptResult([&] { return state_->addFamily(composition); });
}

Result<std::shared_ptr<LiveProgram>> LiveMaterials::add(const Composition& material) {
    std::shared_ptr<LiveProgram> program;
    Diagnostics report;
    appendNew(report, attempt([&] { report = state_->show(program, material); }));
    if (hasErrors(report)) return {.diagnostics = std::move(report)};
    return {std::move(program), std::move(report)};
}

Diagnostics LiveMaterials::change(const std::shared_ptr<LiveProgram>& program, const Composition& material) {
    std::shared_ptr<LiveProgram> changed = program;
    Diagnostics report;
    appendNew(report, attempt([&] { report = state_->show(changed, material); }));
    return report;
}

Diagnostics LiveMaterials::update() {
    return state_->update();
}

size_t LiveMaterials::pendingCount() const {
    return state_->pendingCount();
}

Diagnostics LiveMaterials::wait() {
    return state_->wait();
}

}  // namespace spvmix
