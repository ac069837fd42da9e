// What SPIR-V 1.4 has and older versions lack, and which extensions each version has taken in.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "backend/adapt/adapt.h"
#include "backend/adapt/module_editor.h"
#include "backend/codes.h"
#include "support/diagnostics.h"

namespace spvmix::backend {
namespace {

constexpr size_t kVersionWord = 1;

struct CapabilityVersion {
    spv::Capability capability;
    uint32_t minorVersion;
    std::string_view extension;  // That which brings it to older versions, or else what to call it.
};

constexpr CapabilityVersion kBroughtByExtensions[] = {
    {spv::CapabilityDrawParameters, 3, "SPV_KHR_shader_draw_parameters"},
    {spv::CapabilityMultiView, 3, "SPV_KHR_multiview"},
    {spv::CapabilityDeviceGroup, 3, "SPV_KHR_device_group"},
    {spv::CapabilityStorageBuffer16BitAccess, 3, "SPV_KHR_16bit_storage"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, 3, "SPV_KHR_16bit_storage"},
    {spv::CapabilityStoragePushConstant16, 3, "SPV_KHR_16bit_storage"},
    {spv::CapabilityStorageInputOutput16, 3, "SPV_KHR_16bit_storage"},
    {spv::CapabilitySignedZeroInfNanPreserve, 4, "SPV_KHR_float_controls"},
};

constexpr CapabilityVersion kUnavailableBefore[] = {
    {spv::CapabilityGroupNonUniform, 3, "wave operations"},
    {spv::CapabilityGroupNonUniformVote, 3, "wave operations"},
    {spv::CapabilityGroupNonUniformArithmetic, 3, "wave operations"},
    {spv::CapabilityGroupNonUniformBallot, 3, "wave operations"},
    {spv::CapabilityGroupNonUniformShuffle, 3, "wave operations"},
    {spv::CapabilityGroupNonUniformQuad, 3, "wave operations"},
    {spv::CapabilityMeshShadingEXT, 4, "mesh and amplification stages"},
    {spv::CapabilityRayTracingKHR, 4, "ray-tracing stages"},
};

constexpr std::pair<std::string_view, uint32_t> kCoreSince[] = {
    {"SPV_EXT_descriptor_indexing", 5},     {"SPV_EXT_shader_viewport_index_layer", 5},
    {"SPV_KHR_physical_storage_buffer", 5}, {"SPV_EXT_demote_to_helper_invocation", 6},
    {"SPV_KHR_integer_dot_product", 6},     {"SPV_KHR_non_semantic_info", 6},
};

class VersionLowerer {
public:
    VersionLowerer(const ParsedModule& module, uint32_t minorVersion)
        : editor_(module), minorVersion_(minorVersion), hasStorageClass_(minorVersion >= 3) {}

    Words run() {
        for (const CapabilityVersion& each : kBroughtByExtensions) {
            if (each.minorVersion > minorVersion_ && editor_.has(each.capability)) {
                editor_.requireExtension(each.extension);
            }
        }
        for (const Instruction& instruction : editor_.module().instructions) {
            if (instruction.opcode != spv::OpVariable || instruction.words[3] != spv::StorageClassStorageBuffer)
                continue;
            const Instruction* type = &editor_.definition(editor_.pointeeOf(instruction.result));
            while (type->opcode != spv::OpTypeStruct) type = &editor_.definition(type->words[2]);
            storageBlocks_.insert(type->result);
        }
        Words words = editor_.edit([this](const Instruction& instruction) { return replace(instruction); });
        words[kVersionWord] = 0x10000 | minorVersion_ << 8;
        return words;
    }

private:
    bool replace(const Instruction& instruction) {
        const std::span<const uint32_t> words = instruction.words;
        switch (instruction.opcode) {
            case spv::OpEntryPoint: return keepInputsAndOutputs(instruction);
            case spv::OpDecorateId:
            case spv::OpDecorateString: editor_.requireExtension("SPV_GOOGLE_hlsl_functionality1"); return false;
            case spv::OpDecorate:
                if (words[2] == spv::DecorationNonWritable)
                    return isVariableIn(words[1], spv::StorageClassPrivate) ||
                           isVariableIn(words[1], spv::StorageClassFunction);
                return words[2] == spv::DecorationBlock && !hasStorageClass_ && storageBlocks_.contains(words[1]) &&
                       change(instruction, 2, spv::DecorationBufferBlock);
            case spv::OpTypePointer:
            case spv::OpVariable: {
                const size_t place = instruction.opcode == spv::OpVariable ? 3 : 2;
                return words[place] == spv::StorageClassStorageBuffer && !hasStorageClass_ &&
                       change(instruction, place, spv::StorageClassUniform);
            }
            case spv::OpLoopMerge: {
                constexpr uint32_t kOldControls = uint32_t{spv::LoopControlUnrollMask} | spv::LoopControlDontUnrollMask;
                editor_.write(spv::OpLoopMerge, Words{words[1], words[2], words[3] & kOldControls});
                return true;
            }
            case spv::OpCopyLogical:
                copy(words[3], editor_.typeOf(words[3]), words[1], instruction.result);
                return true;
            case spv::OpSelect:
                if (editor_.definition(editor_.typeOf(words[3])).opcode != spv::OpTypeBool) return false;
                select(words[1], words[3], words[4], words[5], instruction.result);
                return true;
            default: return false;
        }
    }

