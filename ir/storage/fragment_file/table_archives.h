// A fragment's tables as `NonSemantic` instructions. Their operands must be ids, so a number is an `OpConstant` and a
// text an `OpString`.
#pragma once

#include "ir/spirv/module_writer.h"
#include "ir/storage/fragment_file/format.h"

namespace spvmix::ir::fragment_file {

/// Adds the tables, as instructions of the set with the id `set`, to the module's declarations.
void writeTables(const Fragment& fragment, const std::vector<Placement>& placements, uint32_t set, Arena& arena,
                 ModuleWriter& module);

/// What an id of the module stands for, if it is a number or a text.
struct TableValue {
    const char* text = nullptr;
    uint32_t number = 0;  // Or the text's length.
    bool isSet = false;
};

/// `operands` are those of all the tables, joined; `values` is indexed by id. False if they do not describe a fragment.
/// The functions get no words.
bool readTables(std::span<const uint32_t> operands, std::span<const TableValue> values, Fragment& fragment,
                std::vector<Placement>& placements);

}  // namespace spvmix::ir::fragment_file
