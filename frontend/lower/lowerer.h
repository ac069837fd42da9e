// Checks one function and translates it to three-address code, in one walk. An expression with an error gives an
// invalid Value or Term, which whatever takes it passes on without another message.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "frontend/lower/value.h"
#include "frontend/sema/scoped_names.h"

namespace spvmix::frontend::sema {

struct Context {
    bool isFileLevel = false;
    bool isStage = false;  // The code runs in the root.
};

/// Locals and parameters that must live in memory. Any other is just a name for its first value.
using MemoryNames = std::unordered_set<std::string_view>;

class Lowerer {
public:
    Lowerer(ShaderContext& scope, ir::tac::Function& function, MemoryNames memoryNames = {})
        : scope_(scope), code_(function), faults_(function.faults), memoryNames_(std::move(memoryNames)) {}

    void setContext(Context context) { context_ = context; }
    ShaderContext& scope() { return scope_; }
    Emitter& code() { return code_; }
    /// Reports an error.
    RValue fail(codes::Code code, Location location, std::string message);

    // statements.cpp

    void lowerBody(const Callable& callable);
    /// Stores the first value of the shader's static variable number `index`.
    void lowerInitialiser(const Node& declaration, uint32_t index);
    /// If so, the code is useless: the function must be lowered again with `memoryNames()`, which has grown.
    bool needsAnotherPass() const { return needsAnotherPass_; }
    const MemoryNames& memoryNames() const { return memoryNames_; }
    void discardIf(const RValue& condition, Location location);

    // types.cpp

    bool namesType(std::string_view name);
    std::optional<Type> namedType(const Node& name);
    /// Of a Variable or Typedef, all of whose sizes must be stated.
    std::optional<Type> declaredType(const Node& declaration);
    /// The same, or else what follows from its initialiser.
    std::optional<Type> variableType(const Node& declaration);
    std::optional<Type> structType(const Node& declaration);
    bool isRowMajor(const Node& declaration);

    // initialisers.cpp

    /// The value of a Variable's initialiser, in the variable's type.
    RValue initialValue(const Node& declaration);
    /// `what` names the expression in the error if it is not constant.
    std::optional<Constant> constant(const Node& expression, std::string_view what);
    std::optional<Constant> constant(const Node& expression, const Type& type, std::string_view what);
    std::optional<int64_t> integerConstant(const Node& expression, std::string_view what);
    /// Implicitly.
    RValue convert(const RValue& value, const Type& type, Location location);

    // places.cpp

    RValue load(const Value& value);
    /// Converts the value to the target's type, and returns that.
    RValue store(const Value& target, const RValue& value);
    /// Reports why not, if it cannot be written.
    bool checkWritable(const Value& target);
    /// To a place, with its swizzle if that is of one scalar.
    Operand pointerTo(const Value& place);
    /// One step further into a place. `part` is that step's number if it selects a field.
    Value descend(Value place, Operand index, uint32_t part = 0);
    Value newLocal(const Type& type);

    // names.cpp

    /// A stream that the mixer feeds from a built-in.
    RValue loadSystemValue(std::string_view semantic, const Type& type);
    /// The counter of a buffer, as a place.
    Value counterOf(const Value& buffer);

private:
    struct Local {
        Value value;
        const Node* node = nullptr;
        bool isType = false;
        bool isRowMajor = false;  // Of a typedef.
        bool isConstant = false;  // It is `const`, and made of nothing but constants.
        uint32_t construct = 0;   // Where it was declared.
    };
    using Locals = ScopedNames<Local>;

    /// Whether control can reach the end of a statement.
    enum class Flow : uint8_t {
        Never,
        IfUnmatched,  // Only past a `switch` without a `default`, whose cases may well cover every value.
        Maybe,
    };

    /// A literal takes the precision of what it meets.
    enum class Precision : uint8_t { Neutral, Low, Full };

    /// What `break` would leave.
    struct Breakable {
        bool isLoop = false;
        bool isLeft = false;
        bool isContinued = false;
    };

    /// For as long as it lives, code is inside one more branch or loop.
    class Construct {
    public:
        Construct(Lowerer& lowerer, Location location, bool isDead = false);
        Construct(const Construct&) = delete;
        Construct& operator=(const Construct&) = delete;
        ~Construct();

    private:
        Lowerer& lowerer_;
        uint32_t outer_;
        bool wasDead_;
    };

