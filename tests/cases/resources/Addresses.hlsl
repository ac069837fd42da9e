// CS(address.Words=(7, 1, 2, 3, 4, 5, 6, 8, 0, 0, 0, 0), expect.Out=(7, 3, 6, 1, 21, 31))

// Loads and stores at a buffer's device address.
struct Record { uint id; uint3 place; bool isOn; uint list[2]; };
uint64_t Words;
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void MainCS()
{
    Out[0] = vk::RawBufferLoad(Words);
    Record record = vk::RawBufferLoad<Record>(Words, 16);
    Out[1] = record.place.z;
    Out[2] = record.list[1];
    Out[3] = record.isOn;
    vk::RawBufferStore(Words + 32, uint2(20, 21));
    Out[4] = vk::RawBufferLoad<uint>(Words + 36);
    vk::RawBufferStore<float2x2>(Words + 32, float2x2(30, 31, 32, 33));
    Out[5] = vk::RawBufferLoad<float>(Words + 40);
}
