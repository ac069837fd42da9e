// Replaces a varying that is an array or a struct with one variable for each of its elements, at the same locations.
// The linker's entry points load and store varyings whole, or one vertex at a time, so those are the only uses.
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "backend/rewrite/rewrite.h"

namespace spvmix::backend {
namespace {

class VaryingSplitter {
public:
    VaryingSplitter(const ParsedModule& module, Stage stage, bool feedsArrays)
        : module_(module), stage_(stage), feedsArrays_(feedsArrays), definitions_(module.bound()) {
        for (const Instruction& instruction : module.instructions) {
            const std::span<const uint32_t> words = instruction.words;
            if (instruction.result) definitions_[instruction.result] = &instruction;
            if (instruction.opcode != spv::OpDecorate) continue;
            if (words[2] == spv::DecorationLocation) locations_.emplace(words[1], words[3]);
            if (words[2] == spv::DecorationPatch) patches_.insert(words[1]);
        }
    }

    Words split() {
        for (const Instruction& instruction : module_.instructions) {
            if (instruction.opcode == spv::OpVariable && locations_.contains(instruction.result)) plan(instruction);
        }
        out_.assign(module_.header.begin(), module_.header.end());
        for (const Instruction& instruction : module_.instructions) {
            if (!rewrite(instruction)) out_.insert(out_.end(), instruction.words.begin(), instruction.words.end());
        }
        out_[kBoundWord] = bound_;
        return std::move(out_);
    }

private:
    /// A scalar, vector or matrix inside a varying.
    struct Leaf {
        Words path;
        uint32_t type = 0;
        uint32_t location = 0;
        uint32_t variable = 0;
        uint32_t storedType = 0;  // `type`, or an array of it with an element for each vertex.
        uint32_t pointerType = 0;
    };

    struct Varying {
        uint32_t type = 0;
        uint32_t vertexCount = 0;  // The id of a constant, or 0 if the varying is not per vertex.
        std::vector<Leaf> leaves;
    };

    /// A varying, or one vertex of it.
    struct Pointer {
        const Varying* varying = nullptr;
        uint32_t vertex = 0;
    };

    std::span<const uint32_t> wordsOf(uint32_t id) const { return definitions_[id]->words; }

    /// The types of an array's elements or a struct's fields. Empty for any other type.
    Words partsOf(uint32_t type) const {
        const std::span<const uint32_t> words = wordsOf(type);
        Words parts;
        if (definitions_[type]->opcode == spv::OpTypeStruct) parts.assign(words.begin() + 2, words.end());
        if (definitions_[type]->opcode == spv::OpTypeArray) parts.assign(wordsOf(words[3])[3], words[2]);
        return parts;
    }

    void addLeaves(uint32_t type, const Words& path, uint32_t& location, std::vector<Leaf>& leaves) const {
        const Words parts = partsOf(type);
        for (uint32_t i = 0; i < parts.size(); ++i) {
            Words longer = path;
            longer.push_back(i);
            addLeaves(parts[i], longer, location, leaves);
        }
        if (!parts.empty()) return;
        leaves.push_back({path, type, location});
        location += definitions_[type]->opcode == spv::OpTypeMatrix ? wordsOf(type)[3] : 1;
    }

    void plan(const Instruction& variable) {
        const bool isInput = variable.words[3] == spv::StorageClassInput;
        if (stage_ == (isInput ? Stage::Vertex : Stage::Fragment)) return;
        const bool isPatch = patches_.contains(variable.result);
        const bool isPerVertex = !isPatch && (isInput ? stage_ != Stage::Fragment : stage_ == Stage::TessControl);
        Varying varying{wordsOf(variable.words[1])[3]};
        if (isPerVertex) varying = {wordsOf(varying.type)[2], wordsOf(varying.type)[3]};
        uint32_t location = locations_.at(variable.result);
        addLeaves(varying.type, {}, location, varying.leaves);

        // Both ends of a varying must have one type, so an output is split if the next stage's input is.
        const size_t allowedDepth = isPerVertex || (!isInput && !isPatch && feedsArrays_) ? 0 : 1;
        bool isAllowed = true;
        for (const Leaf& leaf : varying.leaves) isAllowed &= leaf.path.size() <= allowedDepth;
        if (isAllowed) return;
        for (Leaf& leaf : varying.leaves) {
            leaf.variable = bound_++;
            leaf.storedType = isPerVertex ? bound_++ : leaf.type;
            leaf.pointerType = bound_++;
        }
        pointers_[variable.result] = {&varyings_.emplace(variable.result, std::move(varying)).first->second};
    }

    void add(uint32_t opcode, Words operands, std::span<const uint32_t> more = {}) {
        operands.insert(operands.end(), more.begin(), more.end());
        out_.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
        out_.insert(out_.end(), operands.begin(), operands.end());
    }

    uint32_t addValue(uint32_t opcode, uint32_t type, uint32_t operand, std::span<const uint32_t> more = {}) {
        add(opcode, {type, bound_, operand}, more);
        return bound_++;
    }

