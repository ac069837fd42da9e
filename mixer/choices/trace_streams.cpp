// The rules of mixer/stages/analyse_usage.cpp and derive_interfaces.cpp that decide a stage's inputs and outputs, for
// all selections at once. The program takes the union; nothing that only another selection takes may show.
#include "mixer/choices/steps.h"
#include "mixer/choices/walk.h"
#include "mixer/stages/system_values.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

using ir::Access;
using ir::SystemValue;
using StreamUses = std::array<StreamUse, kStageCount>;

StreamUses& usesOf(Choices& choices, LinkedVariable& stream) {
    const auto [known, isNew] = choices.streamUses.try_emplace(&stream);
    if (isNew) choices.streams.push_back(&stream);
    return known->second;
}

void traceStage(Link& link, LinkedStage& stage, const std::vector<bool>& needs) {
    Choices& choices = *link.choices;
    bool isBeforeEntry = false;
    Walk walk(link, Walk::Scope::Summary);
    walk.onStream = [&](LinkedVariable& stream, Access access, Condition when, bool isCertain) {
        StreamUse& use = usesOf(choices, stream)[indexOf(stage.stage)];
        if (ir::isWrite(access)) {
            use.written |= when;
            if (access == Access::Write && isCertain) use.replaced |= when;
        } else if (access == Access::ReadOutput) {
            if (stage.stage == Stage::TessControl) use.readAsOutput |= when;
            if (stage.stage == Stage::TessEval) use.read |= when - use.written;
        } else if (access == Access::ReadInput || isBeforeEntry) {
            use.read |= when;
        } else {
            use.read |= when - use.written;
            use.mayReadOld |= (when & use.written) - use.replaced;
        }
    };
    forEachEntryCall(stage, [&](EntryCall& call) {
        const auto touch = [&](uint32_t stream, Access access) {
            if (stream != ir::kNone) walk.onStream(link.variable(*call.method->entry, stream), access, kAlways, true);
        };
        const ir::MethodDetails& method = call.method->details();
        for (const ir::Parameter& parameter : method.parameters)
            if (parameter.direction != ir::Direction::Out) touch(parameter.stream, Access::ReadInput);
        walk.enter(call.function, kAlways);
        for (const ir::Parameter& parameter : method.parameters)
            if (parameter.direction != ir::Direction::In) touch(parameter.stream, Access::Write);
        touch(method.resultStream, Access::Write);
        if (&call == &stage.main || &call == &stage.patchConstants) return;
        // The entry points of a ray-tracing stage do not see each other's writes.
        walk.forgetFunctions();
        for (const LinkedVariable* stream : choices.streams) {
            StreamUse& use = choices.streamUses[stream][indexOf(stage.stage)];
            use.written = use.replaced = kNever;
        }
    });
    if (stage.stage == Stage::Fragment && link.options.pairing && !link.options.pairing->keep.empty())
        for (LinkedVariable* kept : findKept(link))
            if (kept->isStream()) walk.onStream(*kept, Access::ReadInput, kAlways, true);
    for (const auto& [variable, when] : choices.eagerStatics[indexOf(stage.stage)]) walk.mention(*variable, when);
    for (size_t i = 0; i < needs.size(); ++i)
        if (needs[i]) walk.mention(*choices.selectors[i].variable, kAlways);
    isBeforeEntry = true;
    walk.enterInitialisers();
}

/// One stream at one stage.
class StreamRules {
public:
    StreamRules(Link& link, LinkedVariable& stream, size_t at)
        : link_(link),
          stream_(stream),
          uses_(link.choices->streamUses[&stream]),
          use_(uses_[at]),
          stage_(link.stages[at].stage) {
        for (size_t other = 0; other < kStageCount; ++other) {
            if (!link.stages[other].exists) continue;
            if (other < at && traitsOf(stage_).earlier & maskOf(link.stages[other].stage)) {
                isWrittenBefore_ |= uses_[other].written;
                isHeldBefore_ |= uses_[other].written | uses_[other].read;
                isGivenBefore_ |= (rule_.givenTo & maskOf(link.stages[other].stage)) != 0;
            }
            if (other > at && !next_ && traitsOf(link.stages[other].stage).earlier & maskOf(stage_))
                next_ = &link.stages[other];
        }
    }

