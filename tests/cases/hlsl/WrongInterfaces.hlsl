// Error(define.CASE=1, Line=19, Code=invalid-semantic, Mentions=bare|needs a semantic)
// Error(define.CASE=2, Line=21, Code=invalid-semantic, Mentions=TEXCOORD0)
// Error(define.CASE=3, Line=23, Code=stage-mismatch, Mentions=MainVS|NORMAL)
// Error(define.CASE=4, Line=25, Code=stage-mismatch, Mentions=float3|float2)
// Error(define.CASE=5, Line=27, Code=stage-mismatch, Mentions=int2|float2)
// Error(define.CASE=6, Line=29, Code=wrong-stage, Mentions=SV_Target)
// Error(define.CASE=7, Line=31, Code=wrong-stage, Mentions=SV_VertexID|pixel)
// Error(define.CASE=8, Line=33, Code=bad-varying, Mentions=SV_Targte)
// Error(define.CASE=9, Line=35, Code=invalid-semantic, Mentions=contains itself)
// Error(define.CASE=10, Line=37, Code=invalid-semantic, Mentions=uniform)
// Error(define.CASE=11, Line=39, Code=stage-mismatch, Mentions=location 3)
// Error(define.CASE=12, Line=41, Code=entry-points, Mentions=MainCS|MainVS)
// Error(define.CASE=13, Line=43, Code=invalid-semantic, Mentions=array of structs)
// Error(define.CASE=14, Line=45, Code=bad-varying, Mentions=SV_Target8)

float4 MainVS(float3 corner : POSITION, out float2 uv : TEXCOORD) : SV_Position { uv = 0; return corner.xyzz; }

#if CASE == 1
struct S { float bare; }; float4 MainPS(S s) : SV_Target { return 0; }
#elif CASE == 2
float4 MainPS(float2 a : TEXCOORD, float2 b : TexCoord0) : SV_Target { return 0; }
#elif CASE == 3
float4 MainPS(float3 normal : NORMAL) : SV_Target { return 0; }
#elif CASE == 4
float4 MainPS(float3 uv : TEXCOORD) : SV_Target { return 0; }
#elif CASE == 5
float4 MainPS(int2 uv : TEXCOORD) : SV_Target { return 0; }
#elif CASE == 6
float4 MainPS() : COLOR { return 0; }
#elif CASE == 7
float4 MainPS(uint id : SV_VertexID) : SV_Target { return 0; }
#elif CASE == 8
float4 MainPS() : SV_Targte { return 0; }
#elif CASE == 9
struct S { S again; }; float4 MainPS(S s) : SV_Target { return 0; }
#elif CASE == 10
float4 MainPS(uniform float gain) : SV_Target { return gain; }
#elif CASE == 11
float4 MainPS([[vk::location(3)]] float2 uv : TEXCOORD) : SV_Target { return 0; }
#elif CASE == 12
[numthreads(1, 1, 1)] void MainCS() {}
#elif CASE == 13
struct S { float a : A; }; float4 MainPS(S s[2]) : SV_Target { return 0; }
#elif CASE == 14
float4 MainPS() : SV_Target8 { return 0; }
#endif
