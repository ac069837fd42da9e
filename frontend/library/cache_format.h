// The bytes of the disk cache's entries. Only the compiler that wrote an entry reads it, so they have no versions.
#pragma once

#include "frontend/library/records.h"
#include "ir/fragment/freezer.h"

namespace spvmix::frontend {

// Each decoder gives null, or nothing, for bytes that its encoder did not make.

std::string encodeOutline(const Outline& outline);
std::shared_ptr<const Outline> decodeOutline(std::string_view bytes);

std::string encodeRecord(const FragmentRecord& record);
FragmentRecordPtr decodeRecord(std::string_view bytes, ir::Freezer& freezer);

std::string encodeList(const std::vector<std::string>& items);
std::vector<std::string> decodeList(std::string_view bytes);

}  // namespace spvmix::frontend
