// The status that a read of a sparse texture reports.
#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

Type matchFullyMapped(Match& match) {
    match.take(uintType());
    return boolType();
}

RValue isFullyMapped(Invocation& call) {
    return call.code.op(spv::OpImageSparseTexelsResident, boolType(), {call[0].id});
}

constexpr auto kResidencyIntrinsics = std::to_array<Intrinsic>({
    {"CheckAccessFullyMapped", 1, 1, matchFullyMapped, isFullyMapped, Domain::Any, {}, Effect::Some},
});

}  // namespace

void takeStatus(Match& match) {
    if (match.remaining() > 1) match.reject("has too many arguments for this kind of texture");
    if (match.remaining() != 0) match.takeOutput(uintType());
}

Family residencyIntrinsics() {
    return kResidencyIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
