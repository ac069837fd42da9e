// Main(expect.Out=(0x21, 0x21, 0, 5, 0, 6, 0, 5, 6, 3, 0, 4, 2))
static const uint Gap = 4;
struct Named { uint a : 1; uint : Gap; uint b : 1; };
struct Worded { uint a : 1; unsigned int : 2, : Gap - 2; uint b : 1; };

// A scalar that holds only padding takes no item of a list, and gives none.
struct Padding { uint : 8; };
struct Spaced { uint : 32; uint a; uint : 8; uint b; Padding last; };

// The colon of a conditional or of a base starts no width.
struct Holder { enum : uint { One = 1 }; struct : Named { uint c; } inner; struct { uint d; } other : OTHER; };
template <uint N> struct Larger { static const uint value = N > 3 ? N : 2; uint bits : (N > 3 ? 4 : 2); };

RWByteAddressBuffer Out;

[numthreads(1, 1, 1)]
void MainCS()
{
    Named named = {1, 1};
    Worded worded = {1, 1};
    Spaced spaced = {5, 6};
    uint2 flattened = {spaced};
    Spaced filled = (Spaced)3;
    Out.Store<Named>(0, named);
    Out.Store<Worded>(4, worded);
    Out.Store<Spaced>(8, spaced);
    Out.Store4(28, uint4(flattened, filled.b, 0));
    Out.Store<Padding>(40, filled.last);
    Out.Store2(44, uint2(Larger<4>::value, Larger<Holder::One>::value));
}
