// Main(size=2, record.Generate=(10.0), record.Near=(2, 0.5, 1.5, 2.5), record.Far=(3, 1.0, 2.0, 3.0), expect.Out=((1, 3, 5, 10), (3, 6, 9, 10)))
struct Sky { uint gain; float3 colour; };
struct Payload { float3 colour; };

RaytracingAccelerationStructure World;
RWStructuredBuffer<float4> Out;
[[vk::shader_record_ext]] ConstantBuffer<Sky> Record;
[[vk::shader_record_nv]] cbuffer Camera { float Depth; };

[shader("raygeneration")]
void Generate()
{
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };
    Payload payload = (Payload)0;
    TraceRay(World, RAY_FLAG_NONE, 0xFF, 0, 1, DispatchRaysIndex().x, ray, payload);
    Out[DispatchRaysIndex().x] = float4(payload.colour, Depth);
}

[shader("miss")] void Near(inout Payload payload) { payload.colour = Record.colour * Record.gain; }
[shader("miss")] void Far(inout Payload payload) { payload.colour = Record.gain * Record.colour; }
