// Draw(size=(4, 4), pixel=(1, 0), ExpectedValue=(0.166667, 0.375, 1, 0.25), Epsilon=1e-3)
// Draw(size=(4, 4), pixel=(0, 0), ExpectedValue=(0, 0, 0, 1))
// The right edge is three times as far as the left, and a clip distance removes the first column.
struct Varyings
{
    float4 position : SV_Position;
    float distance : SV_ClipDistance;
    centroid float corrected : A;
    noperspective float onScreen : B;
    nointerpolation float constant : C;
};

Varyings MainVS(float3 corner : POSITION)
{
    float u = corner.x * 0.5 + 0.5;
    float w = 1 + 2 * u;
    Varyings result = { float4(corner.xy, 0, 1) * w, u * 3 - 0.25, u, u, u };
    return result;
}

float4 MainPS(Varyings pixel) : SV_Target
{
    return float4(pixel.corrected, pixel.onScreen, pixel.constant == 0 || pixel.constant == 1, pixel.distance);
}
