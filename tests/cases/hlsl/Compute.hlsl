// CS(buffer.In=(1, 2, 3, 4), uniform.Offset=100, uniform.Scale=(by=2), uniform.Pushed=(by=1000), expect.Out=(1110, 1109, 1108, 1107))
struct Factor { int by; };
struct Ids { uint3 thread : SV_DispatchThreadID; };

int Unused;
int Offset;
ConstantBuffer<Factor> Scale : register(b1, space1);
[[vk::push_constant]] Factor Pushed;
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static const int kSize = 4;
static int counted = 2;
groupshared int mirror[kSize];

[numthreads(kSize, 1, 1)]
void MainCS(Ids ids, uint index : SV_GroupIndex)
{
    mirror[index] = In[ids.thread.x] * Scale.by;
    GroupMemoryBarrierWithGroupSync();
    counted += index;
    Out[index] = mirror[kSize - 1 - index] + counted + Offset + Pushed.by;
}
