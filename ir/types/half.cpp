#include "ir/types/half.h"

#include <fp16.h>

namespace spvmix::ir {

float halfToFloat(uint16_t bits) {
    return fp16_ieee_to_fp32_value(bits);
}

uint16_t floatToHalf(float value) {
    return fp16_ieee_from_fp32_value(value);
}

}  // namespace spvmix::ir
