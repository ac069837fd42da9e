// Enumerations(define.PART=1, ExpectedValue=(5, 6, 2, 20))
// Operators(define.PART=2, ExpectedValue=(4, 6, 1, 14))
// BitFields(define.PART=3, ExpectedValue=(5, -2, 1, 117))
// Members(define.PART=4, ExpectedValue=(12, 2, 7, 9))
// Inherited(define.PART=5, ExpectedValue=(3, 30, 6, 1))

enum Mode { Off, Low = 5, High };
enum class Side : uint { Left = 1, Right };
int Tell(int value) { return 10; }
int Tell(Side value) { return 20; }

struct Complex
{
    float re, im;
    Complex operator+(Complex other) { Complex sum = { re + other.re, im + other.im }; return sum; }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    float operator[](int index) { return index == 0 ? re : im; }
    float operator()(float a, float b) { return re * a + im * b; }
};

struct Packed { uint low : 3; int signedPart : 4; uint flag : 1; };

static const int Depth = 9;
struct Outer
{
    struct Inner { int value; int Twice() { return 2 * value; } };
    enum Level { First = 7 };
    static const int Depth = 3;
    static int made;
    static Inner Make(int value);
    int Global() { return ::Depth; }
};
int Outer::made = 0;
Outer::Inner Outer::Make(int value) { ++made; Inner inner = { value }; return inner; }

struct Shape { float size; float Area() { return size; } void Grow() { size += 1; } };
struct Square : Shape { float scale; float Area() { return Shape::Area() * scale; } };
float SizeOf(Shape shape) { return shape.size; }

float4 MainPS() : SV_Target
{
#if PART == 1
    Mode mode = Low;
    switch (mode) { case Mode::Off: return 0; default: break; }
    return float4(mode, Mode::High, (uint)Side::Right, Tell(Side::Left));
#elif PART == 2
    Complex a = { 1, 2 }, b = { 3, 4 };
    Complex sum = a + b;
    return float4(sum[0], sum[1], sum == b + a, sum(2, 1));
#elif PART == 3
    Packed bits = (Packed)0;
    bits.low = 13;
    bits.signedPart = -3;
    bits.signedPart++;
    uint word = (uint)bits.low | ((uint)bits.signedPart & 15) << 3;
    bits.flag |= 3;
    return float4(bits.low, bits.signedPart, bits.flag, word + sizeof(Packed) - 4);
#elif PART == 4
    Outer outer;
    Outer::Inner inner = Outer::Make(Outer::Depth);
    int twice = Outer::Make(inner.Twice()).Twice();
    return float4(twice, Outer::made, Outer::First, outer.Global());
#elif PART == 5
    Square square;
    square.size = 2;
    square.scale = 10;
    square.Grow();
    return float4(square.size, square.Area(), 2 * SizeOf(square), 1);
#endif
}
