// Types are immutable values. Scalars, vectors and matrices allocate nothing; the others share a node.
// Comparing two types compares two hashes, so equal types from different fragments are one type.
#pragma once

#include <spvmix/reflection.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/types/scalar_traits.h"
#include "support/hash.h"

namespace spvmix::ir {

enum class TypeKind : uint8_t {
    Void,
    Scalar,
    Vector,
    Matrix,  // HLSL's rows are SPIR-V's columns. Unless `isNativeMatrix`, it is an array of rows in SPIR-V.
    Array,
    Struct,
    Resource,
    SampledImage,
    Streams,  // A placeholder: its fields are known once a stage is linked.
    Pointer,
    Function,
    RayQuery,  // Its `count` is the ray flags of its template argument.
};

enum class StreamsKind : uint8_t { Streams, Input, Output, Constants };

/// Where a pointer points. `None` marks a plain value.
enum class Storage : uint8_t {
    None,
    Function,
    Private,
    Workgroup,
    Uniform,
    PushConstant,
    StorageBuffer,
    UniformConstant,
    Image,
    Input,
    Output,
    PhysicalBuffer,  // Reached by a device address.
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    CallableData,
    IncomingCallableData,
    HitAttribute,
    ShaderRecord,
};

/// What the name of a 32-bit type says about the bits that it needs.
enum class Precision : uint8_t {
    Full,
    Half,     // `half`, which keeps all 32 bits.
    Minimum,  // `min16float` and its kin, whose arithmetic a device may do in 16 bits.
};

/// How a storage buffer is addressed in source.
enum class BufferFlavour : uint8_t { Structured, ByteAddress, Append, Consume };

struct ResourceTraits {
    ResourceKind kind = ResourceKind::Texture;
    TextureShape shape = TextureShape::None;
    BufferFlavour flavour = BufferFlavour::Structured;
    bool isLayered = false;
    bool isMultisampled = false;
    bool isComparison = false;
    bool isWritable = false;
    uint32_t format = 0;        // spv::ImageFormat
    bool packsVectors = false;  // A storage buffer's vectors are aligned like their scalars, as in DXC.
    bool packsScalars = false;  // All in a storage buffer is aligned like its scalars, as in Direct3D.
    BufferLayout layout = BufferLayout::Direct3D;  // Of a constant buffer.
};

struct Field;
struct TypeNode;

class Type {
public:
    Type() = default;  // void

    static Type scalar(Scalar scalar) { return {TypeKind::Scalar, scalar, 1, 1}; }
    /// A size of 1 gives the scalar.
    static Type vector(Scalar scalar, uint32_t size) {
        return {size == 1 ? TypeKind::Scalar : TypeKind::Vector, scalar, 1, size};
    }
    /// Makes a matrix type. Both sizes are 1 to 4.
    static Type matrix(Scalar scalar, uint32_t rows, uint32_t columns) {
        return {TypeKind::Matrix, scalar, rows, columns};
    }
    /// A `stride` other than 0 makes it a laid-out array, a different type from the logical one.
    /// Only an array of resources can have a `count` of 0, which leaves its size to the host.
    static Type array(const Type& element, uint32_t count, uint32_t stride = 0);
    /// The fields' offsets count only if `isLaidOut`.
    static Type structure(std::string_view name, std::vector<Field> fields, bool isLaidOut = false);
    /// A struct of the source, which starts with the fields of its bases. `origin` is for the front end's own use.
    static Type declaredStructure(std::string_view name, std::vector<Field> fields, std::vector<Type> bases,
                                  const void* origin);
    /// `element` is the logical texel or buffer element: `uint` for a byte-address buffer, void for a sampler.
    /// In SPIR-V a storage buffer is a block whose member 0 is a runtime array of `bufferElement()`.
    /// A constant buffer is a block whose member 0 is `bufferElement()`.
    static Type resource(const ResourceTraits& traits, const Type& element);
    static Type sampledImage(const Type& texture);
    static Type streams(StreamsKind kind);
    static Type rayQuery(uint32_t flags);
    static Type pointer(Storage storage, const Type& pointee);
    static Type function(const Type& result, std::vector<Type> parameters);

    TypeKind kind() const { return kind_; }
    bool is(TypeKind kind) const { return kind_ == kind; }
    bool isNumeric() const { return kind_ >= TypeKind::Scalar && kind_ <= TypeKind::Matrix; }

    // Numeric types.
    Scalar scalarKind() const { return scalar_; }
    uint32_t rows() const { return rows_; }
    uint32_t columns() const { return columns_; }
    /// Whether it is an `OpTypeMatrix`.
    bool isNativeMatrix() const {
        return kind_ == TypeKind::Matrix && traitsOf(scalar_).isFloat && rows_ > 1 && columns_ > 1;
    }
    Type withScalar(Scalar scalar) const { return scalar == scalar_ ? *this : Type(kind_, scalar, rows_, columns_); }
    /// It chooses among overloads. Code and storage have 32 bits, so types that differ only in this are equal.
    Precision precision() const { return precision_; }
    bool isLowPrecision() const { return precision_ != Precision::Full; }
    Type withPrecision(Precision precision) const {
        Type type = *this;
        type.precision_ = precision;
        type.enumeration_ = 0;
        return type;
    }
    /// Which enumeration an integer was declared as, or 0. It too only chooses among overloads.
    uint16_t enumeration() const { return enumeration_; }
    Type asEnumeration(uint16_t tag) const {
        Type type = *this;
        type.enumeration_ = tag;
        return type;
    }

