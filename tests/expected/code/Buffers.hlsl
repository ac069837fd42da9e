// spvmix compile Buffers.hlsl --emit tac
struct Item { float3 position; uint count; };
RWStructuredBuffer<Item> Items;

[numthreads(8, 1, 1)]
void MainCS(uint3 id : SV_DispatchThreadID)
{
    Items[id.x].position *= 2;
    InterlockedAdd(Items[0].count, 1);
}