    // statements.cpp
    Flow statement(const Node& node, uint8_t hints = 0);
    Flow statements(ast::Nodes nodes);
    Flow scoped(const Node& node);
    Flow attributed(const Node& node);
    Flow ifStatement(const Node& node, uint8_t hints);
    Flow loop(const Node& node, uint8_t hints);
    Flow foreachStatement(const Node& node);
    Flow switchStatement(const Node& node, uint8_t hints);
    /// An error in an entry method. In any other it is a warning, and an error once a link reaches the method.
    void failIfReached(codes::Code code, Location location, std::string message);
    void jump(const Node& node);
    void returnStatement(const Node& node);
    void evaluateAndDrop(const Node& expression);
    RValue condition(const Node& expression);
    bool isConstantly(const RValue& condition, bool value);

    // locals.cpp
    void bindParameters(const Callable& callable);
    void declareLocal(const Node& node);
    Value localVariable(const Node& node);
    Value staticLocal(const Node& node);
    /// The type of a static local's initialiser, and its value if that is constant. The initialiser does not run.
    RValue probeInitialiser(const Node& node);
    void checkCoherence(const Node* declaration, const Value& resource);
    Value resourceAlias(const Node& node, const Type& type);
    Value bind(const Node& node, const RValue& value);
    void addLocal(const Node& node, Local local);
    /// False if the target is no local of a resource type.
    bool rebindAlias(const Node& assignment);
    void requireMemory(std::string_view variable);

    // resource_structs.cpp
    /// Gives memory to the leaves that are computed. `declaration` is null for `this`.
    Value resourceStruct(const Node* declaration, const Type& type, std::vector<Value> leaves);
    Value resourceStructLocal(const Node& declaration, const Type& type);
    Value resourceStructField(Value object, uint32_t position, Location location);
    /// With the data as it is now.
    std::vector<Value> readLeaves(const Value& value);
    bool listLeaves(const Node& item, std::vector<Value>& leaves);
    /// Empty after an error.
    std::vector<Value> leavesFrom(const Node& initialiser, const Type& type);
    /// False unless the target is a local struct that holds resources, or a part of one that does.
    bool rebindLeaves(const Node& assignment);

    // precision.cpp
    /// Of overloads that differ only in precision, the one whose parameters best match the arguments.
    LookupResult matchPrecision(const Node& call, const LookupResult& chosen);
    Precision precisionOf(const Node& expression);
    /// The type as it is written, behind any typedefs. Null unless the expression is a variable, cast or call, or a
    /// field or element of one.
    const Node* writtenType(const Node& expression);
    const Node* behindTypedefs(const Node* type);
    const Node* typeDeclaration(std::string_view name);

    // expressions.cpp
    Value expression(const Node& node);
    Value dispatch(const Node& node);
    RValue computed(const Node& node) { return load(expression(node)); }
    RValue literal(const Node& node);
    Value comma(const Node& node);
    Value assignment(const Node& node);
    RValue increment(const Node& node);
    Value conditional(const Node& node);
    RValue branchingConditional(const Node& node, const RValue& condition);
    RValue loadSide(const Value& side);
    RValue selectBetween(const Node& node, const RValue& condition, const RValue& whenTrue, const RValue& whenFalse);
    std::optional<Type> conditionalType(const Node& node, const Type& a, const Type& b);
    bool isCheap(const Node& expression);

    // operators.cpp
    RValue unary(const Node& node);
    RValue binary(const Node& node);
    RValue operate(const Node& node, const RValue& a, const RValue& b);
    RValue operateOnStreams(const Node& node, const RValue& a, const RValue& b);

    // names.cpp
    Search unqualified() const { return {context_.isFileLevel ? Search::Area::File : Search::Area::Unqualified}; }
    Value name(const Node& node);
    Value shaderNamed(const Node& name);
    RValue reportUndeclared(const Node& name);
    /// `via` is the node whose member it is, if not the function's own.
    Value memberValue(const LookupResult& found, Location location, const Value* via = nullptr);
    Value variablePlace(const LookupResult& found, Location location, const Value* via);
    Value ownVariable(uint32_t index, Location location);
    Operand memberSymbol(ir::Symbol symbol, const Ancestor& owner, const Value* via);
    Value slotValue(const LookupResult& found, Location location, const Value* via);
    Value aliasedResource(const LookupResult& found, Location location);
    Value nodeMember(const Value& object, const Node& access);
    LookupResult findStream(const Node& access, const Search& search);
    Value streamsMember(const Node& access);
    Value streamsField(const Value& object, const Node& access);

