// IEEE 754's 16-bit floats.
#pragma once

#include <cstdint>

namespace spvmix::ir {

float halfToFloat(uint16_t bits);
/// Rounds to the nearest, and a tie to even.
uint16_t floatToHalf(float value);

}  // namespace spvmix::ir
