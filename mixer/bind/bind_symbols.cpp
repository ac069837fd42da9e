// Marks from the entry points along the fragments' symbol tables, without looking at any instruction.
#include <algorithm>

#include "mixer/bind/call_stack.h"
#include "mixer/bind/dispatch.h"
#include "mixer/bind/function_traits.h"
#include "mixer/state/limits.h"
#include "mixer/state/passes.h"
#include "mixer/state/prefetch.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

using ir::SymbolKind;

/// The index of the item with the symbol's name, or the list's size.
template <class Item>
uint32_t findMember(const std::vector<Item>& items, const ir::Symbol& symbol) {
    if (symbol.index < items.size() && items[symbol.index].name.hash == symbol.member) return symbol.index;
    const auto isNamed = [&](const Item& item) { return item.name.hash == symbol.member; };
    return static_cast<uint32_t>(std::find_if(items.begin(), items.end(), isNamed) - items.begin());
}

/// The copy of a region that is being bound.
struct RegionFrame {
    LinkedFunction& function;
    const ir::Region& region;
    Target* targets;
    const RegionFrame* outer;
    FilledSlot* element;  // In a `foreach`, a slot of just the current element.
    uint32_t depth;       // How many `foreach` bodies it lies in.

    const Target& targetOf(uint32_t symbol) const { return targets[symbol - region.symbols.first]; }
    NodeMixin& entry() const { return *function.entry; }
    Site siteOf(const ir::Symbol& symbol) const { return {function.entry, symbol.location}; }
};

class Binder {
public:
    explicit Binder(Link& link) : link_(link), arena_(link.arena) {}

    void bindEntry(EntryCall& call) {
        if (!call.method) return;
        call.function = &bindOutermost(*call.method->entry, call.method->declaration().function, call.site());
        bindInitialisers();
    }

    void bindEagerStatic(LinkedVariable& variable) {
        const bool isRead = variable.initialiser != nullptr;
        uninitialised_.push(&variable);
        bindInitialisers();
        const LinkedFunction& initialiser = *variable.initialiser;
        // Code that is written for one stage stays with the stages that read its result.
        const bool belongsToReaders = isRead && (initialiser.usesStreams || initialiser.barredFrom);
        if (initialiser.hasEffect && !belongsToReaders) link_.eagerStatics.push(&variable);
    }

private:
    // Initialisers run before the entry method, so what they call is no recursion even if it uses them.
    void bindInitialisers() {
        while (!uninitialised_.empty()) {
            LinkedVariable& variable = *uninitialised_.back();
            uninitialised_.pop();
            if (!variable.initialiser)
                variable.initialiser =
                    &bindOutermost(*variable.entry, variable.declaration->initialiser, variable.site());
        }
    }

    LinkedFunction& bindOutermost(NodeMixin& entry, uint32_t index, Site site) {
        calls_.startAt(site);
        LinkedFunction& function = findOrAdd(entry, index, {});
        bindFunction(function, nullptr);
        return function;
    }

    LinkedFunction& findOrAdd(NodeMixin& entry, uint32_t index, std::span<LinkedVariable* const> buffers) {
        if (!entry.functions) entry.functions = arena_.array<LinkedFunction*>(entry.fragment->functions.size()).data();
        for (LinkedFunction* known = entry.functions[index]; known; known = known->forOtherBuffers) {
            if (!std::ranges::equal(buffers, known->buffers)) continue;
            if (known->dependsOnBlock && known->block != view_.block) continue;
            view_.wasBlockSpecific |= known->dependsOnBlock;
            return *known;
        }
        const ir::Function& code = entry.fragment->functions[index];
        LinkedFunction* added = arena_.make(LinkedFunction{&code, &entry, buffers, entry.functions[index]});
        if (latest_) latest_->next = added;
        return *(entry.functions[index] = latest_ = added);
    }

    void bindFunction(LinkedFunction& function, const ir::Symbol* call) {
        if (function.isBeingBound) reportRecursion(function, call);
        if (std::exchange(function.isReached, true)) return;
        const ir::Function& code = *function.code;
        if (link_.isCold) prefetchTables(code);
        calls_.push(function, call);
        if (!code.faults.empty()) reportDeferredErrors(link_, *function.entry, code, call ? calls_.lastSite() : Site());
        if (charge(code.words.size())) {
            readTraits(link_, function);
            if (code.dependsOnStage) noteWholeStreams(code);
            function.isBeingBound = true;
            const bool hadMattered = std::exchange(view_.wasBlockSpecific, false);
            bindRegion({function, code.regions[0], nullptr, nullptr, nullptr, 0}, function.body);
            function.block = view_.block;
            function.dependsOnBlock = view_.wasBlockSpecific;
            view_.wasBlockSpecific |= hadMattered;
            function.isBeingBound = false;
        } else {
            reportRunaway(calls_.lastSite());
        }
        calls_.pop();
    }

