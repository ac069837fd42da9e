// Main(ExpectedValue=(3, 20, 7, 1.5), ExpectedPrimitiveCount=2, size=(8, 8), pixel=(6, 1), uniform.Gain=2, stream.COLOR=(1, 10, 0, 0), Epsilon=1e-5)
// Main(ExpectedValue=(0, 0, 0, 1), define.CLIP=-1, uniform.Gain=2, stream.COLOR=(1, 10, 0, 0))
#ifndef CLIP
#define CLIP 0.5
#endif
float Gain;

struct Corner { float4 position : SV_Position; float2 colour : COLOR; float clip : SV_ClipDistance; };
struct Base { float4 position : SV_Position; };
struct Shade { float2 colour : COLOR; bool isLit : LIT; };
struct Fragment : Base { Shade shade; float clip : SV_ClipDistance; uint id : SV_PrimitiveID; };

Corner MainVS(float3 position : POSITION, float2 colour : COLOR)
{
    Corner corner = { float4(position.xy, 0, 1), colour, CLIP };
    return corner;
}

typedef TriangleStream<Fragment> Fragments;

void Emit(Corner corners[3], float2 position, inout Fragments output)
{
    Fragment fragment;
    fragment.position = float4(position, 0, 1);
    fragment.shade.colour = float2(corners[0].colour.x + corners[1].colour.x + corners[2].colour.x, corners[2].colour.y * Gain);
    fragment.shade.isLit = corners[0].position.x == 1 && corners[1].position.y == -1;
    fragment.clip = corners[0].clip + corners[1].clip + corners[2].clip;
    fragment.id = 7;
    output.Append(fragment);
}

[shader("geometry")] [maxvertexcount(4)]
void Cover(triangle Corner corners[3], inout Fragments output)
{
    for (int i = 0; i < 4; ++i) Emit(corners, float2(i & 1, i >> 1) * 2 - 1, output);
    output.RestartStrip();
}

float4 MainPS(bool isLit : LIT, float clip : SV_ClipDistance, float2 colour : COLOR, uint id : SV_PrimitiveID) : SV_Target
{
    return float4(colour, isLit ? id : 0, clip);
}
