// CS(uniform.push=(1, (2, 3, 4), (5, 6), (7, 8, 9), (10, 11)), expect.Out=((1, (2, 3, 4), (5, 6), (7, 8, 9), (10, 11)), (9, (11, 11, 11), (0, 4), (0, 6, 0), (0, 3))))
struct Item
{
    float life;
    float3 place;
    uint list[2];
    float3x1 column;
    row_major float1x2 row;
};

[[vk::push_constant]] Item push;
RWStructuredBuffer<Item> Out;

[numthreads(1, 1, 1)]
void MainCS(uint3 id : SV_DispatchThreadID)
{
    Out[0] = push;
    Out[1].life = push.column[id.x + 2][0];
    Out[1].place = push.row[0][id.x + 1];
    Out[1].list[1] = push.place.z;
    Out[1].column[id.x + 1][0] = push.list[id.x + 1];
    Out[1].row[0][1] = push.place.y;
}
