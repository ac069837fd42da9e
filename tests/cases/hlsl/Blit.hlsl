// PS(ExpectedValue=(2, 4, 6, 8), texture.Source=(1, 2, 3, 4), cbuffer.Knobs=(Gain=2))
// PS(define.LAYERS=1, ExpectedValue=(3, 3, 3, 3), texture.Source=(layers=2, texels=((0 0 0 0), (1 1 1 1))), uniform.Gain=3)
#include "include/Outer.hlsli"
#include "include/Inner.hlsli"

#if LAYERS
Texture2DArray Source : register(t0);
#else
Texture2D Source : register(t0);
#endif

void MainPS(in float4 position : SV_Position, in float2 uv : TEXCOORD0, out float4 colour : SV_Target)
{
#if LAYERS
    colour = Scaled(Source.Sample(Nearest, float3(uv, 1)));
#else
    colour = Scaled(Source.Sample(Nearest, uv));
#endif
}
