// The options of the C API. Each may end early: the library takes the fields that are left out as zero.
namespace Spvmix.Interop;

internal unsafe struct CLibraryOptions
{
    public nint Size;
    public CList SearchPaths, ConfinedTo;
    public byte* CacheFolder;
    public uint CacheLimitMebibytes, Threads;
    public BufferLayout Layout;
    public CBool DebugInfo;
    public CList IncludeFolders;
    public delegate* unmanaged[Cdecl]<nint, CText, nint, void> ReadSource;
    public nint Context;
    public delegate* unmanaged[Cdecl]<nint, void> Release;
}

internal unsafe struct CLoadOptions
{
    public nint Size, Parameters;
    public CList Macros, HlslEntries;
    public RegisterShifts* HlslShifts;
    public byte* Pass;
    public uint HlslVersion;
    public CBool Hlsl16BitTypes, HlslRowMajor, HlslLikeDxc;
    public byte* HlslProfile;
}

internal struct CLinkOptions
{
    public nint Size, Previous;
    public CBool SetPerGroup, SupplyVertexStage, NoDemote, FixedImageFormats;
    public nint HostLayout;
    public StageMask OnlyStage;
    public CBool ListSources, DebugLinesOnly, Reserved;
}

internal unsafe struct CTargetOptions
{
    public nint Size;
    public Target Target;
    public Optimisation Optimisation;
    public CBool Validate, Strip, SplitStages, Reserved, InvertY, DxPositionW, ZeroBasedInstance, ZeroBasedVertex;
    public CBool StrictFloats, HlslDecorations;
    public uint SpirvVersion, ExtensionCount;
    public nint* Extensions;
    public byte* EntryPointName;
}

internal unsafe struct CBuildOptions
{
    public nint Size;
    public CList Inputs;
    public byte* Output, Depfile;
    public nint Previous;
    public CLibraryOptions* Library;
    public CLoadOptions* Load;
    public CLinkOptions* Link;
    public CTargetOptions* Target;
    public byte* HostLayoutFile;
    public delegate* unmanaged[Cdecl]<nint, nuint, nuint, CBool> Progress;
    public nint Context;
    public CBool StoreFragments, Force;
    public uint ShardIndex, ShardCount;
}
