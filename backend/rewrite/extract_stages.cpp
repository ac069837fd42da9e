// Marks what some entry points reach, and copies it with new ids.
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "backend/rewrite/rewrite.h"
#include "ir/types/stage_traits.h"

namespace spvmix::backend {
namespace {

using Instructions = std::vector<const Instruction*>;

class Extractor {
public:
    Extractor(const ParsedModule& module, StageMask stages)
        : module_(module), stages_(stages), definitions_(module.bound()), newIds_(module.bound()) {
        for (const Instruction& instruction : module.instructions) {
            if (instruction.result) definitions_[instruction.result] = &instruction;
        }
    }

    Words extract() {
        for (const Instruction& entry : module_.instructions) {
            if (entry.opcode != spv::OpEntryPoint) continue;
            const auto stage =
                ir::stageWhere(&ir::StageTraits::model, static_cast<spv::ExecutionModel>(entry.words[1]));
            if (stage && (stages_ & maskOf(*stage))) entryPoints_.push_back(&entry);
        }
        for (const Instruction* entry : entryPoints_) {
            for (const uint16_t place : module_.idsOf(*entry)) {
                if (!isPrivate(entry->words[place])) reach(entry->words[place]);
            }
        }
        // The list grows as calls are found.
        for (size_t i = 0; i < functions_.size(); ++i) reachBody(functions_[i]);
        for (const Instruction& record : module_.instructions) {
            constexpr size_t kVariableWord = 12;
            if (isRecord(record, NonSemanticShaderDebugInfo100DebugGlobalVariable) &&
                newIds_[record.words[kVariableWord]])
                reach(record.result);
        }
        write();
        return std::move(out_);
    }

private:
    bool isPrivate(uint32_t id) const {
        const Instruction* variable = definitions_[id];
        return variable && variable->opcode == spv::OpVariable && variable->words[3] == spv::StorageClassPrivate;
    }

    /// Outside functions, a linked module has no extended instructions but those of debug information.
    static bool isRecord(const Instruction& instruction, uint32_t kind) {
        return instruction.opcode == spv::OpExtInst && !instruction.function && instruction.words[4] == kind;
    }

    void reach(uint32_t id) {
        if (newIds_[id]) return;
        newIds_[id] = bound_++;
        const Instruction* definition = definitions_[id];
        if (!definition) return;
        if (definition->opcode == spv::OpFunction) functions_.push_back(definition);
        if (definition->function) return;
        reachOperands(*definition);
        if (definition->opcode != spv::OpString && definition->opcode != spv::OpExtInstImport) {
            declarations_.push_back(definition);
        }
        const bool isLast = definition == &module_.instructions.back();
        if (!isLast && isRecord(definition[1], NonSemanticShaderDebugInfo100DebugSourceContinued))
            reach(definition[1].result);
    }

    void reachOperands(const Instruction& instruction) {
        for (const uint16_t place : module_.idsOf(instruction)) reach(instruction.words[place]);
    }

    void reachBody(const Instruction* instruction) {
        const Instruction* end = module_.instructions.data() + module_.instructions.size();
        for (const uint32_t function = instruction->result; instruction != end && instruction->function == function;) {
            reachOperands(*instruction);
            code_.push_back(instruction++);
        }
    }

    /// Lists the instructions with one of `opcodes` whose first operand was reached, in its new order.
    Instructions about(std::initializer_list<spv::Op> opcodes) const {
        Instructions found;
        for (const Instruction& instruction : module_.instructions) {
            if (instruction.function) break;
            const bool matches = std::find(opcodes.begin(), opcodes.end(), instruction.opcode) != opcodes.end();
            if (matches && newIds_[instruction.words[1]]) found.push_back(&instruction);
        }
        std::stable_sort(found.begin(), found.end(), [&](const Instruction* a, const Instruction* b) {
            return newIds_[a->words[1]] < newIds_[b->words[1]];
        });
        return found;
    }

