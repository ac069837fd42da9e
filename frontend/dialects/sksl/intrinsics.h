// The functions that a program has without declaring them: GLSL ES's, Skia's and ours.
#pragma once

#include <functional>

#include "frontend/dialects/sksl/types.h"

namespace spvmix::frontend::sksl {

/// The services that an intrinsic needs from the function that calls it.
struct IntrinsicHost {
    emit::Emitter& code;
    std::function<emit::RValue(std::string_view method, ir::tac::Operand argument)> callBase;
    std::function<void(size_t argument, const emit::RValue& value)> output;
};

/// Invalid, with nothing reported, if no intrinsic of that name takes these arguments.
Value callIntrinsic(std::string_view name, std::span<const Value> arguments, const IntrinsicHost& host);

std::vector<std::string_view> intrinsicNames();

/// Names the SkSL function that replaces one of HLSL or GLSL. Returns an empty name if there is none.
std::string_view skslNameFor(std::string_view foreign);

}  // namespace spvmix::frontend::sksl
