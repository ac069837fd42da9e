using System.Globalization;
using System.Numerics;

namespace Spvmix;

/// <summary>All that a program expects of its host. It outlives the program.</summary>
/// <param name="EntryPoints">In the order of <see cref="Stage"/>.</param>
/// <param name="VertexInputs">The attributes that a mesh must have.</param>
/// <param name="ColourTargets">The pixel stage's outputs.</param>
/// <param name="ConstantBuffers">The uniform blocks.</param>
/// <param name="PushConstants">Null if there are none. Its set and binding mean nothing.</param>
/// <param name="Resources">Every other descriptor.</param>
/// <param name="SpecialisationConstants">What can be set when a pipeline is made.</param>
/// <param name="StreamOutputs">What the geometry stage hands to buffers.</param>
/// <param name="Shaders">The shaders that have attributes.</param>
/// <param name="Layout">How buffers are packed.</param>
/// <param name="Pass">Null unless the program is a pass of a surface.</param>
/// <param name="Features">The device features to enable, as Vulkan spells them.</param>
/// <param name="Extensions">The device extensions to enable on Vulkan 1.2.</param>
public sealed record ProgramReflection(
    IReadOnlyList<EntryPoint> EntryPoints, IReadOnlyList<Varying> VertexInputs, IReadOnlyList<Varying> ColourTargets,
    IReadOnlyList<ConstantBuffer> ConstantBuffers, ConstantBuffer? PushConstants, IReadOnlyList<Resource> Resources,
    IReadOnlyList<SpecialisationConstant> SpecialisationConstants, IReadOnlyList<StreamOutput> StreamOutputs,
    IReadOnlyList<ShaderInfo> Shaders, BufferLayout Layout, PassInfo? Pass, IReadOnlyList<string> Features,
    IReadOnlyList<string> Extensions);

/// <summary>One stage of a module.</summary>
/// <param name="Stage">Which it is.</param>
/// <param name="Name">Its name in the module.</param>
/// <param name="Hash">Of the stage's code and of how it is bound, whatever the other stages hold.</param>
/// <param name="WorkgroupSize">Of a compute, amplification or mesh stage.</param>
/// <param name="InputControlPoints">Of a hull stage.</param>
/// <param name="InputPrimitive">Of a geometry stage.</param>
public sealed record EntryPoint(
    Stage Stage, string Name, ulong Hash, (int X, int Y, int Z) WorkgroupSize, int InputControlPoints,
    Primitive InputPrimitive);

/// <summary>A vertex attribute or a colour target.</summary>
/// <param name="Semantic">In upper case, ending with its index.</param>
/// <param name="Location">The first. A matrix takes one for each row, and an array one for each element.</param>
/// <param name="Type">Its type.</param>
/// <param name="BlendIndex">1 for the colour target that is the second source of blending.</param>
public sealed record Varying(string Semantic, int Location, ShaderType Type, int BlendIndex)
{
    /// <summary>The semantic without its index.</summary>
    public string SemanticName => Semantic.AsSpan().TrimEnd("0123456789").ToString();

    /// <summary>The number that ends the semantic.</summary>
    public int SemanticIndex => int.Parse(Semantic.AsSpan(SemanticName.Length), CultureInfo.InvariantCulture);
}

/// <summary>A uniform block, merged from every <c>cbuffer</c> of its name.</summary>
/// <param name="Name">Before the dot, or <c>Globals</c>.</param>
/// <param name="Set">Its descriptor set.</param>
/// <param name="Binding">Its binding in that set.</param>
/// <param name="Size">In bytes.</param>
/// <param name="Stages">Those whose code uses it.</param>
/// <param name="Members">In offset order.</param>
public sealed record ConstantBuffer(
    string Name, int Set, int Binding, int Size, StageMask Stages, IReadOnlyList<BufferMember> Members);

/// <summary>A uniform, and its place in a constant buffer.</summary>
/// <param name="Key">What a host sets it by.</param>
/// <param name="Name">As declared.</param>
/// <param name="LogicalGroup"><c>Lighting</c> in <c>cbuffer PerView.Lighting</c>.</param>
/// <param name="Offset">In bytes.</param>
/// <param name="Size">In bytes.</param>
/// <param name="Type">Its type and layout.</param>
/// <param name="IsColour">Whether it is marked <c>[Color]</c>.</param>
/// <param name="DefaultValue">Every scalar in source order, matrices row by row. Empty if it has none.</param>
/// <param name="Attributes">The user's own attributes.</param>
public sealed record BufferMember(
    string Key, string Name, string? LogicalGroup, int Offset, int Size, ShaderType Type, bool IsColour,
    IReadOnlyList<double> DefaultValue, IReadOnlyList<AttributeInfo> Attributes);

