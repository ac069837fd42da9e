// PS(texture.Map.texture=(size=(2, 1), texels=(2, 4)), sampler.Map.sampler=(filter=linear), ExpectedValue=(3, 4, 2, 3))

// A combined image sampler as one object.
[[vk::binding(2)]] vk::SampledTexture2D<float> Map;

float Middle(vk::SampledTexture2D<float> map) { return map.SampleLevel(0.5, 0); }

float4 MainPS() : SV_Target { return float4(Map.Sample(0.5), Map.Load(int3(1, 0, 0)), Map[int2(0, 0)], Middle(Map)); }
