#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

#include "backend/rewrite/rewrite.h"

namespace spvmix::backend {

std::optional<Words> withoutDebugRecords(std::span<const uint32_t> words) {
    const auto says = [](std::span<const uint32_t> text, std::string_view start) {
        return std::string_view(reinterpret_cast<const char*>(text.data()), text.size_bytes()).starts_with(start);
    };
    Words kept;
    uint32_t set = 0;
    for (size_t at = 0; at < words.size();) {
        const size_t length = at == 0 ? kHeaderWords : std::max(words[at] >> spv::WordCountShift, 1U);
        const auto instruction = words.subspan(at, std::min(length, words.size() - at));
        const uint32_t opcode = at == 0 || instruction.size() < 2 ? uint32_t{spv::OpNop} : words[at] & spv::OpCodeMask;
        at += length;
        if (opcode == spv::OpMemoryModel && !set) break;
        if (opcode == spv::OpExtInstImport && says(instruction.subspan(2), "NonSemantic.Shader.DebugInfo")) {
            set = instruction[1];
            continue;
        }
        if (opcode == spv::OpExtension && says(instruction.subspan(1), "SPV_KHR_non_semantic_info")) continue;
        if (opcode == spv::OpExtInst && instruction.size() > 3 && instruction[3] == set) continue;
        kept.insert(kept.end(), instruction.begin(), instruction.end());
    }
    // This also drops the constants and texts that only those records used.
    const std::optional<ParsedModule> module = set ? ParsedModule::parse(kept) : std::nullopt;
    if (!module) return std::nullopt;
    return extractStages(*module, ~StageMask{0});
}

}  // namespace spvmix::backend
