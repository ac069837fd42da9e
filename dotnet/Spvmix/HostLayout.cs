using Spvmix.Interop;

namespace Spvmix;

/// <summary>Which group is which descriptor set or push constants, and what a shared buffer or set holds.</summary>
/// <remarks>It never changes, and needs no disposal.</remarks>
public sealed unsafe class HostLayout
{
    private HostLayout(nint native) => Handle = new Handle(native, &Native.spvmix_host_layout_destroy);

    internal Handle Handle { get; }

    /// <summary>Reads the text of a layout file.</summary>
    /// <param name="json">The text.</param>
    /// <param name="fileName">What diagnostics call it.</param>
    /// <exception cref="SpvmixException">The text is no layout.</exception>
    public static HostLayout Parse(string json, string? fileName = null)
    {
        Call.Check(Native.spvmix_host_layout_parse(Scratch.Checked(json), fileName, out nint parsed, out var said),
            said);
        return new HostLayout(parsed);
    }
}
