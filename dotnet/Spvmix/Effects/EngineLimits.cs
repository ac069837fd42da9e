namespace Spvmix.Effects;

/// <summary>What a program may need, but the Stride engine cannot give.</summary>
internal static class EngineLimits
{
    /// <summary>Names the first such thing, or returns null.</summary>
    public static string? FindUnsupported(ProgramReflection reflection, GraphicsApi api)
    {
        if (reflection.EntryPoints.FirstOrDefault(entry => entry.Stage > Stage.Compute) is { } stage)
            return $"the {stage.Stage} stage";
        if (reflection.PushConstants is not null) return "push constants";
        if (reflection.StreamOutputs.Count > 0 && api != GraphicsApi.Direct3D11) return "stream output";
        if (reflection.StreamOutputs.Any(output => output.Semantic is null)) return "a gap in stream output";
        foreach (Resource resource in reflection.Resources)
        {
            if (resource.BufferKind == BufferKind.Counter && resource.Stages != StageMask.None)
                return $"the counter '{resource.Key}'";
            if (resource.Count != 1) return $"the array of resources '{resource.Key}'";
            if (resource.Kind > ResourceKind.StorageBuffer) return $"the {resource.Kind} '{resource.Key}'";
        }
        foreach (ConstantBuffer buffer in reflection.ConstantBuffers)
        {
            if (buffer.Members.FirstOrDefault(member => !HasKeyType(member.Type)) is { } wide)
                return $"the {wide.Type} '{wide.Key}'";
        }
        return null;
    }

    private static bool HasKeyType(ShaderType type) =>
        type.StructName is null ? type.Scalar <= Scalar.Double : type.Fields.All(field => HasKeyType(field.Type));
}
