using Spvmix.Interop;

namespace Spvmix;

/// <summary>How to link.</summary>
public sealed record LinkOptions
{
    /// <summary>Bindings and vertex locations that survive from this earlier link keep their numbers.</summary>
    public LinkedProgram? Previous { get; init; }

    /// <summary>Gives each resource group, such as <c>PerView</c>, a descriptor set of its own.</summary>
    public bool SetPerGroup { get; init; }

    /// <summary>Gives a program that has only <c>PSMain</c> a vertex stage, which feeds it the attributes.</summary>
    public bool SupplyVertexStage { get; init; }

    /// <summary>For a device without <c>shaderDemoteToHelperInvocation</c>: a discard ends its pixel at once.</summary>
    public bool NoDemote { get; init; }

    /// <summary>Gives each <c>RWTexture</c> and <c>RWBuffer</c> without a format that of its element type.</summary>
    public bool FixedImageFormats { get; init; }

    /// <summary>Where the host wants parameters. A program that does not fit is an error.</summary>
    public HostLayout? HostLayout { get; init; }

    /// <summary>Links just this stage of a plain HLSL file.</summary>
    /// <remarks>For one stage of mixins, see <see cref="TargetOptions.SplitStages"/>.</remarks>
    public Stage? OnlyStage { get; init; }

    /// <summary>Fills <see cref="LinkedProgram.Sources"/>.</summary>
    public bool ListSources { get; init; }

    /// <summary>Keeps only the text and lines of <see cref="LibraryOptions.DebugInfo"/>, for older devices.</summary>
    public bool DebugLinesOnly { get; init; }

    internal unsafe CLinkOptions* ToNative(Scratch scratch) => scratch.Copy(new CLinkOptions
    {
        Size = sizeof(CLinkOptions),
        Previous = scratch.Hold(Previous?.Handle),
        SetPerGroup = SetPerGroup,
        SupplyVertexStage = SupplyVertexStage,
        NoDemote = NoDemote,
        FixedImageFormats = FixedImageFormats,
        HostLayout = scratch.Hold(HostLayout?.Handle),
        OnlyStage = OnlyStage is { } stage ? (StageMask)(1 << (int)stage) : StageMask.None,
        ListSources = ListSources,
        DebugLinesOnly = DebugLinesOnly,
        Reserved = false,
    });
}