    /// A vector's scalar, a matrix's row, an array's or resource's element, a sampled image's texture, a pointer's
    /// pointee or a function's result.
    Type element() const;
    /// The type of one component, row, element or field.
    Type part(uint32_t index) const;
    /// How many components, rows, elements or fields it has.
    uint32_t count() const;
    /// The scalars that a value holds in all; saturates.
    uint64_t scalarCount() const;

    uint32_t stride() const;  // Of a laid-out array or a storage buffer.
    bool isLaidOut() const;
    std::string_view structName() const;
    std::span<const Field> fields() const;
    /// These three are known only while the struct's source is being compiled.
    std::span<const Type> bases() const;
    const void* origin() const;
    bool hasBitFields() const;
    const ResourceTraits& traits() const;
    const Type& bufferElement() const;  // The laid-out element of a storage buffer.
    StreamsKind streamsKind() const;
    Storage storage() const;
    std::span<const Type> parameters() const;

    /// Whether it is or mentions a `Streams` placeholder.
    bool dependsOnStage() const;

    /// Files store hashes that are made from these two, so a new property may count only where it is set.
    Hash hash() const;
    /// Equal for types that SPIR-V must declare once, such as `Texture2D<float>` and `Texture2D<float4>`.
    Hash spirvHash() const;
    bool operator==(const Type& other) const { return hash() == other.hash(); }

    /// Spells the type as HLSL does.
    std::string text() const;

private:
    Type(TypeKind kind, Scalar scalar, uint32_t rows, uint32_t columns)
        : kind_(kind), scalar_(scalar), rows_(static_cast<uint8_t>(rows)), columns_(static_cast<uint8_t>(columns)) {}
    Type(TypeKind kind, TypeNode node);

    Hash numericHash() const { return combine(uint32_t(kind_) << 8 | uint32_t(scalar_), rows_ << 8 | columns_); }

    TypeKind kind_ = TypeKind::Void;
    Scalar scalar_ = Scalar::Bool;
    uint8_t rows_ = 0;
    uint8_t columns_ = 0;
    Precision precision_ = Precision::Full;
    uint16_t enumeration_ = 0;
    std::shared_ptr<const TypeNode> node_;
};

/// One of the bit fields that share a field.
struct BitField {
    std::string name;
    Type type;
    uint32_t offset = 0;
    uint32_t width = 0;
};

struct Field {
    std::string name;
    Type type;
    bool rowMajor = false;  // As HLSL means it, which SPIR-V decorates `ColMajor`.
    uint32_t offset = 0;    // This and the next two are set in laid-out structs.
    uint32_t size = 0;
    uint32_t matrixStride = 0;                // If the type is a matrix or an array of them.
    std::optional<uint32_t> requestedOffset;  // From `[[vk::offset]]`.
    bool isPrecise = false;           // For compiling only: it is no part of the type's identity, and is not stored.
    std::vector<BitField> bitFields;  // Likewise.
};

struct TypeNode {
    Hash hash = 0;
    Hash spirvHash = 0;
    bool dependsOnStage = false;
    bool isLaidOut = false;
    StreamsKind streamsKind = StreamsKind::Streams;
    Storage storage = Storage::None;
    uint32_t count = 0;
    uint32_t stride = 0;
    uint64_t scalarCount = 0;
    ResourceTraits traits;
    Type element;
    Type bufferElement;
    std::string name;
    std::vector<Field> fields;
    std::vector<Type> parameters;
    std::vector<Type> bases;
    const void* origin = nullptr;
    bool hasBitFields = false;
};

/// Where the variable of a resource, or of an array of them, lies.
Storage storageOfResource(const Type& type);

inline Hash Type::hash() const {
    return node_ ? node_->hash : numericHash();
}
inline Hash Type::spirvHash() const {
    return node_ ? node_->spirvHash : numericHash();
}
inline bool Type::dependsOnStage() const {
    return node_ && node_->dependsOnStage;
}
inline Type Type::element() const {
    if (node_) return node_->element;
    if (kind_ == TypeKind::Matrix) return vector(scalar_, columns_).withPrecision(precision_);
    return kind_ == TypeKind::Void ? Type() : scalar(scalar_).withPrecision(precision_);
}
inline uint32_t Type::count() const {
    if (node_) return node_->count;
    return kind_ == TypeKind::Matrix ? rows_ : columns_;
}
inline uint64_t Type::scalarCount() const {
    return node_ ? node_->scalarCount : uint64_t{rows_} * columns_;
}
inline uint32_t Type::stride() const {
    return node_ ? node_->stride : 0;
}
inline bool Type::isLaidOut() const {
    return node_ && node_->isLaidOut;
}
inline std::string_view Type::structName() const {
    return node_ ? std::string_view(node_->name) : std::string_view();
}
inline std::span<const Field> Type::fields() const {
    return node_ ? std::span<const Field>(node_->fields) : std::span<const Field>();
}
inline std::span<const Type> Type::bases() const {
    return node_ ? std::span<const Type>(node_->bases) : std::span<const Type>();
}
inline const void* Type::origin() const {
    return node_ ? node_->origin : nullptr;
}
inline bool Type::hasBitFields() const {
    return node_ && node_->hasBitFields;
}
inline const ResourceTraits& Type::traits() const {
    return node_->traits;
}
inline const Type& Type::bufferElement() const {
    return node_->bufferElement;
}
inline StreamsKind Type::streamsKind() const {
    return node_->streamsKind;
}
inline Storage Type::storage() const {
    return node_ ? node_->storage : Storage::None;
}
inline std::span<const Type> Type::parameters() const {
    return node_ ? std::span<const Type>(node_->parameters) : std::span<const Type>();
}

}  // namespace spvmix::ir
