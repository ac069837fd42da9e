// What `declare` works out about one shader. An interface lists its ancestors but holds only its own members.
#pragma once

#include <list>
#include <unordered_map>
#include <unordered_set>

#include "frontend/sema/names/type_scope.h"
#include "frontend/sema/sema.h"
#include "frontend/types/type_queries.h"

namespace spvmix::frontend::sema {

using ast::Kind;
using ast::Node;
using ir::Constant;
using ir::Direction;
using ir::Hash;
using ir::kNone;
using ir::Location;
using ir::ShaderRef;
using ir::Type;
using ir::TypeKind;

/// Each is one bit, so that a look-up can ask for several.
enum MemberKind : uint16_t {
    kConstant = 1 << 0,
    kVariable = 1 << 1,
    kSlot = 1 << 2,
    kAlias = 1 << 3,  // A `Texture2D` or `SamplerState` generic parameter.
    kLinkParameter = 1 << 4,
    kPending = 1 << 5,  // A value whose declaration has not been reached yet.
    kBroken = 1 << 6,   // Its declaration has an error, so its uses report none.
    kStream = 1 << 7,
    kType = 1 << 8,
    kMethod = 1 << 9,
    kPendingFunction = 1 << 10,  // Named like an intrinsic, and not declared yet.
    kTemplate = 1 << 11,
};
using MemberKinds = uint32_t;
inline constexpr MemberKinds kValues = kConstant | kVariable | kSlot | kAlias | kLinkParameter | kPending | kBroken;

struct Member {
    MemberKind kind = kPending;
    std::string name;  // "Struct::method" for a struct's method.
    const Node* node = nullptr;
    uint32_t index = 0;  // Into the variables, slots, callables or generic parameters.
    Constant value;      // Of a type, or a struct of resources that starts at `index`, only `value.type` counts.
    bool isReadOnly = false;
    bool isRowMajor = false;          // Of a typedef.
    bool isGenericParameter = false;  // Other shaders do not see those.
};

struct CallParameter {
    ir::Parameter declared;
    std::optional<Constant> defaultValue;
    const Node* node = nullptr;  // Null for a struct method's `this`.
    /// It gives resources back, so it is passed as a pointer to handles.
    bool hasHandles = false;
    const Node* defaultSyntax = nullptr;  // A default that is not constant. `defaultValue` is set too, but empty.

    bool isOutputStream() const { return declared.role == ir::ParameterRole::OutputStream; }
};

/// A method, or a function at file level.
struct Callable {
    std::string name;
    const Node* node = nullptr;
    Type result;
    std::vector<CallParameter> parameters;
    Type owningStruct;       // Void unless it is a struct's method.
    Hash parameterHash = 0;  // Of its name and its parameters' types and directions.
    Hash signature = 0;      // Of those and its result.
    Type spirvType;

    // Where its names are looked up.
    const Interface* owner = nullptr;
    bool isFileLevel = false;
    const TypeScope* scope = nullptr;
    const Node* templateNode = nullptr;  // If it is an instance.

    bool hasBody() const { return ast::Function{*node}.body() != nullptr; }
    bool takesThis() const { return !parameters.empty() && parameters[0].node == nullptr; }
};

/// How a parameter is passed: as a pointer to this storage, or else as a value.
ir::Storage passingStorage(const ir::Parameter& parameter);
/// The parameters with one for each leaf of a struct that holds resources.
std::vector<CallParameter> spread(std::span<const CallParameter> parameters);

/// Starts the name of a static that is declared at file level.
inline constexpr std::string_view kFileLevelPrefix = "::";
/// As the argument of a resource parameter, it stands for a variable of the shader's own.
inline constexpr std::string_view kStandInResource = "__standIn";

/// What `Interface::qualifiers` knows a generic shader by.
std::string qualifierKey(std::string_view shader, std::span<const std::string> arguments);

class MemberTable {
public:
    std::span<const Member> find(Hash name) const;
    /// Takes the place of the pending member with the same node, if there is one.
    void add(Member member);
    void removePendingFunction(std::string_view name);
    void collectNames(MemberKinds kinds, std::vector<std::string_view>& names) const;
    const std::unordered_map<Hash, std::vector<Member>>& byName() const { return byName_; }

    std::vector<Callable> callables;  // A shader's are parallel to `Declarations::methods`.

private:
    std::unordered_map<Hash, std::vector<Member>> byName_;
};

/// A shader as another one sees it: its link-time arguments are in the terms of that other one.
struct Ancestor {
    const Interface* interface = nullptr;
    const ShaderRef* ref = nullptr;
};

/// Equal for references to one instance.
Hash identityOf(const ShaderRef& ref);
/// `inner`, which is in the terms of the shader `outer`, in the terms that `outer` itself is in. A new reference
/// goes to `storage`.
const ShaderRef& rebase(const ShaderRef& inner, const ShaderRef& outer, std::list<ShaderRef>& storage);

Hash hashInterface(const Interface& interface);

}  // namespace spvmix::frontend::sema

namespace spvmix::frontend {

struct Interface {
    Instantiation source;
    ir::Declarations declarations;
    bool hasErrors = false;

    sema::MemberTable members;
    sema::MemberTable fileMembers;
    /// Parallel to `declarations.variables`; null for those that the source does not spell out.
    std::vector<const ast::Node*> variableNodes;

    /// In linearised order, without the shader itself. It sees the first `visibleAncestors` unqualified.
    std::vector<sema::Ancestor> ancestors;
    size_t visibleAncestors = 0;
    uint32_t declaredBaseCount = 0;  // The rest of `declarations.bases` are hidden.
    /// The generic shaders that its bodies name, by `qualifierKey`.
    std::unordered_map<std::string, sema::Ancestor> qualifiers;
    /// The names that several namespaces declare.
    std::unordered_set<std::string_view> sharedNames;

    // What `ancestors` points into.
    std::vector<InterfacePtr> bases;
    std::list<ir::ShaderRef> refs;
    std::list<sema::TypeScope> typeScopes;
    /// Other shaders compile some of its bodies themselves, such as those of templates, so its hash covers its text.
    bool sharesBodies = false;

    std::string_view name() const { return source.shader->name(); }
    bool isPlainHlsl() const { return declarations.kind == ir::ShaderKind::PlainHlsl; }
    const HlslOptions& settings() const { return source.parse->settings; }
    /// 2016 to 2021, or 2029 for 202x.
    uint32_t hlslVersion() const { return settings().version; }
    /// Whether DXC's rule holds where it differs from that of Direct3D 11's compiler and no version says.
    bool followsDxc() const { return settings().likeDxc || hlslVersion() >= 2021; }
    bool has16BitTypes() const { return settings().has16BitTypes; }
    /// The entry point that a method of this name is, if any. Its `method` is left for the caller to set.
    std::optional<ir::DeclaredEntryPoint> entryPointOf(std::string_view method) const;
};

}  // namespace spvmix::frontend