    void bindRegion(RegionFrame scope, BoundRegion& bound) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { bindRegion(scope, bound); });
        const ir::Function& code = *scope.function.code;
        Target* target = bound.targets = scope.targets = arena_.uninitialised<Target>(scope.region.symbols.count);
        for (const ir::Symbol& symbol : scope.region.symbols.of(code.symbols))
            *target++ = symbol.kind <= SymbolKind::DirectCall ? bindCall(scope, symbol) : bindData(scope, symbol);
        if (code.regions.size() > 1) unrollLoops(scope, bound);
    }

    Target bindCall(const RegionFrame& scope, const ir::Symbol& call) {
        const bool entersBlock = link_.policy.isolatesBlocks && !view_.block && isCallOfBlock(scope, call);
        if (entersBlock) view_.block = scope.entry().instance;
        LinkedFunction* callee = findCallee(scope, call);
        if (callee) {
            bindFunction(*callee, &call);
            scope.function.dependsOnStage |= callee->dependsOnStage;
            scope.function.hasEffect |= callee->hasEffect;
            scope.function.usesStreams |= callee->usesStreams;
            scope.function.barredFrom |= callee->barredFrom;
            // The callee may have been bound from a shallower place, and later passes can take the longest way.
            scope.function.depth = std::max(scope.function.depth, scope.depth + 1 + callee->depth);
            if (scope.function.depth >= kMaxCallDepth) reportRunaway(calls_.lastSite());
        }
        if (entersBlock) view_.block = nullptr;
        return {.function = callee};
    }

    static bool isCallOfBlock(const RegionFrame& scope, const ir::Symbol& call) {
        return call.kind == SymbolKind::Call && scope.entry().fragment->kind == ir::ShaderKind::BlockCaller;
    }

    [[gnu::noinline]] void unrollLoops(const RegionFrame& scope, BoundRegion& bound) {
        const ir::Function& code = *scope.function.code;
        for (const ir::Use& use : scope.region.uses.of(code.uses))
            if (use.access == ir::Access::Foreach)
                bound.unrolled =
                    arena_.make(Unrolled{use.target, unroll(scope, code.regions[use.target]), bound.unrolled});
    }

    std::span<BoundRegion> unroll(const RegionFrame& outer, const ir::Region& body) {
        const ir::Function& code = *outer.function.code;
        const FilledSlot* slot = outer.targetOf(body.slot).slot;
        if (!slot) return {};
        uint64_t words = 1 + body.symbols.count;
        for (const ir::Step& step : body.steps.of(code.steps)) words += step.words.count;
        if (!charge(words * slot->elements.size())) {
            reportRunaway(outer.siteOf(code.symbols[body.slot]));
            return {};
        }

        const std::span<BoundRegion> copies = arena_.array<BoundRegion>(slot->elements.size());
        ++openLoops_;
        for (size_t i = 0; i < copies.size(); ++i) {
            FilledSlot* element = arena_.make(FilledSlot{slot->elements.subspan(i, 1)});
            bindRegion({outer.function, body, nullptr, &outer, element, outer.depth + 1}, copies[i]);
        }
        --openLoops_;
        return copies;
    }

    // A symbol that cannot be bound is reported and becomes null, as do those that depend on it.
    [[gnu::noinline]] Target bindData(const RegionFrame& scope, const ir::Symbol& symbol) {
        switch (symbol.kind) {
            case SymbolKind::Variable: return {.variable = bindVariable(scope, symbol)};
            case SymbolKind::InputPort:
                if (LinkedVariable* stream = scope.targetOf(symbol.via).variable)
                    stream->isReadPerVertex |= symbol.type.is(ir::TypeKind::Array);
                [[fallthrough]];
            case SymbolKind::MemberIndex: return scope.targetOf(symbol.via);
            case SymbolKind::FieldIndex:
                if (LinkedVariable* stream = scope.targetOf(symbol.via).variable) stream->fieldOf |= 1U << symbol.index;
                return scope.targetOf(symbol.via);
            case SymbolKind::BufferParameter: return {.variable = bindBufferParameter(scope, symbol)};
            case SymbolKind::Counter: return {.variable = bindCounter(scope, symbol)};
            case SymbolKind::Slot: return {.slot = bindSlot(scope, symbol)};
            case SymbolKind::SlotElement: return {.slot = bindElement(scope, symbol)};
            default: break;
        }
        assert(symbol.kind == SymbolKind::ForeachElement);
        const RegionFrame* loop = &scope;
        while (loop->depth != symbol.index + 1) loop = loop->outer;
        return {.slot = loop->element};
    }

    /// Finds the node in which a symbol is bound. Returns null if what its `via` names could not be bound.
    Node* nodeOf(const RegionFrame& scope, const ir::Symbol& symbol) {
        if (symbol.via == ir::kNone) return scope.entry().node;
        const FilledSlot* slot = scope.targetOf(symbol.via).slot;
        if (!slot) return nullptr;
        if (slot->elements.size() == 1) return slot->elements.front();
        reportError(link_, codes::kMemberMismatch, scope.siteOf(symbol),
                    fmt::format("'{}' is one slot under this node's macros, but an array under those of the node that "
                                "holds it",
                                scope.function.code->symbols[symbol.via].name));
        return nullptr;
    }

    LinkedVariable* bindBufferParameter(const RegionFrame& scope, const ir::Symbol& symbol) {
        if (symbol.index < scope.function.buffers.size()) return scope.function.buffers[symbol.index];
        reportError(link_, codes::kMissingMember, scope.siteOf(symbol),
                    fmt::format("no buffer is passed for parameter '{}'", symbol.name));
        return nullptr;
    }

    [[gnu::noinline]] LinkedFunction* findCallee(const RegionFrame& scope, const ir::Symbol& call) {
        NodeMixin* entry = &scope.entry();
        uint32_t index = call.index;
        if (call.kind != SymbolKind::DirectCall) {
            Node* node = nodeOf(scope, call);
            const Override* method = node ? dispatch(link_, *entry, *node, call, view_) : nullptr;
            if (!method) return nullptr;
            if (call.isInlined) {
                if (method->entry != entry) reportInlined(scope, call, *method->entry);
                return nullptr;
            }
            entry = method->entry;
            index = method->declaration().function;
            prefetchBefore(*method);
        }
        const std::span<LinkedVariable*> buffers = arena_.array<LinkedVariable*>(call.arguments.count);
        for (uint32_t i = 0; i < buffers.size(); ++i)
            buffers[i] = scope.targetOf(scope.function.code->symbolArguments[call.arguments.first + i]).variable;
        return &findOrAdd(*entry, index, buffers);
    }

    LinkedVariable* bindVariable(const RegionFrame& scope, const ir::Symbol& symbol) {
        Node* node = nodeOf(scope, symbol);
        if (!node) return nullptr;
        NodeMixin* owner = findOwner(link_, scope.entry(), *node, symbol);
        const uint32_t index = owner ? findMember(owner->fragment->variables, symbol) : 0;
        if (!owner || index == owner->fragment->variables.size() ||
            owner->fragment->variables[index].isStage != symbol.isStage) {
            reportMissing(scope, *node, symbol);
            return nullptr;
        }
        LinkedVariable& variable = unified(link_, link_.variable(*owner, index));
        if (variable.type() != symbol.type) reportMismatch(scope, symbol, variable);
        scope.function.usesStreams |= variable.isStream();
        if (variable.declaration->initialiser != ir::kNone && !variable.initialiser) uninitialised_.push(&variable);
        return &variable;
    }

    LinkedVariable* bindCounter(const RegionFrame& scope, const ir::Symbol& symbol) {
        const LinkedVariable* buffer = scope.targetOf(symbol.via).variable;
        if (!buffer) return nullptr;
        const uint32_t counter = buffer->declaration->counter;
        if (counter != ir::kNone) return &link_.variable(*buffer->entry, counter);
        reportError(link_, codes::kMissingMember, scope.siteOf(symbol),
                    fmt::format("buffer '{}' has no counter", buffer->declaration->name.text));
        return nullptr;
    }

    FilledSlot* bindSlot(const RegionFrame& scope, const ir::Symbol& symbol) {
        Node* node = nodeOf(scope, symbol);
        if (!node) return nullptr;
        const NodeMixin* owner = findOwner(link_, scope.entry(), *node, symbol);
        const uint32_t index = owner ? findMember(owner->fragment->slots, symbol) : 0;
        if (owner && index < owner->fragment->slots.size() && owner->fragment->slots[index].isStage == symbol.isStage)
            return &owner->slots[index];
        reportMissing(scope, *node, symbol);
        return nullptr;
    }

    FilledSlot* bindElement(const RegionFrame& scope, const ir::Symbol& symbol) {
        const FilledSlot* slot = scope.targetOf(symbol.via).slot;
        if (!slot) return nullptr;
        if (symbol.index < slot->elements.size())
            return arena_.make(FilledSlot{slot->elements.subspan(symbol.index, 1)});
        reportError(link_, codes::kSlotIndex, scope.siteOf(symbol),
                    fmt::format("index {} is out of range for slot array '{}', whose length here is {}", symbol.index,
                                scope.function.code->symbols[symbol.via].name, slot->elements.size()));
        return nullptr;
    }

    [[gnu::noinline]] void noteWholeStreams(const ir::Function& code) {
        for (const ir::Step& step : code.steps) {
            const bool readsWhole = step.kind == ir::StepKind::StoreStreams || step.kind == ir::StepKind::EmitVertex ||
                                    step.kind == ir::StepKind::ConvertStreams;
            if (readsWhole && step.from == ir::StreamsKind::Streams) link_.copiesWholeStreams = true;
        }
    }

    bool charge(uint64_t words) {
        codeWords_ += words;
        return !isRunaway_ && codeWords_ <= kMaxCodeWords && calls_.depth() + openLoops_ <= kMaxCallDepth;
    }

    [[gnu::noinline]] void reportRunaway(Site site) {
        if (std::exchange(isRunaway_, true)) return;
        reportError(link_, codes::kLinkLimit, site,
                    codeWords_ > kMaxCodeWords
                        ? fmt::format("the program grows past {} words of code", kMaxCodeWords)
                        : fmt::format("calls and 'foreach' loops are nested more than {} deep", kMaxCallDepth));
    }

    [[gnu::noinline]] void reportRecursion(const LinkedFunction& callee, const ir::Symbol* call) {
        std::vector<Note> notes = calls_.describe(link_, &callee);
        calls_.push(callee, call);
        reportError(link_, codes::kRecursion, calls_.lastSite(),
                    fmt::format("this call to '{}' is recursive, and shaders cannot use recursion", callee.code->name),
                    std::move(notes));
        calls_.pop();
    }

    void reportInlined(const RegionFrame& scope, const ir::Symbol& call, const NodeMixin& rival) {
        reportError(link_, codes::kInlinedMethod, scope.siteOf(call),
                    fmt::format("'{}' is inlined here for its resources or texel offsets, so {}", call.name,
                                rival.fragment == scope.entry().fragment
                                    ? "it must be 'stage' only if its caller is"
                                    : fmt::format("'{}' cannot override it", rival.fragment->self().name.text)));
    }

    void reportMissing(const RegionFrame& scope, const Node& node, const ir::Symbol& symbol) {
        if (&node != scope.entry().node && tryReportWrongFilling(link_, node, symbol.name, scope.siteOf(symbol)))
            return;
        std::vector<Note> notes;
        if (&node != scope.entry().node) noteCompositionPath(link_, node, notes);
        reportError(link_, codes::kMissingMember, scope.siteOf(symbol),
                    fmt::format("'{}.{}' is not part of {}", scope.entry().fragment->classes[symbol.owner].name.text,
                                symbol.name, symbol.via == ir::kNone ? "the program" : "what fills this slot"),
                    std::move(notes));
    }

    void reportMismatch(const RegionFrame& scope, const ir::Symbol& symbol, const LinkedVariable& variable) {
        reportError(link_, codes::kMemberMismatch, scope.siteOf(symbol),
                    fmt::format("'{}' is '{}' under this node's macros, but '{}' under those of the node that holds it",
                                symbol.name, symbol.type.text(), variable.type().text()),
                    {{"it is declared here", locate(link_, variable.site())}});
    }

    Link& link_;
    ir::Arena& arena_;
    CallStack calls_{arena_};
    ir::ArenaVector<LinkedVariable*> uninitialised_{arena_};
    BlockDispatch view_;
    LinkedFunction* latest_ = nullptr;
    uint64_t codeWords_ = 0;
    uint32_t openLoops_ = 0;  // In all the functions being bound.
    bool isRunaway_ = false;
};

}  // namespace

void bindSymbols(Link& link) {
    Binder binder(link);
    for (LinkedStage& stage : link.stages) {
        binder.bindEntry(stage.main);
        binder.bindEntry(stage.patchConstants);
        for (OtherEntry& other : stage.others) binder.bindEntry(other.call);
    }
    for (NodeMixin* entry : link.entries)
        for (const uint32_t index : entry->fragment->index.eagerStatics)
            if (entry->has(entry->fragment->variables[index].isStage))
                binder.bindEagerStatic(link.variable(*entry, index));
}

}  // namespace spvmix::mixer
