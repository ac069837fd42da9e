// A fragment's tables as `NonSemantic` instructions. Their operands must be ids, so a number is an `OpConstant` and a
// text an `OpString`. They hold the names of the required fields that are set, the types, the fragment and the
// placements of its functions.
#pragma once

#include "ir/spirv/module_writer.h"
#include "ir/storage/fragment_file/format.h"

namespace spvmix::ir::fragment_file {

/// Adds the tables, as instructions of the set with the id `set`, to the module's declarations.
void writeTables(const Fragment& fragment, const std::vector<Placement>& placements, uint32_t set, Arena& arena,
                 ModuleWriter& module);

/// Faults are left in `input`. Returns a message if the tables need a newer reader. The functions get no words.
std::string readTables(storage::TableInput& input, Fragment& fragment, std::vector<Placement>& placements);

}  // namespace spvmix::ir::fragment_file
