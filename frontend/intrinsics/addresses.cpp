// Loads and stores at buffer device addresses. A value lies there as an element of a structured buffer does.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"
#include "ir/types/layout.h"

namespace spvmix::frontend::intrinsics {
namespace {

Type takeAddress(Match& match, const Type& type) {
    if (!isData(type) || type.scalarCount() == 0)
        match.reject(fmt::format("takes a type of numbers, not '{}'", type.text()));
    match.take(Type::scalar(Scalar::UInt64));
    return type;
}

Type matchRawLoad(Match& match) {
    Type type = takeAddress(match, match.object.typeArgument.value_or(uintType()));
    if (match.remaining() != 0) match.take(uintType());
    return type;
}

Type matchRawStore(Match& match) {
    match.take(takeAddress(match, match.object.typeArgument.value_or(match.arguments[1].type)));
    if (match.remaining() != 0) match.take(uintType());
    return {};
}

struct AddressedValue {
    Operand pointer;
    ir::Field stored;
    Operand alignment;  // That of its widest scalar, which holds whatever more the source promises.
};

/// The value is wrapped in a struct, since only a field can say how a matrix lies.
AddressedValue addressed(Invocation& call, const Type& type) {
    Emitter& code = call.code;
    const auto rules = static_cast<ir::LayoutRules>(code.constantOf(call.arguments.back().term.id).lane(0));
    const Type wrapper = ir::layOut(Type::structure("addressed", {{"value", type}}), rules).type;
    const Operand whole = code.pointer(spv::OpConvertUToPtr, ir::Storage::PhysicalBuffer, wrapper, {call[0].id});
    return {code.pointer(spv::OpAccessChain, ir::Storage::PhysicalBuffer, wrapper.part(0), {whole, code.integer(0)}),
            wrapper.fields()[0], Operand::literal(ir::layOut(type, ir::LayoutRules::Scalar).alignment)};
}

RValue rawLoad(Invocation& call) {
    const AddressedValue place = addressed(call, call.result);
    const RValue stored =
        call.code.op(spv::OpLoad, place.stored.type,
                     {place.pointer, Operand::literal(spv::MemoryAccessAlignedMask), place.alignment});
    return call.code.relayOut(stored, call.result, place.stored.rowMajor);
}

RValue rawStore(Invocation& call) {
    const AddressedValue place = addressed(call, call[1].type);
    const RValue stored = call.code.relayOut(call[1], place.stored.type, place.stored.rowMajor);
    call.code.perform(spv::OpStore,
                      {place.pointer, stored.id, Operand::literal(spv::MemoryAccessAlignedMask), place.alignment});
    return {};
}

constexpr auto kAddressIntrinsics = std::to_array<Intrinsic>({
    {"vk::RawBufferLoad",
     1,
     2,
     matchRawLoad,
     rawLoad,
     Domain::Any,
     {},
     Effect::Some,
     HiddenArgument::StorageRules,
     true},
    {"vk::RawBufferStore",
     2,
     3,
     matchRawStore,
     rawStore,
     Domain::Any,
     {},
     Effect::Some,
     HiddenArgument::StorageRules,
     true},
});

}  // namespace

Family addressIntrinsics() {
    return kAddressIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
