#include "mixer/choices/generated_code.h"

namespace spvmix::mixer {

namespace {

using Word = FunctionWriter::Word;

Word literal(uint32_t value) {
    return {Word::Kind::Literal, value};
}

ir::Constant scalarOf(Scalar scalar, uint32_t value) {
    return ir::Constant::fromLanes(ir::Type::scalar(scalar), {value});
}

}  // namespace

FunctionWriter::FunctionWriter(Choices& choices, std::string name, const ir::Type& functionType)
    : choices_(choices), code_(choices.code.emplace_back()), function_(choices.functions.emplace_back()) {
    code_.name = std::move(name);
    function_.code = &code_;
    function_.entry = choices.generated;
    function_.original = ir::combine(0, choices.functions.size());
    compute(spv::OpFunction, functionType.element(), {literal(spv::FunctionControlMaskNone), type(functionType)});
    for (const ir::Type& parameter : functionType.parameters())
        parameters_.push_back(compute(spv::OpFunctionParameter, parameter, {}));
    add(spv::OpLabel, {newLocal()});
}

void FunctionWriter::add(spv::Op opcode, std::initializer_list<Word> first, std::span<const Word> rest) {
    words_.push_back(literal(static_cast<uint32_t>(1 + first.size() + rest.size()) << spv::WordCountShift | opcode));
    words_.insert(words_.end(), first.begin(), first.end());
    words_.insert(words_.end(), rest.begin(), rest.end());
    hasReturned_ = opcode == spv::OpReturn || opcode == spv::OpReturnValue;
}

Word FunctionWriter::compute(spv::Op opcode, const ir::Type& result, std::initializer_list<Word> first,
                             std::span<const Word> rest) {
    std::vector<Word> operands(first);
    operands.insert(operands.end(), rest.begin(), rest.end());
    const Word id = newLocal();
    add(opcode, {type(result), id}, operands);
    return id;
}

Word FunctionWriter::global(ir::Global global) {
    code_.dependsOnStage |= global.value.type.dependsOnStage();
    uint32_t& index = choices_.globals[global.hash];
    if (index == ir::kNone) {
        index = static_cast<uint32_t>(choices_.fragment.globals.size());
        choices_.fragment.globals.push_back(std::move(global));
    }
    const auto [place, isNew] = globalPlaces_.emplace(index, static_cast<uint32_t>(code_.globals.size()));
    if (isNew) code_.globals.push_back(index);
    return {Word::Kind::Global, place->second};
}

Word FunctionWriter::type(const ir::Type& type) {
    return global({.hash = type.spirvHash(), .kind = ir::GlobalKind::Type, .value = {type, {}}});
}

Word FunctionWriter::constant(const ir::Constant& value) {
    return global(
        {.hash = ir::hashConstant(value.type, value.lanes), .kind = ir::GlobalKind::Constant, .value = value});
}

Word FunctionWriter::symbol(ir::SymbolKind kind, Target target, bool isInCode) {
    code_.symbols.push_back({.kind = kind, .isInCode = isInCode});
    targets_.push_back(target);
    return {Word::Kind::Symbol, static_cast<uint32_t>(targets_.size() - 1)};
}

Word FunctionWriter::use(LinkedVariable& variable, ir::Access access) {
    const Word id = symbol(ir::SymbolKind::Variable, {.variable = &variable});
    code_.uses.push_back({variable.isStream() ? access : ir::Access::Mention, id.value});
    return id;
}

Word FunctionWriter::load(LinkedVariable& variable) {
    Word id = use(variable, ir::Access::Read);
    if (variable.is(ir::VariableKind::SpecialisationConstant)) return id;
    if (variable.is(ir::VariableKind::Uniform)) {
        id = compute(spv::OpAccessChain, ir::Type::pointer(ir::Storage::Uniform, variable.type()),
                     {id, symbol(ir::SymbolKind::MemberIndex, {.variable = &variable})});
    }
    return compute(spv::OpLoad, variable.type(), {id});
}

void FunctionWriter::store(LinkedVariable& variable, Word value) {
    add(spv::OpStore, {use(variable, ir::Access::MayWrite), value});
}

Word FunctionWriter::call(ChoiceFunction& callee, std::span<const Word> arguments) {
    const Word id = symbol(ir::SymbolKind::DirectCall, {.function = &callee});
    code_.uses.push_back({ir::Access::Call, id.value});
    function_.dependsOnStage |= callee.dependsOnStage;
    function_.barredFrom |= callee.barredFrom;
    function_.depth = std::max(function_.depth, callee.depth + 1);
    return compute(spv::OpFunctionCall, functionTypeOf(callee).element(), {id}, arguments);
}

void FunctionWriter::mention(ChoiceFunction& callee) {
    code_.uses.push_back({ir::Access::Call, symbol(ir::SymbolKind::DirectCall, {.function = &callee}, false).value});
}

void FunctionWriter::forwardTo(ChoiceFunction& callee) {
    const Word result = call(callee, parameters_);
    if (functionTypeOf(callee).element().is(ir::TypeKind::Void)) return add(spv::OpReturn, {});
    returnValue(result);
}

void FunctionWriter::returnValue(Word value) {
    add(spv::OpReturnValue, {value});
}

Word FunctionWriter::selectorValue(uint32_t selector) {
    const auto [known, isNew] = selectorValues_.try_emplace(selector);
    if (isNew) known->second = load(*choices_.selectors[selector].variable);
    return known->second;
}

Word FunctionWriter::test(Condition condition) {
    // A diagram is as deep as it has selectors, so its nodes are computed from the bottom up, without recursion.
    const std::vector<Conditions::Test>& tests = choices_.conditions.tests();
    std::vector<uint32_t> wanted;
    for (std::vector<uint32_t> pending{condition.id}; !pending.empty();) {
        const uint32_t id = pending.back();
        pending.pop_back();
        if (id <= 1 || !testValues_.try_emplace(id).second) continue;
        wanted.push_back(id);
        pending.push_back(tests[id].clear);
        pending.push_back(tests[id].set);
    }
    std::sort(wanted.begin(), wanted.end());

    const ir::Type boolean = ir::Type::scalar(Scalar::Bool);
    for (const uint32_t id : wanted) {
        const Conditions::Test& node = tests[id];
        const auto [bit, isNew] = bitValues_.try_emplace(node.level);
        if (isNew) {
            const Word masked =
                compute(spv::OpBitwiseAnd, ir::Type::scalar(Scalar::UInt),
                        {selectorValue(node.selector()), constant(scalarOf(Scalar::UInt, node.mask()))});
            bit->second = compute(spv::OpINotEqual, boolean, {masked, constant(scalarOf(Scalar::UInt, 0))});
        }
        testValues_[id] = node.clear == 0 && node.set == 1
                              ? bit->second
                              : compute(spv::OpSelect, boolean, {bit->second, test(node.set), test(node.clear)});
    }
    return test(condition.id);
}

Word FunctionWriter::test(uint32_t id) {
    return id <= 1 ? constant(scalarOf(Scalar::Bool, id)) : testValues_[id];
}

void FunctionWriter::beginIf(Condition condition) {
    if (condition == kAlways) return;
    const Word holds = test(condition);
    const Word body = newLocal();
    merge_ = newLocal();
    add(spv::OpSelectionMerge, {merge_, literal(spv::SelectionControlMaskNone)});
    add(spv::OpBranchConditional, {holds, body, merge_});
    add(spv::OpLabel, {body});
}

void FunctionWriter::endIf() {
    if (merge_.kind != Word::Kind::Local) return;
    if (!hasReturned_) add(spv::OpBranch, {merge_});
    add(spv::OpLabel, {std::exchange(merge_, {})});
}

ChoiceFunction& FunctionWriter::finish() {
    if (!hasReturned_) add(spv::OpReturn, {});
    add(spv::OpFunctionEnd, {});
    for (const Word word : words_) {
        if (word.kind != Word::Kind::Literal) code_.relocations.push_back(static_cast<uint32_t>(code_.words.size()));
        const uint32_t first = word.kind == Word::Kind::Global   ? code_.localCount
                               : word.kind == Word::Kind::Symbol ? code_.firstSymbolId()
                                                                 : 0;
        code_.words.push_back(first + word.value);
        code_.hash = ir::combine(code_.hash, first + word.value);
    }
    for (const uint32_t index : code_.globals)
        code_.hash = ir::combine(code_.hash, choices_.fragment.globals[index].hash);

    const auto whole = [](const auto& table) { return ir::Range{0, static_cast<uint32_t>(table.size())}; };
    code_.steps.push_back({.words = whole(code_.words), .relocations = whole(code_.relocations)});
    code_.regions.push_back({whole(code_.steps), whole(code_.symbols), whole(code_.uses), {0, code_.localCount}});
    function_.targets = std::move(targets_);
    function_.body.targets = function_.targets.data();
    function_.dependsOnStage |= code_.dependsOnStage;
    return function_;
}

const ir::Type& functionTypeOf(const LinkedFunction& function) {
    constexpr size_t kTypeOperand = 4;  // Of `OpFunction`.
    const ir::Function& code = *function.code;
    return function.entry->fragment->globals[code.globals[code.words[kTypeOperand] - code.localCount]].value.type;
}

ChoiceFunction* makeDispatcher(Choices& choices, std::vector<Case<ChoiceFunction*>> cases) {
    std::vector<Case<ChoiceFunction*>> distinct;
    for (const auto& [callee, when] : cases) appendCase(distinct, callee, when);
    cases = std::move(distinct);
    if (cases.size() <= 1) return cases.empty() ? nullptr : cases[0].value;

    Condition rest;
    ir::Hash key = 0;
    for (auto item = cases.rbegin(); item != cases.rend(); ++item) {
        rest |= item->when;
        item->when = choices.conditions.simplify(item->when, rest);
        key = ir::combine(key, reinterpret_cast<uintptr_t>(item->value), item->when.id);
    }
    if (choices.conditions.isExhausted()) return nullptr;
    ChoiceFunction*& dispatcher = choices.shared[key];
    if (dispatcher) return dispatcher;

    const std::string& name = cases[0].value->code->name;
    const ir::Type type = functionTypeOf(*cases[0].value);
    FunctionWriter writer(choices, "Choice." + name.substr(name.rfind('.') + 1), type);
    for (const auto& [callee, when] : cases) {
        writer.beginIf(when);
        writer.forwardTo(*callee);
        writer.endIf();
    }
    dispatcher = &writer.finish();
    dispatcher->cases = std::move(cases);
    return dispatcher;
}

ChoiceFunction* makeGuard(Choices& choices, Condition condition) {
    ChoiceFunction*& guard = choices.shared[ir::combine(1, condition.id)];
    if (guard) return guard;
    FunctionWriter writer(choices, "Choice.HasElement", ir::Type::function(ir::Type::scalar(Scalar::Bool), {}));
    writer.returnValue(writer.test(condition));
    return guard = &writer.finish();
}

}  // namespace spvmix::mixer
