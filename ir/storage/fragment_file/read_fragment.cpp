// Reads the tables, checks them, and then takes each function's words from the module's own functions.
#include <fmt/core.h>

#include <algorithm>

#include "ir/codes.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "ir/storage/fragment_file/table_archives.h"
#include "ir/storage/v1/v1.h"
#include "support/diagnostics.h"

namespace spvmix::ir {
namespace fragment_file {
namespace {

using storage::TableValue;
using Words = std::span<const uint32_t>;

constexpr size_t kHeaderWords = 5;

uint32_t opcodeOf(Words instruction) {
    return instruction.empty() ? UINT32_MAX : instruction[0] & spv::OpCodeMask;
}

/// Empty at the end, and where the length is impossible.
Words firstInstruction(Words words) {
    const size_t length = words.empty() ? 0 : words[0] >> spv::WordCountShift;
    return words.first(length <= words.size() ? length : 0);
}

std::string_view textOf(Words words) {
    const std::string_view padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return padded.substr(0, padded.find('\0'));
}

Result<Fragment> refusal(std::string_view code, std::string message) {
    return {std::nullopt, {makeError(code, std::move(message))}};
}

Result<Fragment> damaged() {
    return refusal(codes::kInvalidFragment, "the fragment is damaged or cut off; compile it again");
}

class FragmentReader {
public:
    explicit FragmentReader(Words words) : words_(words) {}

    Result<Fragment> run() {
        if (words_.size() >= kHeaderWords && words_[0] == spv::MagicNumber) scanDeclarations();
        if (version_.empty()) return refusal(codes::kInvalidFragment, "the file is not a fragment, or is cut off");
        const bool isV1 = version_ == std::to_string(v1::kFragmentVersion);
        if (!isV1 && version_ != std::to_string(kVersion)) {
            return refusal(
                codes::kFragmentVersion,
                fmt::format(
                    "the fragment has format version {}, but this spvmix reads versions up to {}; compile it again",
                    version_.substr(0, 10), kVersion));
        }
        if (!hasRightChecksum()) return damaged();

        Fragment fragment;
        std::vector<Placement> placements;
        storage::TableInput input(operands_, values_, words_.size());
        if (isV1) {
            v1::readTables(input, fragment, placements);
        } else if (std::string need = readTables(input, fragment, placements); !need.empty()) {
            return refusal(codes::kFragmentVersion, std::move(need));
        }
        if (!input.isSound() || !input.isAtEnd() || !readCode(fragment, placements)) return damaged();
        return {std::move(fragment)};
    }

private:
    Words take() {
        const Words instruction = firstInstruction(rest_);
        rest_ = rest_.subspan(instruction.size());
        return instruction;
    }

    void define(uint32_t id, TableValue value) {
        if (id < values_.size()) values_[id] = value;
    }

    void scanDeclarations() {
        values_.resize(std::min<size_t>(words_[3], words_.size()));
        operands_.reserve(words_.size());
        rest_ = words_.subspan(kHeaderWords);
        while (!firstInstruction(rest_).empty() && opcodeOf(rest_) != spv::OpFunction) {
            const Words instruction = take();
            const uint32_t opcode = opcodeOf(instruction);
            if (opcode == spv::OpConstant && instruction.size() == 4) {
                define(instruction[2], {nullptr, instruction[3], true});
            } else if (opcode == spv::OpExtInst && instruction.size() > 5 && instruction[3] == set_) {
                operands_.insert(operands_.end(), instruction.begin() + 5, instruction.end());
            } else if (opcode == spv::OpString && instruction.size() > 2) {
                if (firstString_.empty()) firstString_ = instruction.subspan(2);
                const std::string_view text = textOf(instruction.subspan(2));
                define(instruction[1], {text.data(), static_cast<uint32_t>(text.size()), true});
            } else if (opcode == spv::OpExtInstImport && instruction.size() > 2 &&
                       textOf(instruction.subspan(2)).starts_with(kSetPrefix)) {
                set_ = instruction[1];
                version_ = textOf(instruction.subspan(2)).substr(kSetPrefix.size());
            }
        }
    }

    bool hasRightChecksum() const {
        if (firstString_.size() < kChecksumPrefix.size() / 4 + kChecksumWords) return false;
        const Words digits = firstString_.subspan(kChecksumPrefix.size() / 4, kChecksumWords);
        return textOf(digits) == checksumOf(words_, digits.data() - words_.data());
    }

    bool readCode(Fragment& fragment, const std::vector<Placement>& placements) {
        if (placements.size() != fragment.functions.size() || !isConsistent(fragment) || !hasRightKinds(fragment))
            return false;
        for (Global& global : fragment.globals) {
            if (global.kind == GlobalKind::Type) global.hash = global.value.type.spirvHash();
            if (global.kind == GlobalKind::Constant) global.hash = hashConstant(global.value.type, global.value.lanes);
        }
        fragment.index = indexDeclarations(fragment);

        indices_.assign(values_.size(), kNone);
        for (size_t i = 0; i < placements.size() && isSound_; ++i) readFunction(fragment.functions[i], placements[i]);
        return isSound_ && rest_.empty();
    }

