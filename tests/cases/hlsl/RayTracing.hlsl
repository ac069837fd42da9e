// Main(size=2, expect.Out=((-1, 0, 0, 2), (-2, 1, 0, 2)))
// Main(scene.World=((triangle=(-1, -1, 0, 3, -1, 0, -1, 1, 0), move=(0, 0, 4), id=9)), hitgroups=((closesthit=Surface)), expect.Out=((4, 0.25, 18, 4)), Epsilon=1e-5)
// Main(scene.World=((triangle=(-1, -1, 2, 3, -1, 2, -1, 1, 2), opaque=false)), hitgroups=((closesthit=Surface, anyhit=Cut)), expect.Out=((-1, 0, 50, 1)))
// Main(scene.World=((box=(-1, -1, 2, 1, 1, 3), group=1)), hitgroups=((closesthit=Surface), (closesthit=Volume, intersection=Slab)), expect.Out=((2.5, 3, 2.5, 17)))
RaytracingAccelerationStructure World : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

struct Payload { float4 value; };
struct Number { float value; };
struct Depth { float thickness; };
static float Two = 2 * DispatchRaysDimensions().y;

[shader("raygeneration")]
void Generate()
{
    uint index = DispatchRaysIndex().x;
    RayDesc ray;
    ray.Origin = 0;
    ray.Direction = float3(0, 0, 1);
    ray.TMin = 0;
    ray.TMax = 100;
    Payload payload = (Payload)0;
    TraceRay(World, RAY_FLAG_NONE, 0xFF, 0, 1, index, ray, payload);
    Out[index] = payload.value;
}

float3 Launch() { return float3(DispatchRaysIndex().x, 0, DispatchRaysDimensions().x); }

[shader("miss")] void Sky(inout Payload payload) { payload.value += float4(-1, Launch()); }
[shader("miss")] void Ground(inout Payload payload) { payload.value = float4(-Two, Launch()); }
[shader("callable")] void Double(inout Number number) { number.value *= Two; }

[shader("closesthit")]
void Surface(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    Number number = { InstanceID() };
    CallShader(0, number);
    payload.value = float4(RayTCurrent(), hit.barycentrics.x, number.value, ObjectToWorld3x4()[2][3]);
}

[shader("anyhit")]
void Cut(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    payload.value.z = 50;
    if (hit.barycentrics.y > 0.4) IgnoreHit();
    payload.value.z = 60;
}

[shader("intersection")]
void Slab()
{
    Depth depth = { 3 * ObjectRayDirection().z };
    ReportHit(2.5, 17, depth);
}

[shader("closesthit")]
void Volume(inout Payload payload, Depth depth)
{
    payload.value = float4(RayTCurrent(), depth.thickness, (WorldRayOrigin() + WorldRayDirection() * RayTCurrent()).z, HitKind());
}
