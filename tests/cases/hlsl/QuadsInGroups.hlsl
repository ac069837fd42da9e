// Rows(groups=(2, 2, 1), expect.Out=(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13, 18, 19, 16, 17, 22, 23, 20, 21, 26, 27, 24, 25, 30, 31, 28, 29), expect.Ids=((0, 0), (1, 1), (2, 2), (3, 3), (0, 0), (1, 1), (2, 2), (3, 3), (10, 4), (11, 5)))
// Squares(define.__SPVMIX_PROFILE=cs_6_6, groups=(2, 2, 1), expect.Out=(8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7, 24, 25, 26, 27, 28, 29, 30, 31, 16, 17, 18, 19, 20, 21, 22, 23), expect.Ids=((0, 0), (1, 1), (2, 2), (3, 3), (0, 0), (1, 1), (2, 2), (3, 3), (10, 4), (11, 5)))

// A quad is four threads in a row until Shader Model 6.5, and then a square of them.
RWStructuredBuffer<uint> Out;
RWStructuredBuffer<uint2> Ids;

[numthreads(4, 2, 1)]
void MainCS(uint3 id : SV_DispatchThreadID, uint3 inGroup : SV_GroupThreadID, uint index : SV_GroupIndex)
{
    uint place = id.x + 8 * id.y;
    Out[place] = QuadReadAcrossY(place);
    Ids[place] = uint2(inGroup.x + 10 * inGroup.y, index);
}
