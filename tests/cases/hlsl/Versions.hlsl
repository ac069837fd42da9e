// Before(define.__SPVMIX_HLSL_VERSION=2018, uniform.No=0, ExpectedValue=(2, 1, 3, 2018))
// Since(define.__SPVMIX_HLSL_VERSION=2021, uniform.No=0, ExpectedValue=(0, 0, 7, 2021))
// Selects(define.SELECTS=1, uniform.No=0, ExpectedValue=(1, 4, 0, 1))
// Error(define.__SPVMIX_HLSL_VERSION=2021, define.TWINS=1, Line=14, Code=type-mismatch)
// Twins(define.__SPVMIX_HLSL_VERSION=2018, define.TWINS=1, uniform.No=0, ExpectedValue=(2, 1, 3, 2018))
int No;
static int calls = 0;
bool Counted() { ++calls; return true; }

struct Metres { float value; };
struct Feet { float value; };
#if TWINS
// Structs with the same fields convert until HLSL 2021.
Feet Same(Metres length) { return length; }
#endif

float4 MainPS() : SV_Target
{
#if SELECTS
    bool2 mixed = bool2(No == 0, No != 0);
    return float4(select(mixed, float2(1, 2), float2(3, 4)), and(mixed, true).y, or(mixed, true).y);
#else
    bool both = No != 0 && Counted();
    bool either = No == 0 || Counted();
    int logical = calls;
    bool chosen = No == 0 ? true : Counted();
    int i = 7;
    {
        for (int i = 0; i < 3; ++i) {}
        return float4(logical, calls - logical, i, __HLSL_VERSION);
    }
#endif
}
