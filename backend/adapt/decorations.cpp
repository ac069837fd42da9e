// Steps that change what a module declares, and none of its code.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "backend/adapt/adapt.h"
#include "backend/adapt/module_editor.h"
#include "backend/codes.h"
#include "support/diagnostics.h"

namespace spvmix::backend {
namespace {

bool canBeFused(uint32_t opcode) {
    return opcode == spv::OpFAdd || opcode == spv::OpFSub || opcode == spv::OpFMul || opcode == spv::OpFDiv ||
           opcode == spv::OpFRem || (opcode >= spv::OpFMod && opcode <= spv::OpDot);
}

/// What a module says of one global variable.
struct VariableFacts {
    std::string name;
    std::unordered_map<uint32_t, uint32_t> decorations;

    uint32_t operator[](spv::Decoration decoration) const {
        const auto found = decorations.find(decoration);
        return found == decorations.end() ? UINT32_MAX : found->second;
    }
};

constexpr std::pair<spv::BuiltIn, std::string_view> kBuiltInSemantics[] = {
    {spv::BuiltInPosition, "SV_Position"},
    {spv::BuiltInFragCoord, "SV_Position"},
    {spv::BuiltInVertexIndex, "SV_VertexID"},
    {spv::BuiltInInstanceIndex, "SV_InstanceID"},
    {spv::BuiltInPrimitiveId, "SV_PrimitiveID"},
    {spv::BuiltInFrontFacing, "SV_IsFrontFace"},
    {spv::BuiltInFragDepth, "SV_Depth"},
    {spv::BuiltInSampleId, "SV_SampleIndex"},
    {spv::BuiltInSampleMask, "SV_Coverage"},
    {spv::BuiltInClipDistance, "SV_ClipDistance"},
    {spv::BuiltInCullDistance, "SV_CullDistance"},
    {spv::BuiltInLayer, "SV_RenderTargetArrayIndex"},
    {spv::BuiltInViewportIndex, "SV_ViewportArrayIndex"},
    {spv::BuiltInViewIndex, "SV_ViewID"},
    {spv::BuiltInTessCoord, "SV_DomainLocation"},
    {spv::BuiltInTessLevelOuter, "SV_TessFactor"},
    {spv::BuiltInTessLevelInner, "SV_InsideTessFactor"},
    {spv::BuiltInGlobalInvocationId, "SV_DispatchThreadID"},
    {spv::BuiltInWorkgroupId, "SV_GroupID"},
    {spv::BuiltInLocalInvocationId, "SV_GroupThreadID"},
    {spv::BuiltInLocalInvocationIndex, "SV_GroupIndex"},
};

/// Empty if it is not known. `listed` are the varyings that reflection has for this side of this stage.
std::string semanticOf(const VariableFacts& facts, std::span<const Varying> listed) {
    for (const auto& [builtIn, semantic] : kBuiltInSemantics) {
        if (facts[spv::DecorationBuiltIn] == builtIn) return std::string(semantic);
    }
    for (const Varying& varying : listed) {
        if (varying.location == facts[spv::DecorationLocation]) return std::string(varying.semantic);
    }
    // Plain HLSL names each varying after its semantic.
    const bool hasSemantic = facts.name.starts_with("in.") || facts.name.starts_with("out.");
    return hasSemantic ? facts.name.substr(facts.name.rfind('.') + 1) : std::string();
}

/// Empty for what DXC gives none, such as a sampler.
std::string userTypeOf(const Resource& resource) {
    const std::string element = toText(resource.element);
    const char* access = resource.isWritable ? "rw" : "";
    switch (resource.kind) {
        case ResourceKind::Texture:
        case ResourceKind::Image: {
            constexpr std::array<std::string_view, 5> kShapes{"", "1d", "2d", "3d", "cube"};
            return fmt::format("{}texture{}{}{}:<{}>", access, kShapes[static_cast<size_t>(resource.shape)],
                               resource.isMultisampled ? "ms" : "", resource.isLayered ? "array" : "", element);
        }
        case ResourceKind::TexelBuffer:
        case ResourceKind::StorageTexelBuffer: return fmt::format("{}buffer:<{}>", access, element);
        case ResourceKind::StorageBuffer:
            if (resource.bufferKind == BufferKind::ByteAddress) return fmt::format("{}byteaddressbuffer", access);
            if (resource.bufferKind == BufferKind::Append) access = "append";
            if (resource.bufferKind == BufferKind::Consume) access = "consume";
            return fmt::format("{}structuredbuffer:<{}>", access, element);
        default: return {};
    }
}

class HlslDecorator {
public:
    HlslDecorator(const ParsedModule& module, const Reflection& reflection) : editor_(module), reflection_(reflection) {
        for (const Instruction& instruction : module.instructions) {
            if (instruction.opcode == spv::OpName) facts_[instruction.words[1]].name = textOf(instruction, 2);
            if (instruction.opcode != spv::OpDecorate) continue;
            facts_[instruction.words[1]].decorations[instruction.words[2]] = instruction.words.back();
        }
    }