/// <summary>Any descriptor but a <c>cbuffer</c>.</summary>
/// <param name="Key">What a host sets it by.</param>
/// <param name="Name">As declared.</param>
/// <param name="Group"><c>PerView</c> in <c>rgroup PerView.Lighting</c>, or <c>Globals</c>.</param>
/// <param name="LogicalGroup"><c>Lighting</c> there.</param>
/// <param name="Kind">The kind of its descriptor.</param>
/// <param name="BufferKind">How a storage buffer was declared.</param>
/// <param name="Shape">Of a texture or image.</param>
/// <param name="IsLayered">Whether it is a texture array.</param>
/// <param name="IsMultisampled">Whether its texels have several samples.</param>
/// <param name="IsComparison">Whether it is a comparison sampler.</param>
/// <param name="IsWritable">Whether shaders can write it.</param>
/// <param name="Element">The texel, or one element of a storage buffer.</param>
/// <param name="Format">The SPIR-V <c>ImageFormat</c> of an image. 0 if any will do.</param>
/// <param name="Stride">Bytes between a storage buffer's elements.</param>
/// <param name="Set">Its descriptor set.</param>
/// <param name="Binding">Its binding in that set.</param>
/// <param name="Count">Above 1 for an array of resources, and 0 for one without a size.</param>
/// <param name="Stages">Those whose code uses it.</param>
/// <param name="SamplerState">Null if the host chooses.</param>
/// <param name="Attributes">The user's own attributes.</param>
/// <param name="AttachmentIndex">Of an input attachment.</param>
public sealed record Resource(
    string Key, string Name, string Group, string? LogicalGroup, ResourceKind Kind, BufferKind BufferKind,
    TextureShape Shape, bool IsLayered, bool IsMultisampled, bool IsComparison, bool IsWritable, ShaderType Element,
    int Format, int Stride, int Set, int Binding, int Count, StageMask Stages, SamplerState? SamplerState,
    IReadOnlyList<AttributeInfo> Attributes, int AttachmentIndex);

/// <summary>An inline <c>SamplerState</c> block, in Direct3D 11's numbers.</summary>
/// <param name="Filter">A <c>D3D11_FILTER</c>.</param>
/// <param name="AddressU">A <c>D3D11_TEXTURE_ADDRESS_MODE</c>.</param>
/// <param name="AddressV">A <c>D3D11_TEXTURE_ADDRESS_MODE</c>.</param>
/// <param name="AddressW">A <c>D3D11_TEXTURE_ADDRESS_MODE</c>.</param>
/// <param name="Comparison">A <c>D3D11_COMPARISON_FUNC</c>.</param>
/// <param name="MaxAnisotropy">From 1 to 16.</param>
/// <param name="MipLodBias">Added to the mip level.</param>
/// <param name="MinLod">The lowest mip level.</param>
/// <param name="MaxLod">The highest mip level.</param>
/// <param name="BorderColour">Red, green, blue and alpha.</param>
public sealed record SamplerState(
    int Filter, int AddressU, int AddressV, int AddressW, int Comparison, int MaxAnisotropy, float MipLodBias,
    float MinLod, float MaxLod, Vector4 BorderColour);

/// <summary>A scalar that the host can set when it makes a pipeline.</summary>
/// <param name="Key">What a host sets it by.</param>
/// <param name="Name">As declared.</param>
/// <param name="Id">Vulkan's <c>constantID</c>.</param>
/// <param name="Scalar">Its type.</param>
/// <param name="DefaultValue">Its value unless it is set.</param>
/// <param name="Stages">Those whose code uses it.</param>
public sealed record SpecialisationConstant(
    string Key, string Name, uint Id, Scalar Scalar, double DefaultValue, StageMask Stages);

/// <summary>One entry of a <c>[StreamOutput]</c>. Each component takes four bytes.</summary>
/// <param name="Semantic">In upper case, ending with its index. Null for a gap.</param>
/// <param name="Location">Among the geometry stage's outputs. Null for the position or a gap.</param>
/// <param name="FirstComponent">0 for x, up to 3 for w.</param>
/// <param name="ComponentCount">From 1 to 4.</param>
/// <param name="Buffer">From 0 to 3.</param>
/// <param name="Offset">In bytes, from the start of a vertex.</param>
/// <param name="Stride">Bytes between the vertices of its buffer.</param>
public sealed record StreamOutput(
    string? Semantic, int? Location, int FirstComponent, int ComponentCount, int Buffer, int Offset, int Stride);

/// <summary>A shader of a program that has attributes.</summary>
/// <param name="Name">As declared.</param>
/// <param name="Attributes">The user's own attributes.</param>
public sealed record ShaderInfo(string Name, IReadOnlyList<AttributeInfo> Attributes);

/// <summary><c>[Name(arguments)]</c> on a shader or member.</summary>
/// <param name="Name">As written.</param>
/// <param name="Arguments">A string comes without its quotes, and any other as written.</param>
public sealed record AttributeInfo(string Name, IReadOnlyList<string> Arguments);