    /// The later stages must have been derived.
    void derive() {
        const bool feedsNext = next_ && !(rule_.givenTo & maskOf(next_->stage));
        use_.output = (feedsNext ? uses_[indexOf(next_->stage)].input : kNever) | produced();
        use_.needed = use_.read | (use_.output - use_.written) | keepsEarlierValue();
        if (stage_ == Stage::TessEval) use_.needed |= uses_[indexOf(Stage::TessControl)].readAsOutput;

        const bool hasVertexCode = link_.stage(Stage::Vertex).main.method || link_.has(Stage::Mesh);
        const bool hasInputs = stage_ == Stage::Vertex || traitsOf(stage_).earlier != 0;
        const bool isAttribute =
            value_ == SystemValue::Position || (value_ == SystemValue::None && stream_.semantic.identity);
        const bool startsAtZero = rule_.producer == Producer::Pixel && !rule_.givenTo;
        const bool isLeftToHost = value_ == SystemValue::None && hasInputs && !hasVertexCode;
        if (!isGiven() && isPatch() && stage_ == Stage::TessControl) return;
        const bool isAlwaysFed =
            isGiven() || isGivenBefore_ || (isAttribute && hasInputs) || (isLeftToHost && !link_.has(Stage::Vertex));
        use_.input = use_.needed & (isAlwaysFed ? kAlways : isWrittenBefore_);
        if (!startsAtZero && !isLeftToHost) link_.choices->faults |= use_.needed - use_.input;
    }

    void check() const {
        const Condition valid = link_.choices->valid();
        const auto isMixed = [&](Condition condition) { return condition & valid && valid - condition; };
        // A distance of zero clips nothing. No other output has a value that is the same as not writing it.
        const bool isDistance = value_ == SystemValue::ClipDistance || value_ == SystemValue::CullDistance;
        const bool isHarmless = (isDistance && stage_ != Stage::Mesh) || rule_.producer == Producer::Geometry ||
                                value_ == SystemValue::Position;
        if (!isHarmless && isMixed(produced())) refuse("only some selections write");
        const bool isPerSample = value_ == SystemValue::SampleIndex || stream_.interpolation & ir::kPerSample;
        if (stage_ == Stage::Fragment && isPerSample && isMixed(use_.input))
            refuse("only some selections shade each sample, as they read");
        // Copying a whole vertex would overwrite the stream in a selection whose own vertices lack it.
        if (traitsOf(stage_).takesSeveralVertices && !isGiven() && use_.input & valid &&
            (use_.written & valid) - use_.input)
            refuse(fmt::format("in the {} stage some selections take, and others only write,", traitsOf(stage_).title));
    }

private:
    bool isGiven() const { return (rule_.givenTo & maskOf(stage_)) != 0; }
    bool isPatch() const { return stream_.is(ir::VariableKind::PatchStream) || rule_.producer == Producer::Hull; }

    Condition produced() const {
        const bool isLast = next_ ? next_->stage == Stage::Fragment : traitsOf(stage_).isBeforeRasteriser;
        if (isLast && &stream_ == link_.position) return kAlways;
        switch (rule_.producer) {
            case Producer::Hull: return stage_ == Stage::TessControl ? use_.written : kNever;
            case Producer::LastBeforeRasteriser: return isLast ? isWrittenBefore_ | use_.written : kNever;
            case Producer::Geometry:
                return stage_ == Stage::Geometry || stage_ == Stage::Mesh ? uses_[indexOf(Stage::Fragment)].input
                                                                          : kNever;
            case Producer::Pixel: return stage_ == Stage::Fragment ? use_.written : kNever;
            default: return stage_ == Stage::Mesh && value_ == SystemValue::CullPrimitive ? use_.written : kNever;
        }
    }

