using System.Diagnostics.CodeAnalysis;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>What makes a family's program draw one material.</summary>
/// <param name="Values">What to set each selector to, by its key.</param>
/// <param name="Keys">The family's key for each key of the material's own program, where the two differ.</param>
public sealed record Selection(IReadOnlyDictionary<string, uint> Values, IReadOnlyDictionary<string, string> Keys);

/// <summary>One program that draws many materials, by choices. Any number of threads may use it at once.</summary>
public sealed unsafe class Family : IDisposable
{
    private readonly Handle family;

    internal Family(nint native, IReadOnlyList<Diagnostic> warnings)
    {
        family = new Handle(native, &Native.spvmix_family_destroy);
        Call.Check(Native.spvmix_family_program(family, out nint program, out var said), said);
        Program = new LinkedProgram(program, warnings);
    }

    /// <summary>The program that draws all its materials. The family disposes it.</summary>
    public LinkedProgram Program { get; }

    /// <summary>Copies what was linked, with a key on each choice.</summary>
    public Composition GetComposition()
    {
        Status status = Native.spvmix_family_composition(family, out nint composition, out var said);
        return new Composition(composition, Call.Check(status, said));
    }

    /// <summary>Finds how the family draws a material.</summary>
    /// <exception cref="SpvmixException">It lacks a part of the material, which the error names.</exception>
    public Selection Select(Composition material) =>
        TrySelect(material, out IReadOnlyList<Diagnostic> errors, out string text)
        ?? throw new SpvmixException(text, errors);

    /// <summary>Selects as <see cref="Select"/> does, but returns false if the family lacks a part.</summary>
    public bool TrySelect(Composition material, [NotNullWhen(true)] out Selection? selection)
    {
        selection = TrySelect(material, out _, out _);
        return selection is not null;
    }

    /// <summary>Frees it and its program.</summary>
    public void Dispose()
    {
        Program.Dispose();
        family.Dispose();
    }

    private Selection? TrySelect(Composition material, out IReadOnlyList<Diagnostic> errors, out string text)
    {
        ArgumentNullException.ThrowIfNull(material);
        using Handle native = material.ToNative();
        Status status = Native.spvmix_family_select(family, native, out CSelection* found, out var said);
        errors = Call.Read(status, said, out text);
        if (status != Status.Ok) return null;
        Selection copy = found->Read();
        Native.spvmix_selection_destroy(found);
        return copy;
    }
}
