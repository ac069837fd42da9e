// Makes the checked tree from syntax: resolves names, works out types and constants, and reports what is wrong.
// A mistake gives an Error expression, which whatever takes it passes on without another message.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <unordered_set>

#include "frontend/sema/names/overloads.h"
#include "frontend/sema/names/scoped_names.h"
#include "frontend/sema/names/shader_context.h"
#include "frontend/sema/tree/operations.h"
#include "frontend/syntax/namespaces.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sema {

/// Where the code that is being checked stands.
struct Setting {
    bool isFileLevel = false;
    bool isStage = false;  // The code runs in the root.
};

class Checker {
public:
    Checker(ShaderContext& context, CheckedTree& tree) : context_(context), tree_(tree) {}

    void setSetting(Setting setting) { setting_ = setting; }

    /// For as long as it lives, names are looked up as from inside another declaration, and no local is in sight.
    class View {
    public:
        View(Checker& checker, const Interface& owner, bool isFileLevel, const TypeScope* scope, const Node* node);
        View(Checker& checker, const TypeScope& scope)
            : View(checker, *scope.owner, scope.isFileLevel, &scope, scope.node) {}
        View(const View&) = delete;
        View& operator=(const View&) = delete;
        ~View();

    private:
        struct Outer;
        Checker& checker_;
        std::unique_ptr<Outer> outer_;
    };

    /// A static member that is not constant, whose initialiser is still to be checked.
    struct StaticMember {
        const Node* node;
        const TypeScope* scope;
        uint32_t variable;
    };
    const std::vector<StaticMember>& staticMembers() const { return staticMembers_; }
    /// Refuses to end a hit shader where writes would be lost. Call it once all functions are checked.
    void checkHitEndings();

    // signatures.cpp

    /// `owningStruct` is void unless the function is a struct's method. Nothing after an error.
    std::optional<Callable> signature(const Node& node, const Type& owningStruct);

    // structs.cpp

    std::optional<Type> structType(const Node& declaration);
    /// The scope has the enumeration's type and its values. Null after an error.
    const TypeScope* enumeration(const Node& declaration);

    // functions.cpp

    CheckedFunction function(const Callable& callable);
    /// The function that stores the first value of the shader's static variable number `index`.
    CheckedFunction initialiser(const Node& declaration, uint32_t index);

    // types.cpp

    /// Whether the Name stands for a type.
    bool namesType(const Node& name);
    std::optional<Type> namedType(const Node& name);
    /// The type of a Variable or Typedef, all of whose sizes must be stated.
    std::optional<Type> declaredType(const Node& declaration);
    /// The type of a Variable, which may follow from its initialiser.
    std::optional<Type> variableType(const Node& declaration);
    bool isRowMajor(const Node& declaration);

    // descriptors.cpp

    /// The type of a shader's `ConstantBuffer<T>`, or of its array of them. Anywhere else that name stands for `T`.
    std::optional<Type> constantBufferType(const Node& declaration);
    /// Reports a field that `[[vk::offset]]` has put where it cannot lie.
    void checkOffsets(const Type& laidOut, Location location);

    // names.cpp

    /// The arguments of a shader's Name, as the text that keys its fragment. Nothing after an error.
    std::optional<std::vector<std::string>> genericArguments(const Node& name);
    /// The type that a shader's `typename` parameter stands for, given its argument.
    std::optional<Type> typeParameterValue(std::string_view text, const Node& parameter);

    // stage_variables.cpp
    /// The stage that a `shader` attribute gives a function, or the method that it overrides.
    std::optional<Stage> rayStageOf(const Callable& callable) const;
    ExprId stageVariable(ir::Variable variable, Location location);
    /// `Plain` unless the parameter is another name for a variable of the stage.
    ir::ParameterRole stageRoleOf(const Node& parameter, const Callable& callable) const;
    bool describeStageParameter(const Node& node, ir::ParameterRole role, ir::Parameter& declared);
    ExprId stageParameter(const CallParameter& parameter);
    /// Counts the output streams before this one. Calls pass nothing for them, so only their order tells them apart.
    static uint32_t vertexStreamOf(const Callable& callable, const CallParameter& parameter);
    /// The input of a plain file's pixel stage that a parameter or field with a semantic is a copy of.
    ExprId pixelInput(ExprId copy, std::string_view intrinsic);
    ExprId passStageVariable(ExprId argument, const CallParameter& parameter);
    bool isWholeMeshOutput(ExprId argument) const;
    void addStageOperands(const intrinsics::Intrinsic& intrinsic, const intrinsics::Signature& signature,
                          Location location, std::vector<ExprId>& operands);
    std::optional<Type> rayQueryType(const Node& name);
    StmtId declareRayQuery(const Node& node, const Type& type);

