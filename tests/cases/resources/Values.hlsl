// CS(uniform.Pick=0, buffer.A=(1), buffer.B=(2), buffer.Many[0]=(10), buffer.Many[1]=(20), buffer.Many[2]=(30), expect.Out=(2, 2, 2, 10, 61, 1, 2, 30, 12, 2, 1, 1, 20))
// CS(uniform.Pick=1, buffer.A=(1), buffer.B=(2), buffer.Many[0]=(10), buffer.Many[1]=(20), buffer.Many[2]=(30), expect.Out=(2, 1, 1, 20, 61, 10, 1, 30, 21, 1, 2, 1, 20))

// Resources as results, `out` arguments, statics and fields, and chosen by branches and loops.
StructuredBuffer<int> A, B, Many[3];
RWStructuredBuffer<int> Out;
int Pick;

static StructuredBuffer<int> current = B;
static const StructuredBuffer<int> last = Many[2];

struct Pair
{
    StructuredBuffer<int> first, second;
    int weight;
    void Set(StructuredBuffer<int> a, StructuredBuffer<int> b) { first = a; second = b; weight = 10; }
    int Sum() { return first[0] * weight + second[0]; }
};

int Read(StructuredBuffer<int> from = A) { return from[0]; }
int Forward(StructuredBuffer<int> from) { return Read(from); }
StructuredBuffer<int> Element(int index) { return Many[index]; }
void Choose(bool takesA, out StructuredBuffer<int> chosen) { chosen = takesA ? A : B; }
void Use(StructuredBuffer<int> next) { current = next; }

StructuredBuffer<int> Search(int wanted)
{
    for (int i = 0; i < 3; i++)
    {
        switch (wanted) { case 1: return Many[i]; default: break; }
    }
    return A;
}

Pair Make(bool isSwapped)
{
    Pair pair = (Pair)0;
    if (isSwapped) pair.Set(B, A); else pair.Set(A, B);
    return pair;
}

[numthreads(1, 1, 1)]
void MainCS()
{
    StructuredBuffer<int> folded = A;
    if (2 > 1) folded = B;
    Out[0] = folded[0];
    StructuredBuffer<int> chosen;
    if (Pick == 1) chosen = A; else chosen = B;
    Out[1] = chosen[0];
    Out[2] = Forward(chosen);
    Out[3] = Element(Pick)[0];
    StructuredBuffer<int> walker = A;
    int sum = 0;
    for (int i = 0; i < 4; i++) { sum += walker[0]; walker = Many[min(i, 2)]; }
    Out[4] = sum;
    Out[5] = Search(Pick)[0];
    if (Pick == 1) Use(A);
    Out[6] = current[0];
    Out[7] = Read(last);
    Out[8] = Make(Pick == 1).Sum();
    StructuredBuffer<int> given;
    Choose(Pick == 1, given);
    Out[9] = given[0];
    Pair pair = Make(Pick == 1);
    Out[10] = pair.first[0];
    Out[11] = Read();
    Out[12] = Forward(Many[1]);
}
