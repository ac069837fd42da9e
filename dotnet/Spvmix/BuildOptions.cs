namespace Spvmix;

/// <summary>What to build into a pack, for which target, and where to.</summary>
public sealed record BuildOptions
{
    /// <summary>Source files, compositions, manifests, and folders of source files.</summary>
    public required IReadOnlyList<string> Inputs { get; init; }

    /// <summary>The pack to bring up to date. Without one, the pack is made in memory.</summary>
    public string? Output { get; init; }

    /// <summary>Receives a Makefile rule for <see cref="Output"/>.</summary>
    public string? Depfile { get; init; }

    /// <summary>What to reuse, instead of the pack at <see cref="Output"/>.</summary>
    public Pack? Previous { get; init; }

    /// <summary>Where the sources are. Its threads are how many variants are compiled at once.</summary>
    public LibraryOptions? Library { get; init; }

    /// <summary>For every variant. A variant's own macros and parameters win.</summary>
    public LoadOptions? Load { get; init; }

    /// <summary>It may set only <c>SetPerGroup</c>, <c>NoDemote</c> and <c>FixedImageFormats</c>.</summary>
    public LinkOptions? Link { get; init; }

    /// <summary>The file of a <see cref="HostLayout"/> that every variant must fit.</summary>
    public string? HostLayoutFile { get; init; }

    /// <summary>What the code is translated to.</summary>
    public TargetOptions? Target { get; init; }

    /// <summary>Also stores the fragments that the SDSL variants are linked from.</summary>
    public bool StoreFragments { get; init; }

    /// <summary>Compiles even what is up to date.</summary>
    public bool Force { get; init; }

    /// <summary>Builds one of several disjoint parts, counted from 0.</summary>
    public (int Index, int Count) Shard { get; init; } = (0, 1);
}