    bool isVariableIn(uint32_t id, spv::StorageClass storage) const {
        const Instruction& variable = editor_.definition(id);
        return variable.opcode == spv::OpVariable && variable.words[3] == storage;
    }

    bool change(const Instruction& instruction, size_t place, uint32_t word) {
        Words operands(instruction.words.begin() + 1, instruction.words.end());
        operands[place - 1] = word;
        editor_.write(static_cast<spv::Op>(instruction.opcode), operands);
        return true;
    }

    bool keepInputsAndOutputs(const Instruction& entry) {
        const std::span<const uint16_t> interface = editor_.module().idsOf(entry).subspan(1);
        Words operands(entry.words.begin() + 1, entry.words.end() - static_cast<ptrdiff_t>(interface.size()));
        for (const uint16_t place : interface) {
            const uint32_t id = entry.words[place];
            if (isVariableIn(id, spv::StorageClassInput) || isVariableIn(id, spv::StorageClassOutput)) {
                operands.push_back(id);
            }
        }
        editor_.write(spv::OpEntryPoint, operands);
        return true;
    }

    uint32_t copy(uint32_t value, uint32_t from, uint32_t to, uint32_t result = 0) {
        if (from == to) return value;
        const Words fromParts = editor_.partsOf(from);
        Words parts = editor_.partsOf(to);
        for (uint32_t i = 0; i < parts.size(); ++i) {
            parts[i] = copy(editor_.value(spv::OpCompositeExtract, fromParts[i], {value, i}), fromParts[i], parts[i]);
        }
        return editor_.value(spv::OpCompositeConstruct, to, parts, result);
    }

    /// Before 1.4 a condition has as many components as the values, which are scalars or vectors.
    uint32_t select(uint32_t type, uint32_t condition, uint32_t yes, uint32_t no, uint32_t result = 0) {
        const Instruction& declared = editor_.definition(type);
        if (declared.opcode == spv::OpTypeVector) {
            const uint32_t count = declared.words[3];
            const uint32_t bools = editor_.type(spv::OpTypeVector, {editor_.typeOf(condition), count});
            condition = editor_.value(spv::OpCompositeConstruct, bools, Words(count, condition));
        } else if (declared.opcode == spv::OpTypeMatrix || declared.opcode == spv::OpTypeArray ||
                   declared.opcode == spv::OpTypeStruct) {
            Words parts = editor_.partsOf(type);
            for (uint32_t i = 0; i < parts.size(); ++i) {
                const uint32_t first = editor_.value(spv::OpCompositeExtract, parts[i], {yes, i});
                const uint32_t second = editor_.value(spv::OpCompositeExtract, parts[i], {no, i});
                parts[i] = select(parts[i], condition, first, second);
            }
            return editor_.value(spv::OpCompositeConstruct, type, parts, result);
        }
        return editor_.value(spv::OpSelect, type, {condition, yes, no}, result);
    }

    ModuleEditor editor_;
    uint32_t minorVersion_;
    bool hasStorageClass_;  // Without it a storage buffer is a uniform `BufferBlock`.
    std::unordered_set<uint32_t> storageBlocks_;
};

}  // namespace

Result<Words> lowerVersion(const ParsedModule& module, uint32_t minorVersion) {
    for (const Instruction& instruction : module.instructions) {
        if (instruction.opcode != spv::OpCapability) break;
        for (const CapabilityVersion& each : kUnavailableBefore) {
            if (each.capability != instruction.words[1] || each.minorVersion <= minorVersion) continue;
            return {.diagnostics = {makeError(codes::kTargetFeature,
                                              fmt::format("{} need the target environment vulkan1.{} or later",
                                                          each.extension, each.minorVersion - 2))}};
        }
    }
    return {VersionLowerer(module, minorVersion).run()};
}

Diagnostics checkExtensions(std::span<const uint32_t> words, const TargetOptions& options) {
    Diagnostics errors;
    for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const uint32_t opcode = words[at] & spv::OpCodeMask;
        if (opcode == spv::OpCapability) continue;
        if (opcode != spv::OpExtension) break;
        const std::string name = textOf({words.subspan(at)}, 1);
        const auto allows = [&](const std::string& listed) {
            return listed == name || (listed == "KHR" && name.starts_with("SPV_KHR_"));
        };
        const auto hasIt = [&](const auto& core) {
            return core.first == name && core.second <= options.spirvMinorVersion;
        };
        // Asking for the HLSL decorations is asking for their extensions.
        if (name.starts_with("SPV_GOOGLE_") || std::any_of(std::begin(kCoreSince), std::end(kCoreSince), hasIt) ||
            std::any_of(options.extensions.begin(), options.extensions.end(), allows)) {
            continue;
        }
        errors.push_back(makeError(codes::kTargetFeature,
                                   fmt::format("the program needs the extension '{}', which is not allowed", name)));
    }
    return errors;
}

}  // namespace spvmix::backend
