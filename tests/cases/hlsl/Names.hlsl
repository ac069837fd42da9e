// PS(ExpectedValue=(1, 2, 3, 4), uniform.streams=3)
// Names that mean something in SDSL are ordinary here.
struct Constants { float base; };
float streams;
void VSMain() {}
float4 PSMain(float stage) { return stage; }

float4 MainPS() : SV_Target
{
    Constants stream;
    stream.base = 1;
    float base = 2;
    return float4(stream.base, base, streams, PSMain(4).x);
}
