using System.Text;

namespace Spvmix;

/// <summary>One module or source file of a translation.</summary>
/// <param name="Stages">Those that it holds.</param>
/// <param name="EntryPoint">Null if it holds several stages.</param>
/// <param name="Bytes">SPIR-V, or text in UTF-8.</param>
/// <param name="Bindings">What its stages use.</param>
public sealed record TargetCode(
    StageMask Stages, string? EntryPoint, ReadOnlyMemory<byte> Bytes, IReadOnlyList<TargetBinding> Bindings)
{
    /// <summary>Decodes the source text of a target other than SPIR-V.</summary>
    public string GetText() => Encoding.UTF8.GetString(Bytes.Span);
}

/// <summary>Where a host binds one constant buffer or resource.</summary>
/// <param name="Key">A resource's key, or a constant buffer's name.</param>
/// <param name="SamplerKey">In GLSL, the sampler that is combined with this texture.</param>
/// <param name="Name">In the generated text. Null for SPIR-V.</param>
/// <param name="SlotClass">The series that it is numbered in.</param>
/// <param name="Space">Its descriptor set or register space.</param>
/// <param name="Slot">Its number.</param>
/// <param name="Count">The elements of an array. Outside Vulkan each takes a slot.</param>
public sealed record TargetBinding(
    string Key, string? SamplerKey, string? Name, SlotClass SlotClass, int Space, int Slot, int Count);

/// <summary>A series of numbers that a target counts bindings in.</summary>
public enum SlotClass
{
    /// <summary>A Vulkan binding.</summary>
    Descriptor,
    /// <summary>A GL uniform-buffer binding, or an HLSL <c>b</c> register.</summary>
    UniformBuffer,
    /// <summary>A GL shader-storage binding.</summary>
    StorageBuffer,
    /// <summary>A GL texture unit, an HLSL <c>t</c> register, or an MSL texture.</summary>
    Texture,
    /// <summary>A GL image unit.</summary>
    Image,
    /// <summary>An HLSL <c>s</c> register, or an MSL sampler.</summary>
    Sampler,
    /// <summary>An HLSL <c>u</c> register.</summary>
    UnorderedAccess,
    /// <summary>An MSL buffer.</summary>
    Buffer,
}
