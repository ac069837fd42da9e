// PS(texture.Depths.texture=0.5, sampler.Depths.sampler=(compare=less), texture.Map.texture=3, ExpectedValue=(1, 0, 3, 1))
// PS(texture.Depths.texture=0.5, sampler.Depths.sampler=(compare=greater), ExpectedValue=(0, 1, 0, 0))
[[vk::binding(0)]] vk::SampledTexture2D<float> Depths;
[[vk::binding(1)]] vk::SampledTexture2D<float> Map;

float Lit(vk::SampledTexture2D<float> depths, float depth) { return depths.SampleCmpLevelZero(0.5, depth); }

float4 MainPS() : SV_Target
{
    return float4(Lit(Depths, 0.25), Lit(Depths, 0.75), Map.Sample(0.5), Depths.GatherCmp(0.5, 0.25).x);
}
