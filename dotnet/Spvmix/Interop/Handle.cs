using System.Runtime.InteropServices;

namespace Spvmix.Interop;

/// <summary>Owns one object of the C API. A call that has the handle finishes before the object is destroyed.</summary>
internal sealed unsafe class Handle : SafeHandle
{
    private readonly delegate*<nint, void> destroy;

    public Handle(nint pointer, delegate*<nint, void> destroy) : base(0, ownsHandle: true)
    {
        this.destroy = destroy;
        SetHandle(pointer);
    }

    public override bool IsInvalid => handle == 0;

    /// <summary>Returns a span over memory that the object owns, which from then on only Dispose frees.</summary>
    /// <remarks>The collector cannot see a span, and would otherwise free the memory under it.</remarks>
    public ReadOnlySpan<T> Lend<T>(void* start, nuint count)
    {
        ObjectDisposedException.ThrowIf(IsClosed, this);
#pragma warning disable CA1816
        GC.SuppressFinalize(this);
#pragma warning restore CA1816
        return new ReadOnlySpan<T>(start, checked((int)count));
    }

    protected override bool ReleaseHandle()
    {
        destroy(handle);
        return true;
    }
}
