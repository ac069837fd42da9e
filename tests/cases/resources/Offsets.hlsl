// PS(texture.Map=(size=(8, 1), texels=(1, 2, 4, 8, 16, 32, 64, 128)), uniform.Rounds=2, ExpectedValue=(20, 56, 42, 1392))
// Error(define.CASE=1, Line=14, Code=invalid-offset, Mentions=Sample|constant)
// Error(define.CASE=2, Line=14, Code=invalid-offset, Mentions=Sample|not 8)
// Error(define.CASE=3, Line=14, Code=invalid-offset, Mentions=Sample|constant)

// Texel offsets that become constant by inlining and unrolling. Without an offset, the texel is 8.
Texture2D<float> Map;
SamplerState Near;
int Rounds;
static const int2 kTaps[3] = {int2(-1, 0), int2(0, 0), int2(1, 0)};

float Tap(int2 shift)
{
    return Map.Sample(Near, float2(3.5 / 8, 0.5), shift);
}

float Around(int distance) { return Tap(int2(-distance, 0)) + Tap(int2(distance, 0)); }

float4 MainPS() : SV_Target
{
    float4 sums = float4(Around(1), 0, 0, 0);
    for (int round = 0; round < Rounds; round++)
    {
        [unroll] for (int i = 0; i < 3; i++) sums.y += Tap(kTaps[i]);
    }
    [unroll] for (int x = -3; x <= 4; x++)
    {
        if (x % 2 != 0) continue;
        if (x > Rounds) break;
        sums.z += Tap(int2(x, 0));
    }
    [unroll] for (int j = 0; j < 20; j++)
        [unroll] for (int k = 0; k <= j / 10; k++) sums.w += Tap(int2(j % 2 + 2 * k, 0));
    int step = 1;
    [unroll] do { sums.w += Map.SampleGrad(Near, float2(3.5 / 8, 0.5), 0, 0, int2(step, 0)) * 6; } while (++step < 4);
#if CASE == 1
    sums += Tap(Rounds);
#elif CASE == 2
    sums += Around(8);
#elif CASE == 3
    [unroll] for (int n = 0; n < Rounds; n++) sums += Tap(n);
#endif
    return sums;
}
