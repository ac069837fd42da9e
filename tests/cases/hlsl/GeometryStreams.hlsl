// Main(ExpectedValue=(1, 0, 0, 1))
// Only the first stream is rasterised, although the second has the same type and comes last.
struct Point { float4 position : SV_Position; float value : VALUE; };
struct Count { uint count : VALUE; };

float4 MainVS(float3 corner : POSITION) : SV_Position { return float4(corner, 1); }

void Put(inout PointStream<Point> shown, inout PointStream<Point> hidden)
{
    Point dot = { float4(0, 0, 0, 1), 1 };
    shown.Append(dot);
    shown.RestartStrip();
    dot.value = 2;
    hidden.Append(dot);
}

[shader("geometry")] [maxvertexcount(3)]
void Split(triangle float4 corners[3] : SV_Position, inout PointStream<Point> shown, inout PointStream<Point> hidden,
           inout PointStream<Count> counts)
{
    Put(shown, hidden);
    Count count = { 3 };
    counts.Append(count);
}

float4 MainPS(float value : VALUE) : SV_Target { return float4(value, 0, 0, 1); }
