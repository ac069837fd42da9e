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

    private LinkedProgram? TryLink(
        Composition composition, LinkOptions? options, out IReadOnlyList<Diagnostic> diagnostics, out string text)
    {
        ArgumentNullException.ThrowIfNull(composition);
        using var scratch = new Scratch();
        using Handle root = composition.ToNative();
        CLinkOptions* native = options is null ? null : options.ToNative(scratch);
        Status status = Native.spvmix_mixer_link(mixer, root, native, out nint linked, out var said);
        diagnostics = Call.Read(status, said, out text);
        OnFilesRead();
        return status == Status.Ok ? new LinkedProgram(linked, diagnostics) : null;
    }
}
