using Spvmix.Effects;
using Stride.Graphics;
using Stride.Shaders;

namespace Spvmix.Stride;

/// <summary>Fills the engine's reflection from ours.</summary>
internal static class EngineReflection
{
    public static EffectReflection Of(LinkedEffect effect)
    {
        var reflection = new EffectReflection();
        foreach (EffectGroup group in effect.Groups)
        {
            var described = new EffectResourceGroupDescription { Name = group.Name };
            reflection.ResourceGroups.Add(described);
            if (group.Buffer is { } buffer) AddBuffer(reflection, described, buffer, group.BufferSlot);
            foreach (EffectResource resource in group.Resources) AddResource(reflection, described, resource);
        }
        reflection.InputAttributes.AddRange(effect.Reflection.VertexInputs.SelectMany(AttributesOf));
        AddStreamOutput(reflection, effect.Reflection.StreamOutputs);
        return reflection;
    }

    private static void AddBuffer(
        EffectReflection reflection, EffectResourceGroupDescription group, ConstantBuffer buffer, int slot)
    {
        group.ConstantBuffer = new EffectConstantBufferDescription
        {
            Name = buffer.Name,
            Size = buffer.Size,
            Type = ConstantBufferType.ConstantBuffer,
            Members = [.. buffer.Members.Select(member => Describe(member, buffer))],
        };
        reflection.ConstantBuffers.Add(group.ConstantBuffer);
        AddBinding(reflection, group, buffer.Stages, null, new EffectResourceBindingDescription
        {
            KeyInfo = { KeyName = buffer.Name },
            RawName = buffer.Name,
            Class = EffectParameterClass.ConstantBuffer,
            Type = EffectParameterType.ConstantBuffer,
            SlotStart = slot,
        });
    }

    private static EffectValueDescription Describe(BufferMember member, ConstantBuffer buffer) => new()
    {
        KeyInfo = { KeyName = member.Key },
        RawName = member.Name,
        Offset = member.Offset,
        Size = member.Size,
        Type = EngineTypes.Describe(member.Type, member.IsColour),
        LogicalGroup = member.LogicalGroup,
        // The engine writes a default into a key that all effects share. Its own compiler gives only those of Globals.
        DefaultValue = buffer.Name == "Globals" ? EngineTypes.DefaultOf(member) : null,
    };

    private static void AddResource(
        EffectReflection reflection, EffectResourceGroupDescription group, EffectResource bound)
    {
        Resource resource = bound.Resource;
        SamplerStateDescription? state = resource.SamplerState is { } inline ? EngineTypes.Describe(inline) : null;
        if (state is not null) reflection.SamplerStates.Add(new EffectSamplerStateBinding(resource.Key, state.Value));
        bool isSampler = resource.Kind == ResourceKind.Sampler;
        AddBinding(reflection, group, resource.Stages, state, new EffectResourceBindingDescription
        {
            KeyInfo = { KeyName = resource.Key },
            RawName = resource.Name,
            Class = isSampler ? EffectParameterClass.Sampler
                : resource.IsWritable ? EffectParameterClass.UnorderedAccessView
                : EffectParameterClass.ShaderResourceView,
            Type = EngineTypes.TypeOf(resource),
            ElementType = isSampler ? default : EngineTypes.Describe(resource.Element, isColour: false),
            LogicalGroup = resource.LogicalGroup!,
            SlotStart = bound.Slot,
        });
    }

    private static void AddBinding(EffectReflection reflection, EffectResourceGroupDescription group, StageMask stages,
        SamplerStateDescription? state, EffectResourceBindingDescription binding)
    {
        binding.ResourceGroup = group.Name;
        binding.SlotCount = 1;
        reflection.ResourceBindings.Add(binding);
        // The six stages that the engine has have the same bits in both.
        group.Entries.Add(new EffectResourceEntry(binding, state) { Stages = (ShaderStageFlags)stages });
    }

    /// <summary>A vertex element has at most four components, so each row of a matrix is an attribute.</summary>
    private static IEnumerable<ShaderInputAttributeDescription> AttributesOf(Varying input) =>
        Enumerable.Range(0, input.Type.Rows * Math.Max(input.Type.ElementCount, 1)).Select(step =>
            new ShaderInputAttributeDescription
            {
                SemanticName = input.SemanticName,
                SemanticIndex = input.SemanticIndex + step,
                Location = input.Location + step,
            });

    private static void AddStreamOutput(EffectReflection reflection, IReadOnlyList<StreamOutput> outputs)
    {
        if (outputs.Count == 0) return;
        reflection.StreamOutputStrides = new int[outputs.Max(output => output.Buffer) + 1];
        foreach (StreamOutput output in outputs)
        {
            reflection.StreamOutputStrides[output.Buffer] = output.Stride;
            // SPIRV-Cross names each varying after its location.
            reflection.ShaderStreamOutputDeclarations.Add(new ShaderStreamOutputDeclarationEntry
            {
                SemanticName = output.Location is null ? "SV_Position" : "TEXCOORD",
                SemanticIndex = output.Location ?? 0,
                StartComponent = (byte)output.FirstComponent,
                ComponentCount = (byte)output.ComponentCount,
                OutputSlot = (byte)output.Buffer,
            });
        }
    }
}
