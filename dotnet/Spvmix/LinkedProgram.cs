using System.Runtime.InteropServices;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>A shader or an included file that a program was made from.</summary>
/// <param name="Shader">Null for an included file.</param>
/// <param name="File">The file's path or name.</param>
/// <param name="Hash">Of the file's text. It is 0 if the link was from stored fragments.</param>
public sealed record UsedSource(string? Shader, string File, ulong Hash);

/// <summary>A SPIR-V module with its reflection. It never changes, and any number of threads may read it.</summary>
public sealed unsafe class LinkedProgram : IDisposable
{
    private ProgramReflection? reflection;
    private UsedSource[]? sources;

    internal LinkedProgram(nint native, IReadOnlyList<Diagnostic> warnings)
    {
        Handle = new Handle(native, &Native.spvmix_program_destroy);
        Warnings = warnings;
    }

    /// <summary>The module, with an entry point for each stage. It is not copied.</summary>
    /// <remarks>The span is good until <see cref="Dispose"/>. Once it was taken, nothing else frees it.</remarks>
    public ReadOnlySpan<uint> Words =>
        Handle.Lend<uint>(Native.spvmix_program_words(Handle), Native.spvmix_program_word_count(Handle));

    /// <summary><see cref="Words"/> as bytes.</summary>
    public ReadOnlySpan<byte> Bytes => MemoryMarshal.AsBytes(Words);

    /// <summary>What a host must know to use the module. It is copied when it is first asked for.</summary>
    public ProgramReflection Reflection => reflection ??= ReadReflection();

    /// <summary>All that a link with <see cref="LinkOptions.ListSources"/> depended on, sorted by file.</summary>
    public IReadOnlyList<UsedSource> Sources => sources ??= ReadSources();

    /// <summary>What the link had to say.</summary>
    public IReadOnlyList<Diagnostic> Warnings { get; }

    internal Handle Handle { get; }

    /// <summary>Writes the reflection as <c>spvmix link --reflect</c> does.</summary>
    public string GetReflectionJson()
    {
        Call.Check(Native.spvmix_program_reflection_json(Handle, out CText json, out var said), said);
        return Call.TakeText(json);
    }

    /// <summary>Makes optimised or stripped SPIR-V, or GLSL, HLSL or MSL: one part, or one for each stage.</summary>
    /// <exception cref="SpvmixException">The target lacks something that the program needs.</exception>
    public IReadOnlyList<TargetCode> Translate(TargetOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        using var scratch = new Scratch();
        Call.Check(Native.spvmix_translation_create(Handle, options.ToNative(scratch), out nint made, out var said),
            said);
        var parts = (CList*)scratch.Own(new Handle(made, &Native.spvmix_translation_destroy));
        return parts->Read<CTargetCode, TargetCode>();
    }

    /// <summary>Tells what a host must do to swap this program for a later one.</summary>
    public Transition TransitionTo(LinkedProgram later)
    {
        ArgumentNullException.ThrowIfNull(later);
        Call.Check(Native.spvmix_transition_create(Handle, later.Handle, out CTransition* made, out var said), said);
        Transition copy = made->Read();
        Native.spvmix_transition_destroy(made);
        return copy;
    }

    /// <summary>Frees the module. What was read from it stays usable, except for spans.</summary>
    public void Dispose() => Handle.Dispose();

    private ProgramReflection ReadReflection()
    {
        using var scratch = new Scratch();
        CReflection* native = Native.spvmix_program_reflection(scratch.Hold(Handle));
        return native is null ? throw new InsufficientMemoryException() : native->Read();
    }

    private UsedSource[] ReadSources()
    {
        using var scratch = new Scratch();
        nint program = scratch.Hold(Handle);
        var list = new CList(Native.spvmix_program_sources(program), (nint)Native.spvmix_program_source_count(program));
        if (list.Items is null && list.Count > 0) throw new InsufficientMemoryException();
        return list.Read<CSource, UsedSource>();
    }
}
