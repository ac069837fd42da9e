using System.Runtime.CompilerServices;
using System.Text;
using Spvmix.Effects;
using Stride.Core.Diagnostics;
using Stride.Core.IO;
using Stride.Core.Storage;
using Stride.Graphics;
using Stride.Shaders;
using Stride.Shaders.Compiler;
using Stride.Shaders.Compilers;

namespace Spvmix.Stride;

/// <summary>An effect compiler for Stride 4.4 that links with spvmix.</summary>
/// <example>
/// In a game's <c>BeginRun</c>:
/// <code>EffectSystem.Compiler = SpvmixEffectCompiler.Replace(EffectSystem.Compiler);</code>
/// </example>
public sealed class SpvmixEffectCompiler : EffectCompilerBase
{
    private static readonly Logger Log = GlobalLogger.GetLogger("Spvmix");

    private readonly EffectLinker linker;
    private readonly EffectCompilerBase? fallback;
    private IVirtualFileProvider fileProvider;

    /// <summary>Makes a compiler without the engine's cache, which <see cref="Replace"/> adds.</summary>
    /// <param name="fileProvider">It has the sources, as <c>shaders/NAME.sdsl</c>.</param>
    /// <param name="fallback">
    /// It is asked, with a warning, for an effect that links but cannot be handed to the back end. This compiler
    /// disposes it. Without one, such an effect is an error.
    /// </param>
    /// <param name="debugInfo">Puts source text and line numbers into modules, for graphics debuggers.</param>
    public SpvmixEffectCompiler(
        IVirtualFileProvider fileProvider, EffectCompilerBase? fallback = null, bool debugInfo = false)
    {
        ArgumentNullException.ThrowIfNull(fileProvider);
        this.fileProvider = fileProvider;
        this.fallback = fallback;
        linker = new EffectLinker(ReadShader, debugInfo);
    }

    /// <inheritdoc/>
    public override IVirtualFileProvider FileProvider
    {
        get => fileProvider;
        set
        {
            fileProvider = value;
            if (fallback is not null) fallback.FileProvider = value;
            linker.Reset(null);
        }
    }

    /// <summary>Makes what <c>EffectSystem.Compiler</c> takes, from the compiler that it has now.</summary>
    /// <param name="engineCompiler">It gives the sources and the cache, and becomes the fallback.</param>
    /// <param name="debugInfo">Puts source text and line numbers into modules, for graphics debuggers.</param>
    public static EffectCompilerCache Replace(IEffectCompiler engineCompiler, bool debugInfo = false)
    {
        if (engineCompiler is not EffectCompilerBase { FileProvider: DatabaseFileProvider database } engine)
        {
            throw new ArgumentException(
                "Pass EffectSystem.Compiler, after Game.Initialize has set it.", nameof(engineCompiler));
        }
        return new ReloadingCache(new SpvmixEffectCompiler(database, engine, debugInfo), database);
    }

    /// <inheritdoc/>
    public override ObjectId GetShaderSourceHash(string type) => ToObjectId(linker.Find(type)?.Hash ?? 0);

    /// <inheritdoc/>
    public override void ResetCache(HashSet<string> modifiedShaders)
    {
        linker.Reset(modifiedShaders);
        fallback?.ResetCache(modifiedShaders);
    }

    /// <inheritdoc/>
    public override TaskOrResult<EffectBytecodeCompilerResult> Compile(ShaderMixinSource mixinTree,
        EffectCompilerParameters effectParameters, CompilerParameters compilerParameters, ObjectId effectInputHash)
    {
        ArgumentNullException.ThrowIfNull(mixinTree);
        var log = new LoggerResult();
        try
        {
            return new EffectBytecodeCompilerResult(MakeBytecode(mixinTree, effectParameters, log), log);
        }
        catch (SpvmixException failure)
        {
            Report(failure.Diagnostics, log);
        }
        catch (NotSupportedException refusal)
        {
            if (fallback is not null)
            {
                Log.Warning($"Stride's compiler takes over the effect '{mixinTree.Name}': {refusal.Message}");
                return fallback.Compile(mixinTree, effectParameters, compilerParameters, effectInputHash);
            }
            log.Error(refusal.Message);
        }
        return new EffectBytecodeCompilerResult(log);
    }

    /// <inheritdoc/>
    protected override void Destroy()
    {
        linker.Dispose();
        fallback?.Dispose();
        base.Destroy();
    }

    private static ObjectId ToObjectId(UInt128 hash) => Unsafe.BitCast<UInt128, ObjectId>(hash);

    private static void Report(IReadOnlyList<Diagnostic> diagnostics, LoggerResult log)
    {
        foreach (Diagnostic diagnostic in diagnostics)
        {
            if (diagnostic.Severity == Severity.Error) log.Error(diagnostic.ToString());
            else log.Warning(diagnostic.ToString());
        }
    }

    private static ShaderBytecode[] VulkanStages(LinkedEffect effect)
    {
        ObjectId id = ObjectId.FromBytes(effect.Module);
        return
        [
            .. effect.Reflection.EntryPoints.Select(entry =>
                new ShaderBytecode(EngineTypes.StageOf(entry.Stage), id, effect.Module)
                {
                    EntryPoint = Encoding.UTF8.GetBytes(entry.Name + '\0'),
                }),
        ];
    }

    private EffectBytecode MakeBytecode(ShaderMixinSource mixin, EffectCompilerParameters parameters, LoggerResult log)
    {
        GraphicsApi api = parameters.Platform switch
        {
            GraphicsPlatform.Vulkan => GraphicsApi.Vulkan,
            GraphicsPlatform.Direct3D11 => GraphicsApi.Direct3D11,
            GraphicsPlatform.Direct3D12 => GraphicsApi.Direct3D12,
            _ => throw new NotSupportedException($"The platform {parameters.Platform} has no shaders."),
        };
        var sources = new SourceTree(mixin);
        LinkedEffect effect =
            linker.Link(sources.Root, new EffectTarget(api, (int)parameters.Profile), sources.InlineShaders);
        Report(effect.Warnings, log);

        var hashes = new HashSourceCollection();
        hashes.EnsureCapacity(effect.Shaders.Count);
        foreach ((string shader, UInt128 hash) in effect.Shaders) hashes.Add(shader, ToObjectId(hash));
        return new EffectBytecode
        {
            Reflection = EngineReflection.Of(effect),
            HashSources = hashes,
            Stages = api switch
            {
                GraphicsApi.Direct3D11 => Direct3D11Stages.Compile(effect, parameters),
                GraphicsApi.Direct3D12 => Direct3D12Stages.Compile(effect),
                _ => VulkanStages(effect),
            },
        };
    }

    // The engine's manager prefers the original file to the asset, and hashes it as the engine's caches expect. It
    // would also keep what it read, so each reading has a new one.
    private ShaderText? ReadShader(string name)
    {
        var manager = new ShaderSourceManager(fileProvider) { LookupDirectoryList = { DefaultSourceShaderFolder } };
        if (!manager.IsClassExists(name)) return null;
        ShaderSourceManager.ShaderSourceWithHash source = manager.LoadShaderSource(name);
        return new ShaderText(source.Source, source.Path, Unsafe.BitCast<ObjectId, UInt128>(source.Hash));
    }
}
