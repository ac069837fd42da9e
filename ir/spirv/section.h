#pragma once

#include <spirv/unified1/spirv.hpp>

#include <initializer_list>

#include "support/arena.h"

namespace spvmix::ir {

/// The instructions of one part of a SPIR-V module.
class Section : public ArenaVector<uint32_t> {
public:
    using ArenaVector::ArenaVector;

    static constexpr size_t kMaxWords = 0xFFFF;

    template <class... Words>
    void add(spv::Op opcode, Words... operands) {
        uint32_t* out = extend(1 + sizeof...(operands));
        *out = header(opcode, 1 + sizeof...(operands));
        ((*++out = static_cast<uint32_t>(operands)), ...);
    }

    void addWithList(spv::Op opcode, std::initializer_list<uint32_t> first, std::span<const uint32_t> rest) {
        push(header(opcode, 1 + first.size() + rest.size()));
        append(first);
        append(rest);
    }

    /// Text that would make the instruction too long is cut.
    void addWithText(spv::Op opcode, std::initializer_list<uint32_t> before, std::string_view text,
                     std::span<const uint32_t> after = {}) {
        const size_t others = 1 + before.size() + after.size();
        text = text.substr(0, (kMaxWords - others) * 4 - 1);
        const size_t textWords = text.size() / 4 + 1;
        uint32_t* out = extend(others + textWords);
        *out++ = header(opcode, others + textWords);
        for (const uint32_t word : before) *out++ = word;
        out[textWords - 1] = 0;
        if (!text.empty()) std::memcpy(out, text.data(), text.size());
        std::copy(after.begin(), after.end(), out + textWords);
    }

private:
    static uint32_t header(spv::Op opcode, size_t words) {
        assert(words <= kMaxWords);
        return static_cast<uint32_t>(words) << spv::WordCountShift | opcode;
    }
};

}  // namespace spvmix::ir
