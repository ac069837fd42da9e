// What the engine sets once for each frame.
#ifndef FRAME_HLSLI
#define FRAME_HLSLI

#define MAX_POINT_LIGHTS 8

struct PointLight
{
    float3 position;
    float range;
    float3 colour;
    float intensity;
};

cbuffer PerFrame : register(b0)
{
    float4x4 ViewProjection;
    float4x4 ShadowMatrix;
    float3 EyePosition;
    float Exposure;
    float3 SunDirection;
    float ShadowTexel;
    float3 SunColour;
    float FogDensity;
    float3 FogColour;
    uint PointLightCount;
    float3 AmbientColour;
    float EnvironmentMips;
    PointLight PointLights[MAX_POINT_LIGHTS];
};

Texture2D<float> ShadowMap : register(t8);
TextureCube Environment : register(t9);
SamplerComparisonState ShadowSampler : register(s1);
SamplerState ClampSampler : register(s2);

#endif
