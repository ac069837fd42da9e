// The checked tree: one shader's code with every name resolved, every type known and every conversion spelled out.
//
// Nodes lie in flat lists and refer to each other by handles. An expression's operands come before it. An error is a
// node, so the tree of broken code can still be asked what is at a position; only a tree without errors is lowered.
#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "frontend/intrinsics/intrinsics.h"
#include "frontend/sema/names/lookup.h"
#include "support/stable_vector.h"

namespace spvmix::frontend::sema {

enum class ExprId : uint32_t { None = kNone };
enum class StmtId : uint32_t { None = kNone };
enum class LocalId : uint32_t { None = kNone };

/// Each comment gives the [operands] and what else of the Expression counts. An operand marked `?` may be absent.
enum class ExprKind : uint8_t {
    Error,
    Constant,  // A literal, a named constant or a size.

    Local,         // `local`
    Variable,      // [slot?] `reference`: a uniform, resource, stream or static
    Streams,       // `streams`
    Qualifier,     // `this`, `base` or a shader's name
    Slot,          // [slot?] `reference`
    SlotElement,   // [slots] `position`
    StreamsField,  // [object, the stream's Variable]

    Field,          // [object] `position`: a field
    Bits,           // [field] `bits`
    Element,        // [object, index]
    Swizzle,        // [object] `swizzle`
    Retype,         // [object], as a type that differs at most in precision
    Length,         // [array]
    Plane,          // [texture, level?]: `mips` or `sample`
    Texel,          // [image or Plane, coordinate]
    BufferElement,  // [buffer, index?]: a constant buffer has no index

    // These compute a value from values alone: see operations.h.
    Convert,    // [value]
    Fill,       // [scalar]: an array or struct with that in each scalar
    Construct,  // [item...], whose scalars are taken in order
    Unary,      // [operand] `op`
    Binary,     // [left, right] `op`
    Select,     // [condition, whenTrue, whenFalse], which are all evaluated

    Branch,        // [condition, whenTrue, whenFalse], of which only the chosen side is evaluated
    PickResource,  // [condition, whenTrue, whenFalse]
    Comma,         // [expression...]
    Discarded,     // [value]: a cast to `void`

    Assign,     // [target, value] `op`, and if there is one `operandType`, to which the target's value is converted
    Increment,  // [target] `op`
    Rebind,     // [target, source]: a local or static that is or holds resources comes to stand for others
    LeafList,   // [leaf or item...]: a struct that holds resources, from a list in braces; zero if empty

    ByReference,  // [place]: an argument that is not read before the call
    Rebound,      // [target]: an argument whose resources the call assigns
    Call,         // [slot?, argument...] `reference`, with `this` as the first argument. `hasObject` tells of the slot.
    Intrinsic,    // [object?, argument...] `intrinsic`, `hasObject`
};

/// What can be done with an expression.
enum class Category : uint8_t {
    Error,
    Value,
    Place,  // A variable or a part of one. A resource is one too.
    Texel,
    Streams,
    Plane,
    OutputStream,
    Node,  // A slot, or one element of an array of them.
    NodeArray,
    Qualifier,
    ResourceStruct,
};

/// What is known of a resource. A local that stands for it knows the same.
struct ResourceFacts {
    bool isCoherent = false;  // It is declared `globallycoherent`.
};

/// Where an expression's value lies, as far as the rules of the language depend on it.
struct PlaceFacts {
    /// The variable that it is, or is part of.
    std::string_view variable;
    LocalId local = LocalId::None;
    /// Why it cannot be written, as in "it is ...". Null if it can.
    const char* readOnlyBecause = nullptr;
    ir::Storage storage = ir::Storage::None;
    bool isRowMajor = false;
    bool isMatrixSwizzle = false;
    bool repeatsComponent = false;
    ResourceFacts resource;
    uint32_t firstLeaf = 0;  // Among the leaves of `local`.
    bool isStatic = false;
};

/// The declaration that a name stands for. Its position is in the files of `owner`.
struct Declaration {
    const Node* node = nullptr;
    const Interface* owner = nullptr;
};

struct Expression {
    ExprKind kind = ExprKind::Error;
    Category category = Category::Value;
    Type type;
    ir::Range operands;

    /// Null unless the value is known.
    const Constant* constant = nullptr;
    /// It and all its operands are constants, so nothing of it has to be evaluated.
    bool isConstantThroughout = false;
    /// Evaluating it has no effect, and reads no index that might be out of range.
    bool isCheap = true;
    /// Made of literals without a suffix, so it takes the precision that it meets.
    bool isUntyped = false;
    /// A literal without a suffix keeps all its digits, in `exact`, until it meets a type.
    bool isLiteral = false;
    double exact = 0;