    /// Returns false, having done nothing, if the instruction does not concern a varying that is split.
    bool rewrite(const Instruction& instruction) {
        const std::span<const uint32_t> words = instruction.words;
        if (instruction.opcode == spv::OpEntryPoint) {
            listVariables(instruction);
            return true;
        }
        const Pointer* pointer = nullptr;
        for (const uint16_t place : module_.idsOf(instruction)) {
            if (const auto found = pointers_.find(words[place]); found != pointers_.end()) pointer = &found->second;
        }
        if (!pointer) return false;
        const Varying& varying = *pointer->varying;
        switch (instruction.opcode) {
            case spv::OpName:
                for (const Leaf& leaf : varying.leaves) addName(leaf, reinterpret_cast<const char*>(&words[2]));
                break;
            case spv::OpDecorate:
                for (const Leaf& leaf : varying.leaves) {
                    const bool isLocation = words[2] == spv::DecorationLocation;
                    add(spv::OpDecorate, {leaf.variable, words[2]},
                        isLocation ? std::span(&leaf.location, 1) : words.subspan(3));
                }
                break;
            case spv::OpVariable: declare(varying, words[3]); break;
            case spv::OpAccessChain: pointers_[instruction.result] = {&varying, words[4]}; break;
            case spv::OpLoad: load(*pointer, words[1], instruction.result); break;
            case spv::OpStore:
                for (const Leaf& leaf : varying.leaves) {
                    const uint32_t value = addValue(spv::OpCompositeExtract, leaf.type, words[2], leaf.path);
                    add(spv::OpStore, {pointerTo(leaf, *pointer), value});
                }
                break;
            default: return false;
        }
        return true;
    }

    void listVariables(const Instruction& entry) {
        const size_t listStart = entry.words.size() - (entry.idCount - 1);
        Words listed;
        for (const uint32_t id : entry.words.subspan(listStart)) {
            if (const auto found = varyings_.find(id); found != varyings_.end()) {
                for (const Leaf& leaf : found->second.leaves) listed.push_back(leaf.variable);
            } else {
                listed.push_back(id);
            }
        }
        const std::span<const uint32_t> head = entry.words.subspan(1, listStart - 1);
        add(spv::OpEntryPoint, {head.begin(), head.end()}, listed);
    }

    void addName(const Leaf& leaf, std::string name) {
        for (const uint32_t index : leaf.path) name += '_' + std::to_string(index);
        Words packed(name.size() / 4 + 1);
        name.copy(reinterpret_cast<char*>(packed.data()), name.size());
        add(spv::OpName, {leaf.variable}, packed);
    }

    void declare(const Varying& varying, uint32_t storage) {
        for (const Leaf& leaf : varying.leaves) {
            uint32_t variableType = leaf.pointerType;
            add(spv::OpTypePointer, {leaf.pointerType, storage, leaf.type});
            if (varying.vertexCount) {
                variableType = bound_++;
                add(spv::OpTypeArray, {leaf.storedType, leaf.type, varying.vertexCount});
                add(spv::OpTypePointer, {variableType, storage, leaf.storedType});
            }
            add(spv::OpVariable, {variableType, leaf.variable, storage});
        }
    }

    uint32_t pointerTo(const Leaf& leaf, const Pointer& pointer) {
        if (!pointer.vertex) return leaf.variable;
        return addValue(spv::OpAccessChain, leaf.pointerType, leaf.variable, std::span(&pointer.vertex, 1));
    }

    void load(const Pointer& pointer, uint32_t type, uint32_t result) {
        const Varying& varying = *pointer.varying;
        const bool isEveryVertex = varying.vertexCount && !pointer.vertex;
        Words loaded;
        loaded.reserve(varying.leaves.size());
        for (const Leaf& leaf : varying.leaves) {
            loaded.push_back(
                addValue(spv::OpLoad, isEveryVertex ? leaf.storedType : leaf.type, pointerTo(leaf, pointer)));
        }
        Words values;
        if (!isEveryVertex) values = loaded;
        for (uint32_t vertex = 0; isEveryVertex && vertex < wordsOf(varying.vertexCount)[3]; ++vertex) {
            for (size_t i = 0; i < loaded.size(); ++i) {
                values.push_back(
                    addValue(spv::OpCompositeExtract, varying.leaves[i].type, loaded[i], std::span(&vertex, 1)));
            }
        }
        const uint32_t* next = values.data();
        add(spv::OpCopyObject, {type, result, assemble(type, next)});
    }

    /// Builds a value of `type`, taking one id from `next` for each of its leaves.
    uint32_t assemble(uint32_t type, const uint32_t*& next) {
        Words parts = partsOf(type);
        if (parts.empty()) return *next++;
        for (uint32_t& part : parts) part = assemble(part, next);
        return addValue(spv::OpCompositeConstruct, type, parts.front(), std::span(parts).subspan(1));
    }

    const ParsedModule& module_;
    Stage stage_;
    bool feedsArrays_;
    uint32_t bound_ = module_.bound();
    std::vector<const Instruction*> definitions_;  // By id.
    std::unordered_map<uint32_t, uint32_t> locations_;
    std::unordered_set<uint32_t> patches_;
    std::unordered_map<uint32_t, Varying> varyings_;
    std::unordered_map<uint32_t, Pointer> pointers_;
    Words out_;
};

}  // namespace

Words splitVaryings(const ParsedModule& module, Stage stage, Stage nextStage) {
    return VaryingSplitter(module, stage, nextStage != Stage::Fragment).split();
}

}  // namespace spvmix::backend
