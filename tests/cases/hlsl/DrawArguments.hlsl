// Main(ExpectedValue=(1, 2, 3, 4))
float4 MainVS(float3 corner : POSITION, [[vk::builtin("DrawIndex")]] uint draw : DRAW, [[vk::builtin("BaseVertex")]] int vertex : VERTEX,
              uint instance : SV_StartInstanceLocation, out uint3 seen : SEEN) : SV_Position
{
    seen = uint3(draw + 1, vertex + 2, instance + 3);
    return float4(corner, 1);
}

float4 MainPS(uint3 seen : SEEN) : SV_Target { return float4(seen, 4); }
