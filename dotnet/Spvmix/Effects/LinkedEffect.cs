namespace Spvmix.Effects;

/// <summary>A shader's source, as the engine has it.</summary>
/// <param name="Text">The source.</param>
/// <param name="Path">What diagnostics call it.</param>
/// <param name="Hash">The engine's own hash of it.</param>
public sealed record ShaderText(string Text, string Path, UInt128 Hash);

/// <summary>A resource, and where the engine binds it.</summary>
/// <param name="Resource">What it is. Its set and binding are those of the link, not of the effect's module.</param>
/// <param name="Slot">Its binding in set 0, or its register.</param>
public sealed record EffectResource(Resource Resource, int Slot);

/// <summary>What the engine updates together: a constant buffer, and the resources of its name.</summary>
/// <param name="Name">Such as <c>PerView</c>, or <c>Globals</c>.</param>
/// <param name="Buffer">Null if the group has only resources.</param>
/// <param name="BufferSlot">The buffer's binding in set 0, or its register.</param>
/// <param name="Resources">Those of one logical group are adjacent, in the order of their declarations.</param>
public sealed record EffectGroup(
    string Name, ConstantBuffer? Buffer, int BufferSlot, IReadOnlyList<EffectResource> Resources);

/// <summary>A program in the shape that the Stride engine binds.</summary>
/// <param name="Module">SPIR-V with every stage.</param>
/// <param name="Reflection">Its interface.</param>
/// <param name="Groups">Its constant buffers and resources, with their slots.</param>
/// <param name="Shaders">The hash of each file that it was made from, by the name that the engine knows it by.</param>
/// <param name="Warnings">What the link had to say.</param>
public sealed record LinkedEffect(
    byte[] Module, ProgramReflection Reflection, IReadOnlyList<EffectGroup> Groups,
    IReadOnlyDictionary<string, UInt128> Shaders, IReadOnlyList<Diagnostic> Warnings);
