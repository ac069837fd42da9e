// Writes a function's words, relocations and steps. Where globals and symbols start in the id map is known only at the
// end, so until then an id carries its kind in its top bits.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "ir/fragment/fragment.h"
#include "support/hash_index.h"

namespace spvmix::ir::tac {

/// The globals of one fragment, each once.
class GlobalTable {
public:
    explicit GlobalTable(Table<Global>& globals) : globals_(globals) {}

    uint32_t type(const Type& type, Storage pointer = Storage::None);
    uint32_t constant(const Constant& value);
    uint32_t other(GlobalKind kind, uint32_t file = 0);

    const Global& operator[](uint32_t index) const { return globals_[index]; }
    /// The place of a global in `function.globals`, to which it is added if need be.
    uint32_t placeIn(ir::Function& function, uint32_t global);

private:
    template <class Make>
    uint32_t intern(Hash key, Make make);

    Table<Global>& globals_;
    HashIndex index_;
    std::vector<uint32_t> lastPlaces_;
};

struct Id {
    uint32_t tagged = kNone;
};

class WordWriter {
public:
    WordWriter(GlobalTable& globals, std::span<Symbol> symbols, ir::Function& out)
        : globals_(globals), symbols_(symbols), out_(out) {}

    Id newLocal() { return {out_.localCount++}; }
    Id type(const Type& type, Storage pointer = Storage::None) { return global(globals_.type(type, pointer)); }
    Id constant(const Constant& value) { return global(globals_.constant(value)); }
    Id other(GlobalKind kind, uint32_t file = 0) { return global(globals_.other(kind, file)); }
    Id symbol(uint32_t index);

    /// Starts an instruction, to which `add` can append.
    template <class... Operands>
    void begin(spv::Op opcode, Operands... operands) {
        start_ = position();
        out_.words.push_back(1U << spv::WordCountShift | opcode);
        (add(operands), ...);
    }
    void add(uint32_t literal) {
        out_.words[start_] += 1U << spv::WordCountShift;
        out_.words.push_back(literal);
    }
    void add(Id id) {
        out_.relocations.push_back(position());
        add(id.tagged);
    }
    uint32_t position() const { return static_cast<uint32_t>(out_.words.size()); }
    void replace(uint32_t position, Id id) { out_.words[position] = id.tagged; }

    /// A late step, whose ids are those of an `Id`. Its `words` will be empty, and start where it happens.
    void addStep(Step step);
    void enterRegion(uint32_t region);
    void leaveRegion();

    /// Settles every id, and the facts that follow from the words.
    void finish();

private:
    Id global(uint32_t index);
    void endCopy();
    uint32_t settled(uint32_t tagged) const;
    void settleSteps();
    Hash contentHash() const;

    GlobalTable& globals_;
    std::span<Symbol> symbols_;
    ir::Function& out_;
    uint32_t start_ = 0;
    Step copied_;                                   // The latest `Copy`.
    std::vector<uint32_t> openRegions_;             // But for region 0.
    std::vector<std::pair<uint32_t, Step>> steps_;  // In text order, with their regions.
};

}  // namespace spvmix::ir::tac
