#include "Frame.hlsli"

Texture2D Source : register(t0);
SamplerState Smooth : register(s0);

float4 MainVS(float2 corner : POSITION, out float2 uv : TEXCOORD) : SV_Position
{
    uv = corner * 0.5 + 0.5;
    return float4(corner, 0, 1);
}

float4 MainPS(float2 uv : TEXCOORD0) : SV_Target { return Source.Sample(Smooth, uv) * Exposure; }
