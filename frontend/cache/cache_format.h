// The bytes of the disk cache's entries. Only the compiler that wrote an entry reads it, so they have no versions.
#pragma once

#include "frontend/cache/records.h"
#include "ir/fragment/fragment_allocator.h"

namespace spvmix::frontend {

// Each decoder gives null, or nothing, for bytes that its encoder did not make.

std::string encodeOutline(const FileSummary& outline);
std::shared_ptr<const FileSummary> decodeOutline(std::string_view bytes);

std::string encodeRecord(const FragmentRecord& record);
FragmentRecordPtr decodeRecord(std::string_view bytes, ir::FragmentAllocator& allocator);

std::string encodeList(const std::vector<std::string>& items);
std::vector<std::string> decodeList(std::string_view bytes);

}  // namespace spvmix::frontend
