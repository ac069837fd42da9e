using Stride.Core.Mathematics;
using Stride.Graphics;
using Stride.Shaders;
using Kind = Stride.Shaders.EffectParameterType;

namespace Spvmix.Stride;

/// <summary>The engine's names for our types and values.</summary>
internal static class EngineTypes
{
    /// <summary>The engine has the same order, after its <c>None</c>.</summary>
    public static ShaderStage StageOf(Stage stage) => (ShaderStage)(stage + 1);

    public static EffectTypeDescription Describe(ShaderType type, bool isColour)
    {
        if (type.StructName is not null) return DescribeStruct(type);
        return new EffectTypeDescription
        {
            Class = type.MatrixStride > 0 || type.Rows > 1
                ? type.IsRowMajor ? EffectParameterClass.MatrixRows : EffectParameterClass.MatrixColumns
                : isColour ? EffectParameterClass.Color
                : type.Columns > 1 ? EffectParameterClass.Vector : EffectParameterClass.Scalar,
            Type = type.Scalar switch
            {
                Scalar.Bool => Kind.Bool,
                Scalar.Int or Scalar.Int16 or Scalar.Int64 => Kind.Int,
                Scalar.UInt or Scalar.UInt16 or Scalar.UInt64 => Kind.UInt,
                Scalar.Double => Kind.Double,
                _ => Kind.Float,
            },
            RowCount = type.Rows,
            ColumnCount = type.Columns,
            Elements = type.ElementCount,
            ElementSize = type.Scalar == Scalar.Double ? sizeof(double) : sizeof(float),
        };
    }

    /// <summary>A multisampled texture counts as a plain one: the engine's Vulkan back end knows no other.</summary>
    public static Kind TypeOf(Resource resource) => (resource.Kind, resource.Shape, resource.IsLayered) switch
    {
        (ResourceKind.Sampler, _, _) => Kind.Sampler,
        (ResourceKind.TexelBuffer, _, _) => Kind.Buffer,
        (ResourceKind.StorageTexelBuffer, _, _) => Kind.RWBuffer,
        (ResourceKind.StorageBuffer, _, _) => resource.BufferKind switch
        {
            BufferKind.ByteAddress => resource.IsWritable ? Kind.RWByteAddressBuffer : Kind.ByteAddressBuffer,
            BufferKind.Append => Kind.AppendStructuredBuffer,
            BufferKind.Consume => Kind.ConsumeStructuredBuffer,
            _ => resource.IsWritable ? Kind.RWStructuredBuffer : Kind.StructuredBuffer,
        },
        (ResourceKind.Image, TextureShape.Line, var isArray) => isArray ? Kind.RWTexture1DArray : Kind.RWTexture1D,
        (ResourceKind.Image, TextureShape.Volume, _) => Kind.RWTexture3D,
        (ResourceKind.Image, _, var isArray) => isArray ? Kind.RWTexture2DArray : Kind.RWTexture2D,
        (_, TextureShape.Line, var isArray) => isArray ? Kind.Texture1DArray : Kind.Texture1D,
        (_, TextureShape.Volume, _) => Kind.Texture3D,
        (_, TextureShape.Cube, var isArray) => isArray ? Kind.TextureCubeArray : Kind.TextureCube,
        (_, _, var isArray) => isArray ? Kind.Texture2DArray : Kind.Texture2D,
    };

    /// <summary>Both have Direct3D 11's numbers.</summary>
    public static SamplerStateDescription Describe(SamplerState state) => new()
    {
        Filter = (TextureFilter)state.Filter,
        AddressU = (TextureAddressMode)state.AddressU,
        AddressV = (TextureAddressMode)state.AddressV,
        AddressW = (TextureAddressMode)state.AddressW,
        CompareFunction = (CompareFunction)state.Comparison,
        MaxAnisotropy = state.MaxAnisotropy,
        MipMapLevelOfDetailBias = state.MipLodBias,
        MinMipLevel = state.MinLod,
        MaxMipLevel = state.MaxLod,
        BorderColor =
            new Color4(state.BorderColour.X, state.BorderColour.Y, state.BorderColour.Z, state.BorderColour.W),
    };

    /// <summary>Boxes the default of a scalar or vector as the type of its key. Any other gives null.</summary>
    public static object? DefaultOf(BufferMember member)
    {
        ShaderType type = member.Type;
        if (type.Rows > 1 || type.MatrixStride > 0 || type.ElementCount > 0 || type.StructName is not null) return null;
        return (type.Scalar, member.IsColour, member.DefaultValue) switch
        {
            (Scalar.Bool, _, [var x]) => x != 0,
            (Scalar.Int, _, [var x]) => (int)x,
            (Scalar.UInt, _, [var x]) => (uint)x,
            (Scalar.Float, _, [var x]) => (float)x,
            (Scalar.Double, _, [var x]) => x,
            (Scalar.Float, true, [var x, var y, var z]) => new Color3((float)x, (float)y, (float)z),
            (Scalar.Float, true, [var x, var y, var z, var w]) => new Color4((float)x, (float)y, (float)z, (float)w),
            (Scalar.Float, _, [var x, var y]) => new Vector2((float)x, (float)y),
            (Scalar.Float, _, [var x, var y, var z]) => new Vector3((float)x, (float)y, (float)z),
            (Scalar.Float, _, [var x, var y, var z, var w]) => new Vector4((float)x, (float)y, (float)z, (float)w),
            (Scalar.Int or Scalar.Bool, _, [var x, var y]) => new Int2((int)x, (int)y),
            (Scalar.Int or Scalar.Bool, _, [var x, var y, var z]) => new Int3((int)x, (int)y, (int)z),
            (Scalar.Int or Scalar.Bool, _, [var x, var y, var z, var w]) => new Int4((int)x, (int)y, (int)z, (int)w),
            (Scalar.UInt, _, [var x, var y, var z, var w]) => new UInt4((uint)x, (uint)y, (uint)z, (uint)w),
            (Scalar.Double, _, [var x, var y]) => new Double2(x, y),
            (Scalar.Double, _, [var x, var y, var z]) => new Double3(x, y, z),
            (Scalar.Double, _, [var x, var y, var z, var w]) => new Double4(x, y, z, w),
            _ => null,
        };
    }

    private static EffectTypeDescription DescribeStruct(ShaderType type) => new()
    {
        Class = EffectParameterClass.Struct,
        Name = type.StructName!,
        RowCount = 1,
        ColumnCount = 1,
        Elements = type.ElementCount,
        ElementSize = type.Fields.Select(field => field.Offset + field.Size).DefaultIfEmpty().Max(),
        Members =
        [
            .. type.Fields.Select(field => new EffectTypeMemberDescription
            {
                Name = field.Name,
                Offset = field.Offset,
                Type = Describe(field.Type, isColour: false),
            }),
        ],
    };
}