    // access.cpp
    Value member(const Node& node);
    Value memberOf(Value object, const Node& access);
    Value field(Value object, const Node& access);
    Value swizzle(Value object, const Node& access);
    Value withSwizzle(Value object, std::span<const uint8_t> positions);
    Value index(const Node& node);
    const Constant* constantArrayNamed(const Node& name);
    /// If `array` is set, it is the value that `object` stands in for.
    Value indexValue(Value object, const Node& node, const Constant* array = nullptr);
    Value indexAt(Value object, uint32_t position);
    Value indexAtRunTime(Value object, const RValue& position);
    Value slotElement(Value slots, const Node& node);
    Value inMemory(const Value& value);

    // places.cpp
    RValue loadWhole(const Value& place);
    void storeWhole(const Value& place, const RValue& value);
    void storeSwizzled(const Value& place, const RValue& value);
    Value scalarPlace(Value place, uint32_t position);

    // calls.cpp
    Value call(const Node& node);
    Value callByName(const Node& node);
    Value callOnObject(const Node& node);
    Value callOnStruct(const Node& node, const Type& type, const Value* object);
    /// Those that `outputs` has no bit for are read at once, which keeps the order of evaluation.
    std::optional<std::vector<Value>> arguments(const Node& call, uint64_t outputs);
    Value callMethod(const Node& node, std::span<const LookupResult> candidates, const Value* object);
    void warnOfRivalChain(const Node& node, const LookupResult& chosen, std::span<const LookupResult> candidates);
    RValue reportNoOverload(const Node& node, std::span<const LookupResult> candidates,
                            std::span<const Argument> arguments);
    RValue invoke(const LookupResult& callee, std::span<const Value> arguments, const Value* object, Location location);
    Operand calleeSymbol(const LookupResult& callee, const Value* object, std::span<const uint32_t> buffers,
                         Location location);

    // initialisers.cpp
    RValue initialise(const Node& initialiser, const Type& type);
    bool flatten(const Node& braces, std::vector<RValue>& items);
    RValue fromList(const Node& list, const Type& type, std::span<const RValue> items);
    RValue inferredValue(const Node& declaration);
    RValue constructor(const Node& call, const Type& type);
    Value cast(const Node& node);
    RValue sizeOf(const Node& call);
    RValue convertExplicitly(const RValue& value, const Type& type, Location location);
    RValue fill(const Type& type, const RValue& scalar);
    std::optional<Constant> requireConstant(const RValue& value, uint32_t readsBefore, const Node& expression,
                                            std::string_view what);

    // types.cpp
    LookupResult findType(std::string_view name);
    std::optional<Type> builtinType(const Node& name);
    std::optional<Type> shapedType(const Node& name);
    std::optional<Type> resourceTypeOf(const Node& name, const ir::ResourceTraits& traits);
    std::optional<Type> patchType(const Node& name);
    std::optional<Type> withSizes(const Node& owner, std::optional<Type> element, ast::Nodes sizes);
    std::optional<Type> arrayOf(const Type& element, int64_t count, Location location);
    std::optional<Type> withinLimits(const Type& type, Location location);
    bool addField(const Node& declaration, std::vector<ir::Field>& fields, std::unordered_set<Hash>& names);

    ShaderContext& scope_;
    Emitter code_;
    std::vector<ir::DeferredError>& faults_;
    Context context_;
    const Callable* callable_ = nullptr;
    Locals locals_;
    MemoryNames memoryNames_;
    std::vector<Breakable> breakables_;
    uint32_t foreachDepth_ = 0;
    uint32_t construct_ = 0;
    uint32_t constructCount_ = 0;
    uint32_t constructDepth_ = 0;
    /// Counts uses of locals that are not constants, even if their values happen to be known.
    uint32_t variableReads_ = 0;
    bool isDead_ = false;        // Under a condition that is constantly false.
    bool isContinuing_ = false;  // In a loop's step, or the condition of a `do`.
    bool needsAnotherPass_ = false;
    /// The named constants used so far, so that each use of a large array does not copy and hash it again.
    std::unordered_map<const Constant*, RValue> namedConstants_;
};

}  // namespace spvmix::frontend::sema
