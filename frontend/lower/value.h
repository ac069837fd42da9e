// What an expression stands for before it is known whether it will be read, written or looked into.
#pragma once

#include "frontend/lower/emitter.h"

namespace spvmix::frontend::sema {

enum class Category : uint8_t {
    Error,     // Already reported.
    Computed,  // `term`
    Place,     // Memory, or a resource: `term.id` is a pointer, which `indices` lead on from.
    Texel,     // Of the image that `term.id` points to. `indices` holds the coordinate, and any level or sample.
    Plane,     // `texture.mips` or `texture.sample`, with its first index in `indices` once it has one.
    Streams,   // `streams` itself.
    OutputStream,
    Node,            // A slot, or one element of an array of them. `term.id` is its symbol.
    NodeArray,       // Likewise.
    Qualifier,       // `this`, `base` or a shader's name.
    ResourceStruct,  // A struct that holds resources: `leaves`.
};

struct Value {
    Value() = default;
    Value(RValue computed) : category(computed ? Category::Computed : Category::Error), term(std::move(computed)) {}

    explicit operator bool() const { return category != Category::Error; }
    bool is(Category other) const { return category == other; }
    /// The logical type of what reading it gives.
    const Type& type() const { return term.type; }
    bool isResource() const { return is(Category::Place) && innermost(type()).is(TypeKind::Resource); }
    std::span<const uint8_t> swizzle() const { return std::span(picks).first(pickCount); }

    Category category = Category::Error;
    RValue term;
    Location location;

    Storage storage = Storage::None;
    std::vector<Operand> indices;
    /// What the pointer points to after `indices`: laid out if in a buffer. Of a texel, the image.
    Type stored;
    bool isRowMajor = false;
    bool isCoherent = false;  // Of a resource: it is declared `globallycoherent`.
    bool isCopy = false;      // Of a computed value, made only to look into it.
    /// Why it cannot be written, as in "it is ...". Null if it can.
    const char* readOnlyBecause = nullptr;

    /// A swizzle: positions in the value of the logical type `whole`, counted row by row.
    std::array<uint8_t, 4> picks{};
    uint8_t pickCount = 0;
    Type whole;

    /// The stream that it is, or is part of.
    std::optional<Operand> stream;
    ir::Access readAccess = ir::Access::Read;

    /// What it is, or is part of. If the value is computed, this is a local that has no memory so far.
    std::string_view variable;

    std::vector<Value> leaves;
    Search members;  // Of a node or qualifier.
    Primitive primitive = Primitive::None;
};

/// How a parameter is passed: as a pointer to this storage, or else as a value.
Storage passingStorage(const ir::Parameter& parameter);

/// The fields of a struct that holds resources, with those of any such struct within. Any other type is its own leaf.
std::vector<Type> leavesOf(const Type& type);
/// With a parameter for each leaf.
std::vector<CallParameter> spread(std::span<const CallParameter> parameters);

/// The scalar of an image's texels in SPIR-V.
Scalar texelScalar(const Type& image);
bool hasCounter(const Type& resource);
Type counterType();

}  // namespace spvmix::frontend::sema
