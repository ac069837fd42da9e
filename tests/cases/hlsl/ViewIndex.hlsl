// Main(ExpectedValue=(5, 3, 0, 1))
// Main(views=3, view=0, ExpectedValue=(5, 3, 0, 1))
// Main(views=3, view=2, ExpectedValue=(7, 5, 0, 1))
float4 MainVS(float3 corner : POSITION, uint view : SV_ViewID, out uint seen : SEEN) : SV_Position
{
    seen = view + 5;
    return float4(corner, 1);
}

float4 MainPS(uint seen : SEEN, uint view : SV_ViewID) : SV_Target { return float4(seen, view + 3, 0, 1); }
