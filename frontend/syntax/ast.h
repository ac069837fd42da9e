// The syntax tree. Every node has one shape, a kind with children, so a walk needs no case per kind.
// Nodes are immutable and live as long as the Parse that holds them.
#pragma once

#include <spvmix/diagnostic.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/shader_kind.h"
#include "ir/types/numbers.h"
#include "support/hash.h"
#include "support/location.h"

namespace spvmix::frontend {
class Arena;
}

namespace spvmix::frontend::ast {

/// No path from a root to a leaf has more nodes. A recursive walk may spend 3 KiB a level on a 4 MiB stack.
inline constexpr uint32_t kMaxDepth = 1024;

/// Each comment gives the text, then the [children]. A child marked `?` may be null; a List child never is.
/// A node is located at its name or its operator if it has one, and otherwise at its first token.
enum class Kind : uint8_t {
    List,  // [item...]

    // Text that does not parse, in the place of an expression, a type, a statement, a declaration or a clause. The
    // error has been reported. As a declaration it has a name that the text may declare, and there is one Error for
    // each such name. The unfinished member access `a.` keeps its object as a child, for an editor.
    Error,

    // Expressions. A type is a Name too, so `float3(1, 2, 3)` is a Call.
    Name,         // name [generic argument...]. `unsigned int2` is "uint2". May have kUnorm or kSnorm.
    Integer,      // spelling; `integer` and `suffix`. A character literal is one too.
    Float,        // spelling; `real` and `suffix`
    Bool,         // spelling; `integer` is 0 or 1
    String,       // the value, with escapes resolved and neighbours joined
    Paren,        // [expression]
    Member,       // member [object, template argument...], with kScoped after `::`. It can be a nested type too.
    Index,        // [object, index]
    Call,         // [callee, argument...]
    Unary,        // `op` [operand]
    Binary,       // `op` [left, right]. See settleCasts.
    Assign,       // `op` is None for `=`, Add for `+=`... [target, value]
    Conditional,  // [condition, whenTrue, whenFalse]
    Comma,        // [expression...], two or more
    Cast,         // [type, List of sizes, operand]. `(a)(b)` is a Cast.
    Braces,       // [expression or Braces...], only as an initialiser

    // Statements. An empty statement is an empty Block.
    Block,        // [statement...]
    Expression,   // [expression]
    Declaration,  // [Variable, Struct or Typedef...], in the enclosing scope
    Attributed,   // [List of Attribute, statement]
    If,           // [condition, then, else?]
    For,          // [Declaration or Expression?, condition?, step expression?, body]
    Foreach,      // variable [type, collection, body]
    While,        // [condition, body]
    DoWhile,      // [condition, body]
    Switch,       // [selector, Case...]
    Case,         // [label?, statement...]; `default` has no label. Stacked labels are Cases without statements.
    Break,
    Continue,
    Discard,
    Return,  // [value?]

    // Declarations, with `modifiers`. The views below name their children. `float a, b;` is two Variables.
    Variable,  // Also a parameter, a field, a generic parameter and a key of `params`.
    Typedef,   // The same children as a Variable.
    Function,
    Struct,   // An anonymous one has a name made up from its place.
    CBuffer,  // The text of these three is the whole dotted name, and may be empty.
    TBuffer,
    RGroup,
    Shader,
    Enum,      // An Aggregate with its underlying type as a base, and Variables. `enum class` has kScoped.
    Template,  // An Aggregate whose one member is what it declares: see TemplateDecl.

    // Parts of declarations.
    Attribute,   // name, such as "Link" or "vk::binding" [argument...]. An annotation `<int a = 1;>` is one too.
    Semantic,    // name
    Register,    // [Name...], such as t0 and space1
    PackOffset,  // "c1" or "c1.y"
    BitWidth,    // [expression], among the bindings of a field
    StateBlock,  // [StateField...], as the initialiser of a sampler
    StateField,  // name [value]
    StageAlias,  // the initialiser in `T x = stage;`

    // The effect language: see effect_ast.h.
    Effect,
    Params,
    UsingParams,
    Mixin,
    MixinCompose,
    MixinMacro,
    MixinChild,
    MixinRemove,
    MixinClone,

