// Main(clear.Colour=(0.5, 0.25, 1, 1), ExpectedValue=(0.375, 0.375, 0.5, 0.75))
struct Sources
{
    [[vk::location(0)]] float4 colour : SV_Target0;
    [[vk::location(0)]] [[vk::index(1)]] float4 factor : SV_Target1;
};

Sources MainPS()
{
    Sources result = { float4(0.125, 0.25, 0.5, 0.25), float4(0.5, 0.5, 0, 0.5) };
    return result;
}