    // initialisers.cpp

    /// The value of a Variable's initialiser, in the variable's type.
    ExprId initialValue(const Node& declaration);
    /// The value of a Variable's initialiser if that is constant. It reports no error, since what the initialiser names
    /// may not have been declared yet.
    std::optional<Constant> constantInitialValue(const Node& declaration);
    /// `what` names the expression in the error if it is not constant.
    std::optional<Constant> constant(const Node& node, std::string_view what);
    std::optional<Constant> constant(const Node& node, const Type& type, std::string_view what);
    std::optional<int64_t> integerConstant(const Node& node, std::string_view what);

private:
    using Ids = std::span<const ExprId>;

    /// What is known of one resource that a local stands for.
    struct Alias {
        bool isAssigned = false;
        ResourceFacts facts;
    };

    /// What a name in a function means.
    struct LocalName {
        const Node* node = nullptr;
        ExprId value = ExprId::None;  // Each use is a copy of this.
        bool isType = false;
        std::optional<Type> type;  // Nothing after an error.
        bool isRowMajor = false;   // Of a typedef.
        bool mayBeHidden = false;  // It is the variable of a `for` that has ended.
    };
    using LocalNames = ScopedNames<LocalName>;

    /// The locals that are or hold resources, for as long as their function is checked.
    struct ResourceLocal {
        uint32_t construct = 0;  // Where it was declared.
        std::vector<Alias> leaves;
        bool isByReference = false;  // A mixin's `inout` parameter, or `this`.
    };

    /// An expression that must be known once it is clear which locals are never written.
    struct LateConstant {
        ExprId value;
        const intrinsics::Intrinsic* intrinsic;  // Null for the condition that picks a resource.
        intrinsics::Parameter parameter;
        Location location;
    };

    /// Whether control can reach the end of a statement. Later ones are more permissive.
    enum class Flow : uint8_t {
        Never,
        IfUnmatched,  // Only past a `switch` without a `default`, whose cases may well cover every value.
        Maybe,
    };

    struct Checked {
        StmtId id;
        Flow flow = Flow::Maybe;
    };

    /// What `break` would leave.
    struct Breakable {
        bool isLoop = false;
        bool isLeft = false;
        bool isContinued = false;
    };

    /// For as long as it lives, code is inside one more branch or loop.
    class Construct {
    public:
        Construct(Checker& checker, Location location, bool isDead = false);
        Construct(const Construct&) = delete;
        Construct& operator=(const Construct&) = delete;
        ~Construct();

    private:
        Checker& checker_;
        uint32_t outer_;
        bool wasDead_;
    };

    // nodes.cpp
    const Expression& at(ExprId id) const { return tree_[id]; }
    const Type& typeOf(ExprId id) const { return tree_[id].type; }
    bool isError(ExprId id) const { return tree_[id].is(Category::Error); }
    bool anyError(Ids ids) const;
    /// Whether it is a constant scalar condition with that value.
    bool isConstantly(ExprId condition, bool value) const;
    /// Adds an expression, with its value if that folds.
    ExprId add(Expression expression, Ids operands = {});
    ExprId add(Expression expression, std::initializer_list<ExprId> operands) {
        return add(std::move(expression), Ids(operands.begin(), operands.size()));
    }
    ExprId addConstant(Constant value);
    ExprId addNumber(const Type& type, double value) { return addConstant(Constant::splat(type, value)); }
    /// An Error expression for a mistake that has been reported.
    ExprId error();
    ExprId fail(codes::Code code, Location location, std::string message);
    StmtId add(Statement statement, const Node& syntax, std::span<const StmtId> children = {});
    /// `type`, of low precision if some operand of its kind is and none asks for more.
    Type withPrecisionOf(const Type& type, Ids operands) const;

    // functions.cpp
    void beginFunction(CheckedFunction& function, const Node& node);
    void finishFunction(CheckedFunction& function, uint32_t firstExpression);
    void checkEnd(Flow flow);
    /// Reports an error that `check` leaves as a warning too, in a mixin's method that is no entry point.
    void failIfReached(codes::Code code, Location location, std::string message);
    void checkLateConstants(uint32_t firstExpression);
    void warnOfUnwrittenLocals(uint32_t firstLocal);

