// A forward material with ten switches, and so 1,024 variants.
// $variants SKINNED VERTEX_COLOUR NORMAL_MAP
// $variants ALPHA_TEST EMISSIVE OCCLUSION_MAP
// $variants SHADOWS POINT_LIGHTS REFLECTIONS FOG

#include "Lighting.hlsli"

cbuffer PerDraw : register(b1)
{
    float4x4 World;
};

cbuffer PerMaterial : register(b2)
{
    float4 BaseColour;
    float3 EmissiveColour;
    float AlphaCutoff;
    float Metallic;
    float Roughness;
    float NormalStrength;
};

#if SKINNED
cbuffer Skeleton : register(b3)
{
    float4x4 Bones[64];
};
#endif

Texture2D BaseColourMap : register(t0);
Texture2D MetallicRoughnessMap : register(t1);
Texture2D NormalMap : register(t2);
Texture2D EmissiveMap : register(t3);
Texture2D OcclusionMap : register(t4);
SamplerState MaterialSampler : register(s0);

struct Vertex
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
#if NORMAL_MAP
    float4 tangent : TANGENT;
#endif
#if VERTEX_COLOUR
    float4 colour : COLOR;
#endif
#if SKINNED
    uint4 bones : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
#endif
};

struct Varyings
{
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
#if NORMAL_MAP
    float4 tangent : TANGENT;
#endif
#if VERTEX_COLOUR
    float4 colour : COLOR;
#endif
};

Varyings MainVS(Vertex vertex)
{
    float4x4 world = World;
#if SKINNED
    float4x4 skin = Bones[vertex.bones.x] * vertex.weights.x + Bones[vertex.bones.y] * vertex.weights.y +
                    Bones[vertex.bones.z] * vertex.weights.z + Bones[vertex.bones.w] * vertex.weights.w;
    world = mul(world, skin);
#endif

    Varyings result;
    result.position = mul(world, float4(vertex.position, 1)).xyz;
    result.clip = mul(ViewProjection, float4(result.position, 1));
    result.normal = mul((float3x3)world, vertex.normal);
    result.uv = vertex.uv;
#if NORMAL_MAP
    result.tangent = float4(mul((float3x3)world, vertex.tangent.xyz), vertex.tangent.w);
#endif
#if VERTEX_COLOUR
    result.colour = vertex.colour;
#endif
    return result;
}

float3 SurfaceNormal(Varyings pixel)
{
    float3 normal = normalize(pixel.normal);
#if NORMAL_MAP
    float3 tangent = normalize(pixel.tangent.xyz);
    float2 slope = (NormalMap.Sample(MaterialSampler, pixel.uv).xy * 2 - 1) * NormalStrength;
    float3 across = slope.x * tangent + slope.y * cross(normal, tangent) * pixel.tangent.w;
    normal = normalize(across + sqrt(saturate(1 - dot(slope, slope))) * normal);
#endif
    return normal;
}

float4 MainPS(Varyings pixel) : SV_Target
{
    float4 albedo = BaseColour * BaseColourMap.Sample(MaterialSampler, pixel.uv);
#if VERTEX_COLOUR
    albedo *= pixel.colour;
#endif
#if ALPHA_TEST
    clip(albedo.a - AlphaCutoff);
#endif
    float2 finish = MetallicRoughnessMap.Sample(MaterialSampler, pixel.uv).bg * float2(Metallic, Roughness);

    Surface surface;
    surface.position = pixel.position;
    surface.normal = SurfaceNormal(pixel);
    surface.toEye = normalize(EyePosition - pixel.position);
    surface.diffuse = albedo.rgb * (1 - finish.x);
    surface.specular = lerp(float3(0.04, 0.04, 0.04), albedo.rgb, finish.x);
    surface.roughness = finish.y;

    float3 direct = Shade(surface, -SunDirection) * SunColour;
#if SHADOWS
    direct *= SunVisibility(pixel.position);
#endif
#if POINT_LIGHTS
    direct += ShadePointLights(surface);
#endif

    float3 indirect = AmbientColour * surface.diffuse;
#if REFLECTIONS
    indirect += Reflection(surface);
#endif
#if OCCLUSION_MAP
    indirect *= OcclusionMap.Sample(MaterialSampler, pixel.uv).r;
#endif

    float3 colour = direct + indirect;
#if EMISSIVE
    colour += EmissiveColour * EmissiveMap.Sample(MaterialSampler, pixel.uv).rgb;
#endif
#if FOG
    colour = lerp(FogColour, colour, exp(-FogDensity * distance(EyePosition, pixel.position)));
#endif
    colour *= Exposure;
    return float4(colour / (1 + colour), albedo.a);
}
