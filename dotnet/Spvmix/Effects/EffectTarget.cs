namespace Spvmix.Effects;

/// <summary>A back end of the Stride engine.</summary>
public enum GraphicsApi
{
    /// <summary>The engine takes the module as it is.</summary>
    Vulkan,
    /// <summary>The module is for SPIRV-Cross, and its slots are registers, numbered apart for each class.</summary>
    Direct3D11,
    /// <summary>The module is for Mesa's <c>spirv_to_dxil</c>.</summary>
    Direct3D12,
}

/// <summary>The device that an effect is for.</summary>
/// <param name="Api">Its back end.</param>
/// <param name="Profile">The value of <c>STRIDE_GRAPHICS_PROFILE</c>, such as 0xB000 for level 11.0.</param>
public readonly record struct EffectTarget(GraphicsApi Api, int Profile = 0xB000);