    // statements.cpp
    Checked statement(const Node& node, uint8_t hints = 0);
    Checked sequence(Statement statement, const Node& syntax, ast::Nodes nodes);
    Checked scoped(const Node& node);
    Checked declarations(const Node& node);
    Checked attributed(const Node& node);
    Checked ifStatement(const Node& node, uint8_t hints);
    Checked forStatement(const Node& node, uint8_t hints);
    Checked loop(const Node& node, const Node* condition, const Node& body, const Node* step, uint8_t hints);
    Checked foreachStatement(const Node& node);
    Checked switchStatement(const Node& node, uint8_t hints);
    StmtId jump(const Node& node);
    ExprId returnValue(const Node& node);
    ExprId dropped(const Node& node);
    ExprId condition(const Node& node);

    // locals.cpp
    void declareParameters(const Callable& callable);
    /// None if the declaration has no effect at run time.
    StmtId declareLocal(const Node& node);
    void declareLocalType(const Node& node);
    ExprId localInitialiser(const Node& node, std::optional<Type>& type);
    StmtId staticLocal(const Node& node, const Type& type, ExprId first);
    /// Makes a local, and returns the expression that each use of it copies.
    ExprId newLocal(const Node* node, const Type& type, ExprId initialiser);
    void addName(const Node& node, LocalName name);
    ExprId useLocal(const LocalName& name);

    // resource_locals.cpp
    /// What a local of a type that is or holds resources is given.
    ExprId resourceSource(const Node& node, const Type& type, const Node* target = nullptr);
    void checkCoherence(const Node* declaration, ExprId resource);
    ExprId leafList(const Node& list, const Type& type);
    void listItems(const Node& item, std::vector<ExprId>& items);
    std::vector<Alias> aliasesOf(ExprId source) const;
    /// The alias that an expression of a resource type reads, if it is a local or a field of one.
    const Alias* aliasOf(const Expression& expression) const;
    bool isRebindable(const Expression& target) const;
    ExprId rebind(ExprId target, const Node& node);
    /// Reports it if the expression is a local to which no resource has been assigned yet.
    ExprId assigned(ExprId id);
    /// Reports why not, unless it is the name of a member of that type of resource.
    bool namesResource(const Node& name, const Type& type);
    /// An argument for a parameter that `hasHandles`.
    ExprId passHandles(ExprId argument, const CallParameter& parameter);
    ExprId defaultArgument(const LookupResult& callee, const CallParameter& parameter, ExprId via, Location location);

    // descriptors.cpp
    std::optional<Type> constantBufferContent(const Node& name);
    Type constantBufferOf(const Type& content) const;
    /// `vk::SampledTexture2D` and its kin are structs of a sampler and a texture.
    std::optional<Type> sampledTextureType(const Node& name, const ir::ResourceTraits& traits);
    ExprId callOnSampledTexture(const Node& node, ExprId object);
    /// What a constant buffer holds. Any other expression stays as it is.
    ExprId throughConstantBuffer(ExprId id);
    /// The heap that an expression such as `ResourceDescriptorHeap[i]` indexes, if any.
    ir::Heap heapOf(const Node& node);
    /// Such an expression has the type that it is assigned or cast to.
    /// `target` declares the variable that gets the element, if there is one.
    ExprId heapElement(const Node& node, const Type& type, const Node* target = nullptr);
    uint32_t heapView(ir::Heap heap, const Type& resource, const std::string& key, Location location, bool isCoherent);
    std::optional<uint32_t> requestedOffset(const Node& field);

    // expressions.cpp
    ExprId expression(const Node& node);
    /// An expression that may be a local to which no resource has been assigned yet.
    ExprId target(const Node& node);
    ExprId dispatch(const Node& node);
    /// Reports why not, if the expression cannot be read.
    ExprId read(ExprId id);
    ExprId value(const Node& node) { return read(expression(node)); }
    /// Reports why not, if the expression cannot be written.
    bool write(ExprId id);
    ExprId literal(const Node& node);
    ExprId comma(const Node& node);
    bool hasEffect(ExprId id) const;
    ExprId assignment(const Node& node);
    ExprId assign(ExprId to, ExprId from, Location location);
    ExprId increment(const Node& node);

