// Each stage's code is walked in text order, entering a callee at its first call and ignoring control flow. A stream
// that is read before anything in that order writes it has to come from outside the stage. Writes to a part,
// or in a branch, count too; they are noted, as they must not lose what an earlier stage wrote.
#include "mixer/state/passes.h"
#include "mixer/state/prefetch.h"

namespace spvmix::mixer {

namespace {

using ir::Access;

class UsageAnalyser {
public:
    UsageAnalyser(Link& link, Stage stage) : link_(link), stage_(stage) {}

    void walkEntry(const EntryCall& call) {
        if (!call.method) return;
        NodeMixin& entry = *call.method->entry;
        const ir::MethodDetails& method = call.method->details();
        for (const ir::Parameter& parameter : method.parameters)
            if (parameter.stream != ir::kNone && parameter.direction != ir::Direction::Out)
                touch(link_.variable(entry, parameter.stream), Access::ReadInput, {&entry, parameter.location});
        walk(*call.function);
        for (const ir::Parameter& parameter : method.parameters)
            if (parameter.stream != ir::kNone && parameter.direction != ir::Direction::In)
                touch(link_.variable(entry, parameter.stream), Access::Write, {});
        if (method.resultStream != ir::kNone) touch(link_.variable(entry, method.resultStream), Access::Write, {});
    }

    /// A stage's entry points do not see each other's writes, so each is walked as if it were the only one.
    void walkAlone(const EntryCall& call) {
        listsWalked_ = true;
        walkEntry(call);
        listsWalked_ = false;
        for (LinkedFunction* function : walked_) function->analysedIn &= ~maskOf(stage_);
        walked_.clear();
        for (LinkedVariable* stream : link_.streams) stream->flags[indexOf(stage_)] &= ~(kWritten | kReplaced);
    }

    void keep(LinkedVariable& variable) {
        if (variable.isStream()) return touch(variable, Access::ReadInput, variable.site());
        mention(variable);
    }

    // They run before the entry method, so every stream that they read comes from outside.
    void walkInitialisers() {
        isBeforeEntry_ = true;
        while (!initialisers_.empty()) {
            LinkedFunction& initialiser = *initialisers_.back();
            initialisers_.pop();
            walk(initialiser);
        }
    }

private:
    void walk(LinkedFunction& function) {
        if (function.analysedIn & maskOf(stage_)) return;
        function.analysedIn |= maskOf(stage_);
        if (listsWalked_) walked_.push(&function);
        prefetchAfter(function, &ir::Function::uses);
        walk(function, function.code->regions[0], function.body);
    }

    void walk(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { walk(function, region, bound); });
        const ir::Function& code = *function.code;
        for (const ir::Use& use : region.uses.of(code.uses)) {
            if (use.access == Access::Foreach) {
                for (const BoundRegion& copy : bound.copiesOf(use.target))
                    walk(function, code.regions[use.target], copy);
                continue;
            }
            const Target target = bound.targets[use.target - region.symbols.first];
            if (ir::isCall(use.access)) {
                const bool wasCertain = std::exchange(isCertain_, isCertain_ && use.access == Access::Call);
                walk(*target.function);
                isCertain_ = wasCertain;
            } else if (use.access == Access::Mention) {
                mention(*target.variable);
            } else {
                touch(*target.variable, use.access, {function.entry, code.symbols[use.target].location});
            }
        }
    }

    void mention(LinkedVariable& variable) {
        if (variable.usedIn & maskOf(stage_) || variable.isStream()) return;
        variable.usedIn |= maskOf(stage_);
        if (variable.initialiser) initialisers_.push(variable.initialiser);
        if (!variable.is(ir::VariableKind::Uniform) && !variable.is(ir::VariableKind::Resource) &&
            !variable.is(ir::VariableKind::SpecialisationConstant))
            return;

        NodeMixin& entry = *variable.entry;
        if (!std::exchange(entry.usesParameters, true))
            entry.usedBlocks = link_.arena.array<bool>(entry.fragment->blocks.size()).data();
        if (variable.declaration->block != ir::kNone) entry.usedBlocks[variable.declaration->block] = true;
    }

    void touch(LinkedVariable& stream, Access access, Site site) {
        if (!stream.usedIn) link_.streams.push(&stream);
        stream.usedIn |= maskOf(stage_);
        uint8_t& flags = stream.flags[indexOf(stage_)];
        flags |= kTouched;
        if (ir::isWrite(access)) {
            flags |= access == Access::Write && isCertain_ ? kWritten | kReplaced : kWritten;
        } else if (access == Access::ReadOutput) {
            // The domain stage's patch is the hull stage's output, and may be declared as such.
            if (stage_ == Stage::TessControl) flags |= kReadAsOutput;
            if (stage_ == Stage::TessEval && !(flags & kWritten)) flags |= kRead;
        } else if (access == Access::ReadInput || isBeforeEntry_ || !(flags & kWritten)) {
            flags |= kRead;
        } else if (!(flags & kReplaced)) {
            flags |= kMayReadOld;
        }
        if (flags & (kRead | kReadAsOutput) && !stream.firstRead.entry) stream.firstRead = site;
    }

    Link& link_;
    Stage stage_;
    bool isBeforeEntry_ = false;
    bool listsWalked_ = false;
    bool isCertain_ = true;  // Whether every path reaches the function being walked.
    ir::ArenaVector<LinkedFunction*> initialisers_{link_.arena};
    ir::ArenaVector<LinkedFunction*> walked_{link_.arena, 0};
};

}  // namespace

void analyseUsage(Link& link) {
    for (const LinkedStage& stage : link.stages) {
        if (!stage.exists) continue;
        UsageAnalyser analyser(link, stage.stage);
        for (const OtherEntry& other : stage.others) analyser.walkAlone(other.call);
        analyser.walkEntry(stage.main);
        analyser.walkEntry(stage.patchConstants);
        if (stage.stage == Stage::Fragment && link.options.pairing && !link.options.pairing->keep.empty())
            for (LinkedVariable* variable : findKept(link)) analyser.keep(*variable);
        for (LinkedVariable* variable : link.eagerStatics)
            if (Link::runsInitialiser(stage, *variable)) analyser.keep(*variable);
        analyser.walkInitialisers();
    }
    if (link.position && !link.position->usedIn) link.streams.push(link.position);
    std::sort(link.streams.begin(), link.streams.end(), inMergedOrder);
}

}  // namespace spvmix::mixer
