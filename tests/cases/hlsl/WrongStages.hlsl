// Error(define.CASE=1, Line=19, Code=entry-signature, Mentions=maxvertexcount)
// Error(define.CASE=2, Line=21, Code=wrong-arguments, Mentions=Append|V)
// Error(define.CASE=3, Line=23, Code=entry-signature, Mentions=several|PointStream)
// Error(define.CASE=4, Line=25, Code=entry-signature, Mentions=Absent)
// Error(define.CASE=5, Line=27, Code=entry-signature, Mentions=indices)
// Error(define.CASE=6, Line=29, Code=wrong-arguments, Mentions=mesh stage)
// Error(define.CASE=7, Line=31, Code=entry-signature, Mentions=DispatchMesh)
// Error(define.CASE=8, Line=33, Code=wrong-stage, Mentions=mesh|compute)
// Error(define.CASE=9, Line=35, Code=wrong-stage, Mentions=RayTCurrent|ray generation)
// Error(define.CASE=10, Line=37, Code=wrong-stage, Mentions=IgnoreHit|any-hit)
// Error(define.CASE=11, Line=39, Code=unsupported, Mentions=IgnoreHit|entry point)
// Error(define.CASE=12, Line=41, Code=invalid-declaration, Mentions=inout)
// Error(define.CASE=13, Line=43, Code=not-a-value, Mentions=RayQuery)
// Error(define.CASE=14, Line=45, Code=invalid-declaration, Mentions=RayQuery)
// Error(define.CASE=15, Line=47, Code=unsupported, Mentions=IgnoreHit|entry point)
struct V { float4 position : SV_Position; };

#if CASE == 1
[shader("geometry")] void G(point V v[1], inout PointStream<V> o) { o.Append(v[0]); }
#elif CASE == 2
[shader("geometry")] [maxvertexcount(1)] void G(point V v[1], inout PointStream<V> o) { o.Append(1.0); }
#elif CASE == 3
struct W { float w : W; }; [shader("geometry")] [maxvertexcount(1)] void G(point V v[1], inout PointStream<V> a, inout LineStream<W> b) {}
#elif CASE == 4
[shader("hull")] [domain("tri")] [partitioning("integer")] [outputcontrolpoints(3)] [patchconstantfunc("Absent")] V H(InputPatch<V, 3> v) { return v[0]; }
#elif CASE == 5
[shader("mesh")] [numthreads(1, 1, 1)] void M(out vertices V v[3]) {}
#elif CASE == 6
void Fill(out V v[3]) {} [shader("mesh")] [numthreads(1, 1, 1)] void M(out vertices V v[3]) { Fill(v); }
#elif CASE == 7
[shader("amplification")] [numthreads(1, 1, 1)] void A() {}
#elif CASE == 8
[numthreads(1, 1, 1)] void MainCS() { SetMeshOutputCounts(1, 1); }
#elif CASE == 9
RWBuffer<float> B; [shader("raygeneration")] void R() { B[0] = RayTCurrent(); }
#elif CASE == 10
[shader("miss")] void R(inout V p) { IgnoreHit(); }
#elif CASE == 11
void Skip(inout V p) { IgnoreHit(); } [shader("anyhit")] void R(inout V p, V hit) { Skip(p); }
#elif CASE == 12
[shader("miss")] void R(V p) {}
#elif CASE == 13
[numthreads(1, 1, 1)] void MainCS() { RayQuery<0> a, b; a = b; }
#elif CASE == 14
[numthreads(1, 1, 1)] void MainCS() { RayQuery<0> a[2]; }
#elif CASE == 15
void Out() { IgnoreHit(); } void Skip(inout V p) { Out(); } [shader("anyhit")] void R(inout V p, V hit) { Skip(p); }
#endif
