namespace Spvmix;

/// <summary>What a material editor shows of a surface.</summary>
/// <param name="Name">As declared.</param>
/// <param name="Passes">To link one, load the surface with its <see cref="PassInfo.FullName"/>.</param>
/// <param name="Properties">Of all passes, each key once.</param>
/// <param name="Keywords">The macros that it has variants for.</param>
/// <param name="Fallback">The shader to use where this one cannot run.</param>
public sealed record Surface(
    string Name, IReadOnlyList<PassInfo> Passes, IReadOnlyList<SurfaceProperty> Properties,
    IReadOnlyList<Keyword> Keywords, string? Fallback);

/// <summary>Who sets a property.</summary>
public enum PropertyScope
{
    /// <summary>The artist.</summary>
    Material,
    /// <summary>The material holds it, but an editor does not show it.</summary>
    Hidden,
    /// <summary>The engine, for all materials.</summary>
    Global,
}

/// <summary>A uniform or resource of a block.</summary>
/// <param name="Key">What a host sets it by.</param>
/// <param name="DisplayName">What an editor calls it.</param>
/// <param name="Type">As HLSL spells it.</param>
/// <param name="Scope">Who sets it.</param>
/// <param name="IsResource">Whether it is a texture, sampler or buffer.</param>
/// <param name="IsColour">Whether it is marked <c>[Color]</c>.</param>
/// <param name="DefaultValue">Every scalar in source order.</param>
/// <param name="Attributes">The user's own attributes.</param>
public sealed record SurfaceProperty(
    string Key, string DisplayName, string Type, PropertyScope Scope, bool IsResource, bool IsColour,
    IReadOnlyList<double> DefaultValue, IReadOnlyList<AttributeInfo> Attributes);

/// <summary>A macro that blocks are compiled with, in one variant for each value.</summary>
/// <param name="Name">The macro's name.</param>
/// <param name="Values">The first is the default. With none, it is undefined or 1.</param>
public sealed record Keyword(string Name, IReadOnlyList<string> Values);

/// <summary>A pass of a surface. Its tags and state include its template's.</summary>
/// <param name="Surface">The surface's name.</param>
/// <param name="Template">The template's name.</param>
/// <param name="Name">The pass's own name.</param>
/// <param name="Tags">The entries of its <c>tags</c> blocks.</param>
/// <param name="State">What its <c>state</c> blocks say.</param>
public sealed record PassInfo(
    string Surface, string Template, string Name, IReadOnlyList<KeyValuePair<string, string>> Tags, RenderState State)
{
    /// <summary>What <see cref="LoadOptions.Pass"/> takes.</summary>
    public string FullName => $"{Template}.{Name}";
}

/// <summary>A <c>state</c> block, in Vulkan's numbers. What it leaves to the host is null.</summary>
/// <param name="Blend">Four <c>VkBlendFactor</c>, for every colour target.</param>
/// <param name="BlendOp">Two <c>VkBlendOp</c>.</param>
/// <param name="ColourMask"><c>VkColorComponentFlags</c></param>
/// <param name="Cull"><c>VkCullModeFlags</c></param>
/// <param name="DepthTest">A <c>VkCompareOp</c>.</param>
/// <param name="DepthWrite">Whether depth is written.</param>
/// <param name="DepthBias">What is added to depth.</param>
/// <param name="StencilTest">A <c>VkCompareOp</c>. It or any of those after it turns the stencil test on.</param>
/// <param name="StencilReference">From 0 to 255.</param>
/// <param name="StencilReadMask">From 0 to 255.</param>
/// <param name="StencilWriteMask">From 0 to 255.</param>
/// <param name="StencilPass">A <c>VkStencilOp</c>.</param>
/// <param name="StencilFail">A <c>VkStencilOp</c>.</param>
/// <param name="StencilDepthFail">A <c>VkStencilOp</c>.</param>
public sealed record RenderState(
    (int Source, int Destination, int SourceAlpha, int DestinationAlpha)? Blend, (int Colour, int Alpha)? BlendOp,
    int? ColourMask, int? Cull, int? DepthTest, bool? DepthWrite, (float Slope, float Units)? DepthBias,
    int? StencilTest, int? StencilReference, int? StencilReadMask, int? StencilWriteMask, int? StencilPass,
    int? StencilFail, int? StencilDepthFail);
