using System.Collections.Concurrent;
using System.Globalization;
using System.Text;

namespace Spvmix.Effects;

/// <summary>Links effects by the conventions of the Stride engine. Any thread may call any member.</summary>
/// <remarks>It is all of <c>Spvmix.Stride</c> that needs none of the engine's types.</remarks>
public sealed class EffectLinker : IDisposable
{
    private const string Extension = ".sdsl";

    // Stride does not enable shaderDemoteToHelperInvocation.
    private static readonly LinkOptions VulkanLink = new() { ListSources = true, NoDemote = true };
    // The translators to Direct3D pass on no description of variables.
    private static readonly LinkOptions Direct3D12Link = new() { ListSources = true, DebugLinesOnly = true };
    // SPIRV-Cross takes the element type of an RWTexture from its format.
    private static readonly LinkOptions Direct3D11Link = Direct3D12Link with { FixedImageFormats = true };
    private static readonly TargetOptions Decorated = new() { HlslDecorations = true };

    private readonly Func<string, ShaderText?> readShader;
    private readonly ConcurrentDictionary<string, ShaderText?> texts = [];
    private readonly object reading = new();
    private readonly ShaderLibrary vulkan, direct3D;

    // An edit waits for the links under way, so that an effect's hashes are those of the texts that it was made from.
    private readonly ReaderWriterLockSlim edits = new();

    /// <summary>Makes a linker. Nothing is read until it is needed.</summary>
    /// <param name="readShader">Reads a shader by its name as it is now, or returns null if there is none.</param>
    /// <param name="debugInfo">Puts source text and line numbers into modules, for graphics debuggers.</param>
    public EffectLinker(Func<string, ShaderText?> readShader, bool debugInfo = false)
    {
        ArgumentNullException.ThrowIfNull(readShader);
        this.readShader = readShader;
        var options = new LibraryOptions { ReadSource = ReadFile, DebugInfo = debugInfo };
        vulkan = new ShaderLibrary(options);
        direct3D = new ShaderLibrary(options with { Layout = BufferLayout.DxcDirect3D });
    }

    /// <summary>Gives the text that links use for a shader, or null if there is none.</summary>
    public ShaderText? Find(string shader)
    {
        if (texts.TryGetValue(shader, out ShaderText? known)) return known;
        // A text that was read before an edit must not be kept after the edit's Reset.
        lock (reading) return texts.GetOrAdd(shader, readShader);
    }

    /// <summary>Reads these shaders again when they are next needed, or all of them if it is given null.</summary>
    public void Reset(IEnumerable<string>? shaders) => Edit(() =>
    {
        lock (reading)
        {
            foreach (string shader in shaders ?? texts.Keys) texts.TryRemove(shader, out _);
        }
        return Refresh();
    });

    /// <summary>Links an effect.</summary>
    /// <param name="composition">What to link. The engine's macros are added to a copy.</param>
    /// <param name="target">The device that it is for.</param>
    /// <param name="inlineShaders">Sources by shader name, which hide the engine's for this link.</param>
    /// <exception cref="SpvmixException">The sources or the composition have errors.</exception>
    /// <exception cref="NotSupportedException">The program needs something that the engine cannot bind.</exception>
    public LinkedEffect Link(
        Composition composition, EffectTarget target, IReadOnlyDictionary<string, string>? inlineShaders = null)
    {
        ArgumentNullException.ThrowIfNull(composition);
        Composition root = WithMacros(composition, target);
        try
        {
            return LinkOnce(root, target.Api, inlineShaders);
        }
        catch (SpvmixException failure)
        {
            // The engine watches only the files of effects that linked, so it does not report the mending of others.
            if (!Edit(() => ReadAgain(failure.Diagnostics))) throw Located(failure, inlineShaders);
        }
        try
        {
            return LinkOnce(root, target.Api, inlineShaders);
        }
        catch (SpvmixException failure)
        {
            throw Located(failure, inlineShaders);
        }
    }

    /// <summary>Frees what was compiled.</summary>
    public void Dispose()
    {
        vulkan.Dispose();
        direct3D.Dispose();
    }

    private static Composition WithMacros(Composition composition, EffectTarget target)
    {
        string profile = target.Profile.ToString(CultureInfo.InvariantCulture);
        Composition root = composition.Clone().Define("STRIDE_GRAPHICS_PROFILE", profile);
        if (target.Api == GraphicsApi.Vulkan) return root;
        root.Undefine("STRIDE_GRAPHICS_API_VULKAN").Define("STRIDE_GRAPHICS_API_DIRECT3D");
        return root.Define(
            target.Api == GraphicsApi.Direct3D11 ? "STRIDE_GRAPHICS_API_DIRECT3D11" : "STRIDE_GRAPHICS_API_DIRECT3D12");
    }

