// The instruction that converts one kind of number to another.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "ir/types/scalar_traits.h"

namespace spvmix::ir {

/// Neither is a bool. The result of `OpUConvert` must be unsigned, so a bitcast may have to follow it.
constexpr spv::Op conversionOpcode(Scalar from, Scalar to) {
    const ScalarTraits& source = traitsOf(from);
    const ScalarTraits& target = traitsOf(to);
    if (source.isFloat && target.isFloat) return spv::OpFConvert;
    if (source.isFloat) return target.isSigned ? spv::OpConvertFToS : spv::OpConvertFToU;
    if (target.isFloat) return source.isSigned ? spv::OpConvertSToF : spv::OpConvertUToF;
    if (source.bytes == target.bytes) return spv::OpBitcast;
    return source.isSigned || source.bytes > target.bytes ? spv::OpSConvert : spv::OpUConvert;
}

}  // namespace spvmix::ir
