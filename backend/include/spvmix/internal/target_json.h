#pragma once

#include <spvmix/target.h>

namespace spvmix::backend {

/// An object with only the "target" and "code" that `toJson` adds to a reflection.
std::string bindingsToJson(Target target, std::span<const TargetCode> code);

}  // namespace spvmix::backend
