// The names inside a struct, an enumeration or an instance of a template.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/syntax/ast.h"
#include "ir/types/constant.h"

namespace spvmix::frontend {
struct Interface;
}

namespace spvmix::frontend::sema {

/// A type, or a value with its type.
struct TemplateArgument {
    ir::Constant value;
    bool isType = true;

    /// Tells `half` from `float`, and one enumeration from another.
    ir::Hash hash() const;
    std::string text() const;
};

struct ScopedName {
    enum class Is : uint8_t { Type, Constant, Static, Template, Broken };

    Is is = Is::Type;
    std::string_view name;
    const ast::Node* node = nullptr;
    ir::Constant value;  // Of a type or a static, only `value.type` counts.
};

/// A struct's type points to its scope, so that whoever has the type can find its methods and nested names.
struct TypeScope {
    const TypeScope* outer = nullptr;
    /// The shader in whose source it stands, in its file or among its members.
    const Interface* owner = nullptr;
    bool isFileLevel = false;

    const ast::Node* node = nullptr;  // The Struct or Enum. Null if it holds only a template's parameters.
    std::string name;
    ir::Type type;
    std::vector<ScopedName> names;

    /// Of an instance: the primary template, and the arguments that it was given.
    const ast::Node* primary = nullptr;
    std::vector<TemplateArgument> arguments;
    /// Whether the struct's plain methods are methods of the shader. Any other is made when it is first called.
    bool hasDeclaredMethods = false;
};

/// Null for any type but a struct.
inline const TypeScope* scopeOfStruct(const ir::Type& type) {
    return static_cast<const TypeScope*>(type.origin());
}

struct ScopedLookup {
    const ScopedName* found = nullptr;
    const TypeScope* scope = nullptr;

    explicit operator bool() const { return found != nullptr; }
    bool is(ScopedName::Is kind) const { return found != nullptr && found->is == kind; }
};

/// Looks in the scope and in those of its bases. With `isTemplate` it finds only templates, since inside an instance
/// the template's bare name is a type too.
ScopedLookup findInside(const TypeScope& scope, std::string_view name, bool isTemplate);

}  // namespace spvmix::frontend::sema
