// Draw(stream.COLOR=(1 2 3 4), stream.WEIGHT=5, ExpectedValue=(2, 4, 6, 8), ExpectedValue1=(6, 3, 0, 7), Epsilon=1e-5)
// A semantic on a struct counts up through its fields, and an `inout` value is both an input and an output.
struct Pair { float4 first : IGNORED; float4 second; };

float4 MainVS(float3 corner : POSITION, inout float weight : WEIGHT, float4 colour : COLOR,
              inout uint instance : SV_InstanceID, out Pair pair : TEXCOORD3) : SV_Position
{
    weight += 1;
    instance += 3;
    pair.first = 7;
    pair.second = colour * 2;
    return float4(corner.xy, 0, 1);
}

Pair MainPS(float4 second : TEXCOORD4, float first : TEXCOORD3, float weight : WEIGHT, uint instance : SV_InstanceID)
    : SV_Target
{
    Pair pair = { second, float4(weight, instance, 0, first) };
    return pair;
}
