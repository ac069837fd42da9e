// Scopes(uniform.Near::Gain=2, uniform.Far::Gain=3, ExpectedValue=(2, 3, 12, 1), ExpectedValue1=(0.6, 1, 7, 8), Epsilon=1e-5)
namespace Near
{
    float Gain;
    struct Result { float unused : SV_Target0; };
    float Get() { return Gain; }
}

namespace Far
{
    float Gain;
    typedef float4 Colour;
    struct Result { Colour first : SV_Target0; Colour second : SV_Target1; };
    struct Box { float side; float Twice() { return 2 * side; } };
    float Get() { return Gain; }
    float Area(Box box) { return box.side * box.Twice() * 1.5; }
    float2 normalize(float2 v) { return 1; }
    namespace Inner { static const float Seven = 7; }
}

namespace Far::Inner { float Eight() { return Seven + 1; } }

float Before() { return normalize(float2(3, 4)).x; }

using namespace Far::Inner;

Far::Result MainPS()
{
    Far::Box box = {2};
    Far::Result result;
    // `Area` is found in the namespace of its argument.
    result.first = float4(Near::Get(), Far::Get(), Area(box), 1);
    result.second = float4(Before(), Far::normalize(float2(3, 4)).x, Seven, Eight());
    return result;
}