    // operators.cpp
    ExprId unary(const Node& node);
    ExprId binary(const Node& node);
    /// With 16-bit types enabled, `half` and the `min16` types have 16 bits.
    Type withRealPrecision(const Type& type) const;
    /// The type of an operand, which for a literal depends on the other operand.
    Type typeBeside(ExprId operand, ExprId other) const;
    std::optional<OperatorTypes> typesFor(const Node& node, ExprId left, ExprId right);
    ExprId operate(const Node& node, ExprId left, ExprId right);
    ExprId finishBinary(const Node& node, ExprId left, ExprId right, bool mayStop);
    ExprId shortCircuit(const Node& node, ExprId left, ExprId right);
    ExprId conditional(const Node& node);
    ExprId choose(const Node& node, ExprId test, ExprId whenTrue, ExprId whenFalse);
    ExprId conditionalSide(const Node& node, const Node& side, bool isDead);
    std::optional<Type> conditionalType(const Node& node, ExprId test, ExprId whenTrue, ExprId whenFalse);

    // names.cpp
    /// The search for a Name, with any namespaces that are written before it.
    Search searchFor(const Node& name) const;
    LocalName* findLocal(const Node& name);
    ExprId name(const Node& node);
    ExprId qualifier(const Search& members);
    ExprId shaderNamed(const Node& name);
    std::optional<std::string> genericArgument(const Node& argument);
    std::optional<std::string> typeArgumentText(const Node& argument);
    ExprId reportUndeclared(const Node& name);
    /// `via` is the node whose member it is, if not the function's own.
    ExprId memberValue(const LookupResult& found, Location location, ExprId via = ExprId::None);
    ExprId variable(const ir::Declarations& declarations, uint32_t index, const Ancestor& owner, Location location,
                    ExprId via = ExprId::None);
    ExprId memberVariable(const LookupResult& found, Location location, ExprId via = ExprId::None);
    ExprId ownVariable(uint32_t index, Location location);
    ExprId addMember(Expression expression, Reference reference, const Ancestor& owner, ExprId via);
    ExprId systemValue(std::string_view semantic, const Type& type);
    ExprId slot(const LookupResult& found, Location location, ExprId via);
    ExprId aliasedResource(const LookupResult& found, Location location);
    ExprId nodeMember(ExprId object, const Node& access);
    ExprId stream(const Node& access, const Search& search);
    ExprId streamsMember(const Node& access);
    ExprId streamsField(ExprId object, const Node& access);

    // access.cpp
    /// An expression of that kind and type for a part of `object`, which can be written if that can.
    Expression partOf(ExprId object, ExprKind kind, const Type& type) const;
    ExprId member(const Node& node);
    ExprId field(ExprId object, const Node& access);
    ExprId fieldAt(ExprId object, uint32_t position);
    static Declaration fieldDeclaration(const Type& type, std::string_view name);
    /// None if the struct has no such field.
    ExprId fieldNamed(ExprId object, std::string_view name);
    ExprId swizzle(ExprId object, const Node& access);
    ExprId withSwizzle(ExprId object, std::span<const uint8_t> positions);
    ExprId index(const Node& node);
    ExprId indexValue(ExprId object, const Node& node);

    ExprId indexResource(ExprId resource, const Node& node);
    ExprId slotElement(ExprId slots, const Node& node);

    // calls.cpp
    ExprId call(const Node& node);
    ExprId callValue(const Node& node);
    ExprId thisObject();
    ExprId callByName(const Node& node);
    bool hidesIntrinsic(const Node& function, const intrinsics::Intrinsic& intrinsic, Ids given);
    ExprId reportUnknownFunction(const Node& node, Ids given);
    ExprId callOnObject(const Node& node);
    ExprId callOnNode(const Node& node, ExprId object);
    ExprId callOnStruct(const Node& node, const Type& type, ExprId object);
    std::vector<LookupResult> visibleFunctions(const Node& callee, Ids arguments);
    std::vector<ExprId> arguments(const Node& node);
    std::vector<Argument> argumentTypes(Ids arguments) const;
    /// `object` is the node, qualifier or struct before the dot, if there is one.
    ExprId callMethod(const Node& callee, std::span<const LookupResult> candidates, std::vector<ExprId> given,
                      ExprId object);
    void warnOfRivalChain(const Node& callee, const LookupResult& chosen, std::span<const LookupResult> candidates);
    ExprId reportNoOverload(const Node& callee, std::span<const LookupResult> candidates,
                            std::span<const Argument> types);
    ExprId invoke(const LookupResult& callee, Ids given, ExprId object, Location location);
    ExprId pass(ExprId argument, const CallParameter& parameter);
    ExprId byReference(ExprId place);
    Reference calleeReference(const LookupResult& callee, ExprId object, Location location);

