// One pass over the module records each id, and then each entry point sums what it lists and calls.
#include "runtime/program/module_needs.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <unordered_map>
#include <unordered_set>

#include "ir/types/stage_traits.h"

namespace spvmix::runtime {
namespace {

VkSubgroupFeatureFlags subgroupOperationOf(uint32_t opcode) {
    if (opcode < spv::OpGroupNonUniformElect || opcode > spv::OpGroupNonUniformQuadSwap) return 0;
    if (opcode == spv::OpGroupNonUniformElect) return VK_SUBGROUP_FEATURE_BASIC_BIT;
    if (opcode <= spv::OpGroupNonUniformAllEqual) return VK_SUBGROUP_FEATURE_VOTE_BIT;
    if (opcode <= spv::OpGroupNonUniformBallotFindMSB) return VK_SUBGROUP_FEATURE_BALLOT_BIT;
    if (opcode <= spv::OpGroupNonUniformShuffleXor) return VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (opcode <= spv::OpGroupNonUniformShuffleDown) return VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    return opcode <= spv::OpGroupNonUniformLogicalXor ? VK_SUBGROUP_FEATURE_ARITHMETIC_BIT
                                                      : VK_SUBGROUP_FEATURE_QUAD_BIT;
}

/// Whether a varying is an array with an element for each vertex.
bool isPerVertex(Stage stage, bool isInput) {
    return stage == Stage::TessControl || (isInput && (stage == Stage::TessEval || stage == Stage::Geometry));
}

class NeedsReader {
public:
    explicit NeedsReader(std::span<const uint32_t> words) {
        forEachInstruction(words, [&](std::span<const uint32_t> instruction) { read(instruction); });
    }

    std::vector<StageNeeds> stages() {
        std::vector<StageNeeds> all;
        all.reserve(entries_.size());
        for (const std::span<const uint32_t> entry : entries_) {
            StageNeeds& needs = all.emplace_back(modes_[entry[2]]);
            needs.stage = stageOfModel(entry[1]);
            // The variables follow the name, whose last word ends with a zero byte.
            size_t at = 3;
            while (at < entry.size() && entry[at] >> 24 != 0) ++at;
            while (++at < entry.size()) addVariable(variables_[entry[at]], needs);
            addCode(entry[2], needs);
        }
        return all;
    }

private:
    struct TypeSize {
        uint64_t bytes = 0;
        uint64_t locations = 0;
        uint32_t element = 0;  ///< Of an array or pointer.
    };

    struct Variable {
        uint32_t type = 0;
        uint32_t storage = spv::StorageClassMax;
        uint32_t builtIn = spv::BuiltInMax;
        std::optional<uint32_t> location;
        bool isPatch = false;
    };

    struct Function {
        VkSubgroupFeatureFlags subgroupOperations = 0;
        bool interpolates = false;
        std::vector<uint32_t> callees;
    };

    void read(std::span<const uint32_t> instruction) {
        const auto word = [&](size_t index) { return index < instruction.size() ? instruction[index] : 0; };
        const uint32_t opcode = word(0) & spv::OpCodeMask;
        switch (opcode) {
            case spv::OpEntryPoint:
                if (instruction.size() > 3) entries_.push_back(instruction);
                break;
            case spv::OpExecutionMode: readMode(modes_[word(1)], word(2), word(3)); break;
            case spv::OpDecorate:
                if (word(2) == spv::DecorationLocation) variables_[word(1)].location = word(3);
                if (word(2) == spv::DecorationBuiltIn) variables_[word(1)].builtIn = word(3);
                if (word(2) == spv::DecorationPatch) variables_[word(1)].isPatch = true;
                break;
            case spv::OpTypeBool: types_[word(1)] = {4, 1}; break;
            case spv::OpTypeInt:
            case spv::OpTypeFloat: types_[word(1)] = {word(2) / 8, 1}; break;
            case spv::OpTypeVector: {
                const uint64_t bytes = types_[word(2)].bytes * word(3);
                types_[word(1)] = {bytes, (bytes + 15) / 16};
                break;
            }
            case spv::OpTypeMatrix: types_[word(1)] = repeated(word(2), word(3)); break;
            case spv::OpTypeArray: types_[word(1)] = repeated(word(2), constants_[word(3)]); break;
            case spv::OpTypeStruct:
                for (size_t i = 2; i < instruction.size(); ++i) {
                    const TypeSize member = types_[word(i)];
                    types_[word(1)].bytes += member.bytes;
                    types_[word(1)].locations += member.locations;
                }
                break;
            case spv::OpTypePointer: types_[word(1)].element = word(3); break;
            case spv::OpConstant:
            case spv::OpSpecConstant: constants_[word(2)] = word(3); break;
            case spv::OpVariable:
                if (word(3) == spv::StorageClassFunction) break;
                variables_[word(2)].type = types_[word(1)].element;
                variables_[word(2)].storage = word(3);
                break;
            case spv::OpFunction: function_ = word(2); break;
            case spv::OpFunctionCall: functions_[function_].callees.push_back(word(3)); break;
            case spv::OpExtInst:
                if (word(4) >= GLSLstd450InterpolateAtCentroid && word(4) <= GLSLstd450InterpolateAtOffset)
                    functions_[function_].interpolates = true;
                break;
            default:
                if (const VkSubgroupFeatureFlags operation = subgroupOperationOf(opcode))
                    functions_[function_].subgroupOperations |= operation;
        }
    }

