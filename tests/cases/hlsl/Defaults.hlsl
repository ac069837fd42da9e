// PS(uniform.Gain=3, ExpectedValue=(6, 1, 4, 2))
// Error(define.CASE=1, Line=12, Code=not-constant, Mentions=default)

// A default that is not constant is worked out at each call, with the names that its function sees.
float Gain;
static float calls = 0;
float Doubled() { return 2 * Gain; }
float Scaled(float gain = Doubled()) { return gain; }
float Counted(float count = ++calls) { return count; }
float Raised(float gain = Gain + 1) { return gain; }
#if CASE == 1
float Nested(float gain = Scaled()) { return gain; } float Use() { return Nested(); }
#endif

float4 MainPS() : SV_Target
{
    float Gain = 100;
    return float4(Scaled(), Counted(), Raised(), Counted());
}
