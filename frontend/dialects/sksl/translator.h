// Checks an SkSL program and translates it to three-address code, in one walk from top to bottom. An expression with
// an error gives an invalid Value or Reference, which whatever takes it passes on without another message.
#pragma once

#include <deque>
#include <unordered_set>

#include "frontend/dialects/sksl/codes.h"
#include "frontend/dialects/sksl/cost_limits.h"
#include "frontend/dialects/sksl/types.h"
#include "frontend/sema/names/scoped_names.h"
#include "frontend/sema/names/shader_context.h"

namespace spvmix::frontend::sksl {

namespace codes = sema::codes;
using ast::Kind;
using ast::Node;
using emit::Emitter;
using emit::RValue;
using ir::Location;
using ir::Storage;
using ir::tac::Op;
using ir::tac::Operand;

/// An expression's value or place, before it is known whether it will be read or written.
struct Reference {
    Reference() = default;
    Reference(Value computed) : value(std::move(computed)) {}

    explicit operator bool() const { return value.isValid; }
    bool isPlace() const { return storage != Storage::None; }
    const Type& type() const { return value.type; }

    Value value;  // Of a place, the id is a pointer, which `indices` lead on from.
    Storage storage = Storage::None;
    std::vector<Operand> indices;
    Type stored;                 // What lies there: laid out if it is a uniform's.
    std::vector<uint8_t> picks;  // A swizzle of that.
    uint64_t choices = 1;        // Among how many elements of arrays the indices that are not constant choose.
    std::string_view variable;
    const char* readOnlyBecause = nullptr;  // As in "it is ...".
};

class Translator {
public:
    Translator(const Interface& interface, Resolver& resolver, bool namesLocals);

    Result<ir::tac::Module> run();

private:
    /// The declaration that a name refers to. Functions have names of their own, so `float length = length(p)` hides
    /// none.
    struct Symbol {
        enum class Is : uint8_t { Broken, Type, Constant, Local, Global };

        Is is = Is::Broken;
        const Node* node = nullptr;
        SkType type;
        ir::Constant constant;
        Operand pointer;                          // Of a local.
        const ir::Declarations* owner = nullptr;  // Of a global, with the next two.
        ir::ClassIndex ownerClass = ir::kOwnClass;
        uint32_t index = 0;
        const char* readOnlyBecause = nullptr;
    };
    using Names = sema::ScopedNames<Symbol>;

    struct Signature {
        const Node* node = nullptr;  // Its definition, or else its first prototype.
        SkType result;
        std::vector<SkType> parameters;
        std::vector<ir::Direction> directions;
        uint32_t function = 0;  // In the module.
        std::optional<Location> firstCall;

        bool isDefined() const { return ast::Function{*node}.body() != nullptr; }
    };

    /// The ways in which a statement can be left.
    enum Exit : uint8_t { kFallsThrough = 1, kBreaks = 2, kContinues = 4 };

    /// Marks code as being inside one more branch or loop, for as long as this object lives.
    class Branch {
    public:
        Branch(Translator& translator, Location location);
        Branch(const Branch&) = delete;
        Branch& operator=(const Branch&) = delete;
        ~Branch() { --translator_.branchDepth_; }

    private:
        Translator& translator_;
    };

    /// Finding a similar name takes time, so only the first errors get one.
    static constexpr size_t kMaxSuggestions = 20;

    Value fail(std::string_view code, Location location, std::string message);

    // translator.cpp
    /// Declares the name of an Error node, so that its uses cause no more errors.
    void declareBroken(const Node& node);
    void declareAtTop(const Node& node);
    void declareFunction(const Node& node);
    std::optional<Signature> signatureOf(const Node& node);
    void defineFunction(const Signature& signature);
    void callMain(Operand frag);