    Condition keepsEarlierValue() const {
        const bool isVarying = (value_ == SystemValue::None || value_ == SystemValue::Position) && !isPatch();
        if (!isVarying || (!isFlat(stream_.type()) && contains(stream_.type(), Scalar::Bool))) return kNever;
        return (use_.mayReadOld | (use_.output - use_.replaced)) & isHeldBefore_;
    }

    void refuse(std::string_view what) const {
        const std::string_view name =
            stream_.semanticName.empty() ? std::string_view(stream_.declaration->name.text) : stream_.semanticName;
        reportError(link_, codes::kChoiceConflict, stream_.site(), fmt::format("{} '{}'", what, name));
    }

    Link& link_;
    const LinkedVariable& stream_;
    StreamUses& uses_;
    StreamUse& use_;
    const Stage stage_;
    const SystemValue value_ = stream_.semantic.systemValue;
    const SystemValueRule rule_ = ruleFor(value_);
    const LinkedStage* next_ = nullptr;
    Condition isWrittenBefore_;
    Condition isHeldBefore_;
    bool isGivenBefore_ = false;
};

/// The declarations of one semantic pool their modes of interpolation, so each selection that reads it needs them all.
void checkInterpolation(Link& link) {
    Choices& choices = *link.choices;
    constexpr std::array<uint8_t, 4> kModes{ir::kFlat, ir::kNoPerspective, ir::kCentroid, ir::kPerSample};
    std::unordered_map<const LinkedVariable*, std::array<Condition, kModes.size()>> hasMode;
    for (NodeMixin* entry : link.entries) {
        for (const uint32_t index : entry->fragment->index.semanticStreams) {
            const ir::Variable& declared = entry->fragment->variables[index];
            if (!entry->has(declared.isStage)) continue;
            auto& modes = hasMode[&link.variable(*entry, index)];
            for (size_t i = 0; i < kModes.size(); ++i)
                if (declared.interpolation & kModes[i]) modes[i] |= overlayOf(*entry).when(declared.isStage);
        }
    }
    for (const LinkedVariable* stream : choices.streams) {
        const Condition isRead = choices.streamUses[stream][indexOf(Stage::Fragment)].input & choices.valid();
        for (const Condition mode : hasMode[stream])
            if (mode && isRead - mode)
                reportError(link, codes::kChoiceConflict, stream->site(),
                            fmt::format("the selections interpolate '{}' differently", stream->semanticName));
    }
}

}  // namespace

void traceStreams(Link& link, const SelectorNeeds& needs) {
    Choices& choices = *link.choices;
    choices.streamUses.clear();
    choices.streams.clear();
    if (link.position) usesOf(choices, *link.position);
    for (LinkedStage& stage : link.stages)
        if (stage.exists) traceStage(link, stage, needs[indexOf(stage.stage)]);
    for (size_t at = kStageCount; at-- > 0;) {
        if (!link.stages[at].exists) continue;
        for (LinkedVariable* stream : choices.streams) StreamRules(link, *stream, at).derive();
    }
}

void checkSharedInterface(Link& link) {
    Choices& choices = *link.choices;
    for (const Conflict& conflict : choices.conflicts)
        if (conflict.when & choices.valid()) reportError(link, codes::kChoiceConflict, conflict.site, conflict.message);
    for (size_t at = 0; at < kStageCount && !link.errorCount; ++at) {
        if (!link.stages[at].exists) continue;
        for (LinkedVariable* stream : choices.streams) StreamRules(link, *stream, at).check();
    }
    checkInterpolation(link);
}

void uniteStreamUses(Link& link) {
    Choices& choices = *link.choices;
    constexpr uint8_t kDerived = kRead | kWritten | kReplaced | kMayReadOld;
    for (LinkedVariable* stream : link.streams) {
        const StreamUses& uses = choices.streamUses[stream];
        for (size_t at = 0; at < kStageCount; ++at) {
            uint8_t& flags = stream->flags[at];
            flags &= static_cast<uint8_t>(~kDerived);
            if (uses[at].needed & choices.valid()) flags |= kRead;
            if (uses[at].written & choices.valid()) flags |= kWritten | kReplaced;
        }
    }
}

}  // namespace spvmix::mixer
