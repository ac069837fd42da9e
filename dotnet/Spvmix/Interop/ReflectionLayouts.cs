// The structures of spvmix/c/reflection.h and render_state.h.
#pragma warning disable CS0649 // The library fills the fields.
using System.Numerics;

namespace Spvmix.Interop;

internal readonly struct CDimension : IReadable<ArrayDimension>
{
    private readonly int count, stride;

    public ArrayDimension Read() => new(count, stride);
}

internal readonly struct CType
{
    private readonly CText text;
    private readonly Scalar scalar;
    private readonly int rows, columns;
    private readonly CBool rowMajor;
    private readonly int matrixStride;
    private readonly CList dimensions;
    private readonly CText structName;
    private readonly CList fields;

    public ShaderType Read() => new(text, scalar, rows, columns, rowMajor, matrixStride,
        dimensions.Read<CDimension, ArrayDimension>(), structName.OrNull(), fields.Read<CField, StructField>());
}

internal readonly unsafe struct CField : IReadable<StructField>
{
    private readonly CText name;
    private readonly int offset, size;
    private readonly CType* type;

    public StructField Read() => new(name, offset, size, type->Read());
}

internal readonly struct CAttribute : IReadable<AttributeInfo>
{
    private readonly CText name;
    private readonly CList arguments;

    public AttributeInfo Read() => new(name, arguments.ReadTexts());
}

internal readonly unsafe struct CMember : IReadable<BufferMember>
{
    private readonly CText key, name, logicalGroup;
    private readonly int offset, size;
    private readonly CType* type;
    private readonly CBool isColour;
    private readonly CList defaultValues, attributes;

    public BufferMember Read() => new(key, name, logicalGroup.OrNull(), offset, size, type->Read(), isColour,
        defaultValues.ReadNumbers(), attributes.Read<CAttribute, AttributeInfo>());
}

internal readonly struct CConstantBuffer : IReadable<ConstantBuffer>
{
    private readonly CText name;
    private readonly int set, binding, size;
    private readonly StageMask stages;
    private readonly CList members;

    public ConstantBuffer Read() => new(name, set, binding, size, stages, members.Read<CMember, BufferMember>());
}

internal readonly struct CSamplerState
{
    private readonly int filter, addressU, addressV, addressW, comparison, maxAnisotropy;
    private readonly float mipLodBias, minLod, maxLod, red, green, blue, alpha;

    public SamplerState Read() => new(filter, addressU, addressV, addressW, comparison, maxAnisotropy, mipLodBias,
        minLod, maxLod, new Vector4(red, green, blue, alpha));
}

internal readonly unsafe struct CResource : IReadable<Resource>
{
    private readonly CText key, name, group, logicalGroup;
    private readonly ResourceKind kind;
    private readonly TextureShape shape;
    private readonly CBool isLayered, isMultisampled, isComparison, isWritable;
    private readonly CType* element;
    private readonly int format, stride, set, binding, count;
    private readonly StageMask stages;
    private readonly CSamplerState* samplerState;
    private readonly CList attributes;
    private readonly int attachmentIndex;
    private readonly BufferKind bufferKind;

    public Resource Read() => new(key, name, group, logicalGroup.OrNull(), kind, bufferKind, shape, isLayered,
        isMultisampled, isComparison, isWritable, element->Read(), format, stride, set, binding, count, stages,
        samplerState is null ? null : samplerState->Read(), attributes.Read<CAttribute, AttributeInfo>(),
        attachmentIndex);
}

internal readonly struct CSpecialisationConstant : IReadable<SpecialisationConstant>
{
    private readonly CText key, name;
    private readonly uint id;
    private readonly Scalar scalar;
    private readonly double defaultValue;
    private readonly StageMask stages;

    public SpecialisationConstant Read() => new(key, name, id, scalar, defaultValue, stages);
}

internal readonly struct CEntryPoint : IReadable<EntryPoint>
{
    private readonly ulong hash;
    private readonly CText name;
    private readonly Stage stage;
    private readonly int x, y, z, inputControlPoints;
    private readonly Primitive inputPrimitive;

    public EntryPoint Read() => new(stage, name, hash, (x, y, z), inputControlPoints, inputPrimitive);
}

internal readonly unsafe struct CVarying : IReadable<Varying>
{
    private readonly CText semantic;
    private readonly int location;
    private readonly CType* type;
    private readonly int blendIndex;

    public Varying Read() => new(semantic, location, type->Read(), blendIndex);
}

internal readonly struct CStreamOutput : IReadable<StreamOutput>
{
    private readonly CText semantic;
    private readonly int location, firstComponent, componentCount, buffer, offset, stride;

    public StreamOutput Read() => new(semantic.OrNull(), location < 0 ? null : location, firstComponent,
        componentCount, buffer, offset, stride);
}

internal readonly struct CShaderInfo : IReadable<ShaderInfo>
{
    private readonly CText name;
    private readonly CList attributes;

    public ShaderInfo Read() => new(name, attributes.Read<CAttribute, AttributeInfo>());
}

internal readonly struct CRenderState
{
    private readonly int source, destination, sourceAlpha, destinationAlpha, op, opAlpha, colourMask, cull;
    private readonly int depthTest, depthWrite, hasBias;
    private readonly float slope, units;
    private readonly int stencilTest, reference, readMask, writeMask, pass, fail, depthFail;

    public RenderState Read() => new(
        source < 0 ? null : (source, destination, sourceAlpha, destinationAlpha), op < 0 ? null : (op, opAlpha),
        Said(colourMask), Said(cull), Said(depthTest), depthWrite < 0 ? null : depthWrite != 0,
        hasBias == 1 ? (slope, units) : null, Said(stencilTest), Said(reference), Said(readMask), Said(writeMask),
        Said(pass), Said(fail), Said(depthFail));

    private static int? Said(int value) => value < 0 ? null : value;
}

internal readonly struct CPair : IReadable<KeyValuePair<string, string>>
{
    private readonly CText name, value;

    public KeyValuePair<string, string> Read() => new(name, value);
}

internal readonly unsafe struct CPass : IReadable<PassInfo>
{
    private readonly CText surface, template, name;
    private readonly CList tags;
    private readonly CRenderState* state;

    public PassInfo Read() =>
        new(surface, template, name, tags.Read<CPair, KeyValuePair<string, string>>(), state->Read());
}

internal readonly unsafe struct CReflection
{
    private readonly CList entryPoints, vertexInputs, colourTargets, constantBuffers;
    private readonly CConstantBuffer* pushConstants;
    private readonly CList resources, shaders;
    private readonly BufferLayout layout;
    private readonly CPass* pass;
    private readonly CList features, extensions, specialisationConstants, streamOutputs;

    public ProgramReflection Read() => new(
        entryPoints.Read<CEntryPoint, EntryPoint>(),
        vertexInputs.Read<CVarying, Varying>(),
        colourTargets.Read<CVarying, Varying>(),
        constantBuffers.Read<CConstantBuffer, ConstantBuffer>(),
        pushConstants is null ? null : pushConstants->Read(),
        resources.Read<CResource, Resource>(),
        specialisationConstants.Read<CSpecialisationConstant, SpecialisationConstant>(),
        streamOutputs.Read<CStreamOutput, StreamOutput>(),
        shaders.Read<CShaderInfo, ShaderInfo>(),
        layout,
        pass is null ? null : pass->Read(),
        features.ReadTexts(),
        extensions.ReadTexts());
}
