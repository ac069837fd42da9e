#include "backend/rewrite/parsed_module.h"

#include <spirv-tools/libspirv.h>

#include <memory>
#include <spirv/unified1/spirv.hpp>

namespace spvmix::backend {
namespace {

struct Parser {
    std::span<const uint32_t> rest;
    ParsedModule module;
    uint32_t function = 0;
};

bool isId(spv_operand_type_t type) {
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID || type == SPV_OPERAND_TYPE_RESULT_ID ||
           type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID || type == SPV_OPERAND_TYPE_SCOPE_ID;
}

spv_result_t addInstruction(void* state, const spv_parsed_instruction_t* parsed) {
    Parser& parser = *static_cast<Parser*>(state);
    std::vector<uint16_t>& places = parser.module.idPlaces;
    const auto firstId = static_cast<uint32_t>(places.size());
    for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
        if (!isId(operand.type)) continue;
        if (parser.rest[operand.offset] >= parser.module.bound()) return SPV_ERROR_INVALID_ID;
        places.push_back(operand.offset);
    }
    if (parsed->opcode == spv::OpFunction) parser.function = parsed->result_id;
    parser.module.instructions.push_back({parser.rest.first(parsed->num_words), parsed->opcode, parsed->result_id,
                                          parser.function, firstId, static_cast<uint32_t>(places.size()) - firstId});
    if (parsed->opcode == spv::OpFunctionEnd) parser.function = 0;
    parser.rest = parser.rest.subspan(parsed->num_words);
    return SPV_SUCCESS;
}

}  // namespace

std::optional<ParsedModule> ParsedModule::parse(std::span<const uint32_t> words) {
    constexpr uint32_t kMaxBound = 1U << 22;
    if (words.size() < kHeaderWords || words[0] != spv::MagicNumber || words[kBoundWord] > kMaxBound) return {};
    Parser parser{words.subspan(kHeaderWords), {words.first(kHeaderWords)}};
    parser.module.instructions.reserve(words.size() / 4);
    parser.module.idPlaces.reserve(words.size());
    const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(spvContextCreate(SPV_ENV_UNIVERSAL_1_6),
                                                                        spvContextDestroy);
    const spv_result_t outcome =
        spvBinaryParse(context.get(), &parser, words.data(), words.size(), nullptr, addInstruction, nullptr);
    if (outcome != SPV_SUCCESS) return {};
    return std::move(parser.module);
}

}  // namespace spvmix::backend
