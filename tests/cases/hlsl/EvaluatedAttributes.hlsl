// Main(ExpectedValue=(0.5, 0.75, 0.5, 0.25), Epsilon=1e-5)
struct Varyings { float4 position : SV_Position; float2 uv : UV; };

Varyings MainVS(float3 corner : POSITION, float2 uv : TEXCOORD)
{
    Varyings result = { float4(corner, 1), uv };
    return result;
}

float2 Shifted(Varyings input) { return EvaluateAttributeSnapped(input.uv, int2(0, 4)); }

float4 MainPS(Varyings input) : SV_Target
{
    return float4(Shifted(input), EvaluateAttributeCentroid(input.uv.y), EvaluateAttributeSnapped(input.uv.x, int2(-4, 0)));
}