    // declarations.cpp
    void reserveUniforms(ast::Nodes declarations);
    std::optional<SkType> namedType(const Node& name);
    std::optional<SkType> arrayType(const SkType& element, const Node* size, Location location);
    /// Resolves the type of a Variable, whose modifiers must be among `allowed`.
    std::optional<SkType> variableType(const Node& node, uint32_t allowed, std::string_view role);
    bool checkDecorations(const Node& node, uint32_t allowed, std::string_view role);
    bool checkSize(const Type& type, Location location);
    void declareStruct(const Node& node);
    Symbol uniform(const Node& node);
    Symbol builtInUniform(const Node& node, const SkType& type);
    Symbol variable(const Node& node, bool isGlobal);
    Symbol global(const Node& node, const SkType& type, uint32_t index);
    Symbol local(const Node& node, const SkType& type, const RValue& firstValue);
    void addName(const Node& node, Symbol meaning);

    // shadertoy.cpp
    /// The value of an input that Shadertoy and Skia's playground declare for every program. Nothing for another name.
    std::optional<Value> playgroundInput(std::string_view name, Location location);
    Value filledIn(std::string_view name, Location location);
    void callMainImage(Operand frag);

    // statements.cpp
    uint8_t statement(const Node& node);
    uint8_t statements(ast::Nodes nodes);
    uint8_t scoped(const Node& node);
    uint8_t ifStatement(const Node& node);
    uint8_t switchStatement(const Node& node);
    uint8_t jump(const Node& node);
    void returnStatement(const Node& node);
    Value condition(const Node& expression);

    // loops.cpp
    uint8_t forStatement(const Node& node);
    std::optional<CountedLoop> loopHeader(const Node& node);
    std::optional<double> loopConstant(const Node& expression, const SkType& type, std::string_view role);

    // expressions.cpp
    Reference expression(const Node& node);
    Value computed(const Node& node) { return load(expression(node), node.location); }
    Value literal(const Node& node);
    Reference named(std::string_view name, Location location);
    Value convert(const Value& value, const SkType& type, Location location);
    std::optional<int64_t> integerConstant(const Node& expression, std::string_view what);
    Value conditional(const Node& node);
    Value shortCircuit(const Node& node);

    // operators.cpp
    Value unary(const Node& node);
    Value assignment(const Node& node);
    Value operate(const Node& node, const Value& a, const Value& b);

    // references.cpp
    Reference referenceTo(const Symbol& meaning);
    Reference member(const Node& node);
    Reference swizzle(Reference object, const Node& node);
    Reference element(const Node& node);
    Reference partOf(Reference whole, const RValue& index);
    Operand pointerTo(const Reference& place);
    Value load(const Reference& reference, Location location);
    bool checkWritable(const Reference& target, Location location);
    void store(const Reference& target, const RValue& value);

    // calls.cpp
    Value call(const Node& node);
    Value callByName(const Node& node);
    Value invoke(Signature& callee, std::span<const Reference> places, std::span<const Value> values, const Node& node);
    Value emitCall(const Signature& callee, std::vector<Operand> arguments, Location location);
    Value evaluateChild(const Node& node);
    /// A method of the built-in base.
    RValue callBase(std::string_view method, std::vector<Operand> arguments);

    // constructors.cpp
    Value construct(const Node& node, const SkType& type);
    Value constructNumeric(const Node& node, const SkType& type, std::span<const Value> arguments);

    const Interface& interface_;
    ir::tac::Module module_;
    sema::ShaderContext scope_;
    bool namesLocals_;
    Names names_;
    std::unordered_map<ir::Hash, std::vector<SkType>> fieldTypes_;  // By struct.
    std::unordered_map<std::string_view, std::vector<Signature>> signatures_;
    std::unordered_set<std::string_view> brokenFunctions_;
    uint32_t nextUniform_ = 0;

    std::deque<Routine> routines_;  // The first is `Shade`, which also sets the globals.
    Routine* routine_ = nullptr;
    Emitter* code_ = nullptr;
    const Signature* function_ = nullptr;
    uint32_t loopDepth_ = 0;
    uint32_t switchDepth_ = 0;
    uint32_t branchDepth_ = 0;
    // Work that the compiler itself does out of proportion to the text.
    uint64_t passesCounted_ = 0;
    uint64_t scalarsCompared_ = 0;
};

}  // namespace spvmix::frontend::sksl
