// Main(ExpectedValue=(10, 100, 5, 1), size=(4, 4), pixel=(0, 0), uniform.Groups=1, Epsilon=1e-5)
// Main(ExpectedValue=(10, 101, 6, 1), size=(4, 4), pixel=(3, 3), uniform.Groups=1, Epsilon=1e-5)
// Main(ExpectedValue=(0, 0, 0, 1), size=(4, 4), uniform.Groups=0)
uint Groups;

struct Work { float parts[4]; };
groupshared Work Shared;

[shader("amplification")] [numthreads(4, 1, 1)]
void Launch(uint thread : SV_GroupIndex)
{
    Shared.parts[thread] = thread + 1;
    DispatchMesh(Groups, 1, 1, Shared);
}

struct Corner { float4 position : SV_Position; float sum : SUM; };
struct Face { uint tag : TAG; uint id : SV_PrimitiveID; };

void Place(uint index, float sum, out vertices Corner corners[4])
{
    corners[index].position = float4(float2(index & 1, index >> 1) * 2 - 1, 0, 1);
    corners[index].sum = sum;
}

// Three threads write four vertices, and none of them its own.
[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void Build(uint thread : SV_GroupThreadID, in payload Work work, out vertices Corner vertices[4],
           out primitives Face faces[2], out indices uint3 indices[2])
{
    SetMeshOutputCounts(4, 2);
    for (uint i = thread; i < 4; i += 3) Place(3 - i, work.parts[0] + work.parts[1] + work.parts[2] + work.parts[3], vertices);
    if (thread == 2) return;
    indices[thread] = uint3(0, 1, 2) + thread;
    Face face = { 100 + thread, 5 + thread };
    faces[thread] = face;
}

float4 MainPS(uint tag : TAG, float sum : SUM, uint id : SV_PrimitiveID) : SV_Target { return float4(sum, tag, id, 1); }
