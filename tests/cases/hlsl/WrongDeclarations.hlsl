// Error(define.CASE=1, Line=12, Code=binding-conflict, Mentions='A'|'B'|binding 128)
// Error(define.CASE=2, Line=14, Code=not-plain-hlsl, Mentions=Glow)
// Error(define.CASE=3, Line=16, Code=invalid-declaration, Mentions=globallycoherent)
// Error(define.CASE=4, Line=18, Code=invalid-entry, Mentions=overloaded)
// Error(define.CASE=5, Line=20, Code=invalid-attribute, Mentions=u65500|shift)
// Error(define.CASE=6, Line=22, Code=missing-return)
// Error(define.CASE=7, Code=entry-points, Mentions=MainPS)
// Error(define.CASE=8, Line=24, Code=not-plain-hlsl, Mentions=vk::ext_decorate)
// Error(define.CASE=9, Line=26, Code=unknown-type, Mentions=Output)

#if CASE == 1
Texture2D A : register(t128); Texture2D B : register(t128); float4 MainPS() : SV_Target { return A.Load(0) + B.Load(0); }
#elif CASE == 2
shader Glow {}
#elif CASE == 3
globallycoherent Texture2D ReadOnly;
#elif CASE == 4
float4 MainPS() : SV_Target { return 0; } float4 MainPS(float a : A) : SV_Target { return a; }
#elif CASE == 5
RWBuffer<float> Far : register(u65500);
#elif CASE == 6
float4 MainPS(float a : A) : SV_Target { if (a > 0) return 1; }
#elif CASE == 8
[[vk::ext_decorate(0)]] const float Gain = 1;
#elif CASE == 9
Output MainPS() : SV_Target { Output result; return result; }
#endif
