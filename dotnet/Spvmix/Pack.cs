using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>One file of finished variants, and of fragments to link new ones from. Any thread may read it.</summary>
public sealed unsafe class Pack : IDisposable
{
    internal Pack(nint native, IReadOnlyList<Diagnostic> warnings)
    {
        Handle = new Handle(native, &Native.spvmix_pack_destroy);
        Warnings = warnings;
        Target = Native.spvmix_pack_target(Handle);
        VariantCount = (int)Native.spvmix_pack_variant_count(Handle);
    }

    /// <summary>The language of its code, such as <c>spirv</c> or <c>hlsl</c>.</summary>
    public string Target { get; }

    /// <summary>How many variants there are, counting each stage.</summary>
    public int VariantCount { get; }

    /// <summary>What its build had to say.</summary>
    public IReadOnlyList<Diagnostic> Warnings { get; }

    internal Handle Handle { get; }

    /// <summary>Maps a file and checks all of it.</summary>
    /// <exception cref="SpvmixException">It cannot be read, is damaged, or needs a newer spvmix.</exception>
    public static Pack Open(string path)
    {
        Status status = Native.spvmix_pack_open(Scratch.Checked(path), out nint opened, out var said);
        return new Pack(opened, Call.Check(status, said));
    }

    /// <summary>Opens a pack in memory, without a copy.</summary>
    /// <param name="bytes">
    /// They must start at a multiple of 4, as an array does. They stay pinned, and must not change, until the pack and
    /// all made from it are disposed.
    /// </param>
    /// <param name="name">What diagnostics call it.</param>
    /// <exception cref="SpvmixException">It is damaged, or needs a newer spvmix.</exception>
    public static Pack FromMemory(ReadOnlyMemory<byte> bytes, string? name = null)
    {
        MemoryHandle pin = bytes.Pin();
        Status status = Native.spvmix_pack_from_memory(
            pin.Pointer, (nuint)bytes.Length, name, &Unpin, Call.NewContext(pin), out nint opened, out var said);
        return new Pack(opened, Call.Check(status, said));
    }

    /// <summary>Compiles every variant that is out of date, and replaces the output whole or not at all.</summary>
    /// <param name="options">What to build, for which target, and where to.</param>
    /// <param name="progress">Told how many variants were compiled, from one thread at a time.</param>
    /// <param name="cancellation">Stops the build, which leaves the output as it was.</param>
    /// <exception cref="SpvmixException">An input is missing or has errors.</exception>
    /// <exception cref="OperationCanceledException">The build was stopped.</exception>
    public static Pack Build(BuildOptions options, IProgress<(int Done, int Total)>? progress = null,
        CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(options);
        return new PackBuild(progress, cancellation).Run(options);
    }

    /// <summary>Finds the variant with these defines, or returns null.</summary>
    public Variant? Find(string shader, Stage stage, IReadOnlyDictionary<string, string>? defines = null)
    {
        using var scratch = new Scratch();
        CList pairs = scratch.Macros(defines);
        Status status = Native.spvmix_pack_find(
            Handle, Scratch.Checked(shader), stage, pairs.Items, pairs.Count, out nint found, out var said);
        Call.Check(status, said);
        return found == 0 ? null : new Variant(found);
    }

    /// <summary>Gives a variant by its place in the order of shader, stage and key.</summary>
    public Variant GetVariant(int index)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(index);
        ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(index, VariantCount);
        Call.Check(Native.spvmix_pack_variant(Handle, (nuint)index, out nint found, out var said), said);
        return new Variant(found);
    }

    /// <summary>Gives a surface's description as <c>spvmix pack describe</c> prints it, or null.</summary>
    public string? GetSurfaceJson(string surface)
    {
        Status status = Native.spvmix_pack_describe(Handle, Scratch.Checked(surface), out CText json, out var said);
        Call.Check(status, said);
        return status == Status.Ok ? Call.TakeText(json) : null;
    }

    /// <summary>Makes a mixer that links new compositions from the pack's fragments.</summary>
    /// <exception cref="SpvmixException">A fragment is damaged.</exception>
    public ShaderMixer CreateMixer()
    {
        Call.Check(Native.spvmix_pack_create_mixer(Handle, out nint mixer, out var said), said);
        return new ShaderMixer(mixer);
    }

    /// <summary>Gives up the pack. Variants and mixers made from it stay usable.</summary>
    public void Dispose() => Handle.Dispose();

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Unpin(nint context)
    {
        Call.TargetOf<MemoryHandle>(context).Dispose();
        GCHandle.FromIntPtr(context).Free();
    }
}
