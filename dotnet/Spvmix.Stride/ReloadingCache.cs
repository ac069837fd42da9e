using Stride.Core.IO;
using Stride.Core.Storage;
using Stride.Shaders;
using Stride.Shaders.Compiler;

namespace Spvmix.Stride;

/// <summary>The engine's cache, made to notice edits.</summary>
/// <remarks>
/// That of Stride 4.4 keeps answering with what it compiled earlier in the same run, even after <c>ResetCache</c>. So
/// an effect that is out of date is asked for again, under a key that also covers its sources as they are now.
/// </remarks>
internal sealed class ReloadingCache(EffectCompilerBase compiler, DatabaseFileProvider database)
    : EffectCompilerCache(compiler, database)
{
    public override TaskOrResult<EffectBytecodeCompilerResult> Compile(ShaderMixinSource mixin,
        EffectCompilerParameters effectParameters, CompilerParameters compilerParameters, ObjectId effectInputHash)
    {
        HashSet<ObjectId> tried = [effectInputHash];
        for (ObjectId key = effectInputHash; ;)
        {
            TaskOrResult<EffectBytecodeCompilerResult> found =
                base.Compile(mixin, effectParameters, compilerParameters, key);
            if (found.Result.Bytecode?.HashSources is not { } sources) return found;
            if (sources.All(source => GetShaderSourceHash(source.Key) == source.Value)) return found;
            key = sources.Keys.Select(GetShaderSourceHash).Aggregate(effectInputHash, ObjectId.Combine);
            if (!tried.Add(key)) return found;
        }
    }
}
