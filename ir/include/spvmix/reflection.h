// What a host must know to use a linked module. Every view and span points into the Program that it came from.
#pragma once

#include <array>
#include <cfloat>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace spvmix {

/// The first five are in pipeline order. `1 << stage` is the stage's VkShaderStageFlagBits.
enum class Stage : uint8_t {
    Vertex,
    TessControl,
    TessEval,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    AnyHit,
    ClosestHit,
    Miss,
    Intersection,
    Callable
};
/// A set of stages, with the bits of VkShaderStageFlags.
using StageMask = uint32_t;

/// The set of just this stage.
constexpr StageMask maskOf(Stage stage) {
    return 1U << static_cast<unsigned>(stage);
}

/// The enumerator in snake case, such as "vertex" or "tess_control".
std::string_view nameOf(Stage stage);

/// In a buffer a bool takes four bytes, and is true when not zero.
enum class Scalar : uint8_t { Bool, Int, UInt, Float, Double, Half, Int16, UInt16, Int64, UInt64 };

/// How the members of buffers are packed. The first three are about constant buffers. The others are DXC's, and decide
/// about structured buffers and push constants too.
enum class BufferLayout : uint8_t {
    Direct3D,  ///< As near to Direct3D as every device allows.
    Std140,
    Scalar,
    Dxc,          ///< DXC's default: std140 and std430, with vectors aligned like their scalars.
    DxcDirect3D,  ///< `-fvk-use-dx-layout`: exactly Direct3D's.
    DxcOpenGl,    ///< `-fvk-use-gl-layout`: std140 and std430.
    DxcScalar,    ///< `-fvk-use-scalar-layout`: as in C.
};

/// "d3d", "std140", "scalar", "dxc", "dxc-dx", "dxc-gl" or "dxc-scalar".
std::string_view nameOf(BufferLayout layout);

/// Whether a device needs Vulkan's `scalarBlockLayout` feature for it.
constexpr bool needsScalarBlockLayout(BufferLayout layout) {
    return layout == BufferLayout::Scalar || layout == BufferLayout::DxcDirect3D || layout == BufferLayout::DxcScalar;
}

/// One level of an array.
struct ArrayDimension {
    uint32_t count = 0;
    uint32_t stride = 0;  ///< In bytes; 0 outside buffers.
};

struct StructField;

/// A scalar, vector, matrix or struct, or an array of them, with its layout if it lies in a buffer.
struct ValueType {
    Scalar scalar = Scalar::Float;
    uint8_t rows = 1;  ///< Above 1 for matrices only.
    uint8_t columns = 1;
    bool rowMajor = false;                       ///< As HLSL means it: the elements of a row are adjacent.
    uint32_t matrixStride = 0;                   ///< Bytes from one column to the next, or one row if `rowMajor`.
    std::span<const ArrayDimension> dimensions;  ///< Outermost first.
    std::string_view structName;                 ///< Empty unless a struct.
    const StructField* firstField = nullptr;
    uint32_t fieldCount = 0;

    /// A struct's fields, in source order: `firstField` and `fieldCount` as a span.
    std::span<const StructField> fields() const;
};

/// One member of a struct. Offsets and sizes are in bytes.
struct StructField {
    std::string_view name;
    uint32_t offset = 0;  ///< From the start of the struct.
    uint32_t size = 0;
    ValueType type;
};

inline std::span<const StructField> ValueType::fields() const {
    return {firstField, fieldCount};
}

/// Spells a type as HLSL does, such as "float3x3[2]".
std::string toText(const ValueType& type);

/// `[Name(arguments)]` on a shader or member. A string argument comes without its quotes, any other as written.
struct Attribute {
    std::string_view name;
    std::span<const std::string_view> arguments;
};

/// A uniform, and its place in a constant buffer. Offsets and sizes are in bytes.
struct BufferMember {
    std::string_view key;           ///< What a host sets it by, such as "Sun.Colour.lights[0]".
    std::string_view name;          ///< As declared.
    std::string_view logicalGroup;  ///< "Lighting" in `cbuffer PerView.Lighting`.
    uint32_t offset = 0;
    uint32_t size = 0;
    ValueType type;
    bool isColour = false;                 ///< Marked `[Color]`.
    std::span<const double> defaultValue;  ///< Every scalar in source order, matrices row by row; empty if none.
    std::span<const Attribute> attributes;
};

/// A uniform block, merged from every `cbuffer` of its name.
struct ConstantBuffer {
    std::string_view name;
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t size = 0;
    StageMask stages = 0;                   ///< Those whose code uses it.
    std::span<const BufferMember> members;  ///< In offset order.
};

/// An inline `SamplerState` block. Enumerations have Direct3D 11's numbers.
struct SamplerState {
    uint32_t filter = 21;
    std::array<uint32_t, 3> address{3, 3, 3};
    uint32_t comparison = 1;
    uint32_t maxAnisotropy = 16;
    float mipLodBias = 0;
    float minLod = -FLT_MAX;
    float maxLod = FLT_MAX;
    std::array<float, 4> borderColour{};

    /// Compares every field.
    bool operator==(const SamplerState&) const = default;
};

/// The kind of descriptor that a resource needs.
enum class ResourceKind : uint8_t {
    Sampler,
    Texture,
    Image,  ///< `RWTexture...`
    TexelBuffer,
    StorageTexelBuffer,  ///< `RWBuffer`
    StorageBuffer,       ///< Structured and byte-address buffers, and their counters.
    AccelerationStructure,
    ConstantBuffer,   ///< An array of `ConstantBuffer<T>`, a heap's, or a mixin's.
    InputAttachment,  ///< `SubpassInput`
};