    ast::Op op = ast::Op::None;
    bool hasObject = false;
    Primitive outputStream = Primitive::None;
    std::array<uint8_t, 4> swizzle{};  // As many as the type has components.
    uint32_t position = 0;
    LocalId local = LocalId::None;
    const struct Reference* reference = nullptr;
    const intrinsics::Intrinsic* intrinsic = nullptr;
    const Type* operandType = nullptr;
    const ir::BitField* bits = nullptr;
    const Search* members = nullptr;  // Of a node or qualifier.
    PlaceFacts place;

    Declaration declaration;
    /// What it was made from, which has its range. Null for an implicit conversion.
    const Node* syntax = nullptr;
    Location location;

    bool is(ExprKind other) const { return kind == other; }
    bool is(Category other) const { return category == other; }
    bool isResource() const { return is(Category::Place) && frontend::isResource(type); }
};

/// A variable, slot or function, as the link will be asked for it.
struct Reference {
    ir::Symbol symbol;  // Without its `via`.
    const Callable* callee = nullptr;
    Type stored;  // A uniform's type as it lies in its buffer.
    bool isUniform = false;
    bool isStream = false;
};

/// A function that is made for the shader that calls it, such as an instance of a template.
struct FunctionInstance {
    Member member;
    Callable callable;
};

/// A parameter, a local variable, or the variable of a `foreach`.
struct Local {
    const Node* node = nullptr;  // Null for `this`.
    Type type;
    ExprId initialiser = ExprId::None;
    bool isRead = false;
    /// A local that is never written needs no memory: it is a name for its first value.
    bool isWritten = false;
    bool isIndexed = false;        // By a value that is not constant, which takes memory unless it is a vector.
    bool isSharedByCases = false;  // Declared in one case of a `switch`, and seen by the later ones.
    bool hasHandles = false;       // Which resources it stands for depends on a branch, a loop or a call.
};

enum class StmtKind : uint8_t {
    Error,
    Block,       // `children`
    Expression,  // `value`
    Declare,     // `local`
    If,          // `value`, `body`, `otherwise`?
    Loop,        // `value`?, `body`, `step`?
    DoWhile,     // `body`, `value`
    Foreach,     // `value`, `local`, `body`
    Switch,      // `value`, `children`, which are Cases
    Case,        // `labels`, `isDefault`, `children`
    Break,
    Continue,
    Discard,
    Return,  // `value`?
};

struct Statement {
    StmtKind kind = StmtKind::Error;
    uint8_t hints = 0;  // ir::tac::Hint
    bool isDefault = false;
    ExprId value = ExprId::None;
    ExprId step = ExprId::None;
    LocalId local = LocalId::None;
    StmtId body = StmtId::None;
    StmtId otherwise = StmtId::None;
    ir::Range children;
    ir::Range labels;
    const Node* syntax = nullptr;
};

struct CheckedTree {
    ir::StableVector<Expression> expressions;
    ir::StableVector<Statement> statements;
    ir::StableVector<Local> locals;
    std::vector<ExprId> operands;
    std::vector<StmtId> children;
    std::vector<uint32_t> labels;

    // What expressions point to.
    ir::StableVector<Constant> constants;
    ir::StableVector<Reference> references;
    ir::StableVector<Type> types;
    ir::StableVector<Search> searches;
    std::unordered_map<Hash, FunctionInstance> functionInstances;

    const Expression& operator[](ExprId id) const { return expressions[static_cast<uint32_t>(id)]; }
    const Statement& operator[](StmtId id) const { return statements[static_cast<uint32_t>(id)]; }
    const Local& operator[](LocalId id) const { return locals[static_cast<uint32_t>(id)]; }
    Expression& operator[](ExprId id) { return expressions[static_cast<uint32_t>(id)]; }
    Local& operator[](LocalId id) { return locals[static_cast<uint32_t>(id)]; }

    /// These two are valid until the next node is added.
    std::span<const ExprId> operandsOf(const Expression& expression) const { return expression.operands.of(operands); }
    std::span<const StmtId> childrenOf(const Statement& statement) const { return statement.children.of(children); }
    ExprId operand(const Expression& expression, size_t index) const { return operandsOf(expression)[index]; }
};

/// A method, a function at file level, or the initialiser of a static.
struct CheckedFunction {
    std::string name;
    Location location;
    const Callable* callable = nullptr;  // Null for an initialiser.
    /// Its locals are those from `firstLocal` on, starting with one for each parameter.
    uint32_t firstLocal = 0;
    uint32_t localCount = 0;
    StmtId body = StmtId::None;
    /// Its source is another shader's, whose files start at this number among those of the declarations.
    uint16_t firstFile = 0;
    /// Its body has errors, so it is lowered as empty.
    bool isBroken = false;
    /// What a link that reaches it must report.
    std::vector<ir::DeferredError> errors;
};

/// The innermost expression whose source range holds the position, or null.
const Expression* expressionAt(const CheckedTree& tree, Location position);

}  // namespace spvmix::frontend::sema
