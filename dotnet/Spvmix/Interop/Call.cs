using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Spvmix.Interop;

/// <summary>Turns what a C function gives into values and exceptions.</summary>
internal static unsafe class Call
{
    /// <summary>Returns the warnings of a call that succeeded, and throws for any other.</summary>
    public static IReadOnlyList<Diagnostic> Check(Status status, CDiagnostics* diagnostics)
    {
        IReadOnlyList<Diagnostic> found = Read(status, diagnostics, out string text);
        return status == Status.BadInput ? throw new SpvmixException(text, found) : found;
    }

    /// <summary>Returns the errors and warnings, and frees them. It throws unless the input was at fault.</summary>
    public static IReadOnlyList<Diagnostic> Read(Status status, CDiagnostics* diagnostics, out string text)
    {
        text = diagnostics is null ? "" : diagnostics->Text.ToString().TrimEnd();
        Diagnostic[] found = diagnostics is null ? [] : diagnostics->Read();
        if (diagnostics is not null) Native.spvmix_diagnostics_destroy(diagnostics);
        return status switch
        {
            Status.Ok or Status.NotFound or Status.BadInput => found,
            Status.InvalidArgument => throw new ArgumentException(found.Length > 0 ? found[^1].Message : null),
            Status.OutOfMemory => throw new InsufficientMemoryException(),
            _ => throw new SpvmixException(text, found),
        };
    }

    /// <summary>Reads a string that a function gave through a <c>char**</c>, and frees it.</summary>
    public static string TakeText(CText text)
    {
        string copy = text.ToString();
        Native.spvmix_text_destroy(text);
        return copy;
    }

    /// <summary>Makes the context of a callback, which <see cref="ReleaseContext"/> frees.</summary>
    public static nint NewContext(object target) => GCHandle.ToIntPtr(GCHandle.Alloc(target));

    public static T TargetOf<T>(nint context) => (T)GCHandle.FromIntPtr(context).Target!;

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    public static void ReleaseContext(nint context) => GCHandle.FromIntPtr(context).Free();
}
