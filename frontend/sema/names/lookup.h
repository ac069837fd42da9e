// What a look-up of a name is given, and what it finds.
#pragma once

#include "frontend/sema/names/interface.h"

namespace spvmix::frontend::sema {

struct LookupResult {
    const Member* member = nullptr;
    Ancestor owner;                        // Its `ref` is null at file level, and for an instance.
    const Callable* instance = nullptr;    // A function that was made for this shader, as from a template.
    const Callable* definition = nullptr;  // What runs for it, if that is another.

    explicit operator bool() const { return member != nullptr; }
    bool isFileLevel() const { return owner.ref == nullptr; }
    const ir::Declarations& declarations() const { return owner.interface->declarations; }
    const Callable& callable() const {
        if (instance != nullptr) return *instance;
        return (isFileLevel() ? owner.interface->fileMembers : owner.interface->members).callables[member->index];
    }
};

/// Where to look for a name.
struct Search {
    enum class Area : uint8_t {
        Unqualified,  // The shader, its visible ancestors, then file level.
        Everywhere,   // The same with hidden bases.
        Bases,
        File,
        Other,  // `shader` and its ancestors.
    };

    Area area = Area::Unqualified;
    Ancestor shader;
    /// The namespaces that are written before the name, as in "A::B::".
    std::string_view qualifier;
    /// A struct's methods are found through the struct, whichever namespace that is in.
    bool ignoresNamespaces = false;
    /// In plain HLSL a call sees only the functions that are declared above it.
    bool seesLaterFunctions = false;
};

}  // namespace spvmix::frontend::sema