    static void readMode(StageNeeds& needs, uint32_t mode, uint32_t operand) {
        if (mode == spv::ExecutionModeOutputVertices) needs.outputVertices = operand;
        if (mode == spv::ExecutionModeInvocations) needs.invocations = operand;
        if (mode == spv::ExecutionModeIsolines) needs.makesIsolines = true;
        if (mode == spv::ExecutionModeOutputPoints) needs.emitsPoints = true;
        if (mode == spv::ExecutionModePointMode) needs.makesPoints = true;
    }

    TypeSize repeated(uint32_t element, uint32_t count) {
        // Far above any limit, and small enough that nested arrays cannot wrap round.
        constexpr uint64_t kMost = UINT32_MAX;
        const TypeSize one = types_[element];
        return {std::min(std::min(one.bytes, kMost) * count, kMost),
                std::min(std::min(one.locations, kMost) * count, kMost), element};
    }

    void addVariable(const Variable& variable, StageNeeds& needs) {
        TypeSize size = types_[variable.type];
        if (variable.storage == spv::StorageClassWorkgroup) needs.sharedBytes += size.bytes;
        const bool isInput = variable.storage == spv::StorageClassInput;
        if ((!isInput && variable.storage != spv::StorageClassOutput) || variable.isPatch) return;
        if (isPerVertex(needs.stage, isInput)) size = types_[size.element];
        const auto atLeast = [](uint64_t& count, uint64_t least) { count = std::max(count, least); };
        if (variable.builtIn == spv::BuiltInClipDistance) atLeast(needs.clipDistances, size.locations);
        if (variable.builtIn == spv::BuiltInCullDistance) atLeast(needs.cullDistances, size.locations);
        if (variable.builtIn == spv::BuiltInPointSize && !isInput) needs.writesPointSize = true;
        if (variable.location)
            atLeast(isInput ? needs.inputLocations : needs.outputLocations, *variable.location + size.locations);
    }

    void addCode(uint32_t entry, StageNeeds& needs) {
        std::unordered_set<uint32_t> seen{entry};
        for (std::vector<uint32_t> pending{entry}; !pending.empty();) {
            const Function& function = functions_[pending.back()];
            pending.pop_back();
            needs.subgroupOperations |= function.subgroupOperations;
            needs.interpolates |= function.interpolates;
            for (const uint32_t callee : function.callees) {
                if (seen.insert(callee).second) pending.push_back(callee);
            }
        }
    }

    std::vector<std::span<const uint32_t>> entries_;
    std::unordered_map<uint32_t, StageNeeds> modes_;
    std::unordered_map<uint32_t, TypeSize> types_;
    std::unordered_map<uint32_t, uint32_t> constants_;
    std::unordered_map<uint32_t, Variable> variables_;
    std::unordered_map<uint32_t, Function> functions_;
    uint32_t function_ = 0;
};

}  // namespace

Stage stageOfModel(uint32_t model) {
    return ir::stageWhere(&ir::StageTraits::model, static_cast<spv::ExecutionModel>(model)).value_or(Stage::Compute);
}

std::vector<StageNeeds> findStageNeeds(std::span<const uint32_t> words) {
    return NeedsReader(words).stages();
}

}  // namespace spvmix::runtime
