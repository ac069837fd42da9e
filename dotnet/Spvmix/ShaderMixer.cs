using System.Diagnostics.CodeAnalysis;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>Links compositions of compiled mixins. Any number of threads may use one at once.</summary>
public unsafe class ShaderMixer : IDisposable
{
    private readonly Handle mixer;

    internal ShaderMixer(nint native) => mixer = new Handle(native, &Native.spvmix_mixer_destroy);

    /// <summary>The version of the native library, such as <c>1.0.0</c>.</summary>
    public static string NativeVersion => Native.spvmix_version();

    /// <summary>Opens a pack, or a folder that <c>spvmix compile --all</c> wrote, to link without sources.</summary>
    /// <exception cref="SpvmixException">It cannot be read, or is damaged.</exception>
    public static ShaderMixer Open(string path)
    {
        Call.Check(Native.spvmix_mixer_open(Scratch.Checked(path), out nint opened, out var said), said);
        return new ShaderMixer(opened);
    }

    /// <summary>Links one SPIR-V 1.4 module for Vulkan 1.2. The same input always gives the same bytes.</summary>
    /// <exception cref="SpvmixException">The sources or the composition have errors.</exception>
    public LinkedProgram Link(Composition composition, LinkOptions? options = null) =>
        TryLink(composition, options, out IReadOnlyList<Diagnostic> diagnostics, out string text)
        ?? throw new SpvmixException(text, diagnostics);

    /// <summary>Links as <see cref="Link"/> does, but returns false if there are errors.</summary>
    public bool TryLink(Composition composition, [NotNullWhen(true)] out LinkedProgram? program,
        out IReadOnlyList<Diagnostic> diagnostics, LinkOptions? options = null)
    {
        program = TryLink(composition, options, out diagnostics, out _);
        return program is not null;
    }

    /// <summary>Links a composition with choices, such as <c>spvmix family</c> writes.</summary>
    /// <exception cref="SpvmixException">The sources or the composition have errors.</exception>
    public Family LinkFamily(Composition composition, LinkOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(composition);
        using var scratch = new Scratch();
        using Handle root = composition.ToNative();
        Status status =
            Native.spvmix_mixer_link_family(mixer, root, ToNative(options, scratch), out nint family, out var said);
        OnFilesRead();
        return new Family(family, Call.Check(status, said));
    }

    /// <summary>Makes the family that covers all the materials, and every recombination of their parts.</summary>
    /// <param name="materials">Their own compositions.</param>
    /// <param name="selectorsFrom">The <c>from</c> of every choice. Null makes the selectors uniforms.</param>
    /// <param name="options">How to link.</param>
    /// <exception cref="SpvmixException">A material has errors, or cannot share a program with the others.</exception>
    public Family MakeFamily(
        IEnumerable<Composition> materials, string? selectorsFrom = null, LinkOptions? options = null)
    {
        using var scratch = new Scratch();
        nint[] all = [.. materials.Select(material => scratch.Own(material.ToNative()))];
        Status status = Native.spvmix_mixer_make_family(
            mixer, all, (nuint)all.Length, selectorsFrom, ToNative(options, scratch), out nint family, out var said);
        OnFilesRead();
        return new Family(family, Call.Check(status, said));
    }

    /// <summary>Sorts materials into few families, and gives the number of each one's family, counted from 0.</summary>
    /// <exception cref="SpvmixException">A material has errors.</exception>
    public int[] SortIntoFamilies(IEnumerable<Composition> materials, LinkOptions? options = null)
    {
        using var scratch = new Scratch();
        nint[] all = [.. materials.Select(material => scratch.Own(material.ToNative()))];
        int[] numbers = new int[all.Length];
        Status status = Native.spvmix_mixer_sort_into_families(
            mixer, all, (nuint)all.Length, ToNative(options, scratch), numbers, out var said);
        OnFilesRead();
        Call.Check(status, said);
        return numbers;
    }

    /// <summary>Finds the stages that a composition has entry points for, without linking it.</summary>
    /// <exception cref="SpvmixException">The sources or the composition have errors.</exception>
    public StageMask GetStages(Composition composition)
    {
        ArgumentNullException.ThrowIfNull(composition);
        using Handle root = composition.ToNative();
        Call.Check(Native.spvmix_mixer_stages(mixer, root, out StageMask stages, out var said), said);
        return stages;
    }

    /// <summary>Tells why a program is what it is: its mixin order, override chains, streams and parameters.</summary>
    /// <exception cref="SpvmixException">The sources or the composition have errors.</exception>
    public string Explain(Composition composition)
    {
        ArgumentNullException.ThrowIfNull(composition);
        using Handle root = composition.ToNative();
        Call.Check(Native.spvmix_mixer_explain(mixer, root, out CText text, out var said), said);
        return Call.TakeText(text);
    }

    /// <summary>Frees it once the calls under way have ended. The programs that it linked stay usable.</summary>
    public virtual void Dispose()
    {
        mixer.Dispose();
        GC.SuppressFinalize(this);
    }

    /// <summary>Called after each call that may have read more files.</summary>
    private protected virtual void OnFilesRead()
    {
    }

    private static CLinkOptions* ToNative(LinkOptions? options, Scratch scratch) =>
        options is null ? null : options.ToNative(scratch);

    private LinkedProgram? TryLink(
        Composition composition, LinkOptions? options, out IReadOnlyList<Diagnostic> diagnostics, out string text)
    {
        ArgumentNullException.ThrowIfNull(composition);
        using var scratch = new Scratch();
        using Handle root = composition.ToNative();
        Status status = Native.spvmix_mixer_link(mixer, root, ToNative(options, scratch), out nint linked, out var said);
        diagnostics = Call.Read(status, said, out text);
        OnFilesRead();
        return status == Status.Ok ? new LinkedProgram(linked, diagnostics) : null;
    }
}
