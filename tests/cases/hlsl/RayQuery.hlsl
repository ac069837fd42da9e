// Main(scene.World=((triangle=(-1, -1, 0, 3, -1, 0, -1, 1, 0), move=(0, 0, 4), id=9)), expect.Out=((1, 4, 9, 0), (0.25, 0.5, 4, -4)), Epsilon=1e-5)
// Main(scene.World=((triangle=(-1, -1, 2, 3, -1, 2, -1, 1, 2), id=1, opaque=false), (triangle=(-1, -1, 3, 3, -1, 3, -1, 1, 3), id=2, opaque=false)), expect.Out=((1, 3, 2, 1)), Epsilon=1e-5)
// Main(scene.World=((box=(-1, -1, 2, 1, 1, 3), id=5)), expect.Out=((2, 2.5, 5, 0)))
// Main(scene.World=((triangle=(-1, -1, 0, 3, -1, 0, -1, 1, 0), move=(0, 0, 4))), define.FLAGS=RAY_FLAG_CULL_OPAQUE, buffer.Out=(7, 7, 7, 7), expect.Out=((0, 0, 0, 0)))
#ifndef FLAGS
#define FLAGS RAY_FLAG_NONE
#endif
RaytracingAccelerationStructure World : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

// Takes boxes, and the triangles whose instance has an even id.
void Consider(inout RayQuery<FLAGS> query)
{
    if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) query.CommitProceduralPrimitiveHit(2.5);
    else if (query.CandidateInstanceID() % 2 == 0) query.CommitNonOpaqueTriangleHit();
}

void Trace(RaytracingAccelerationStructure scene, RayDesc ray)
{
    RayQuery<FLAGS> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    while (query.Proceed()) Consider(query);
    Out[0] = 0;
    COMMITTED_STATUS status = query.CommittedStatus();
    if (status == COMMITTED_NOTHING) return;
    Out[0] = float4(status, query.CommittedRayT(), query.CommittedInstanceID(), query.CommittedInstanceIndex());
    if (status == COMMITTED_TRIANGLE_HIT)
        Out[1] = float4(query.CommittedTriangleBarycentrics(), query.CommittedObjectToWorld3x4()[2][3], query.CommittedWorldToObject4x3()[3][2]);
}

[numthreads(1, 1, 1)]
void MainCS()
{
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };
    Trace(World, ray);
}
