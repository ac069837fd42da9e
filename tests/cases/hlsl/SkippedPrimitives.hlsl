// Main(scene.World=((triangle=(-1, -1, 2, 3, -1, 2, -1, 1, 2)), (box=(-1, -1, 4, 1, 1, 5))), expect.Out=(4, 2))
RaytracingAccelerationStructure World;
RWStructuredBuffer<float> Out;

template <uint Flags>
float Trace()
{
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };
    RayQuery<Flags> query;
    query.TraceRayInline(World, RAY_FLAG_NONE, 0xFF, ray);
    while (query.Proceed()) query.CommitProceduralPrimitiveHit(Flags == RAY_FLAG_SKIP_TRIANGLES ? 4 : 1);
    return query.CommittedRayT();
}

[numthreads(1, 1, 1)]
void MainCS()
{
    Out[0] = Trace<RAY_FLAG_SKIP_TRIANGLES>();
    Out[1] = Trace<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES>();
}
