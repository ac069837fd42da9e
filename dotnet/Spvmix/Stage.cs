namespace Spvmix;

/// <summary>A stage of a pipeline.</summary>
public enum Stage
{
    /// <summary>The vertex stage.</summary>
    Vertex,
    /// <summary>The hull (tessellation control) stage.</summary>
    Hull,
    /// <summary>The domain (tessellation evaluation) stage.</summary>
    Domain,
    /// <summary>The geometry stage.</summary>
    Geometry,
    /// <summary>The pixel (fragment) stage.</summary>
    Pixel,
    /// <summary>The compute stage.</summary>
    Compute,
    /// <summary>The amplification (task) stage.</summary>
    Amplification,
    /// <summary>The mesh stage.</summary>
    Mesh,
    /// <summary>The ray generation stage.</summary>
    RayGeneration,
    /// <summary>The any-hit stage.</summary>
    AnyHit,
    /// <summary>The closest-hit stage.</summary>
    ClosestHit,
    /// <summary>The miss stage.</summary>
    Miss,
    /// <summary>The intersection stage.</summary>
    Intersection,
    /// <summary>The callable stage.</summary>
    Callable,
}

/// <summary>A set of stages, with the bits of Vulkan's <c>VkShaderStageFlags</c>.</summary>
[Flags]
public enum StageMask
{
    /// <summary>No stage.</summary>
    None = 0,
    /// <summary>The vertex stage.</summary>
    Vertex = 1 << Stage.Vertex,
    /// <summary>The hull (tessellation control) stage.</summary>
    Hull = 1 << Stage.Hull,
    /// <summary>The domain (tessellation evaluation) stage.</summary>
    Domain = 1 << Stage.Domain,
    /// <summary>The geometry stage.</summary>
    Geometry = 1 << Stage.Geometry,
    /// <summary>The pixel (fragment) stage.</summary>
    Pixel = 1 << Stage.Pixel,
    /// <summary>The compute stage.</summary>
    Compute = 1 << Stage.Compute,
    /// <summary>The amplification (task) stage.</summary>
    Amplification = 1 << Stage.Amplification,
    /// <summary>The mesh stage.</summary>
    Mesh = 1 << Stage.Mesh,
    /// <summary>The ray generation stage.</summary>
    RayGeneration = 1 << Stage.RayGeneration,
    /// <summary>The any-hit stage.</summary>
    AnyHit = 1 << Stage.AnyHit,
    /// <summary>The closest-hit stage.</summary>
    ClosestHit = 1 << Stage.ClosestHit,
    /// <summary>The miss stage.</summary>
    Miss = 1 << Stage.Miss,
    /// <summary>The intersection stage.</summary>
    Intersection = 1 << Stage.Intersection,
    /// <summary>The callable stage.</summary>
    Callable = 1 << Stage.Callable,
}