    // intrinsic_calls.cpp
    intrinsics::ArgumentFacts factsOf(ExprId argument) const;
    intrinsics::Signature signatureOf(const intrinsics::Intrinsic& intrinsic, ExprId object, Ids given,
                                      const std::optional<Type>& typeArgument = {}) const;
    /// Nothing if the intrinsic cannot take the arguments.
    std::optional<CallCost> intrinsicCost(const intrinsics::Intrinsic& intrinsic, Ids given) const;
    /// `callee` is the Name or Member that is called.
    ExprId callIntrinsic(const intrinsics::Intrinsic& intrinsic, ExprId object, Ids given, const Node& callee);
    ExprId passToIntrinsic(const intrinsics::Intrinsic& intrinsic, const intrinsics::Parameter& parameter,
                           ExprId argument, size_t position);
    ExprId hiddenArgument(const intrinsics::Intrinsic& intrinsic, Location location);
    ExprId partitioning(const intrinsics::Intrinsic& intrinsic, Location location);

    // initialisers.cpp
    /// Converts implicitly, and reports it if that cannot be done.
    ExprId convert(ExprId id, const Type& type, Location location);
    /// Converts what is known to convert.
    ExprId converted(ExprId id, const Type& type);
    ExprId initialise(const Node& initialiser, const Type& type);
    void flatten(const Node& braces, std::vector<ExprId>& items);
    ExprId fromList(const Node& list, const Type& type, Ids items);
    ExprId inferredValue(const Node& declaration);
    ExprId constructor(const Node& node, const Type& type);
    ExprId construct(const Node& node, const Type& type, std::vector<ExprId> items);
    ExprId cast(const Node& node);
    ExprId sizeOf(const Node& node);
    ExprId convertExplicitly(ExprId id, const Type& type, Location location);
    std::optional<Constant> requireConstant(ExprId id, const Node& node, std::string_view what);

    // types.cpp
    LookupResult findType(const Node& name);
    std::optional<Type> builtinType(const Node& name);
    std::optional<Type> shapedType(const Node& name);
    std::optional<Type> resourceTypeOf(const Node& name, const ir::ResourceTraits& traits);
    std::optional<Type> patchType(const Node& name);
    std::optional<Type> withSizes(const Node& owner, std::optional<Type> element, ast::Nodes sizes);
    std::optional<Type> arrayOf(const Type& element, int64_t count, Location location);
    std::optional<Type> withinLimits(const Type& type, Location location);
    bool staticAssertion(const Node& name);

    // signatures.cpp
    bool addParameter(const Node& node, Callable& callable);
    bool describeValueParameter(const Node& node, ir::Parameter& declared);
    bool refuse(const Node& node, std::string message);

    // structs.cpp
    TypeScope& newScope(const Node* node);
    /// Fills the scope, whose node is a Struct.
    std::optional<Type> completeStruct(TypeScope& scope, std::string_view name);
    bool addScopedMember(TypeScope& scope, const Node& member);
    bool addField(const Node& declaration, std::vector<ir::Field>& fields, std::unordered_set<Hash>& names,
                  uint32_t& usedBits);
    /// Zero for a field that is no bit field or takes no bits, and nothing after an error.
    std::optional<uint32_t> bitWidthOf(const Node& declaration, const Type& type);

    // scopes.cpp
    /// Looks in the structs and templates around the code at hand.
    ScopedLookup findScoped(const Node& name, bool isTemplate);
    const TypeScope* scopeOf(const Type& type);
    /// The type that an expression such as `S`, `S<int>` or `S::Inner` is, if it is one. After an error it is void.
    std::optional<Type> asTypeName(const Node& node);
    std::optional<Type> nestedType(const Node& node);
    ExprId scopedValue(const ScopedLookup& lookup, const Node& use);
    ExprId scopedMember(const Type& type, const Node& access);

