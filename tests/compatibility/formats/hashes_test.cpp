// Files store these hashes, and links compare them with today's. The values are those of release 1.0's code.
#include <doctest/doctest.h>

#include <string>

#include "ir/fragment/declarations.h"

namespace spvmix::ir {
namespace {

TEST_CASE("1.0: names, types, constants and semantics hash as they did") {
    const Type number = Type::scalar(Scalar::Float);
    const Type item = Type::structure("Item", {{"At", Type::vector(Scalar::Float, 3)},
                                               {"Turn", Type::matrix(Scalar::Float, 2, 3), true},
                                               {"IsOn", Type::array(Type::scalar(Scalar::Bool), 2)}});
    const Type texture =
        Type::resource({.shape = TextureShape::Cube, .isLayered = true}, Type::vector(Scalar::Float, 4));
    const Constant pair = Constant::splat(Type::vector(Scalar::Float, 2), 0.1);

    CHECK(hashBytes("") == 0x2D06800538D394C2);
    CHECK(hashBytes("Paint") == 0x981F0C02B7CC62ED);
    CHECK(hashBytes(std::string(300, 'x')) == 0xA5D1B4607DC83554);
    CHECK(combine(0, 1) == 0xB4F0C3FACA0A9466);
    CHECK(combine(1, 2, 3) == 0x42F08897D3646651);
    CHECK(Type().hash() == 0x8BD9C2B26E8D979D);
    CHECK(Type::scalar(Scalar::Bool).hash() == 0xC5AB7FC7FAACCEC9);
    CHECK(Type::vector(Scalar::Int, 2).hash() == 0x1CDB0ADB454475D2);
    CHECK(Type::vector(Scalar::UInt, 3).hash() == 0xDC96D370DAFED088);
    CHECK(Type::matrix(Scalar::Float, 3, 4).hash() == 0x7400D487DD4576FF);
    CHECK(Type::scalar(Scalar::Double).hash() == 0x667B8441C8BBC753);
    CHECK(Type::array(number, 3).hash() == 0x3A037C2DE1FC345E);
    CHECK(item.hash() == 0xC71D1EA937EBE4D3);
    CHECK(layOut(item, LayoutRules::ConstantBuffer).type.hash() == 0x9BE3B528CB9B6D79);
    CHECK(layOut(item, LayoutRules::Std140).type.hash() == 0x9BE3B528CB9B6D79);
    CHECK(layOut(item, LayoutRules::Scalar).type.hash() == 0x00C0734C66877166);
    CHECK(Type::resource({.kind = ResourceKind::Sampler, .isComparison = true}, {}).hash() == 0x7BC734B7F0F83B1D);
    CHECK(texture.hash() == 0x23D329FAECC0E416);
    CHECK(texture.spirvHash() == 0xB6491B9798538576);
    CHECK(Type::resource({.kind = ResourceKind::Image, .shape = TextureShape::Volume, .isWritable = true, .format = 3},
                         number)
              .hash() == 0xAD7E135B30F8FD7C);
    CHECK(Type::resource({.kind = ResourceKind::TexelBuffer}, number).hash() == 0xF6528DDD2D37FC7D);
    CHECK(Type::resource({.kind = ResourceKind::StorageBuffer, .flavour = BufferFlavour::Append, .isWritable = true},
                         item)
              .hash() == 0x6184CA99A6D4E792);
    CHECK(Type::sampledImage(texture).hash() == 0xABC7556E2D68CEC6);
    CHECK(Type::streams(StreamsKind::Constants).hash() == 0xE62AE724B94A49A4);
    CHECK(Type::pointer(Storage::Function, item).hash() == 0x3051F804A31E5360);
    CHECK(Type::function(number, {item, texture}).hash() == 0x69263390877A327E);
    CHECK(hashConstant(pair.type, pair.lanes) == 0xD70AE79F4CD5D497);
    CHECK(hashBytes(pair.text()) == 0xC1DD700583D71660);
    CHECK(parseSemantic("TEXCOORD1").identity == 0x7F603BDD109344A5);
    CHECK(parseSemantic("sv_target2").identity == 0xB6EC8CE2DCC2D952);
    CHECK(parseSemantic("SV_WaveLaneCount").identity == 0xE4893EAD5DCFE5DD);
}

}  // namespace
}  // namespace spvmix::ir
