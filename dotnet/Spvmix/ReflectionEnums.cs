#pragma warning disable CA1720 // The scalars have the names of types.
namespace Spvmix;

/// <summary>The type of one number.</summary>
public enum Scalar
{
    /// <summary>It takes four bytes in a buffer, and is true when not zero.</summary>
    Bool,
    /// <summary><c>int</c></summary>
    Int,
    /// <summary><c>uint</c></summary>
    UInt,
    /// <summary><c>float</c></summary>
    Float,
    /// <summary><c>double</c></summary>
    Double,
    /// <summary><c>float16_t</c></summary>
    Half,
    /// <summary><c>int16_t</c></summary>
    Int16,
    /// <summary><c>uint16_t</c></summary>
    UInt16,
    /// <summary><c>int64_t</c></summary>
    Int64,
    /// <summary><c>uint64_t</c></summary>
    UInt64,
}

/// <summary>How the members of buffers are packed.</summary>
public enum BufferLayout
{
    /// <summary>As near to Direct3D as every Vulkan device allows.</summary>
    Direct3D,
    /// <summary>OpenGL's.</summary>
    Std140,
    /// <summary>As in C. Vulkan needs <c>scalarBlockLayout</c> for it.</summary>
    Scalar,
    /// <summary>DXC's default.</summary>
    Dxc,
    /// <summary>Exactly Direct3D's, in structured buffers too. Vulkan needs <c>scalarBlockLayout</c> for it.</summary>
    DxcDirect3D,
    /// <summary>std140 and std430.</summary>
    DxcOpenGl,
    /// <summary>As in C, in structured buffers too. Vulkan needs <c>scalarBlockLayout</c> for it.</summary>
    DxcScalar,
}

/// <summary>The kind of descriptor that a resource needs.</summary>
public enum ResourceKind
{
    /// <summary><c>SamplerState</c> or <c>SamplerComparisonState</c>.</summary>
    Sampler,
    /// <summary><c>Texture2D</c> and its kin.</summary>
    Texture,
    /// <summary><c>RWTexture2D</c> and its kin.</summary>
    Image,
    /// <summary><c>Buffer</c></summary>
    TexelBuffer,
    /// <summary><c>RWBuffer</c></summary>
    StorageTexelBuffer,
    /// <summary>One of the buffers of <see cref="BufferKind"/>.</summary>
    StorageBuffer,
    /// <summary><c>RaytracingAccelerationStructure</c></summary>
    AccelerationStructure,
    /// <summary><c>ConstantBuffer&lt;T&gt;</c></summary>
    ConstantBuffer,
    /// <summary><c>SubpassInput</c></summary>
    InputAttachment,
}

/// <summary>How the source declares a storage buffer.</summary>
public enum BufferKind
{
    /// <summary>It is no storage buffer, or comes from a pack of release 1.0.</summary>
    None,
    /// <summary><c>StructuredBuffer</c> or <c>RWStructuredBuffer</c>.</summary>
    Structured,
    /// <summary><c>ByteAddressBuffer</c> or <c>RWByteAddressBuffer</c>.</summary>
    ByteAddress,
    /// <summary><c>AppendStructuredBuffer</c></summary>
    Append,
    /// <summary><c>ConsumeStructuredBuffer</c></summary>
    Consume,
    /// <summary>Another buffer's counter.</summary>
    Counter,
}

/// <summary>The dimensions of a texture or image.</summary>
public enum TextureShape
{
    /// <summary>It is neither.</summary>
    None,
    /// <summary>1D.</summary>
    Line,
    /// <summary>2D.</summary>
    Plane,
    /// <summary>3D.</summary>
    Volume,
    /// <summary>A cube map.</summary>
    Cube,
}

/// <summary>What a geometry stage takes.</summary>
public enum Primitive
{
    /// <summary>It is no geometry stage.</summary>
    None,
    /// <summary><c>point</c></summary>
    Points,
    /// <summary><c>line</c></summary>
    Lines,
    /// <summary><c>lineadj</c></summary>
    LinesWithAdjacency,
    /// <summary><c>triangle</c></summary>
    Triangles,
    /// <summary><c>triangleadj</c></summary>
    TrianglesWithAdjacency,
}
