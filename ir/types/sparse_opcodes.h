// Each of SPIR-V's image reads has a sparse twin, which takes the same operands and also gives a residency code.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <cstdint>
#include <utility>

namespace spvmix::ir {

inline constexpr auto kSparseTwins = std::to_array<std::pair<spv::Op, spv::Op>>({
    {spv::OpImageSampleImplicitLod, spv::OpImageSparseSampleImplicitLod},
    {spv::OpImageSampleExplicitLod, spv::OpImageSparseSampleExplicitLod},
    {spv::OpImageSampleDrefImplicitLod, spv::OpImageSparseSampleDrefImplicitLod},
    {spv::OpImageSampleDrefExplicitLod, spv::OpImageSparseSampleDrefExplicitLod},
    {spv::OpImageFetch, spv::OpImageSparseFetch},
    {spv::OpImageGather, spv::OpImageSparseGather},
    {spv::OpImageDrefGather, spv::OpImageSparseDrefGather},
    {spv::OpImageRead, spv::OpImageSparseRead},
});

constexpr spv::Op sparseTwinOf(spv::Op read) {
    for (const auto& [plain, sparse] : kSparseTwins)
        if (plain == read) return sparse;
    return read;
}

/// The ordinary twin of a sparse read, and any other opcode as it is.
constexpr spv::Op withoutSparse(uint32_t opcode) {
    if (opcode >= spv::OpImageSparseSampleImplicitLod && opcode <= spv::OpImageSparseRead) {
        for (const auto& [plain, sparse] : kSparseTwins)
            if (sparse == opcode) return plain;
    }
    return static_cast<spv::Op>(opcode);
}

}  // namespace spvmix::ir
