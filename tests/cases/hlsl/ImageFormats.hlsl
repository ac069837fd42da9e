// Main(texture.Half=(1, 2, 3, 4), texture.Any=(10, 20, 30, 40), texture.Full=(100, 200, 300, 400), uniform.Pick=1, expect.Out=((2, 4, 6, 8), (20, 40, 60, 80), (200, 400, 600, 800), (2, 4, 6, 8), (20, 40, 60, 80)), expect.Full=(4, 8, 12, 16))
// Error(define.ATOMIC=1, Line=21, Mentions=atomic|r8ui)

// An image keeps its format in a parameter, a field and a result that declare another.
[[vk::image_format("rgba16f")]] RWTexture2D<float4> Half;
[[vk::image_format("rgba16f")]] RWTexture2D<float4> Any;
[[vk::image_format("r8ui")]] RWTexture2D<uint> Bytes;
RWTexture2D<float4> Full;
RWStructuredBuffer<float4> Out;
int Pick;

struct Target { RWTexture2D<float4> image; };

float4 Read(RWTexture2D<float4> image) { return image[int2(0, 0)]; }
float4 Twice(RWTexture2D<float4> image) { return 2 * Read(image); }
float4 Twice(Target target) { return Twice(target.image); }
RWTexture2D<float4> Choose(int which) { if (which == 0) return Full; return Any; }

void Count(RWTexture2D<uint> counts)
{
    InterlockedAdd(counts[int2(0, 0)], 1);
}

[numthreads(1, 1, 1)]
void MainCS()
{
    Out[0] = Twice(Half);
    Out[1] = Twice(Any);
    Out[2] = Twice(Full);
    Target target;
    target.image = Half;
    Out[3] = Twice(target);
    Out[4] = Twice(Choose(Pick));
    Choose(Pick - 1)[int2(0, 0)] = 2 * Out[0];
#ifdef ATOMIC
    Count(Bytes);
#endif
}
