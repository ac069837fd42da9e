// Reads what release 1.0 stored, into today's structs. Nothing writes these versions any more.
#pragma once

#include "ir/storage/encoding/byte_input.h"
#include "ir/storage/encoding/table_input.h"

namespace spvmix::ir::v1 {

inline constexpr uint32_t kFragmentVersion = 1;
inline constexpr uint32_t kPackVersion = 1;
inline constexpr uint32_t kReflectionVersion = 2;

// A pack's header ends with its target, and its rows have these sizes. Later versions only add to them.
inline constexpr uint32_t kPackHeaderBytes = 56;
inline constexpr uint32_t kPackBlobBytes = 16;
inline constexpr uint32_t kPackVariantBytes = 24;
inline constexpr uint32_t kPackItemBytes = 8;

/// Faults are left in `input`. The functions get no words.
void readTables(storage::TableInput& input, Fragment& fragment, std::vector<storage::Placement>& placements);

/// `bytes` start after the version. False if they are no reflection.
bool readReflection(std::string_view bytes, Arena& arena, storage::StoredReflection& stored);

}  // namespace spvmix::ir::v1