    Words run() {
        for (const auto& [id, facts] : facts_) {
            if (facts[spv::DecorationBinding] == UINT32_MAX) continue;
            descriptors_.emplace(std::pair(facts[spv::DecorationDescriptorSet], facts[spv::DecorationBinding]), id);
        }
        for (const Instruction& instruction : editor_.module().instructions) {
            if (instruction.opcode == spv::OpEntryPoint) addSemantics(instruction);
        }
        for (const ConstantBuffer& buffer : reflection_.constantBuffers) {
            addType(find(buffer.set, buffer.binding, spv::StorageClassUniform), "cbuffer");
        }
        std::unordered_map<std::string_view, uint32_t> buffers;
        for (const Resource& resource : reflection_.resources) {
            const bool isBuffer = resource.kind == ResourceKind::StorageBuffer;
            const uint32_t id = find(resource.set, resource.binding,
                                     isBuffer ? spv::StorageClassStorageBuffer : spv::StorageClassUniformConstant);
            if (isBuffer && id) buffers.emplace(resource.key, id);
            if (!resource.key.ends_with(kCounter)) addType(id, userTypeOf(resource));
        }
        for (const Resource& resource : reflection_.resources) {
            if (!resource.key.ends_with(kCounter)) continue;
            const uint32_t buffer = buffers[resource.key.substr(0, resource.key.size() - kCounter.size())];
            const uint32_t counter = buffers[resource.key];
            if (buffer && counter) editor_.annotate(spv::OpDecorateId, {buffer, spv::DecorationCounterBuffer, counter});
        }
        return editor_.edit();
    }

private:
    static constexpr std::string_view kCounter = ".Counter";

    /// 0 if the module has none, as when it holds another stage.
    uint32_t find(uint32_t set, uint32_t binding, spv::StorageClass storage) const {
        for (auto [each, end] = descriptors_.equal_range({set, binding}); each != end; ++each) {
            const uint32_t id = each->second;
            const bool isSampler = editor_.definition(editor_.pointeeOf(id)).opcode == spv::OpTypeSampler;
            if (editor_.definition(id).words[3] == storage && !isSampler && !decorated_.contains(id)) return id;
        }
        return 0;
    }

    void addType(uint32_t id, std::string_view type) {
        if (!id || type.empty()) return;
        decorated_.insert(id);
        editor_.requireExtension("SPV_GOOGLE_user_type");
        editor_.annotate(spv::OpDecorateString, {id, spv::DecorationUserTypeGOOGLE}, type);
    }

    void addSemantics(const Instruction& entry) {
        for (const uint16_t place : editor_.module().idsOf(entry).subspan(1)) {
            const uint32_t id = entry.words[place];
            const uint32_t storage = editor_.definition(id).words[3];
            if (storage != spv::StorageClassInput && storage != spv::StorageClassOutput) continue;
            const bool isInput = storage == spv::StorageClassInput;
            std::span<const Varying> listed;
            if (isInput && entry.words[1] == spv::ExecutionModelVertex) listed = reflection_.vertexInputs;
            if (!isInput && entry.words[1] == spv::ExecutionModelFragment) listed = reflection_.colourTargets;
            const std::string semantic = semanticOf(facts_[id], listed);
            if (semantic.empty() || !decorated_.insert(id).second) continue;
            editor_.annotate(spv::OpDecorateString, {id, spv::DecorationUserSemantic}, semantic);
        }
    }

