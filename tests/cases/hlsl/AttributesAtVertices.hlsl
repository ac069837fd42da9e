// Main(ExpectedValue=(1, 0, 1, 1), size=(4, 4), pixel=(3, 3), Epsilon=1e-5)
// The first triangle has the vertices 0, 1 and 3.
struct Varyings { float4 position : SV_Position; nointerpolation float2 uv : UV; };

Varyings MainVS(float3 corner : POSITION, float2 uv : TEXCOORD)
{
    Varyings result = { float4(corner, 1), uv };
    return result;
}

float4 MainPS(Varyings input, float3 weights : SV_Barycentrics) : SV_Target
{
    return float4(GetAttributeAtVertex(input.uv, 1), GetAttributeAtVertex(input.uv.y, 2) * input.uv.x, dot(weights, 1));
}
