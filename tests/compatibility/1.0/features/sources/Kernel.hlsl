RWStructuredBuffer<uint> Out : register(u3);

[numthreads(2, 1, 1)]
void MainCS(uint3 id : SV_DispatchThreadID) { Out[id.x] = id.x + 40; }