    /// Drops only the capabilities that commonly come from another stage, and that many devices lack.
    bool isNeeded(uint32_t capability, const Instructions& decorations) const {
        const auto uses = [&](spv::BuiltIn builtIn) {
            return std::any_of(decorations.begin(), decorations.end(), [&](const Instruction* decoration) {
                return decoration->opcode == spv::OpDecorate && decoration->words[2] == spv::DecorationBuiltIn &&
                       decoration->words[3] == builtIn;
            });
        };
        switch (capability) {
            case spv::CapabilityTessellation: return stages_ & (maskOf(Stage::TessControl) | maskOf(Stage::TessEval));
            case spv::CapabilityGeometry:
                return stages_ & maskOf(Stage::Geometry) || uses(spv::BuiltInPrimitiveId) || uses(spv::BuiltInLayer);
            case spv::CapabilityClipDistance: return uses(spv::BuiltInClipDistance);
            case spv::CapabilityCullDistance: return uses(spv::BuiltInCullDistance);
            case spv::CapabilityDemoteToHelperInvocation:
            case spv::CapabilityDerivativeControl:
            case spv::CapabilityInterpolationFunction: return stages_ & maskOf(Stage::Fragment);
            case spv::CapabilityFloat64:
                return std::any_of(declarations_.begin(), declarations_.end(), [](const Instruction* type) {
                    return type->opcode == spv::OpTypeFloat && type->words[2] == 64;
                });
            default: return true;
        }
    }

    void write() {
        const Instructions decorations = about({spv::OpDecorate, spv::OpMemberDecorate});
        out_.assign(module_.header.begin(), module_.header.end());
        out_[kBoundWord] = bound_;
        for (const Instruction& instruction : module_.instructions) {
            const uint32_t opcode = instruction.opcode;
            if (opcode == spv::OpEntryPoint) break;
            if (opcode == spv::OpCapability && !isNeeded(instruction.words[1], decorations)) continue;
            if (opcode != spv::OpExtInstImport || newIds_[instruction.result]) copy(instruction);
        }
        for (const Instruction* entry : entryPoints_) copyEntryPoint(*entry);
        copy(about({spv::OpExecutionMode}));
        copy(about({spv::OpString}));
        copySources();
        copy(about({spv::OpName, spv::OpMemberName}));
        copy(decorations);
        copy(declarations_);
        copy(code_);
    }

    void copySources() {
        bool isKept = false;
        for (const Instruction& instruction : module_.instructions) {
            if (instruction.opcode == spv::OpSource) {
                isKept = instruction.idCount == 0 || newIds_[instruction.words[3]];
            } else if (instruction.opcode != spv::OpSourceContinued) {
                continue;
            }
            if (isKept) copy(instruction);
        }
    }

    void copyEntryPoint(const Instruction& entry) {
        const auto start = static_cast<ptrdiff_t>(out_.size());
        copy(entry);
        const auto interfaceSize = static_cast<ptrdiff_t>(entry.idCount) - 1;
        out_.erase(std::remove(out_.end() - interfaceSize, out_.end(), 0U), out_.end());
        out_[start] = static_cast<uint32_t>(out_.size() - start) << spv::WordCountShift | spv::OpEntryPoint;
    }

    void copy(const Instruction& instruction) {
        const size_t start = out_.size();
        out_.insert(out_.end(), instruction.words.begin(), instruction.words.end());
        for (const uint16_t place : module_.idsOf(instruction)) out_[start + place] = newIds_[out_[start + place]];
    }

    void copy(const Instructions& instructions) {
        for (const Instruction* instruction : instructions) copy(*instruction);
    }

    const ParsedModule& module_;
    StageMask stages_;
    Instructions definitions_;  // By id.
    Words newIds_;              // 0 until reached.
    uint32_t bound_ = 1;
    Instructions entryPoints_;
    Instructions functions_;
    Instructions declarations_;
    Instructions code_;
    Words out_;
};

}  // namespace

Words extractStages(const ParsedModule& module, StageMask stages) {
    return Extractor(module, stages).extract();
}

Words strip(std::span<const uint32_t> words) {
    constexpr std::array kDebugOpcodes{
        spv::OpName,   spv::OpMemberName, spv::OpString,          spv::OpLine,
        spv::OpNoLine, spv::OpSource,     spv::OpSourceContinued, spv::OpModuleProcessed};
    Words kept;
    kept.reserve(words.size());
    for (size_t at = 0; at < words.size();) {
        const size_t length = at == 0 ? kHeaderWords : std::max(words[at] >> spv::WordCountShift, 1U);
        const auto instruction = words.subspan(at, std::min(length, words.size() - at));
        if (at == 0 || std::count(kDebugOpcodes.begin(), kDebugOpcodes.end(), words[at] & spv::OpCodeMask) == 0) {
            kept.insert(kept.end(), instruction.begin(), instruction.end());
        }
        at += length;
    }
    return kept;
}

}  // namespace spvmix::backend
