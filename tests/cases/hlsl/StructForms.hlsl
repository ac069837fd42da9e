// Main(expect.Out=(0x721, 3, 12, 4, 30, 5, 0x3FC00000, 0x33800000))
struct Packed { uint : 0; uint a : 2, : 2; uint b : 2; uint : 2; uint c : 3; uint : 0; uint d : 2; };

struct Base { uint Get() { return 4; } };
struct Derived : Base
{
    using Base::Get;
    uint Get(uint scale) { return 10 * scale; }
};

struct [raypayload] Payload { uint hits : read(caller) : write(closesthit, miss); };
TriangleHitGroup Group = {"", "Hit"};
struct Nothing {};
ConstantBuffer<Nothing> Placeholder;
RWByteAddressBuffer Out;

[numthreads(1, 1, 1)]
void MainCS(uint3 id : SV_DispatchThreadID, uint3 again : SV_DispatchThreadID)
{
    Packed packed = {1, 2, 7, 3};
    Out.Store<Packed>(0, packed);
    Derived derived;
    Payload payload = {5 + id.x + again.y};
    Out.Store4(8, uint4(packed.b * 6, derived.Get(), derived.Get(3), payload.hits));
    Out.Store2(24, asuint(float2(0x.Cp+1, 0x1.0p-24f)));
}
