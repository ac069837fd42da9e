using System.Runtime.InteropServices;
using System.Text;
using Silk.NET.SPIRV.Cross;
using Spvmix.Effects;
using Stride.Core.Storage;
using Stride.Graphics;
using Stride.Shaders;
using Stride.Shaders.Compiler;
using Stride.Shaders.Compilers;

namespace Spvmix.Stride;

/// <summary>Makes DXBC: the engine's SPIRV-Cross writes HLSL, and Windows' FXC compiles that.</summary>
internal static unsafe partial class Direct3D11Stages
{
    public static ShaderBytecode[] Compile(LinkedEffect effect, EffectCompilerParameters parameters)
    {
        var translator = new SpirvTranslator(MemoryMarshal.Cast<byte, uint>(effect.Module).ToArray());
        List<ShaderBytecode> stages = [];
        foreach (EntryPoint entry in effect.Reflection.EntryPoints)
        {
            string hlsl;
            try
            {
                var wanted = translator.GetEntryPoints().Single(each => each.RealName == entry.Name);
                hlsl = translator.Translate(Backend.Hlsl, wanted);
            }
            catch (Exception refusal) // The translator throws the base class itself.
            {
                throw new NotSupportedException($"SPIRV-Cross refused '{entry.Name}': {refusal.Message}", refusal);
            }
            byte[] code = RunFxc(Encoding.UTF8.GetBytes(hlsl), ModelOf(entry.Stage, parameters.Profile), parameters);
            stages.Add(new ShaderBytecode(EngineTypes.StageOf(entry.Stage), ObjectId.FromBytes(code), code));
        }
        return [.. stages];
    }

    private static string ModelOf(Stage stage, GraphicsProfile profile) => "vhdgpc"[(int)stage] + "s_" + profile switch
    {
        GraphicsProfile.Level_9_1 or GraphicsProfile.Level_9_2 => "4_0_level_9_1",
        GraphicsProfile.Level_9_3 => "4_0_level_9_3",
        GraphicsProfile.Level_10_0 => "4_0",
        GraphicsProfile.Level_10_1 => "4_1",
        _ => "5_0",
    };

    private static byte[] RunFxc(byte[] hlsl, string model, EffectCompilerParameters parameters)
    {
        const uint Debug = 1, Level0 = 1 << 14, Level3 = 1 << 15;
        uint flags = parameters.Debug ? Debug
            : parameters.OptimizationLevel switch { 0 => Level0, 1 => 0, 2 => Level0 | Level3, _ => Level3 };
        int result =
            D3DCompile(hlsl, (nuint)hlsl.Length, 0, 0, 0, "main", model, flags, 0, out nint code, out nint log);
        string messages = Encoding.UTF8.GetString(TakeBlob(log)).TrimEnd('\0', '\n');
        byte[] bytes = TakeBlob(code);
        return result >= 0 ? bytes : throw new NotSupportedException($"FXC refused the {model} stage: {messages}");
    }

    /// <summary>Copies and releases an <c>ID3DBlob</c>, whose methods follow the three of <c>IUnknown</c>.</summary>
    private static byte[] TakeBlob(nint blob)
    {
        if (blob == 0) return [];
        var methods = *(delegate* unmanaged[Stdcall]<nint, nint>**)blob;
        byte[] bytes = new ReadOnlySpan<byte>((void*)methods[3](blob), (int)methods[4](blob)).ToArray();
        Marshal.Release(blob);
        return bytes;
    }

    [LibraryImport("d3dcompiler_47.dll", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int D3DCompile(ReadOnlySpan<byte> source, nuint size, nint name, nint defines, nint include,
        string entryPoint, string target, uint flags, uint effectFlags, out nint code, out nint messages);
}
