// Main(define.THREADS=2, define.ROWS=2, expect.Out=((1, 10), (1, 10), (1, 10), (1, 10)))
// Main(define.THREADS=4, define.ROWS=1, expect.Out=((1, 2), (1, 2), (1, 2), (1, 2)))
// Error(define.THREADS=3, define.ROWS=1, Line=10, Code=wrong-stage, Mentions=ddx_fine|numthreads)
RWStructuredBuffer<float2> Out;

[numthreads(THREADS, ROWS, 1)]
void MainCS(uint3 id : SV_GroupThreadID, uint index : SV_GroupIndex)
{
    float ramp = id.x + 10.0 * id.y;
    Out[index] = float2(ddx_fine(ramp), ddy_fine(ramp));
}