    bool require(bool condition) {
        isSound_ = isSound_ && condition;
        return isSound_;
    }

    void readFunction(Function& function, const Placement& placement) {
        if (!require(mapIds(function, placement) && skipTo(placement.firstLocal))) return;
        size_t relocationCount = 0;
        mapSymbols(function, placement, 0, true);
        auto visit = [&](Step& step, bool isEnd) {
            if (!isSound_) return;
            if (step.kind == StepKind::Copy) {
                require(step.relocations.first == relocationCount && readCopy(function, step));
                relocationCount += step.relocations.count;
            } else if (step.kind == StepKind::Foreach) {
                require(opcodeOf(take()) == spv::OpExtInst);
                mapSymbols(function, placement, step.a, !isEnd);
            } else {
                require(readLateStep(step, function.localCount));
            }
        };
        walkSteps(function.steps, function.regions, 0, visit);
        require(!function.words.empty() && function.words.back() == (1U << spv::WordCountShift | spv::OpFunctionEnd));
        for (const uint32_t id : placement.others) indices_[id] = kNone;
        std::fill_n(indices_.begin() + placement.firstLocal, function.localCount, kNone);
    }

    /// Those of its globals and locals.
    bool mapIds(const Function& function, const Placement& placement) {
        localsSoFar_ += function.localCount;
        if (placement.others.size() != function.globals.size() + function.symbols.size() ||
            uint64_t{placement.firstLocal} + function.localCount > indices_.size() || localsSoFar_ > indices_.size() ||
            std::any_of(placement.others.begin(), placement.others.end(),
                        [&](uint32_t id) { return id >= indices_.size(); })) {
            return false;
        }
        for (uint32_t i = 0; i < function.globals.size(); ++i) indices_[placement.others[i]] = function.localCount + i;
        for (uint32_t i = 0; i < function.localCount; ++i) indices_[placement.firstLocal + i] = i;
        return true;
    }

    /// A link sets a symbol's place in the id map only while it copies the symbol's region. At any other time the
    /// place holds whatever was in that memory, so the code must not be able to name it.
    void mapSymbols(const Function& function, const Placement& placement, uint32_t region, bool isOpen) {
        const Range symbols = function.regions[region].symbols;
        for (uint32_t i = symbols.first; i < symbols.end(); ++i) {
            if (function.symbols[i].isInCode)
                indices_[placement.others[function.globals.size() + i]] = isOpen ? function.firstSymbolId() + i : kNone;
        }
    }

    bool skipTo(uint32_t function) {
        for (Words next = firstInstruction(rest_); !next.empty(); next = firstInstruction(rest_)) {
            if (opcodeOf(next) == spv::OpFunction && next.size() == 5 && next[2] == function) return true;
            take();
        }
        return false;
    }

    /// From an id of the module to one of the function.
    uint32_t indexOf(uint32_t id) { return require(id < indices_.size() && indices_[id] != kNone) ? indices_[id] : 0; }

    bool readCopy(Function& function, const Step& step) {
        if (step.words.first != function.words.size() || step.words.count > rest_.size()) return false;
        function.words.insert(function.words.end(), rest_.begin(), rest_.begin() + step.words.count);
        rest_ = rest_.subspan(step.words.count);
        for (const uint32_t position : step.relocations.of(function.relocations)) {
            if (position < step.words.first || position >= step.words.end()) return false;
            function.words[position] = indexOf(function.words[position]);
        }
        return true;
    }

    bool readLateStep(Step& step, uint32_t localCount) {
        const Words call = take();
        const size_t argumentCount =
            step.kind == StepKind::LoadStreams ? 0 : (step.kind == StepKind::CombineStreams ? 2 : 1);
        if (opcodeOf(call) != spv::OpFunctionCall || call.size() != 4 + argumentCount) return false;
        if (hasResult(step)) step.result = indexOf(call[2]);
        if (argumentCount > 0) step.a = indexOf(call[4]);
        if (argumentCount > 1) step.b = indexOf(call[5]);
        return step.result < localCount;
    }

    Words words_;
    Words rest_;
    uint32_t set_ = 0;
    std::string_view version_;
    Words firstString_;
    std::vector<TableValue> values_;  // By id.
    std::vector<uint32_t> operands_;  // Of all the tables.
    std::vector<uint32_t> indices_;   // By id: its place in the id map of the function being read.
    uint64_t localsSoFar_ = 0;
    bool isSound_ = true;
};

}  // namespace
}  // namespace fragment_file

Result<Fragment> readFragment(std::span<const uint32_t> words) {
    return fragment_file::FragmentReader(words).run();
}

}  // namespace spvmix::ir
