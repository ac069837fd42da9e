using Spvmix.Interop;

namespace Spvmix;

/// <summary>A language that a graphics API takes.</summary>
public enum Target
{
    /// <summary>SPIR-V, for Vulkan.</summary>
    Spirv,
    /// <summary>GLSL, for OpenGL.</summary>
    Glsl,
    /// <summary>GLSL for OpenGL ES.</summary>
    Essl,
    /// <summary>HLSL, for Direct3D.</summary>
    Hlsl,
    /// <summary>The Metal Shading Language.</summary>
    Msl,
}

/// <summary>What to optimise for. Bindings, inputs and outputs stay as they are.</summary>
public enum Optimisation
{
    /// <summary>The code is left as it was linked.</summary>
    None,
    /// <summary>Quick code.</summary>
    Speed,
    /// <summary>Small code.</summary>
    Size,
}

/// <summary>How to translate a program.</summary>
public sealed record TargetOptions
{
    /// <summary>The language of the result.</summary>
    public Target Target { get; init; }

    /// <summary>Which passes of the optimiser run.</summary>
    public Optimisation Optimisation { get; init; }

    /// <summary>Runs the SPIR-V validator on each module that is returned or translated.</summary>
    public bool Validate { get; init; }

    /// <summary>Drops names, lines and source text from SPIR-V.</summary>
    public bool Strip { get; init; }

    /// <summary>Makes one module for each stage. Targets other than SPIR-V always do.</summary>
    public bool SplitStages { get; init; }

    /// <summary>Negates the y of the position that goes to the rasteriser.</summary>
    public bool InvertY { get; init; }

    /// <summary>Lets a pixel stage read the position's w, not its reciprocal.</summary>
    public bool DxPositionW { get; init; }

    /// <summary>Keeps <c>SV_InstanceID</c> from counting a draw's base.</summary>
    public bool ZeroBasedInstance { get; init; }

    /// <summary>Keeps <c>SV_VertexID</c> from counting a draw's base.</summary>
    public bool ZeroBasedVertex { get; init; }

    /// <summary>Keeps NaNs, and fuses no operations. It is for SPIR-V only, as are all options below.</summary>
    public bool StrictFloats { get; init; }

    /// <summary>Adds the decorations that tell other tools the HLSL semantics and types.</summary>
    public bool HlslDecorations { get; init; }

    /// <summary>The latest SPIR-V that the device takes: 0 for Vulkan 1.0, 3 for 1.1, and 4 or more for 1.2.</summary>
    public byte SpirvMinorVersion { get; init; } = 4;

    /// <summary>If there are any, needing another extension is an error. <c>KHR</c> allows all of that kind.</summary>
    public IReadOnlyList<string> Extensions { get; init; } = [];

    /// <summary>If set, the name of every entry point.</summary>
    public string? EntryPointName { get; init; }

    /// <summary>The <see cref="LibraryOptions.Layout"/> that suits a target.</summary>
    public static BufferLayout LayoutFor(Target target) => Native.spvmix_target_layout(target);

    internal unsafe CTargetOptions* ToNative(Scratch scratch)
    {
        CList extensions = scratch.Texts(Extensions);
        return scratch.Copy(new CTargetOptions
        {
            Size = sizeof(CTargetOptions),
            Target = Target,
            Optimisation = Optimisation,
            Validate = Validate,
            Strip = Strip,
            SplitStages = SplitStages,
            Reserved = false,
            InvertY = InvertY,
            DxPositionW = DxPositionW,
            ZeroBasedInstance = ZeroBasedInstance,
            ZeroBasedVertex = ZeroBasedVertex,
            StrictFloats = StrictFloats,
            HlslDecorations = HlslDecorations,
            SpirvVersion = 0x10000u | (uint)SpirvMinorVersion << 8,
            ExtensionCount = (uint)extensions.Count,
            Extensions = extensions.Items,
            EntryPointName = scratch.Text(EntryPointName),
        });
    }
}
