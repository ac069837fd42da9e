#include "backend/adapt/module_editor.h"

#include <algorithm>
#include <array>

namespace spvmix::backend {
namespace {

enum Section : uint8_t { kCapabilities, kPreamble, kAnnotations, kDeclarations, kFunctions };

/// Names and source text count as annotations, as nothing is added between the two.
Section sectionOf(const Instruction& instruction) {
    if (instruction.function) return kFunctions;
    switch (instruction.opcode) {
        case spv::OpCapability: return kCapabilities;
        case spv::OpExtension:
        case spv::OpExtInstImport:
        case spv::OpMemoryModel:
        case spv::OpEntryPoint:
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId: return kPreamble;
        case spv::OpString: return kAnnotations;
        default: return instruction.result ? kDeclarations : kAnnotations;
    }
}

}  // namespace

std::string textOf(const Instruction& instruction, size_t first) {
    std::string text;
    for (const uint32_t word : instruction.words.subspan(first)) {
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            const auto letter = static_cast<char>(word >> shift);
            if (letter == 0) return text;
            text += letter;
        }
    }
    return text;
}

Words wordsOf(std::string_view text) {
    Words words(text.size() / 4 + 1);
    for (size_t i = 0; i < text.size(); ++i) words[i / 4] |= uint32_t{static_cast<uint8_t>(text[i])} << (i % 4 * 8);
    return words;
}

void append(Words& out, spv::Op opcode, std::span<const uint32_t> operands, std::string_view text) {
    const Words last = text.empty() ? Words() : wordsOf(text);
    out.push_back(static_cast<uint32_t>(1 + operands.size() + last.size()) << spv::WordCountShift | opcode);
    out.insert(out.end(), operands.begin(), operands.end());
    out.insert(out.end(), last.begin(), last.end());
}

ModuleEditor::ModuleEditor(const ParsedModule& module)
    : module_(module), definitions_(module.bound()), bound_(module.bound()) {
    for (const Instruction& instruction : module.instructions) {
        if (instruction.result) definitions_[instruction.result] = &instruction;
        const uint32_t opcode = instruction.opcode;
        if (opcode == spv::OpCapability) capabilitiesPresent_.push_back(instruction.words[1]);
        if (opcode == spv::OpExtension) extensionsPresent_.push_back(textOf(instruction, 1));
        if ((opcode >= spv::OpTypeBool && opcode <= spv::OpTypeVector) || opcode == spv::OpTypePointer) {
            Words key{opcode};
            key.insert(key.end(), instruction.words.begin() + 2, instruction.words.end());
            known_.emplace(std::move(key), instruction.result);
        }
    }
}

Words ModuleEditor::partsOf(uint32_t type) const {
    const Instruction& declared = definition(type);
    if (declared.opcode == spv::OpTypeStruct) return {declared.words.begin() + 2, declared.words.end()};
    const uint32_t count = declared.words[3];
    Words parts(declared.opcode == spv::OpTypeArray ? definition(count).words[3] : count, declared.words[2]);
    return parts;
}

bool ModuleEditor::has(spv::Capability capability) const {
    return std::count(capabilitiesPresent_.begin(), capabilitiesPresent_.end(), capability) != 0;
}

void ModuleEditor::require(spv::Capability capability) {
    if (has(capability)) return;
    capabilitiesPresent_.push_back(capability);
    append(capabilities_, spv::OpCapability, {&capabilitiesPresent_.back(), 1});
}

void ModuleEditor::requireExtension(std::string_view name) {
    if (std::count(extensionsPresent_.begin(), extensionsPresent_.end(), name) != 0) return;
    extensionsPresent_.emplace_back(name);
    append(extensions_, spv::OpExtension, {}, name);
}

void ModuleEditor::annotate(spv::Op opcode, std::initializer_list<uint32_t> operands, std::string_view text) {
    append(annotations_, opcode, operands, text);
}

uint32_t ModuleEditor::type(spv::Op opcode, std::initializer_list<uint32_t> operands) {
    Words words{opcode};
    words.insert(words.end(), operands);
    uint32_t& id = known_[words];
    if (id) return id;
    words[0] = id = newId();
    append(declarations_, opcode, words);
    return id;
}

uint32_t ModuleEditor::constant(uint32_t type, std::initializer_list<uint32_t> bits) {
    Words words{spv::OpConstant, type};
    words.insert(words.end(), bits);
    uint32_t& id = known_[words];
    if (id) return id;
    words[0] = type;
    words[1] = id = newId();
    append(declarations_, spv::OpConstant, words);
    return id;
}

uint32_t ModuleEditor::addVariable(spv::StorageClass storage, uint32_t pointee) {
    const Words operands{type(spv::OpTypePointer, {storage, pointee}), newId(), storage};
    append(declarations_, spv::OpVariable, operands);
    return operands[1];
}

uint32_t ModuleEditor::value(spv::Op opcode, uint32_t type, const Words& operands, uint32_t result) {
    Words words{type, result ? result : newId()};
    words.insert(words.end(), operands.begin(), operands.end());
    write(opcode, words);
    return words[1];
}

Words ModuleEditor::edit(const std::function<bool(const Instruction&)>& replaces) {
    std::array<Words, kFunctions + 1> sections;
    Section section = kCapabilities;
    for (const Instruction& instruction : module_.instructions) {
        section = std::max(section, sectionOf(instruction));
        out_ = &sections[section];
        if (replaces && replaces(instruction)) continue;
        out_->insert(out_->end(), instruction.words.begin(), instruction.words.end());
    }
    out_ = nullptr;

    Words words(module_.header.begin(), module_.header.end());
    words[kBoundWord] = bound_;
    for (const Words* part :
         {&sections[kCapabilities], &capabilities_, &extensions_, &sections[kPreamble], &modes_,
          &sections[kAnnotations], &annotations_, &sections[kDeclarations], &declarations_, &sections[kFunctions]}) {
        words.insert(words.end(), part->begin(), part->end());
    }
    return words;
}

}  // namespace spvmix::backend