    ModuleEditor editor_;
    const Reflection& reflection_;
    std::map<uint32_t, VariableFacts> facts_;
    std::multimap<std::pair<uint32_t, uint32_t>, uint32_t> descriptors_;  // Variables, by set and binding.
    std::set<uint32_t> decorated_;
};

}  // namespace

Words makeFloatsStrict(const ParsedModule& module) {
    ModuleEditor editor(module);
    std::vector<bool> isMarked(module.bound());
    Words entries;
    for (const Instruction& instruction : module.instructions) {
        if (instruction.opcode == spv::OpEntryPoint) entries.push_back(instruction.words[2]);
        if (instruction.opcode == spv::OpDecorate && instruction.words[2] == spv::DecorationNoContraction) {
            isMarked[instruction.words[1]] = true;
        }
        if (canBeFused(instruction.opcode) && !isMarked[instruction.result]) {
            editor.annotate(spv::OpDecorate, {instruction.result, spv::DecorationNoContraction});
        }
        if (instruction.opcode != spv::OpTypeFloat) continue;
        editor.require(spv::CapabilitySignedZeroInfNanPreserve);
        for (const uint32_t entry : entries) {
            editor.addMode({entry, spv::ExecutionModeSignedZeroInfNanPreserve, instruction.words[2]});
        }
    }
    return editor.edit();
}

Words addHlslDecorations(const ParsedModule& module, const Reflection& reflection) {
    return HlslDecorator(module, reflection).run();
}

Words nameBuffers(const ParsedModule& module) {
    ModuleEditor editor(module);
    std::vector<bool> isNamed(module.bound());
    std::unordered_map<uint32_t, uint32_t> variableOfBlock;
    for (const Instruction& instruction : module.instructions) {
        if (instruction.opcode == spv::OpName) isNamed[instruction.words[1]] = true;
        if (instruction.opcode != spv::OpVariable || isNamed[instruction.result]) continue;
        if (instruction.words[3] == spv::StorageClassUniform || instruction.words[3] == spv::StorageClassPushConstant) {
            variableOfBlock.emplace(editor.pointeeOf(instruction.result), instruction.result);
        }
    }
    return editor.edit([&](const Instruction& name) {
        const auto found = name.opcode == spv::OpName ? variableOfBlock.find(name.words[1]) : variableOfBlock.end();
        if (found != variableOfBlock.end()) {
            Words operands(name.words.begin() + 1, name.words.end());
            operands[0] = found->second;
            editor.write(spv::OpName, operands);
        }
        return false;
    });
}

Result<Words> renameEntryPoints(const ParsedModule& module, std::string_view name) {
    constexpr size_t kMaxNameLength = 1024;
    const auto refuse = [](std::string message) {
        return Result<Words>{.diagnostics = {makeError(codes::kTargetOption, std::move(message))}};
    };
    if (name.size() > kMaxNameLength || name.find('\0') != std::string_view::npos) {
        return refuse("an entry point's name can have at most 1024 bytes, and none that is zero");
    }
    ModuleEditor editor(module);
    std::set<uint32_t> models;
    bool areDistinct = true;
    Words words = editor.edit([&](const Instruction& entry) {
        if (entry.opcode != spv::OpEntryPoint) return false;
        areDistinct &= models.insert(entry.words[1]).second;
        Words operands = wordsOf(name);
        operands.insert(operands.begin(), {entry.words[1], entry.words[2]});
        for (const uint16_t place : module.idsOf(entry).subspan(1)) operands.push_back(entry.words[place]);
        editor.write(spv::OpEntryPoint, operands);
        return true;
    });
    if (!areDistinct) return refuse(fmt::format("two entry points of one stage cannot both be named '{}'", name));
    return {std::move(words)};
}

}  // namespace spvmix::backend
