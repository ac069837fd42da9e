// What a shader offers to other shaders, which `declare` works out. Its bodies are checked against such interfaces, in
// check/check.h. Any number of threads may do both on shared interfaces.
#pragma once

#include <memory>

#include "frontend/syntax/parse.h"
#include "ir/fragment/declarations.h"

namespace spvmix::frontend {

/// The most elements in one dimension of an array: a SPIR-V instruction must be able to list them.
inline constexpr uint32_t kMaxArrayLength = 65'000;
/// The most scalars in one variable or type.
inline constexpr uint32_t kMaxScalars = 1U << 20;
/// The most fields in one struct, which is just under SPIR-V's own limit.
inline constexpr size_t kMaxFields = 16'000;
/// How many structs and functions one shader may make from templates, and how deeply structs may ask for each other.
inline constexpr uint32_t kMaxTemplateInstances = 4096;
inline constexpr uint32_t kMaxTemplateDepth = 256;
/// How deeply arrays and structs may nest in one type.
inline constexpr uint32_t kMaxTypeDepth = 64;
/// How often one generic shader may occur on a path of bases, as in `G<N> : G<N + 1>`. A Resolver enforces it.
inline constexpr uint32_t kMaxGenericDepth = 16;

/// What other shaders see of one instantiation. It is immutable, and keeps its Parse and its bases alive.
struct Interface;
using InterfacePtr = std::shared_ptr<const Interface>;

/// Has `generics`, `self()`, `bases` with their `classes`, `dependencies` on those, and `interfaceHash`. The hash
/// covers the bases' hashes but no source position, and of the bodies only which shaders they name.
const ir::Declarations& declarationsOf(const Interface& interface);

/// Finds other shaders, under the macros of the one that asks.
class Resolver {
public:
    virtual ~Resolver() = default;

    /// The answer is part of what the asker depends on, also when it is no.
    virtual bool exists(std::string_view shader) = 0;
    /// Empty if there is no such shader. Nothing depends on the answer but the arguments that `find` is then given.
    virtual std::span<const ir::GenericParameter> parametersOf(std::string_view shader) = 0;
    /// Null, with errors added, if it cannot be had. `arguments` are as written, less the asker's parameters. An error
    /// about the request itself (an unknown name, a wrong argument, a cycle) is left without a file.
    virtual InterfacePtr find(std::string_view shader, std::span<const std::string> arguments, Diagnostics& errors) = 0;
};

Result<std::vector<ir::GenericParameter>> genericParameters(const Parse& parse, const ast::Shader& shader);

/// Canonical arguments to check a generic shader with. Nothing if a parameter is a type or a `MemberName`.
std::optional<std::vector<std::string>> standInArguments(std::span<const ir::GenericParameter> parameters);

struct Instantiation {
    /// Parsed with the `MemberName` arguments substituted.
    std::shared_ptr<const Parse> parse;
    const ast::Shader* shader = nullptr;
    /// Canonical, one for each parameter. Those bound at link time are ignored.
    std::vector<std::string> arguments;
    BufferLayout layout = BufferLayout::Direct3D;
};

struct Declared {
    /// Null if a base is missing. With errors it is good only for `check`, which then finds the bodies' errors too.
    InterfacePtr interface;
    Diagnostics diagnostics;
};

/// Asks the resolver to find declared and hidden bases only.
Declared declare(const Instantiation& instantiation, Resolver& resolver);

}  // namespace spvmix::frontend
