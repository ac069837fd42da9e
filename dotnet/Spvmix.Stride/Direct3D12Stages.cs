using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Spvmix.Effects;
using Stride.Core.Storage;
using Stride.Shaders;
using Stride.Shaders.Compilers.Direct3D;
using MesaStage = Stride.Shaders.Compilers.Direct3D.ShaderStage;

namespace Spvmix.Stride;

/// <summary>Makes DXIL with the engine's copy of Mesa's <c>spirv_to_dxil</c>.</summary>
internal static unsafe class Direct3D12Stages
{
    // A container starts with a magic number and its hash, which covers the rest.
    private const int HashStart = 4, HashedStart = 20;

    public static ShaderBytecode[] Compile(LinkedEffect effect)
    {
        IReadOnlyList<EntryPoint> entries = effect.Reflection.EntryPoints;
        var inputs = new SpirvStageInput[entries.Count];
        var outputs = new DXILSpirvObject[entries.Count];
        var messages = new StringBuilder();
        GCHandle messageHandle = GCHandle.Alloc(messages);
        try
        {
            fixed (byte* module = effect.Module)
            fixed (SpirvStageInput* firstInput = inputs)
            fixed (DXILSpirvObject* firstOutput = outputs)
            {
                for (int i = 0; i < entries.Count; i++) inputs[i] = InputOf(entries[i], module, effect.Module.Length);
                var logger = new DXILSpirvLogger { priv = (void*)GCHandle.ToIntPtr(messageHandle), log = &Record };
                RuntimeConf settings = Settings();
                // The stages go in together, so that their signatures are made to match.
                if (!Spv2DXIL.spirv_to_dxil_pipeline(firstInput, inputs.Length, ValidatorVersion.DXIL_VALIDATOR_1_4,
                        ref settings, ref logger, firstOutput))
                {
                    throw new NotSupportedException($"spirv_to_dxil refused the module: {messages}");
                }
            }
            return [.. entries.Select((entry, i) => BytecodeOf(entry, outputs[i]))];
        }
        finally
        {
            messageHandle.Free();
            foreach (SpirvStageInput input in inputs) Marshal.FreeCoTaskMem((nint)input.entry_point_name);
            foreach (DXILSpirvObject output in outputs) spirv_to_dxil_free(&output);
        }
    }

    /// <summary>Vertex, instance and group numbers start at zero, as in HLSL, so Mesa needs no buffer.</summary>
    private static RuntimeConf Settings() => new()
    {
        runtime_data_cbv = { register_space = 31 },
        push_constant_cbv = { register_space = 30 },
        first_vertex_and_base_instance_mode = SysvalType.Zero,
        workgroup_id_mode = SysvalType.Zero,
        declared_read_only_images_as_srvs = true,
        shader_model_max = dxil_shader_model.SHADER_MODEL_6_0,
    };

    private static SpirvStageInput InputOf(EntryPoint entry, byte* module, int size) => new()
    {
        words = (uint*)module,
        word_count = size / sizeof(uint),
        stage = (MesaStage)entry.Stage,
        entry_point_name = (byte*)Marshal.StringToCoTaskMemUTF8(entry.Name),
    };

    private static ShaderBytecode BytecodeOf(EntryPoint entry, DXILSpirvObject output)
    {
        if (output.metadata_requires_runtime_data)
            throw new NotSupportedException($"'{entry.Name}' needs a buffer of Mesa's that the engine does not bind.");
        byte[] code = new ReadOnlySpan<byte>(output.buffer, (int)output.size).ToArray();
        fixed (byte* start = code)
            ComputeHashRetail(null, start + HashedStart, (uint)(code.Length - HashedStart), start + HashStart);
        return new ShaderBytecode(EngineTypes.StageOf(entry.Stage), ObjectId.FromBytes(code), code);
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void Record(void* messages, byte* line) =>
        ((StringBuilder)GCHandle.FromIntPtr((nint)messages).Target!).AppendLine(Marshal.PtrToStringUTF8((nint)line));

    // Direct3D takes only DXIL that has this hash, and the engine's class for it is internal.
    [UnsafeAccessor(UnsafeAccessorKind.StaticMethod)]
    private static extern void ComputeHashRetail(
        [UnsafeAccessorType("Stride.Shaders.Compiler.Direct3D.DxilHash, Stride.Shaders.Compilers")] object? type,
        byte* data, uint size, byte* hash);

    [DllImport("spirv_to_dxil.dll")]
    private static extern void spirv_to_dxil_free(DXILSpirvObject* output);
}
