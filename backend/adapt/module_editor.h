// Copies a module, with additions to its sections and changes to single instructions.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

/// The string that starts at word `first` of an instruction.
std::string textOf(const Instruction& instruction, size_t first);

/// Appends an instruction. `text`, unless it is empty, is its last operand.
void append(Words& out, spv::Op opcode, std::span<const uint32_t> operands, std::string_view text = {});

/// The words of a string operand.
Words wordsOf(std::string_view text);

class ModuleEditor {
public:
    explicit ModuleEditor(const ParsedModule& module);

    const ParsedModule& module() const { return module_; }
    /// Of an id that the module came with.
    const Instruction& definition(uint32_t id) const { return *definitions_[id]; }
    uint32_t typeOf(uint32_t value) const { return definition(value).words[1]; }
    /// The type that a pointer points to.
    uint32_t pointeeOf(uint32_t pointer) const { return definition(typeOf(pointer)).words[3]; }
    /// The types of the parts of a vector, matrix, array or struct.
    Words partsOf(uint32_t type) const;
    bool has(spv::Capability capability) const;

    uint32_t newId() { return bound_++; }
    void require(spv::Capability capability);
    void requireExtension(std::string_view name);
    void addMode(std::initializer_list<uint32_t> operands) { append(modes_, spv::OpExecutionMode, operands); }
    void annotate(spv::Op opcode, std::initializer_list<uint32_t> operands, std::string_view text = {});
    /// Finds or declares it.
    uint32_t type(spv::Op opcode, std::initializer_list<uint32_t> operands);
    uint32_t constant(uint32_t type, std::initializer_list<uint32_t> words);
    uint32_t addVariable(spv::StorageClass storage, uint32_t type);

    /// Write in place of the instruction that is being visited. `value` makes a result id unless it is given one.
    void write(spv::Op opcode, std::span<const uint32_t> operands) { append(*out_, opcode, operands); }
    uint32_t value(spv::Op opcode, uint32_t type, const Words& operands, uint32_t result = 0);

    /// Visits each instruction in order. Unless `replaces` returns true for it, it is copied.
    Words edit(const std::function<bool(const Instruction&)>& replaces = {});

private:
    const ParsedModule& module_;
    std::vector<const Instruction*> definitions_;
    uint32_t bound_;
    std::vector<uint32_t> capabilitiesPresent_;
    std::vector<std::string> extensionsPresent_;
    std::map<Words, uint32_t> known_;  // Types and constants, by their words other than the result.
    Words capabilities_;
    Words extensions_;
    Words modes_;
    Words annotations_;
    Words declarations_;
    Words* out_ = nullptr;
};

}  // namespace spvmix::backend