    // Blocks, templates and surfaces. Their clauses are these, If and Block. Words are Names and Strings, where "-1"
    // is one Name and each comma another.
    Keyword,    // name [word...]
    Clauses,    // name [clause...]: a template or a surface
    Setting,    // name [type, word...]
    Point,      // name [Variable...]
    Customize,  // point
    Pass,       // name [clause...]
    Section,    // "tags", "state" or a stage [clause...]
    Entry,      // name [word...]
    Step,       // dotted name [Entry...]
    Use,        // alias [Step, clause...]
    Link,       // point [List of Step, List of Name]
    Fallback,   // name [Step?]
};

enum class Op : uint8_t {
    None,
    // Binary
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    LogicalAnd,
    LogicalOr,
    LogicalXor,  // SkSL's
    // Unary
    Plus,
    Negate,
    LogicalNot,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
};

using Suffix = ir::NumberSuffix;

/// `extern`, `shared`, `volatile`, `inline`, `internal`, `partial` and their kin mean nothing, and are dropped.
enum Modifier : uint32_t {
    kStatic = 1U << 0,
    kConst = 1U << 1,
    kUniform = 1U << 2,
    kGroupShared = 1U << 3,
    kPrecise = 1U << 4,
    kGloballyCoherent = 1U << 5,
    kIn = 1U << 6,  // `inout` sets both.
    kOut = 1U << 7,
    kRowMajor = 1U << 8,
    kColumnMajor = 1U << 9,
    kUnorm = 1U << 10,
    kSnorm = 1U << 11,
    kNoInterpolation = 1U << 12,
    kLinear = 1U << 13,
    kCentroid = 1U << 14,
    kNoPerspective = 1U << 15,
    kSample = 1U << 16,
    kPoint = 1U << 17,
    kLine = 1U << 18,
    kLineAdj = 1U << 19,
    kTriangle = 1U << 20,
    kTriangleAdj = 1U << 21,
    kStage = 1U << 22,
    kStream = 1U << 23,
    kPatchStream = 1U << 24,
    kCompose = 1U << 25,
    kOverride = 1U << 26,
    kAbstract = 1U << 27,
    kClone = 1U << 28,
    kScoped = 1U << 29,
    kIncomplete = 1U << 30,   // A Struct without a body.
    kMayHideCast = 1U << 31,  // On a Binary: see settleCasts.
};

/// The bits are used up, so each word of a mesh stage's parameters is a pair of primitives, which means nothing else.
inline constexpr uint32_t kPrimitiveModifiers = kPoint | kLine | kLineAdj | kTriangle | kTriangleAdj;
inline constexpr uint32_t kMeshVertices = kPoint | kLine;
inline constexpr uint32_t kMeshPrimitives = kPoint | kLineAdj;
inline constexpr uint32_t kMeshIndices = kPoint | kTriangle;
inline constexpr uint32_t kMeshPayload = kPoint | kTriangleAdj;

struct Enclosure;
struct Node;
using Nodes = std::span<const Node* const>;

struct Node {
    Kind kind = Kind::List;
    Op op = Op::None;
    Suffix suffix = Suffix::None;
    uint32_t modifiers = 0;
    ir::Location location;
    uint32_t childCount = 0;
    SourceRange extent;
    /// See namespaces.h. That of a Name holds only its qualifier, and is null without one.
    const Enclosure* enclosure = nullptr;
    std::string_view text;
    union {
        const Node* const* childData = nullptr;
        uint64_t integer;
        double real;
    };

    bool is(Kind other) const { return kind == other; }
    /// From its first token to its last, less any that lie in another file than `location`.
    SourceRange range() const { return extent; }
    bool has(uint32_t anyModifier) const { return (modifiers & anyModifier) != 0; }
    Nodes children() const { return childCount == 0 ? Nodes() : Nodes(childData, childCount); }
    const Node* child(size_t index) const { return childData[index]; }
};

/// A view of a Variable or Typedef.
struct Variable {
    const Node& node;

