// Reads the code that a link has emitted. The words may come from a damaged fragment, so nothing here trusts them.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ir/spirv/module_writer.h"

namespace spvmix::mixer {

/// One instruction, in its section. A word that it lacks reads as 0, which is no id.
struct Instruction {
    std::span<uint32_t> words;

    uint32_t operator[](size_t index) const { return index < words.size() ? words[index] : 0; }
    spv::Op opcode() const { return static_cast<spv::Op>((*this)[0] & spv::OpCodeMask); }
    bool is(spv::Op other) const { return opcode() == other; }
};

template <class Visit>
void forEachInstruction(const ir::Section& section, const Visit& visit) {
    for (std::span<uint32_t> rest = section.span(); !rest.empty();) {
        const size_t count = std::clamp<size_t>(rest[0] >> spv::WordCountShift, 1, rest.size());
        visit(Instruction{rest.first(count)});
        rest = rest.subspan(count);
    }
}

/// Removes the instructions for which `keeps` returns false. It may change an instruction, but not its length.
template <class Keeps>
void filterInstructions(ir::Section& section, const Keeps& keeps) {
    uint32_t* end = section.begin();
    forEachInstruction(section, [&](Instruction instruction) {
        if (!keeps(instruction)) return;
        if (end != instruction.words.data()) std::copy(instruction.words.begin(), instruction.words.end(), end);
        end += instruction.words.size();
    });
    section.truncate(end);
}

/// Which ids feed which, through operands, memory, arguments and results. It ignores the order of instructions and the
/// parts of a variable, so it finds every real path and some others.
class ValueFlow {
public:
    enum class Direction : uint8_t { ToUsers, ToSources, Both };

    explicit ValueFlow(const ir::ModuleWriter& writer);

    uint32_t idBound() const { return static_cast<uint32_t>(nodes_.size()); }
    /// Empty for what is no type, constant, variable or value.
    Instruction definitionOf(uint32_t id) const { return id < nodes_.size() ? nodes_[id].definition : Instruction(); }
    Instruction typeOf(uint32_t value) const { return definitionOf(definitionOf(value)[1]); }

    /// Calls `enter` with `root`, and then with each neighbour of an id for which it returned true.
    template <class Enter>
    void spread(uint32_t root, Direction direction, const Enter& enter) const {
        std::vector<uint32_t> pending{root};
        while (!pending.empty()) {
            const uint32_t id = pending.back();
            pending.pop_back();
            if (id >= nodes_.size() || !enter(id)) continue;
            for (uint32_t at = nodes_[id].lastEdge; at != ir::kNone; at = edges_[at].previous)
                if (direction == Direction::Both || direction == edges_[at].direction) pending.push_back(edges_[at].id);
        }
    }

private:
    struct Node {
        Instruction definition;
        uint32_t lastEdge = ir::kNone;
        uint32_t variable = 0;       // Of an access chain: what it points into.
        uint32_t nextParameter = 0;  // Of a function, its first; of a parameter, the one after it.
    };

    struct Edge {
        uint32_t id;
        uint32_t previous;
        Direction direction;
    };

    void connect(uint32_t source, uint32_t user);
    void addOperation(Instruction instruction);
    void addCall(Instruction call);
    uint32_t variableOf(uint32_t pointer) const;

    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
    uint32_t function_ = 0;
    uint32_t lastParameter_ = 0;
};

}  // namespace spvmix::mixer