    private static string? ShaderOf(string? file) =>
        file is not null && file.EndsWith(Extension, StringComparison.Ordinal) ? file[..^Extension.Length] : null;

    private byte[]? ReadFile(string file) =>
        ShaderOf(file) is { } shader && Find(shader) is { } found ? Encoding.UTF8.GetBytes(found.Text) : null;

    private bool Refresh() => vulkan.Refresh() | direct3D.Refresh();

    /// <summary>Reads again the shaders that were missing or that errors name. Says whether any changed.</summary>
    private bool ReadAgain(IReadOnlyList<Diagnostic> errors)
    {
        HashSet<string?> named =
        [
            .. errors.SelectMany(error => error.Notes.Select(note => note.Location).Append(error.Location))
                .Select(place => ShaderOf(place?.File)),
        ];
        foreach ((string shader, ShaderText? text) in texts)
        {
            if (text is null || named.Contains(shader)) texts.TryRemove(shader, out _);
        }
        return Refresh();
    }

    private T Edit<T>(Func<T> edit)
    {
        edits.EnterWriteLock();
        try
        {
            return edit();
        }
        finally
        {
            edits.ExitWriteLock();
        }
    }

    private LinkedEffect LinkOnce(Composition root, GraphicsApi api, IReadOnlyDictionary<string, string>? inlineShaders)
    {
        ShaderLibrary library = api == GraphicsApi.Vulkan ? vulkan : direct3D;
        if (inlineShaders is { Count: > 0 }) return Edit(() => LinkWithInline(library, root, api, inlineShaders));
        edits.EnterReadLock();
        try
        {
            return LinkLocked(library, root, api, null);
        }
        finally
        {
            edits.ExitReadLock();
        }
    }

    private LinkedEffect LinkWithInline(
        ShaderLibrary library, Composition root, GraphicsApi api, IReadOnlyDictionary<string, string> inlineShaders)
    {
        try
        {
            foreach ((string shader, string text) in inlineShaders) library.SetSource(shader + Extension, text);
            return LinkLocked(library, root, api, inlineShaders);
        }
        finally
        {
            foreach (string shader in inlineShaders.Keys) library.RemoveSource(shader + Extension);
        }
    }

    private LinkedEffect LinkLocked(
        ShaderLibrary library, Composition root, GraphicsApi api, IReadOnlyDictionary<string, string>? inlineShaders)
    {
        using LinkedProgram program = library.Link(root, api switch
        {
            GraphicsApi.Vulkan => VulkanLink,
            GraphicsApi.Direct3D11 => Direct3D11Link,
            _ => Direct3D12Link,
        });
        ProgramReflection reflection = program.Reflection;
        if (EngineLimits.FindUnsupported(reflection, api) is { } needed)
            throw new NotSupportedException($"Stride on {api} does not support {needed}.");

        byte[] module =
            api == GraphicsApi.Direct3D11 ? program.Translate(Decorated)[0].Bytes.ToArray() : program.Bytes.ToArray();
        var bindings = new EffectBindings(reflection, api);
        bindings.Apply(module);

        // The engine knows a shader by its file's name, whatever the shader inside is called.
        var shaders = new Dictionary<string, UInt128>(program.Sources.Count);
        foreach (UsedSource source in program.Sources)
        {
            if (ShaderOf(source.File) is not { } shader || inlineShaders?.ContainsKey(shader) == true) continue;
            if (Find(shader) is { } text) shaders[shader] = text.Hash;
        }
        return new LinkedEffect(module, reflection, bindings.Groups, shaders, Located(program.Warnings, inlineShaders));
    }

    private SpvmixException Located(SpvmixException failure, IReadOnlyDictionary<string, string>? inlineShaders)
    {
        Diagnostic[] located = Located(failure.Diagnostics, inlineShaders);
        return new SpvmixException(string.Join('\n', located.AsEnumerable()), located);
    }

    /// <summary>Replaces the names that the library knows files by with their paths.</summary>
    private Diagnostic[] Located(IReadOnlyList<Diagnostic> all, IReadOnlyDictionary<string, string>? inlineShaders)
    {
        SourceLocation? Locate(SourceLocation? place) =>
            ShaderOf(place?.File) is { } shader && inlineShaders?.ContainsKey(shader) != true
            && texts.GetValueOrDefault(shader) is { } text
                ? place! with { File = text.Path }
                : place;

        return
        [
            .. all.Select(each => each with
            {
                Location = Locate(each.Location),
                Notes = [.. each.Notes.Select(note => note with { Location = Locate(note.Location) })],
            }),
        ];
    }
}
