// Changes built-in values where they are loaded and stored.
#include <algorithm>
#include <bit>
#include <unordered_map>

#include "backend/adapt/adapt.h"
#include "backend/adapt/module_editor.h"

namespace spvmix::backend {
namespace {

class BuiltInAdjuster {
public:
    BuiltInAdjuster(const ParsedModule& module, const TargetOptions& options) : editor_(module) {
        for (const Instruction& instruction : module.instructions) {
            if (instruction.opcode != spv::OpDecorate || instruction.words[2] != spv::DecorationBuiltIn) continue;
            const uint32_t id = instruction.words[1];
            const auto builtIn = static_cast<spv::BuiltIn>(instruction.words[3]);
            const Instruction& variable = editor_.definition(id);
            if (builtIn == spv::BuiltInBaseInstance || builtIn == spv::BuiltInBaseVertex) bases_[builtIn] = id;
            if ((builtIn == spv::BuiltInPosition && options.invertY && variable.words[3] == spv::StorageClassOutput) ||
                (builtIn == spv::BuiltInFragCoord && options.dxPositionW) ||
                (builtIn == spv::BuiltInInstanceIndex && options.zeroBasedInstance) ||
                (builtIn == spv::BuiltInVertexIndex && options.zeroBasedVertex)) {
                pointers_[id] = {builtIn};
            }
        }
        // A hull stage hands its positions to the domain stage, which inverts them.
        for (const Instruction& entry : module.instructions) {
            if (entry.opcode != spv::OpEntryPoint || entry.words[1] != spv::ExecutionModelTessellationControl) continue;
            for (const uint16_t place : module.idsOf(entry)) pointers_.erase(entry.words[place]);
        }
    }

    Words run() {
        return editor_.edit([this](const Instruction& instruction) { return replace(instruction); });
    }

private:
    /// A built-in variable, or a part of one.
    struct Pointer {
        spv::BuiltIn builtIn = spv::BuiltInMax;
        uint32_t lastIndex = 0;
    };

    bool replace(const Instruction& instruction) {
        if (instruction.opcode == spv::OpEntryPoint) return addBases(instruction);
        const bool isStore = instruction.opcode == spv::OpStore;
        const bool isChain = instruction.opcode == spv::OpAccessChain;
        if (!isStore && !isChain && instruction.opcode != spv::OpLoad) return false;
        const uint32_t address = instruction.words[isStore ? 1 : 3];
        const auto found = pointers_.find(address);
        if (found == pointers_.end()) return false;
        const Pointer pointer = found->second;
        if (isChain) {
            pointers_[instruction.result] = {pointer.builtIn, instruction.words.back()};
            return false;
        }
        const uint32_t type = editor_.pointeeOf(address);
        if (isStore) {
            editor_.write(spv::OpStore, Words{address, adjust(instruction.words[2], type, pointer)});
        } else {
            const uint32_t loaded = editor_.value(spv::OpLoad, type, {address});
            editor_.value(spv::OpCopyObject, type, {adjust(loaded, type, pointer)}, instruction.result);
        }
        return true;
    }

    static spv::BuiltIn baseOf(spv::BuiltIn index) {
        if (index == spv::BuiltInInstanceIndex) return spv::BuiltInBaseInstance;
        return index == spv::BuiltInVertexIndex ? spv::BuiltInBaseVertex : spv::BuiltInMax;
    }

    /// Gives an entry point the base of each index that it reads.
    bool addBases(const Instruction& entry) {
        Words operands(entry.words.begin() + 1, entry.words.end());
        const std::span<const uint16_t> places = editor_.module().idsOf(entry);
        for (const uint16_t place : places) {
            const auto found = pointers_.find(entry.words[place]);
            const spv::BuiltIn builtIn = found == pointers_.end() ? spv::BuiltInMax : baseOf(found->second.builtIn);
            if (builtIn == spv::BuiltInMax) continue;
            uint32_t& base = bases_[builtIn];
            if (!base) {
                base = editor_.addVariable(spv::StorageClassInput, editor_.pointeeOf(found->first));
                editor_.annotate(spv::OpDecorate, {base, spv::DecorationBuiltIn, builtIn});
                editor_.require(spv::CapabilityDrawParameters);
            }
            const auto isBase = [&](uint16_t other) { return entry.words[other] == base; };
            if (std::none_of(places.begin(), places.end(), isBase)) operands.push_back(base);
        }
        editor_.write(spv::OpEntryPoint, operands);
        return true;
    }

    uint32_t adjust(uint32_t value, uint32_t type, Pointer pointer) {
        if (const spv::BuiltIn builtIn = baseOf(pointer.builtIn); builtIn != spv::BuiltInMax) {
            const uint32_t base = bases_[builtIn];
            const uint32_t baseType = base < editor_.module().bound() ? editor_.pointeeOf(base) : type;
            return editor_.value(spv::OpISub, type, {value, editor_.value(spv::OpLoad, baseType, {base})});
        }
        const uint32_t component = pointer.builtIn == spv::BuiltInPosition ? 1 : 3;
        const uint32_t opcode = editor_.definition(type).opcode;
        if (opcode == spv::OpTypeFloat) {
            const uint32_t wanted = editor_.constant(editor_.typeOf(pointer.lastIndex), {component});
            const uint32_t isIt =
                editor_.value(spv::OpIEqual, editor_.type(spv::OpTypeBool, {}), {pointer.lastIndex, wanted});
            return editor_.value(spv::OpSelect, type, {isIt, invert(value, type, pointer.builtIn), value});
        }
        const Words parts = editor_.partsOf(type);
        for (uint32_t i = 0; i < parts.size(); ++i) {
            if (opcode == spv::OpTypeVector && i != component) continue;
            const uint32_t part = editor_.value(spv::OpCompositeExtract, parts[i], {value, i});
            const uint32_t changed =
                opcode == spv::OpTypeVector ? invert(part, parts[i], pointer.builtIn) : adjust(part, parts[i], pointer);
            value = editor_.value(spv::OpCompositeInsert, type, {changed, value, i});
        }
        return value;
    }

    uint32_t invert(uint32_t value, uint32_t type, spv::BuiltIn builtIn) {
        if (builtIn == spv::BuiltInPosition) return editor_.value(spv::OpFNegate, type, {value});
        return editor_.value(spv::OpFDiv, type, {editor_.constant(type, {std::bit_cast<uint32_t>(1.0F)}), value});
    }

    ModuleEditor editor_;
    std::unordered_map<uint32_t, Pointer> pointers_;
    std::unordered_map<uint32_t, uint32_t> bases_;  // Variables, by built-in.
};

}  // namespace

Words adjustBuiltIns(const ParsedModule& module, const TargetOptions& options) {
    return BuiltInAdjuster(module, options).run();
}

}  // namespace spvmix::backend
