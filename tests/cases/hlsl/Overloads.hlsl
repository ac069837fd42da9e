// Chosen(uniform.V=(1.6, 2.7), ExpectedValue=(0.5, 100, 3, 42), ExpectedValue1=(42, 2, 9, 5))
// Error(define.LATE=1, Line=17, Code=undeclared-name, Mentions=below)
float2 V;
float Weight(float x) { return x * 0.5; }
float Early() { return Weight(1); }
float Weight(int x) { return 100; }

// A function takes the calls that it matches at least as well as the intrinsic does, in constants too.
float round(float x) { return 42; }
static const float Rounded = round(1.5);
static const int Size = (int)round(float2(1.6, 0)).x;

float Declared(float x);
float Nine() { return Declared(3); }
float Declared(float x) { return x * x; }
#if LATE
float Calls() { return Late(); }
#endif
float Late() { return 5; }

void MainPS(out float4 first : SV_Target0, out float4 second : SV_Target1)
{
    float list[Size] = {0, 0};
    first = float4(Early(), Weight(1), round(V).y, round(V.x));
    second = float4(Rounded, Size + list[1], Nine(), Late());
}