/// How the source declares a storage buffer. `None` for any other resource, and in a pack of release 1.0.
enum class BufferKind : uint8_t { None, Structured, ByteAddress, Append, Consume, Counter };

/// 1D, 2D, 3D or cube; `None` for what is no texture or image.
enum class TextureShape : uint8_t { None, Line, Plane, Volume, Cube };

/// Any descriptor but a `cbuffer`. A texture and a sampler with one binding are a combined image sampler.
struct Resource {
    std::string_view key;           ///< What a host sets it by.
    std::string_view name;          ///< As declared.
    std::string_view group;         ///< "PerView" in `rgroup PerView.Lighting`.
    std::string_view logicalGroup;  ///< "Lighting" there.
    ResourceKind kind = ResourceKind::Texture;
    TextureShape shape = TextureShape::None;
    bool isLayered = false;
    bool isMultisampled = false;
    bool isComparison = false;  ///< For samplers.
    bool isWritable = false;
    uint32_t format = 0;  ///< The SPIR-V `ImageFormat` of an image or storage texel buffer; 0 if any will do.
    ValueType element;    ///< The texel, or one element of a storage buffer.
    uint32_t stride = 0;  ///< Between a storage buffer's elements.
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t count = 1;                          ///< Above 1 for an array of resources, and 0 for one without a size.
    StageMask stages = 0;                        ///< Those whose code uses it.
    const SamplerState* samplerState = nullptr;  ///< Null if the host chooses.
    std::span<const Attribute> attributes;
    uint32_t attachmentIndex = 0;  ///< Of an input attachment.
    BufferKind bufferKind = BufferKind::None;
};

/// A scalar that the host can set when it makes a pipeline.
struct SpecialisationConstant {
    std::string_view key;   ///< What a host sets it by.
    std::string_view name;  ///< As declared.
    uint32_t id = 0;        ///< Vulkan's `constantID`.
    Scalar scalar = Scalar::Int;
    double defaultValue = 0;
    StageMask stages = 0;  ///< Those whose code uses it.
};

/// What a geometry stage takes.
enum class Primitive : uint8_t { None, Points, Lines, LinesWithAdjacency, Triangles, TrianglesWithAdjacency };

/// One stage of the module.
struct EntryPoint {
    Stage stage = Stage::Vertex;
    std::string_view name;
    uint64_t hash = 0;  ///< Of the stage's code and of how it is bound, whatever the other stages hold.
    std::array<uint32_t, 3> workgroupSize{};     ///< Compute, amplification and mesh stages.
    uint32_t inputControlPoints = 0;             ///< Hull stage.
    Primitive inputPrimitive = Primitive::None;  ///< Geometry stage.
};

/// A vertex attribute or a colour target. A matrix takes a location per row, an array one per element.
struct Varying {
    std::string_view semantic;  ///< In upper case, ending with its index.
    uint32_t location = 0;
    ValueType type;
    uint32_t blendIndex = 0;  ///< 1 for the colour target that is the second source of blending.
};

/// The `location` of a stream output that is the position or a gap.
inline constexpr uint32_t kNoLocation = UINT32_MAX;

/// One entry of a geometry stage's `[StreamOutput]`. A buffer's entries follow each other without padding, and each
/// component takes four bytes.
struct StreamOutput {
    std::string_view semantic;        ///< In upper case, ending with its index. Empty for a gap.
    uint32_t location = kNoLocation;  ///< Among the geometry stage's outputs.
    uint32_t firstComponent = 0;
    uint32_t componentCount = 0;
    uint32_t buffer = 0;
    uint32_t offset = 0;  ///< In bytes, from the start of a vertex.
    uint32_t stride = 0;  ///< Between the vertices of its buffer.
};

/// A shader of the program that has attributes.
struct ShaderInfo {
    std::string_view name;
    std::span<const Attribute> attributes;
};

struct PassInfo;

/// All that a program expects of its host.
struct Reflection {
    std::span<const EntryPoint> entryPoints;  ///< In the order of `Stage`.
    std::span<const Varying> vertexInputs;
    std::span<const Varying> colourTargets;
    std::span<const ConstantBuffer> constantBuffers;
    const ConstantBuffer* pushConstants = nullptr;  ///< Its set and binding mean nothing.
    std::span<const Resource> resources;
    std::span<const ShaderInfo> shaders;
    BufferLayout layout = BufferLayout::Direct3D;
    const PassInfo* pass = nullptr;  ///< Null unless it is a pass of a surface. See <spvmix/render_state.h>.
    /// The device features to enable, sorted, as Vulkan spells them: members of its `VkPhysicalDevice...Features`
    /// structures, such as "geometryShader", and subgroup operations, such as "VK_SUBGROUP_FEATURE_VOTE_BIT".
    std::span<const std::string_view> features;
    /// The device extensions to enable on Vulkan 1.2, sorted.
    std::span<const std::string_view> extensions;
    std::span<const SpecialisationConstant> specialisationConstants;
    std::span<const StreamOutput> streamOutputs;
};

/// Writes a reflection as `spvmix link --reflect` does.
std::string toJson(const Reflection& reflection);

}  // namespace spvmix
