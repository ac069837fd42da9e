using Spvmix.Interop;

namespace Spvmix;

/// <summary>One stage of one variant in a pack, which it keeps open.</summary>
public sealed unsafe class Variant : IDisposable
{
    private readonly Handle handle;
    private readonly byte* code;
    private readonly nuint codeSize;

    internal Variant(nint native)
    {
        CVariant fields = *(CVariant*)native;
        Shader = fields.Shader;
        Key = fields.Key;
        Stage = fields.Stage;
        TargetBindingsJson = fields.TargetBindings.OrNull();
        code = fields.Code;
        codeSize = fields.CodeSize;
        handle = new Handle(native, &Native.spvmix_variant_destroy);
    }

    /// <summary>The shader's name.</summary>
    public string Shader { get; }

    /// <summary>Its defines, sorted by name, such as <c>A=1 B=0</c>.</summary>
    public string Key { get; }

    /// <summary>The stage that it is for.</summary>
    public Stage Stage { get; }

    /// <summary>Where a target that numbers bindings its own way has them.</summary>
    public string? TargetBindingsJson { get; }

    /// <summary>SPIR-V, which may hold other stages too, or a target's text. It is not copied.</summary>
    /// <remarks>The span is good until <see cref="Dispose"/>. Once it was taken, nothing else frees it.</remarks>
    public ReadOnlySpan<byte> Code => handle.Lend<byte>(code, codeSize);

    /// <summary>Makes a program of it, for its reflection. That has no words unless the code is SPIR-V.</summary>
    /// <exception cref="SpvmixException">The variant has no reflection.</exception>
    public LinkedProgram CreateProgram()
    {
        Status status = Native.spvmix_variant_create_program(handle, out nint program, out var said);
        return new LinkedProgram(program, Call.Check(status, said));
    }

    /// <summary>Frees it.</summary>
    public void Dispose() => handle.Dispose();
}
