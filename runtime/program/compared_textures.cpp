// Follows each comparing instruction back through loads and calls to its variable.
#include "runtime/program/compared_textures.h"

#include <algorithm>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "runtime/program/module_needs.h"

namespace spvmix::runtime {
namespace {

class Tracer {
public:
    explicit Tracer(std::span<const uint32_t> words) {
        forEachInstruction(words, [&](std::span<const uint32_t> instruction) {
            if (instruction.size() >= 3) read(instruction);
        });
    }

    /// Lists the set and binding of each texture that is sampled with a comparison.
    std::set<std::pair<uint32_t, uint32_t>> comparedBindings() {
        std::set<std::pair<uint32_t, uint32_t>> found;
        for (const auto& call : calls_) {
            const std::vector<uint32_t>& parameters = parameters_[call[0]];
            for (size_t i = 0; i < parameters.size() && i + 1 < call.size(); ++i)
                origins_.emplace(parameters[i], call[i + 1]);
        }
        for (std::set<uint32_t> seen; !pending_.empty();) {
            const uint32_t id = pending_.back();
            pending_.pop_back();
            if (!seen.insert(id).second) continue;
            if (bindings_.contains(id)) found.emplace(sets_[id], bindings_[id]);
            for (auto [each, end] = origins_.equal_range(id); each != end; ++each) pending_.push_back(each->second);
        }
        return found;
    }

private:
    void read(std::span<const uint32_t> instruction) {
        const uint32_t result = instruction[2];
        const uint32_t operand = instruction.size() > 3 ? instruction[3] : 0;
        switch (instruction[0] & spv::OpCodeMask) {
            case spv::OpDecorate:
                if (instruction[2] == spv::DecorationDescriptorSet) sets_[instruction[1]] = operand;
                if (instruction[2] == spv::DecorationBinding) bindings_[instruction[1]] = operand;
                break;
            case spv::OpFunction: function_ = result; break;
            case spv::OpFunctionParameter: parameters_[function_].push_back(result); break;
            case spv::OpFunctionCall:
                if (operand != 0) calls_.push_back(instruction.subspan(3));
                break;
            case spv::OpLoad:
            case spv::OpAccessChain:
            case spv::OpCopyObject:
            case spv::OpCompositeExtract:
            case spv::OpSampledImage: origins_.emplace(result, operand); break;
            case spv::OpImageSampleDrefImplicitLod:
            case spv::OpImageSampleDrefExplicitLod:
            case spv::OpImageSparseSampleDrefImplicitLod:
            case spv::OpImageSparseSampleDrefExplicitLod:
            case spv::OpImageSparseDrefGather:
            case spv::OpImageDrefGather: pending_.push_back(operand); break;
            default: break;
        }
    }

    std::map<uint32_t, uint32_t> sets_;
    std::map<uint32_t, uint32_t> bindings_;
    std::map<uint32_t, std::vector<uint32_t>> parameters_;
    std::multimap<uint32_t, uint32_t> origins_;
    std::vector<std::span<const uint32_t>> calls_;  ///< Each a function and its arguments.
    std::vector<uint32_t> pending_;
    uint32_t function_ = 0;
};

}  // namespace

std::vector<bool> findComparedTextures(const Program& program) {
    const std::span<const Resource> resources = program.reflection().resources;
    std::vector<bool> isCompared(resources.size());
    if (std::none_of(resources.begin(), resources.end(), [](const Resource& each) { return each.isComparison; })) {
        return isCompared;
    }
    const auto bindings = Tracer(program.words()).comparedBindings();
    for (size_t i = 0; i < resources.size(); ++i)
        isCompared[i] = bindings.contains({resources[i].set, resources[i].binding});
    return isCompared;
}

}  // namespace spvmix::runtime
