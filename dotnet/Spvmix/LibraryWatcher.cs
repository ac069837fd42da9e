using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Spvmix.Interop;

namespace Spvmix;

/// <summary>One burst of edits to a library's files.</summary>
/// <param name="HasChanged">Whether a link or a load could now end differently.</param>
/// <param name="Warnings">One for each folder that cannot be watched.</param>
public sealed record WatchEvent(bool HasChanged, IReadOnlyList<Diagnostic> Warnings);

internal sealed unsafe class LibraryWatcher : IDisposable
{
    private readonly Lock gate = new();
    private readonly Action<WatchEvent>? listener;
    private readonly Action<LibraryWatcher> onDisposed;
    private readonly Handle watcher;
    private volatile bool isDisposed;

    public LibraryWatcher(Handle library, Action<WatchEvent>? listener, Action<LibraryWatcher> onDisposed)
    {
        ObjectDisposedException.ThrowIf(library.IsClosed, typeof(ShaderLibrary));
        this.listener = listener;
        this.onDisposed = onDisposed;
        Status status = Native.spvmix_watcher_create(
            library, &Notify, &Call.ReleaseContext, Call.NewContext(this), out nint created, out var said);
        Call.Check(status, said);
        watcher = new Handle(created, &Native.spvmix_watcher_destroy);
    }

    public void Update()
    {
        lock (gate)
        {
            if (!isDisposed) Native.spvmix_watcher_update(watcher);
        }
    }

    public void Dispose()
    {
        lock (gate) isDisposed = true;
        watcher.Dispose();
        onDisposed(this);
    }

    // The listener runs on the pool, so that it may dispose the watcher, which waits for the native thread.
    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Notify(nint context, CBool changed, CDiagnostics* warnings)
    {
        LibraryWatcher self = Call.TargetOf<LibraryWatcher>(context);
        var news = new WatchEvent(changed, warnings is null ? [] : warnings->Read());
        ThreadPool.QueueUserWorkItem(_ =>
        {
            if (!self.isDisposed) self.listener?.Invoke(news);
        });
    }
}