    Nodes attributes() const { return node.child(0)->children(); }
    const Node& type() const { return *node.child(1); }
    /// Outermost first. `[]` gives a null size.
    Nodes sizes() const { return node.child(2)->children(); }
    /// What follows colons: Semantic, Register and PackOffset nodes.
    Nodes bindings() const { return node.child(3)->children(); }
    /// An expression, Braces, StateBlock, StageAlias or null.
    const Node* initialiser() const { return node.child(4); }
};

struct Function {
    const Node& node;

    Nodes attributes() const { return node.child(0)->children(); }
    const Node& result() const { return *node.child(1); }
    /// Variables, whose names may be empty. `f(void)` has none.
    Nodes parameters() const { return node.child(2)->children(); }
    Nodes bindings() const { return node.child(3)->children(); }
    /// A Block, or null after `;`.
    const Node* body() const { return node.child(4); }
};

/// A view of a Struct, CBuffer, TBuffer or RGroup.
struct Aggregate {
    const Node& node;

    Nodes attributes() const { return node.child(0)->children(); }
    /// A block's Register, or the Names of a struct's bases.
    Nodes bindings() const { return node.child(1)->children(); }
    /// Variables, Functions, Structs and Typedefs.
    Nodes members() const { return node.child(2)->children(); }
};

struct Shader {
    const Node* node = nullptr;
    /// Of its tokens and their places, and those of the file-level declarations above it.
    ir::Hash hash = 0;
    /// How many of `File::declarations` stand above it.
    uint32_t declarationsAbove = 0;
    ir::ShaderKind kind = ir::ShaderKind::Mixin;
    std::vector<ir::Adapter> adapters;

    std::string_view name() const { return node->text; }
    Nodes attributes() const { return node->child(0)->children(); }
    /// Variables: in `<int N, MemberName M>` the types are the Names "int" and "MemberName".
    Nodes parameters() const { return node->child(1)->children(); }
    /// Names, whose children are the arguments.
    Nodes bases() const { return node->child(2)->children(); }
    /// Variables, Functions, Structs, Typedefs, CBuffers, TBuffers and RGroups.
    Nodes members() const { return node->child(3)->children(); }
};

/// A block, whose node is a Shader, or a template or surface, whose node is Clauses.
struct SurfaceDecl : Shader {
    std::string space;            // Its namespace, with a dot at the end unless it is empty.
    const Node* stage = nullptr;  // The Name before `block`.

    std::string fullName() const { return space + std::string(name()); }
};

/// Each list is in source order. Shaders, effects and params are found by their bare names. `usedSpaces` is for Parts
/// alone.
struct File {
    std::vector<Shader> shaders;
    std::vector<const Node*> effects;
    std::vector<const Node*> params;
    /// The mixins that these come to are among `shaders`.
    std::vector<SurfaceDecl> blocks;
    std::vector<SurfaceDecl> templates;
    std::vector<SurfaceDecl> surfaces;
    std::vector<std::string> usedSpaces;
    /// Whatever else stands at file level: the same kinds as a shader's members.
    std::vector<const Node*> declarations;

    const Shader* findShader(std::string_view name) const;
};

/// The first node of that kind, or null.
const Node* find(Nodes nodes, Kind kind);

/// "A.B.c" for a chain of Members on a Name without arguments, the value of a String, and otherwise nothing.
std::string dottedName(const Node& expression);

bool isExpression(const Node& node);
bool isComparison(Op op);
/// Whether the unary operator is an increment or a decrement.
bool changesOperand(Op op);

/// As written in source, such as "<<".
std::string_view spelling(Op op);

/// The tree as one line of nested parentheses, for tests and debugging.
std::string dump(const Node& node);
std::string dump(Nodes nodes);

/// `(a) - b` parses as a difference unless `a` is a built-in type. The top Binary of a run of operators that holds such
/// a place has kMayHideCast. This regroups the run, with casts where `isType` says so; the result lacks the flag.
const Node& settleCasts(const Node& binary, const std::function<bool(const Node& name)>& isType, Arena& arena);

}  // namespace spvmix::frontend::ast
