// Error(Line=10, Code=undeclared-name, Mentions=Two)
// Error(Line=11, Code=undeclared-name, Mentions=Three)
// Error(Line=12, Code=undeclared-name, Mentions=Four)
namespace A { float One() { return 1; } float Two() { return 2; } }
namespace B { float Three() { return 3; } }
namespace C { float Four() { return 4; } }
namespace D { using namespace B; } using A::One;
float4 MainPS() : SV_Target
{
    float sum = One() + Two();
    sum += Three();
    do { using namespace C; sum += 1; } while (Four() < 0);
    return sum;
}
