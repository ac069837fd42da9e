// PS(texture.Map=(size=(2, 1), texels=(2, 4)), sampler.Smooth=(filter=linear), buffer.Lights[0]=((gain=5)), buffer.Lights[1]=((gain=6, place=(1, 2, 3))), uniform.Pushed=(index=1, late=9), constant.Bias=10, ExpectedValue=(3, 8, 9, 15))

// A texture and a sampler on one binding, an array of constant buffers, and stated offsets.
struct Light { float gain; float3 place; };
struct Push { [[vk::offset(16)]] int index; [[vk::offset(40)]] float late; };

[[vk::binding(1)]] Texture2D<float> Map;
[[vk::binding(1)]] SamplerState Smooth;
ConstantBuffer<Light> Lights[2] : register(b0);
[[vk::push_constant]] Push Pushed;
[[vk::constant_id(4)]] const float Bias = 1;

float GainOf(ConstantBuffer<Light> light) { return light.gain; }

float4 MainPS() : SV_Target
{
    ConstantBuffer<Light> light = Lights[Pushed.index];
    return float4(Map.Sample(Smooth, 0.5), light.gain + Lights[1].place.y, Pushed.late, GainOf(Lights[0]) + Bias);
}
