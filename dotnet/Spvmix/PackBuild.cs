using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>One run of <see cref="Pack.Build"/>.</summary>
internal sealed unsafe class PackBuild(IProgress<(int Done, int Total)>? progress, CancellationToken cancellation)
{
    // An exception cannot pass through native code, so it stops the build and is thrown afterwards.
    private ExceptionDispatchInfo? stopped;

    public Pack Run(BuildOptions options)
    {
        cancellation.ThrowIfCancellationRequested();
        ArgumentOutOfRangeException.ThrowIfNegative(options.Shard.Index);
        ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(options.Shard.Index, options.Shard.Count);
        using var scratch = new Scratch();
        var native = new CBuildOptions
        {
            Size = sizeof(CBuildOptions),
            Inputs = scratch.Texts(options.Inputs),
            Output = scratch.Text(options.Output),
            Depfile = scratch.Text(options.Depfile),
            Previous = scratch.Hold(options.Previous?.Handle),
            Load = options.Load is null ? null : options.Load.ToNative(scratch),
            Link = options.Link is null ? null : options.Link.ToNative(scratch),
            Target = options.Target is null ? null : options.Target.ToNative(scratch),
            HostLayoutFile = scratch.Text(options.HostLayoutFile),
            StoreFragments = options.StoreFragments,
            Force = options.Force,
            ShardIndex = (uint)options.Shard.Index,
            ShardCount = (uint)options.Shard.Count,
            Library = options.Library is null ? null : scratch.Copy(options.Library.ToNative(scratch)),
            Progress = &OnProgress,
            Context = Call.NewContext(this),
        };
        Status status = Native.spvmix_pack_build(in native, out nint built, out var said);
        GCHandle.FromIntPtr(native.Context).Free();
        IReadOnlyList<Diagnostic> diagnostics = Call.Read(status, said, out string text);
        if (status == Status.Ok) return new Pack(built, diagnostics);
        stopped?.Throw();
        throw new SpvmixException(text, diagnostics);
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static CBool OnProgress(nint context, nuint done, nuint total) =>
        Call.TargetOf<PackBuild>(context).Report((int)done, (int)total);

    private bool Report(int done, int total)
    {
        try
        {
            progress?.Report((done, total));
            cancellation.ThrowIfCancellationRequested();
        }
        catch (Exception error)
        {
            stopped ??= ExceptionDispatchInfo.Capture(error);
        }
        return stopped is null;
    }
}
