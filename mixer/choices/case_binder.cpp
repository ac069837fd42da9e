#include "mixer/choices/case_binder.h"

#include "mixer/bind/function_traits.h"
#include "mixer/choices/generated_code.h"
#include "mixer/state/limits.h"

namespace spvmix::mixer {

namespace {

using ir::SymbolKind;

/// Null if the list has no item of the symbol's name, or the two disagree about `stage`.
template <class Item>
const Item* memberNamed(const std::vector<Item>& items, const ir::Symbol& symbol) {
    const auto isNamed = [&](const Item& item) { return item.name.hash == symbol.member; };
    const auto found = symbol.index < items.size() && isNamed(items[symbol.index])
                           ? items.begin() + symbol.index
                           : std::find_if(items.begin(), items.end(), isNamed);
    return found != items.end() && found->isStage == symbol.isStage ? &*found : nullptr;
}

bool copiesWholeStreams(const ir::Step& step) {
    return step.from == ir::StreamsKind::Streams &&
           (step.kind == ir::StepKind::StoreStreams || step.kind == ir::StepKind::EmitVertex ||
            step.kind == ir::StepKind::ConvertStreams);
}

}  // namespace

ir::Hash CaseBinder::Wanted::key() const {
    ir::Hash hash = ir::combine(reinterpret_cast<uintptr_t>(entry), index, reinterpret_cast<uintptr_t>(block));
    for (const LinkedVariable* buffer : buffers) hash = ir::combine(hash, reinterpret_cast<uintptr_t>(buffer));
    return hash;
}

BoundCall CaseBinder::bindOutermost(const std::vector<Case<Callee>>& cases) {
    const BoundCall call = bindMethods(cases, {});
    bindPendingInitialisers();
    return call;
}

void CaseBinder::bindInitialiser(LinkedVariable& variable) {
    uninitialised_.push_back(&variable);
    bindPendingInitialisers();
}

void CaseBinder::bindPendingInitialisers() {
    while (!uninitialised_.empty()) {
        LinkedVariable& variable = *uninitialised_.back();
        uninitialised_.pop_back();
        if (choices_.initialisers.contains(&variable)) continue;
        ChoiceEntry& entry = overlayOf(*variable.entry);
        const Condition context = entry.when(variable.declaration->isStage);
        choices_.initialisers[&variable] = bindCallee({&entry, variable.declaration->initialiser}, context, context);
    }
}

BoundCall CaseBinder::bindMethods(const std::vector<Case<Callee>>& cases, Wanted wanted) {
    BoundCall call;
    std::vector<Case<ChoiceFunction*>> targets;
    for (const auto& [callee, when] : cases) {
        BoundCall bound;
        if (callee.method) {
            wanted.entry = &overlayOf(*callee.method->entry);
            wanted.index = callee.method->declaration().function;
            bound = bindCallee(wanted, callee.context, when);
        }
        call.faults |= bound.function ? when & bound.faults : when;
        if (bound.function && when - bound.faults) targets.push_back({bound.function, when});
    }
    call.function = makeDispatcher(choices_, std::move(targets));
    return call;
}

BoundCall CaseBinder::bindCallee(const Wanted& wanted, Condition context, Condition when) {
    const auto usual = copies_.find(ir::combine(wanted.key(), context.id, false));
    if (usual != copies_.end() && !usual->second.isOpen) return usual->second;
    if (usual == copies_.end() && !isNarrowing_) return bindCopy(wanted, context);
    const bool wasNarrowing = std::exchange(isNarrowing_, true);
    const BoundCall call = bindCopy(wanted, when);
    isNarrowing_ = wasNarrowing;
    return call;
}

BoundCall CaseBinder::bindCopy(const Wanted& wanted, Condition context) {
    const auto [known, isNew] = copies_.try_emplace(ir::combine(wanted.key(), context.id, isNarrowing_));
    Copy& copy = known->second;
    if (isNew) copy = {bindBody(wanted, context), false};
    return copy.isOpen ? BoundCall{nullptr, context} : BoundCall(copy);
}

BoundCall CaseBinder::bindBody(const Wanted& wanted, Condition context) {
    ChoiceEntry& entry = *wanted.entry;
    const ir::Function& code = entry.fragment->functions[wanted.index];
    if (!code.faults.empty() || !charge(code.words.size())) return {nullptr, context};
    ChoiceFunction& function = choices_.functions.emplace_back(ChoiceFunction{{&code, &entry, wanted.buffers}});
    function.original = wanted.key();
    readTraits(link_, function);
    link_.copiesWholeStreams |= code.dependsOnStage && std::ranges::any_of(code.steps, copiesWholeStreams);

    Attempt attempt{wanted, function};
    ++depth_;
    BoundCall call;
    if (bindRegion({attempt, code.regions[0], context}, function.body)) {
        call = {&function, attempt.faults};
        if (!entry.functions)
            entry.functions = link_.arena.array<LinkedFunction*>(entry.fragment->functions.size()).data();
        entry.functions[wanted.index] = &function;
    } else if (attempt.split) {
        std::vector<Case<ChoiceFunction*>> halves;
        for (const Condition half : {attempt.split, context - attempt.split}) {
            const BoundCall bound = bindCopy(wanted, half);
            call.faults |= bound.faults;
            if (bound.function) halves.push_back({bound.function, half});
        }
        call.function = makeDispatcher(choices_, std::move(halves));
    }
    --depth_;
    return call.function ? call : BoundCall{nullptr, context};
}

bool CaseBinder::bindRegion(Frame frame, BoundRegion& bound) {
    if (link_.stack.isLow()) return link_.stack.extend([&] { return bindRegion(frame, bound); });
    const ir::Function& code = *frame.attempt.function.code;
    bound.targets = frame.targets = link_.arena.array<Target>(frame.region.symbols.count).data();
    const std::span<const ir::Symbol> symbols = frame.region.symbols.of(code.symbols);
    // Calls come last, so that little is lost if the function has to be split.
    for (size_t i = 0; i < symbols.size(); ++i)
        if (symbols[i].kind > SymbolKind::DirectCall && !bindData(frame, symbols[i], bound.targets[i])) return false;
    for (size_t i = 0; i < symbols.size(); ++i)
        if (symbols[i].kind <= SymbolKind::DirectCall && !bindCall(frame, symbols[i], bound.targets[i])) return false;
    return std::ranges::all_of(frame.region.uses.of(code.uses), [&](const ir::Use& use) {
        return use.access != ir::Access::Foreach || unroll(frame, use.target, bound);
    });
}

bool CaseBinder::bindCall(const Frame& frame, const ir::Symbol& call, Target& target) {
    Attempt& attempt = frame.attempt;
    ChoiceEntry& entry = frame.entry();
    const CompiledMixin* block = attempt.wanted.block;
    if (link_.policy.isolatesBlocks && !block && call.kind == SymbolKind::Call &&
        entry.fragment->kind == ir::ShaderKind::BlockCaller)
        block = entry.instance;
    const std::span<LinkedVariable*> buffers = link_.arena.array<LinkedVariable*>(call.arguments.count);
    for (uint32_t i = 0; i < buffers.size(); ++i)
        buffers[i] = frame.targetOf(attempt.function.code->symbolArguments[call.arguments.first + i]).variable;

    BoundCall bound;
    if (call.kind == SymbolKind::DirectCall) {
        bound = bindCallee({&entry, call.index, buffers, block}, entry.stageMembers | entry.ownMembers, frame.when);
    } else {
        const auto cases = findCases(choices_.conditions, frame.when, [&](Assumption& assumption) {
            ChoiceNode* node = nodeOf(frame, call, assumption);
            return node ? dispatchCase(link_, assumption, entry, *node, call, block) : Callee{};
        });
        if (call.isInlined) {
            for (const auto& [callee, when] : cases)
                if (!callee.method || callee.method->entry != &entry) attempt.faults |= when;
            return true;
        }
        bound = bindMethods(cases, {.buffers = buffers, .block = block});
    }
    attempt.faults |= frame.when & bound.faults;
    if (!bound.function) return false;
    target.function = bound.function;
    attempt.function.dependsOnStage |= bound.function->dependsOnStage;
    attempt.function.barredFrom |= bound.function->barredFrom;
    attempt.function.depth = std::max(attempt.function.depth, frame.depth + 1 + bound.function->depth);
    if (attempt.function.depth >= kMaxCallDepth) choices_.conditions.exhaust();
    return true;
}

/// The one answer that all selections give which have any. If they differ, it asks for a split, and gives none.
template <class Ask>
auto CaseBinder::findOnly(const Frame& frame, const Ask& ask) {
    auto cases = findCases(choices_.conditions, frame.when, ask);
    for (const auto& item : cases)
        if (!item.value) frame.attempt.faults |= item.when;
    std::erase_if(cases, [](const auto& item) { return !item.value; });
    if (cases.size() > 1) frame.attempt.split = cases[0].when;
    return cases.size() == 1 ? cases[0].value : decltype(cases[0].value){};
}

bool CaseBinder::bindData(const Frame& frame, const ir::Symbol& symbol, Target& target) {
    if (symbol.kind >= SymbolKind::Slot) {
        // Nodes are looked up again by the symbols that go through them, so they may differ among selections.
        const auto isThere = [&](Assumption& assumption) { return slotOf(frame, symbol, assumption).has_value(); };
        return findOnly(frame, isThere);
    }
    if (symbol.kind == SymbolKind::Variable) {
        target.variable =
            findOnly(frame, [&](Assumption& assumption) { return variableOf(frame, symbol, assumption); });
        if (target.variable && target.variable->declaration->initialiser != ir::kNone)
            uninitialised_.push_back(target.variable);
    } else if (symbol.kind == SymbolKind::BufferParameter) {
        const std::span<LinkedVariable* const> buffers = frame.attempt.wanted.buffers;
        target.variable = symbol.index < buffers.size() ? buffers[symbol.index] : nullptr;
    } else if (symbol.kind == SymbolKind::Counter) {
        const LinkedVariable& buffer = *frame.targetOf(symbol.via).variable;
        const uint32_t counter = buffer.declaration->counter;
        target.variable = counter == ir::kNone ? nullptr : &link_.variable(*buffer.entry, counter);
    } else {
        target = frame.targetOf(symbol.via);
        if (symbol.kind == SymbolKind::InputPort)
            target.variable->isReadPerVertex |= symbol.type.is(ir::TypeKind::Array);
        if (symbol.kind == SymbolKind::FieldIndex) target.variable->fieldOf |= 1U << symbol.index;
    }
    return target.variable != nullptr;
}

bool CaseBinder::unroll(const Frame& frame, uint32_t region, BoundRegion& bound) {
    Attempt& attempt = frame.attempt;
    const ir::Function& code = *attempt.function.code;
    const ir::Region& body = code.regions[region];
    const std::optional<Elements> slot =
        findOnly(frame, [&](Assumption& assumption) { return slotOf(frame, frame.symbol(body.slot), assumption); });
    uint64_t words = 1 + body.symbols.count;
    for (const ir::Step& step : body.steps.of(code.steps)) words += step.words.count;
    if (!slot || !charge(words * slot->count)) return false;

    ChoiceLoop& loop = choices_.loops.emplace_back(ChoiceLoop{{.region = region, .next = bound.unrolled}});
    bound.unrolled = &loop;
    ir::ArenaVector<BoundRegion> copies(link_.arena, slot->count);
    ir::ArenaVector<LinkedFunction*> guards(link_.arena, slot->count);
    for (Node*& element : std::span(slot->first, slot->count)) {
        const Condition when = frame.when & overlayOf(*element).exists;
        if (!when) continue;
        BoundRegion copy;
        if (!bindRegion({attempt, body, when, &frame, &element, frame.depth + 1}, copy)) {
            if (attempt.split) return false;
            attempt.faults |= when;
            continue;
        }
        const Condition guard = choices_.conditions.simplify(when, frame.when);
        copies.push(copy);
        guards.push(guard == kAlways || body.steps.count == 0 ? nullptr : makeGuard(choices_, guard));
        loop.conditions.push_back(guard);
    }
    loop.copies = copies.span();
    loop.guards = guards.data();
    return true;
}

std::optional<CaseBinder::Elements> CaseBinder::slotOf(const Frame& frame, const ir::Symbol& symbol,
                                                       Assumption& assumption) {
    if (symbol.kind == SymbolKind::ForeachElement) {
        const Frame* loop = &frame;
        while (loop->depth != symbol.index + 1) loop = loop->outer;
        return Elements{loop->element, 1};
    }
    if (symbol.kind == SymbolKind::SlotElement) {
        const Elements array = slotOf(frame, frame.symbol(symbol.via), assumption).value_or(Elements{});
        uint32_t index = 0;
        for (Node*& element : std::span(array.first, array.count))
            if (assumption.holds(overlayOf(*element).exists) && index++ == symbol.index) return Elements{&element, 1};
        return std::nullopt;
    }
    ChoiceNode* node = nodeOf(frame, symbol, assumption);
    const ChoiceEntry* owner = node ? findOwnerCase(link_, assumption, frame.entry(), *node, symbol) : nullptr;
    const ir::Slot* slot = owner ? memberNamed(owner->fragment->slots, symbol) : nullptr;
    if (!slot) return std::nullopt;
    const std::span<Node*> elements = owner->slots[slot - owner->fragment->slots.data()].elements;
    return Elements{elements.data(), elements.size()};
}

ChoiceNode* CaseBinder::nodeOf(const Frame& frame, const ir::Symbol& symbol, Assumption& assumption) {
    if (symbol.via == ir::kNone) return &overlayOf(*frame.entry().node);
    const Elements slot = slotOf(frame, frame.symbol(symbol.via), assumption).value_or(Elements{});
    ChoiceNode* found = nullptr;
    for (Node* element : std::span(slot.first, slot.count))
        if (assumption.holds(overlayOf(*element).exists) && std::exchange(found, &overlayOf(*element))) return nullptr;
    return found;
}

LinkedVariable* CaseBinder::variableOf(const Frame& frame, const ir::Symbol& symbol, Assumption& assumption) {
    ChoiceNode* node = nodeOf(frame, symbol, assumption);
    ChoiceEntry* owner = node ? findOwnerCase(link_, assumption, frame.entry(), *node, symbol) : nullptr;
    const ir::Variable* declared = owner ? memberNamed(owner->fragment->variables, symbol) : nullptr;
    if (!declared) return nullptr;
    LinkedVariable& variable =
        unified(link_, link_.variable(*owner, static_cast<uint32_t>(declared - owner->fragment->variables.data())));
    return variable.type() == symbol.type ? &variable : nullptr;
}

bool CaseBinder::charge(uint64_t words) {
    codeWords_ += words;
    if (codeWords_ > kMaxCodeWords || depth_ > kMaxCallDepth) choices_.conditions.exhaust();
    return choices_.conditions.step();
}

}  // namespace spvmix::mixer
