// Main(expect.Out=(2, 7, 1, 2, 3, 5, 9, 4))
// Error(define.USED=Other::Get, Line=29, Mentions=Other|no base)
// Error(define.USED=Second::Gone, Line=29, Mentions=Second|Gone)
// Error(define.USED=First::Size, Line=29, Mentions=Size|hidden)
struct First
{
    static const uint Size = 1;
    uint Get() { return 1; }
    uint Get(uint given) { return given; }
    uint operator[](uint index) { return index; }
};

struct Second : First
{
    static const uint Size = 2;
    using First::Get;
    using First::operator[];
    uint Get() { return 2; }
    uint operator[](uint2 index) { return index.x + index.y; }
};

struct Third : Second { using First::Get; };
struct Other { uint Get() { return 0; } };

template <typename T> struct Box { T value; T Read() { return value; } };
template <typename T> struct Crate : Box<T> { using Box<T>::Read; using Box<T>::value; T Read(T more) { return Read() + more; } };

#ifdef USED
struct Wrong : Second { using USED; };
#endif

RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void MainCS()
{
    Second second;
    Third third;
    Crate<uint> crate = {4};
    uint values[] = {second.Get(), second.Get(7), third.Get(), third.Second::Get(), second[3u], second[uint2(2, 3)], crate.Read(5), crate.Read()};
    for (uint i = 0; i < 8; ++i) Out[i] = values[i];
}
