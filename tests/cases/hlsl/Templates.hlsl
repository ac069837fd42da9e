// Functions(ExpectedValue=(7, 2.5, 100, 6), ExpectedValue1=(120, 3, 12, 2))
// Structs(define.STRUCTS=1, ExpectedValue=(3, 4, 1, 2), ExpectedValue1=(3, 55, 8, 9))
// Error(define.CASE=1, Line=67, Code=wrong-arguments)
// Error(define.CASE=2, Line=69, Code=failed-assertion, Mentions=too wide)
// Error(define.CASE=3, Code=too-large)
// Error(define.CASE=4, Code=too-large)

template <typename T> T Larger(T a, T b) { return a > b ? a : b; }
template <> bool Larger<bool>(bool a, bool b) { return false; }
template <typename T> float Kind(T value) { return 1; }
template <typename T, int N> float Kind(vector<T, N> value) { return 100; }
template <typename T, uint N> T Total(T values[N])
{
    T sum = 0;
    for (uint i = 0; i < N; ++i) sum += values[i];
    return sum;
}
template <int N> int Factorial() { return N * Factorial<N - 1>(); }
template <> int Factorial<0>() { return 1; }
template <typename To, typename From> To Convert(From value) { return (To)value; }
template <typename T, int Scale = 4> T Scaled(T value) { return value * Scale; }
template <typename T> void Swap(inout T a, inout T b) { T kept = a; a = b; b = kept; }

template <typename T, int N = 2> struct Stack
{
    T items[N];
    int size;
    void Push(T item) { items[size++] = item; }
    T Pop() { return items[--size]; }
    template <typename U> U Top() { return (U)items[size - 1]; }
};
template <typename T> struct Rank { static const int value = 1; };
template <typename T, int N> struct Rank<vector<T, N> > { static const int value = 2; };
template <> struct Rank<bool> { static const int value = 3; };
template <int N> struct Fibonacci { static const int value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value; };
template <> struct Fibonacci<0> { static const int value = 0; };
template <> struct Fibonacci<1> { static const int value = 1; };
template <typename T> struct Box { typedef T Held; T content; };
template <typename T> using Pair = vector<T, 2>;

struct Targets { float4 first : SV_Target0; float4 second : SV_Target1; };

Targets MainPS()
{
    Targets targets;
#if STRUCTS
    Stack<float> stack = (Stack<float>)0;
    stack.Push(4.5);
    stack.Push(3);
    targets.first.x = stack.Pop();
    targets.first.yzw = float3(stack.Top<int>(), Rank<float>::value, Rank<int3>::value);
    Box<Box<int>> nested;
    nested.content.content = 8;
    Box<float>::Held held = Pair<int>(1, 9).y;
    targets.second = float4(Rank<bool>::value, Fibonacci<10>::value, nested.content.content, held);
#else
    int three[3] = { 1, 2, 3 };
    int a = 1, b = 2;
    Swap(a, b);
    targets.first = float4(Larger(3u, 7u) + Larger(true, true), Larger<float>(2.5, 1), Kind(int2(1, 2)), Total(three));
    targets.second = float4(Factorial<5>(), Convert<int>(3.75), Scaled(3), a);
#endif
    return targets;
}

#if CASE == 1
float Mixed(float a, int2 b) { return Larger(a, b); }
#elif CASE == 2
static_assert(sizeof(Stack<float4>) <= 16, "too wide");
#elif CASE == 3
template <int N> struct Endless { static const int value = Endless<N + 1>::value; };
int Asks() { return Endless<0>::value; }
#elif CASE == 4
template <int N> int Doubling() { return Doubling<2 * N>() + Doubling<2 * N + 1>(); }
int Asks() { return Doubling<1>(); }
#endif
