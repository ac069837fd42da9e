// A module's instructions, with the places of their ids, so that it can be cut up without the optimiser's heavy IR.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace spvmix::backend {

using Words = std::vector<uint32_t>;

inline constexpr size_t kHeaderWords = 5;
inline constexpr size_t kBoundWord = 3;

struct Instruction {
    std::span<const uint32_t> words;
    uint32_t opcode = 0;
    uint32_t result = 0;
    uint32_t function = 0;  // The id of the function that it is part of, if any.
    uint32_t firstId = 0;
    uint32_t idCount = 0;
};

struct ParsedModule {
    /// Splits a module into instructions, which point into `words`. Returns nothing if they are malformed.
    static std::optional<ParsedModule> parse(std::span<const uint32_t> words);

    uint32_t bound() const { return header[kBoundWord]; }
    /// The indices in `instruction.words` of its ids, the result's too.
    std::span<const uint16_t> idsOf(const Instruction& instruction) const {
        return std::span(idPlaces).subspan(instruction.firstId, instruction.idCount);
    }

    std::span<const uint32_t> header;
    std::vector<Instruction> instructions;
    std::vector<uint16_t> idPlaces;
};

}  // namespace spvmix::backend
