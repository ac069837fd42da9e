// Draw(stream.COLOR=(1 2 3 4), stream.NORMAL=(5 6 7), ExpectedValue=(10, 20, 7, 0.5), ExpectedValue1=(5, 6, 1, 2), ExpectedValue2=(9, 8, 42, 0), ExpectedDepth=0.25, Epsilon=1e-5)
// The pixel stage lists its inputs in another order and spelling, takes fewer, and takes them narrower.
struct Input { float3 position : Position; float4 colour : color0; };
struct Frame { float3 normal : Normal; nointerpolation uint id : ID; };
struct Placed { float4 position : sv_position; };
struct Output : Placed
{
    float4 skipped : TEXCOORD5;
    Frame frame;
    float3 colour : COLOR;
    float2 pair[2] : TEXCOORD1;
};
typedef Output Result;

Result MainVS(Input vertex, float3 base : NORMAL, out float2 uv : TexCoord, float2 corner : TEXCOORD0)
{
    Result result = (Result)0;
    result.position = float4(vertex.position.xy, 0, 1);
    result.frame.normal = base;
    result.frame.id = 42;
    result.colour = vertex.colour.rgb * 10;
    result.pair[0] = vertex.colour.xy;
    result.pair[1] = float2(9, 8);
    uv = corner;
    return result;
}

struct Targets { float4 second : SV_Target1; float depth : SV_Depth; uint4 third : SV_TARGET2; };

float4 MainPS(float2 pair[2] : texcoord1, float u : TEXCOORD0, float2 colour : Color0, Frame frame, out Targets more)
    : SV_Target
{
    more.second = float4(frame.normal.xy, pair[0]);
    more.third = uint4(round(pair[1]), frame.id, 0);
    more.depth = 0.25;
    return float4(colour, frame.normal.z, u);
}
