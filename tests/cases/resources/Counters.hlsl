// CS(expect.Lists[0]=(1), expect.Lists[1]=(2, 3), expect.Lists.Counter[0]=(1), expect.Lists.Counter[1]=(2))

// Each buffer of an array has its own counter.
[[vk::counter_binding(3)]] AppendStructuredBuffer<int> Lists[2];

void Add(AppendStructuredBuffer<int> list, int value) { list.Append(value); }

[numthreads(1, 1, 1)]
void MainCS()
{
    Lists[0].Append(1);
    Lists[1].Append(2);
    Add(Lists[1], 3);
}
