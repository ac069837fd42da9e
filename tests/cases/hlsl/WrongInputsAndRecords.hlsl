// Error(define.CASE=1, Line=10, Code=unsupported, Mentions=output streams|order)
// Error(define.CASE=2, Line=12, Code=wrong-arguments, Mentions=GetAttributeAtVertex|semantic)
// Error(define.CASE=3, Line=14, Code=wrong-stage, Mentions=pixel|B)
// Error(define.CASE=4, Line=16, Code=wrong-stage, Mentions=Record|pixel)
// Error(define.CASE=5, Line=18, Code=entry-signature, Mentions=one shader record)
// Error(define.CASE=6, Line=20, Code=wrong-stage, Mentions=Sample|pixel)
// Error(define.CASE=7, Line=22, Code=unknown-type, Mentions=uint64_t2)
struct V { float4 position : SV_Position; };
#if CASE == 1
void Put(inout PointStream<V> o) {} [shader("geometry")] [maxvertexcount(1)] void G(point V v[1], inout PointStream<V> a, inout PointStream<V> b) { Put(b); }
#elif CASE == 2
float4 MainPS(nointerpolation float a : A) : SV_Target { float b = a; return GetAttributeAtVertex(b, 0); }
#elif CASE == 3
struct S { float b : B; }; float4 MainPS(float a : A) : SV_Target { S s = { a }; return EvaluateAttributeCentroid(s.b); }
#elif CASE == 4
[[vk::shader_record_ext]] ConstantBuffer<V> Record; float4 MainPS() : SV_Target { return Record.position; }
#elif CASE == 5
[[vk::shader_record_ext]] ConstantBuffer<V> A; [[vk::shader_record_ext]] ConstantBuffer<V> B; [shader("miss")] void M(inout V p) { p.position = A.position + B.position; }
#elif CASE == 6
Texture2D T; SamplerState S; [shader("miss")] void M(inout V p) { p.position = T.Sample(S, 0); }
#elif CASE == 7
RWBuffer<uint64_t2> B; [numthreads(1, 1, 1)] void MainCS() {}
#endif
