// CS(texture.Maps[1]=(3, 0, 0, 0), texture.Maps[40]=(5, 0, 0, 0), buffer.Words[7]=(1, 40), buffer.Lights[1]=((gain=10)), buffer.Lights[40]=((gain=100)), expect.Out[2]=(30, 500))

// Arrays without a size, indexed differently by each thread.
struct Light { float gain; };
Texture2D Maps[] : register(t0, space1);
ByteAddressBuffer Words[] : register(t0, space2);
ConstantBuffer<Light> Lights[] : register(b0);
RWStructuredBuffer<float> Out[] : register(u0);

Texture2D MapAt(uint index) { return Maps[NonUniformResourceIndex(index)]; }
uint WordAt(ByteAddressBuffer words, uint index) { return words.Load(4 * index); }

[numthreads(2, 1, 1)]
void MainCS(uint thread : SV_GroupIndex)
{
    uint index = WordAt(Words[7], thread);
    Out[2][thread] = MapAt(index).Load(0).x * Lights[NonUniformResourceIndex(index)].gain;
}
