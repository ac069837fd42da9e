// The intrinsics of the amplification and mesh stages. They leave their counts for the stage's wrapper.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

Type matchMeshCounts(Match& match) {
    match.takeEach(2, uintType());
    return {};
}

RValue setMeshCounts(Invocation& call) {
    call.output(2, call.code.construct(call.arguments[2].type(), {call[0], call[1], call.code.zero(uintType())}));
    return {};
}

Type matchDispatchMesh(Match& match) {
    match.takeEach(3, uintType());
    const Type payload = match.take(match.next().type, Passing::AsIs);
    if (!isData(payload)) match.reject(fmt::format("cannot pass a '{}' to the mesh stage", payload.text()));
    return {};
}

// The payload is read only once every thread has written its part.
RValue dispatchMesh(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const Operand group = code.word(spv::ScopeWorkgroup);
    code.perform(spv::OpControlBarrier, {group, group,
                                         code.word(uint32_t{spv::MemorySemanticsWorkgroupMemoryMask} |
                                                   uint32_t{spv::MemorySemanticsAcquireReleaseMask})});
    call.output(4, code.load(call.arguments[3]));
    call.output(5, code.construct(call.arguments[5].type(), {call[0], call[1], call[2]}));
    return {};
}

constexpr auto kMeshIntrinsics = std::to_array<Intrinsic>({
    {"SetMeshOutputCounts",
     2,
     2,
     matchMeshCounts,
     setMeshCounts,
     Domain::Any,
     {},
     Effect::Some,
     HiddenArgument::MeshCounts},
    {"DispatchMesh", 4, 4, matchDispatchMesh, dispatchMesh, Domain::Any, {}, Effect::Some, HiddenArgument::TaskLaunch},
});

}  // namespace

Family meshIntrinsics() {
    return kMeshIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
