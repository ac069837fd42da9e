// Usings(ExpectedValue=(1, 2, 3, 4), ExpectedValue1=(5, 6, 7, 8), ExpectedValue2=(10, 20, 10, 30))
namespace A
{
    static const float Step = 1;
    struct Pair { float first; float second; };
    float Next(float x);
    float One() { return 1; }
    float Pick() { return 20; }
    namespace Deep { float Seven(); }
}
namespace { float Three() { return 3; } }
namespace Other { float Only() { return 30; } float Step() { return 0; } }

// A function that is defined outside its namespace still sees the names in it.
float A::Next(float x) { return x + Step; }
namespace A { float Deep::Seven() { return 7 * Step; } }

namespace B { using namespace ::A; float One() { return 5; } }
namespace B { float Six() { return Next(5); } }
namespace C { using A::Next; }

using A::One;
using A::Pair;
float Pick() { return 10; }

void MainPS(out float4 first : SV_Target0, out float4 second : SV_Target1, out float4 third : SV_Target2)
{
    Pair pair = {A::Next(1), B::Next(3)};
    first = float4(One(), pair.first, Three(), pair.second);
    second = float4(B::One(), B::Six(), A::Deep::Seven(), C::Next(7));
    third.x = Pick();
    {
        using A::Pick;
        third.y = Pick();
    }
    third.z = Pick();
    using namespace Other;
    third.w = Only();
}
