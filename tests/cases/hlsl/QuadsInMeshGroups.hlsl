// Rows(expect.Out=(2, 3, 0, 1, 6, 7, 4, 5, 2, 3, 0, 1, 6, 7, 4, 5), ExpectedValue=(7, 0, 0, 1))
// Squares(define.__SPVMIX_PROFILE=lib_6_6, expect.Out=(4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3), ExpectedValue=(7, 0, 0, 1))

// The amplification and mesh stages make their quads as a compute stage does.
RWStructuredBuffer<uint> Out;
struct Work { uint unused; };
struct Vertex { float4 position : SV_Position; nointerpolation uint tag : TAG; };
groupshared Work Shared;

[shader("amplification")] [numthreads(4, 2, 1)]
void Amplify(uint2 id : SV_DispatchThreadID)
{
    uint place = id.x + 4 * id.y;
    Out[place] = QuadReadAcrossY(place);
    DispatchMesh(1, 1, 1, Shared);
}

[shader("mesh")] [numthreads(4, 2, 1)] [outputtopology("triangle")]
void Mesh(uint2 id : SV_GroupThreadID, uint index : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1])
{
    SetMeshOutputCounts(3, 1);
    Out[8 + index] = QuadReadAcrossY(id.x + 4 * id.y);
    if (index >= 3) return;
    corners[index].position = float4(float2(index & 1, index >> 1) * 4 - 1, 0, 1);
    corners[index].tag = 7;
    triangles[0] = uint3(0, 1, 2);
}

[shader("pixel")]
float4 MainPS(Vertex vertex) : SV_Target { return float4(vertex.tag, 0, 0, 1); }
