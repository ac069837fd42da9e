using System.Collections.Immutable;
using System.Text;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>Finds shaders by name, compiles each once, and links them. Any thread may call any member.</summary>
/// <example>
/// <code>
/// using var library = new ShaderLibrary("shaders");
/// using LinkedProgram program = library.Link(new Composition("ForwardShading").Append("lights", "Sun"));
/// </code>
/// </example>
public sealed unsafe class ShaderLibrary : ShaderMixer
{
    private readonly Handle library;
    private ImmutableArray<LibraryWatcher> watchers = [];

    /// <summary>Makes a library that searches these folders, with their subfolders.</summary>
    public ShaderLibrary(params IReadOnlyList<string> searchPaths)
        : this(new LibraryOptions { SearchPaths = searchPaths })
    {
    }

    /// <summary>Makes a library. Nothing is read until it is needed.</summary>
    public ShaderLibrary(LibraryOptions options) : this(Create(options))
    {
    }

    private ShaderLibrary(Handle library) : base(CreateMixer(library)) => this.library = library;

    /// <summary>Adds or replaces a file held in memory, such as <c>Sun.sdsl</c>. It is searched first.</summary>
    public void SetSource(string fileName, string text) => SetSource(fileName, Encoding.UTF8.GetBytes(text));

    /// <summary>Adds or replaces a file held in memory, whose bytes are UTF-8, UTF-16 or Windows-1252.</summary>
    public void SetSource(string fileName, ReadOnlySpan<byte> bytes)
    {
        Scratch.Checked(fileName);
        Call.Check(Native.spvmix_library_set_source(library, fileName, bytes, (nuint)bytes.Length, out var said), said);
    }

    /// <summary>Forgets a file held in memory, if there is one of that name.</summary>
    public void RemoveSource(string fileName) =>
        Call.Check(Native.spvmix_library_remove_source(library, Scratch.Checked(fileName), out var said), said);

    /// <summary>Looks again at a file or folder, or at all of them.</summary>
    /// <param name="path">It may be a name that <see cref="LibraryOptions.ReadSource"/> was asked for.</param>
    /// <returns>Whether a link or a load could now end differently.</returns>
    public bool Refresh(string? path = null)
    {
        if (path is not null) Scratch.Checked(path);
        Call.Check(Native.spvmix_library_refresh(library, path, out CBool changed, out var said), said);
        return changed;
    }

    /// <summary>Whether the library still has the text that a link used.</summary>
    public bool IsCurrent(UsedSource source)
    {
        ArgumentNullException.ThrowIfNull(source);
        return source.Hash != 0 && Native.spvmix_library_source_hash(library, source.File) == source.Hash;
    }

    /// <summary>Refreshes the library after each burst of edits on disk, until either object is disposed.</summary>
    /// <param name="listener">Called on a pool thread once the library knows of the edits.</param>
    public IDisposable Watch(Action<WatchEvent>? listener = null)
    {
        var watcher = new LibraryWatcher(library, listener,
            gone => ImmutableInterlocked.Update(ref watchers, all => all.Remove(gone)));
        ImmutableInterlocked.Update(ref watchers, all => all.Add(watcher));
        return watcher;
    }

    /// <summary>Gives the composition of a shader, effect, surface, source file or composition file.</summary>
    /// <remarks>From then on a source file is searched first, and its folder next.</remarks>
    /// <exception cref="SpvmixException">The input is missing or has errors.</exception>
    public Composition Load(string input, LoadOptions? options = null)
    {
        using var scratch = new Scratch();
        Status status = Native.spvmix_library_load(
            library, Scratch.Checked(input), ToNative(options, scratch), out nint loaded, out var said);
        OnFilesRead();
        return new Composition(loaded, Call.Check(status, said));
    }

    /// <summary>Copies a composition, with each effect that it names replaced by what the effect mixes in.</summary>
    /// <exception cref="SpvmixException">An effect has errors.</exception>
    public Composition ExpandEffects(Composition composition, LoadOptions? options = null)
    {
        ArgumentNullException.ThrowIfNull(composition);
        using var scratch = new Scratch();
        using Handle root = composition.ToNative();
        Status status = Native.spvmix_library_expand_effects(
            library, root, ToNative(options, scratch), out nint expanded, out var said);
        OnFilesRead();
        return new Composition(expanded, Call.Check(status, said));
    }

    /// <summary>Compiles everything in a source file without linking, and returns the errors and warnings.</summary>
    public IReadOnlyList<Diagnostic> Check(string file, LoadOptions? options = null)
    {
        using var scratch = new Scratch();
        Status status =
            Native.spvmix_library_check(library, Scratch.Checked(file), ToNative(options, scratch), out var said);
        OnFilesRead();
        return Call.Read(status, said, out _);
    }

    /// <summary>Describes a surface, given by its name or its file.</summary>
    /// <exception cref="SpvmixException">It is missing, has errors, or is no surface.</exception>
    public Surface Describe(string surface, LoadOptions? options = null)
    {
        using var scratch = new Scratch();
        Status status = Native.spvmix_library_describe(
            library, Scratch.Checked(surface), ToNative(options, scratch), out CSurface* described, out var said);
        OnFilesRead();
        Call.Check(status, said);
        Surface copy = described->Read();
        Native.spvmix_surface_destroy(described);
        return copy;
    }

    /// <inheritdoc/>
    public override void Dispose()
    {
        foreach (LibraryWatcher watcher in watchers) watcher.Dispose();
        library.Dispose();
        base.Dispose();
    }

    private protected override void OnFilesRead()
    {
        foreach (LibraryWatcher watcher in watchers) watcher.Update();
    }

    private static CLoadOptions* ToNative(LoadOptions? options, Scratch scratch) =>
        options is null ? null : options.ToNative(scratch);

    private static Handle Create(LibraryOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        using var scratch = new Scratch();
        CLibraryOptions native = options.ToNative(scratch);
        Call.Check(Native.spvmix_library_create(in native, out nint created, out var said), said);
        return new Handle(created, &Native.spvmix_library_destroy);
    }

    private static nint CreateMixer(Handle library)
    {
        Call.Check(Native.spvmix_library_create_mixer(library, out nint mixer, out var said), said);
        return mixer;
    }
}
