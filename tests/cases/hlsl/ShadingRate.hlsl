// Main(ExpectedValue=(0, 1, 0, 1))
// A pipeline keeps its own rate, of one pixel, unless the host combines it with a primitive's.
float4 MainVS(float3 corner : POSITION, out uint rate : SV_ShadingRate) : SV_Position
{
    rate = 5;
    return float4(corner, 1);
}

float4 MainPS(uint rate : SV_ShadingRate) : SV_Target { return float4(rate, 1, 0, 1); }