    // templates.cpp
    /// A Template, and where it stands.
    struct FoundTemplate {
        const Node* node;
        const Interface* owner;
        bool isFileLevel;
        const TypeScope* outer;
    };
    /// For each parameter of a template, its argument if that is known.
    using Bindings = std::vector<std::optional<TemplateArgument>>;
    std::vector<FoundTemplate> findTemplates(const Node& name, bool seesLater);
    static std::vector<FoundTemplate> templatesIn(const TypeScope& scope, std::string_view name);
    std::optional<TemplateArgument> templateArgument(const Node& node);
    std::optional<std::vector<TemplateArgument>> templateArguments(const Node& name);
    /// The scope in which the parameters have their arguments, or their defaults. Null if one has neither.
    TypeScope* bind(const FoundTemplate& found, const Bindings& bindings);
    std::optional<Type> templateType(std::span<const FoundTemplate> candidates, const Node& name);
    std::optional<Type> instantiateType(std::span<const FoundTemplate> candidates, const TypeScope& primary,
                                        const Node& name);
    TypeScope* matchSpecialisation(const FoundTemplate& found, std::span<const TemplateArgument> arguments);
    bool countInstance(const Node& use);

    // deduction.cpp
    bool deduce(ast::Nodes parameters, const Node& pattern, const TemplateArgument& argument, Bindings& bindings);
    bool deduceFromCall(const Node& templateNode, Ids given, Bindings& bindings);

    // function_instances.cpp
    using Instance = FunctionInstance;
    /// Adds the instances of templates that can take the call.
    void addInstances(std::span<const FoundTemplate> templates, const Node& callee, Ids given, const Type& owningStruct,
                      std::vector<LookupResult>& candidates);
    const Instance* instantiateFunction(const FoundTemplate& found, const Bindings& bindings, const Type& owningStruct);
    const Instance* specialised(std::span<const FoundTemplate> templates, const Instance& general);
    const Instance* makeInstance(const FoundTemplate& found, const Node& function, const TypeScope* scope,
                                 const Type& owningStruct, Hash key);
    static void addCandidate(const Instance& instance, std::vector<LookupResult>& candidates);
    /// The methods of that name in the struct, or else in its nearest base that has one.
    std::vector<LookupResult> structMethods(const Type& type, const Node& callee, Ids given);
    /// Calls the struct's or the file's `operator` function. None if there is none.
    ExprId overloadedOperator(const Node& node, std::string_view symbol, Ids operands);

    ShaderContext& context_;
    CheckedTree& tree_;
    ConstantFolder folder_;
    Setting setting_;
    const TypeScope* scope_ = nullptr;  // The innermost struct or template around the code at hand.

    // Instances, by a hash of their template and arguments.
    std::unordered_map<Hash, std::optional<Type>> typeInstances_;  // Nothing while it is being made.
    std::unordered_map<const Callable*, std::pair<const Interface*, Location>> firstCalls_;
    uint32_t instanceDepth_ = 0;
    uint32_t instanceCount_ = 0;
    std::vector<StaticMember> staticMembers_;
    struct CallSite {
        const Callable* caller;
        std::string_view callee;
        Location location;
    };
    std::vector<CallSite> plainCalls_;  // Of functions, in plain HLSL.
    std::vector<CallSite> hitEndings_;  // Of `IgnoreHit` and `AcceptHitAndEndSearch`.
    const Node* syntax_ = nullptr;      // The expression or declaration that is being checked.

    // Of the function that is being checked.
    CheckedFunction* function_ = nullptr;
    const Callable* callable_ = nullptr;
    LocalNames names_;
    std::unordered_map<LocalId, ResourceLocal> resourceLocals_;
    std::vector<LateConstant> lateConstants_;
    std::vector<Breakable> breakables_;
    uint32_t foreachDepth_ = 0;
    uint32_t construct_ = 0;
    uint32_t constructCount_ = 0;
    uint32_t constructDepth_ = 0;
    bool isDead_ = false;        // Never evaluated, as under a condition that is constantly false.
    bool isContinuing_ = false;  // In a loop's step, or the condition of a `do`.
};

inline bool isTypeParameter(const Node& parameter) {
    return ast::Variable{parameter}.type().text == "typename";
}

/// The name of a function, or "Struct::method".
std::string methodName(const Node& function, const Type& owningStruct);
/// Says which parameters are enumerations, or `half` or the like. Zero if none is.
Hash precisionsOf(const Callable& callable);

/// Of a result, or any other expression that is no variable.
inline Category categoryOf(const Type& type) {
    return holdsResources(type) ? Category::ResourceStruct : (isResource(type) ? Category::Place : Category::Value);
}

/// Whether a Variable's type follows from its initialiser, as with `var` or `[]`.
bool isInferred(const Node& declaration);

}  // namespace spvmix::frontend::sema
