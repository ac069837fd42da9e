// SPIR-V can neither store nor return a resource. Where the source does, the code keeps a handle instead: plain data
// that says which variable the resource is, and which element of it. Functions that hand out a handle are inlined, and
// `resolveHandles` then finds the variables that each handle can name.
#pragma once

#include <algorithm>

#include "ir/types/type.h"

namespace spvmix::ir {

inline constexpr std::string_view kHandleName = "resource.handle";

inline Type handleType() {
    const Type word = Type::scalar(Scalar::UInt);
    return Type::structure(kHandleName, {{"variable", word}, {"element", word}});
}

inline bool isHandle(const Type& type) {
    return type.structName() == kHandleName;
}

inline bool isStorageImage(const Type& type) {
    return type.is(TypeKind::Resource) &&
           (type.traits().kind == ResourceKind::Image || type.traits().kind == ResourceKind::StorageTexelBuffer);
}

/// Whether a variable of the one type can stand for the other. An image keeps its own format wherever it is passed, so
/// the code that gets it is inlined.
inline bool canStandFor(const Type& given, const Type& wanted) {
    if (given.spirvHash() == wanted.spirvHash()) return true;
    if (!isStorageImage(given) || !isStorageImage(wanted)) return false;
    ResourceTraits traits = given.traits();
    traits.format = wanted.traits().format;
    return Type::resource(traits, given.element()).spirvHash() == wanted.spirvHash();
}

inline bool differInFormat(const Type& a, const Type& b) {
    return isStorageImage(a) && isStorageImage(b) && a.traits().format != b.traits().format;
}

/// Whether it is a handle, or a struct with one among its own fields.
inline bool holdsHandles(const Type& type) {
    return isHandle(type) || std::any_of(type.fields().begin(), type.fields().end(),
                                         [](const Field& field) { return isHandle(field.type); });
}

}  // namespace spvmix::ir
