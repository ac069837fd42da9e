// Metallic-roughness shading: GGX highlights over a Lambert base.
#ifndef LIGHTING_HLSLI
#define LIGHTING_HLSLI

#include "Frame.hlsli"

static const float PI = 3.14159265;

struct Surface
{
    float3 position;
    float3 normal;
    float3 toEye;
    float3 diffuse;
    float3 specular;
    float roughness;
};

float Distribution(float nDotH, float alpha)
{
    float d = nDotH * nDotH * (alpha * alpha - 1) + 1;
    return alpha * alpha / (PI * d * d);
}

float Visibility(float nDotV, float nDotL, float alpha)
{
    return 0.5 / max(lerp(2 * nDotL * nDotV, nDotL + nDotV, alpha), 1e-4);
}

float3 Fresnel(float3 headOn, float cosine)
{
    return headOn + (1 - headOn) * pow(1 - cosine, 5);
}

float3 Shade(Surface surface, float3 toLight)
{
    float3 halfway = normalize(toLight + surface.toEye);
    float nDotL = saturate(dot(surface.normal, toLight));
    float nDotV = saturate(dot(surface.normal, surface.toEye));
    float alpha = max(surface.roughness * surface.roughness, 0.002);
    float3 fresnel = Fresnel(surface.specular, saturate(dot(halfway, toLight)));
    float highlight = Distribution(saturate(dot(surface.normal, halfway)), alpha) * Visibility(nDotV, nDotL, alpha);
    return (surface.diffuse / PI * (1 - fresnel) + fresnel * highlight) * nDotL;
}

float3 ShadePointLights(Surface surface)
{
    float3 sum = 0;
    for (uint i = 0; i < PointLightCount; ++i)
    {
        float3 offset = PointLights[i].position - surface.position;
        float squared = dot(offset, offset);
        float window = saturate(1 - squared / (PointLights[i].range * PointLights[i].range));
        float strength = PointLights[i].intensity * window * window / (squared + 0.01);
        sum += Shade(surface, offset * rsqrt(squared)) * PointLights[i].colour * strength;
    }
    return sum;
}

float SunVisibility(float3 position)
{
    float4 projected = mul(ShadowMatrix, float4(position, 1));
    float3 place = projected.xyz / projected.w;
    float sum = 0;
    for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x)
            sum += ShadowMap.SampleCmpLevelZero(ShadowSampler, place.xy + float2(x, y) * ShadowTexel, place.z);
    return sum / 9;
}

float3 Reflection(Surface surface)
{
    float3 direction = reflect(-surface.toEye, surface.normal);
    float3 radiance = Environment.SampleLevel(ClampSampler, direction, surface.roughness * EnvironmentMips).rgb;
    return radiance * Fresnel(surface.specular, saturate(dot(surface.normal, surface.toEye)));
}

#endif
