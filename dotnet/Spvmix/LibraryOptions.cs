using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>How a library finds and compiles shaders.</summary>
public sealed unsafe record LibraryOptions
{
    /// <summary>Searched in order, each with its subfolders. The first hit wins.</summary>
    public IReadOnlyList<string> SearchPaths { get; init; } = [];

    /// <summary>Searched for includes only, before the others and without their subfolders.</summary>
    public IReadOnlyList<string> IncludeFolders { get; init; } = [];

    /// <summary>If there are any, no file on disk outside these folders is read.</summary>
    public IReadOnlyList<string> ConfinedTo { get; init; } = [];

    /// <summary>Gives the bytes of one of the host's files, or null if there is no such file.</summary>
    /// <remarks>
    /// It is asked for <c>NAME.sdsl</c>, <c>NAME.sdfx</c> and the paths of includes before the folders are searched,
    /// and then again only by <see cref="ShaderLibrary.Refresh"/>. Several threads may call it at once, and it must not
    /// call the library. An exception becomes an error of each link that needs the file.
    /// </remarks>
    public Func<string, byte[]?>? ReadSource { get; init; }

    /// <summary>If set, compiled mixins are kept in this folder, which several processes may share.</summary>
    public string? CacheFolder { get; init; }

    /// <summary>The entries used longest ago are deleted when the cache folder outgrows this.</summary>
    public int CacheLimitMebibytes { get; init; } = 256;

    /// <summary>How many threads compile one composition, the caller included. 0 is one for each core.</summary>
    public int Threads { get; init; }

    /// <summary>How buffers are packed.</summary>
    public BufferLayout Layout { get; init; }

    /// <summary>Puts source text and line numbers into modules, for graphics debuggers.</summary>
    public bool DebugInfo { get; init; }

    /// <summary>The result must be passed to the C API, which frees its context.</summary>
    internal CLibraryOptions ToNative(Scratch scratch)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(CacheLimitMebibytes);
        ArgumentOutOfRangeException.ThrowIfNegative(Threads);
        var native = new CLibraryOptions
        {
            Size = sizeof(CLibraryOptions),
            SearchPaths = scratch.Texts(SearchPaths),
            ConfinedTo = scratch.Texts(ConfinedTo),
            CacheFolder = scratch.Text(CacheFolder),
            CacheLimitMebibytes = (uint)CacheLimitMebibytes,
            Threads = (uint)Threads,
            Layout = Layout,
            DebugInfo = DebugInfo,
            IncludeFolders = scratch.Texts(IncludeFolders),
        };
        if (ReadSource is null) return native;
        native.ReadSource = &Answer;
        native.Context = Call.NewContext(ReadSource);
        native.Release = &Call.ReleaseContext;
        return native;
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Answer(nint context, CText fileName, nint reply)
    {
        try
        {
            if (Call.TargetOf<Func<string, byte[]?>>(context)(fileName) is not { } bytes) return;
            if (Native.spvmix_source_reply_set(reply, bytes, (nuint)bytes.Length) != Status.Ok)
                throw new InsufficientMemoryException();
        }
        catch (Exception error)
        {
            Native.spvmix_source_reply_fail(reply, error.Message);
        }
    }
}
