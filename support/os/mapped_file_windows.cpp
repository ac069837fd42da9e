#include "support/os/files.h"
#include "support/os/mapped_file.h"
#include "support/os/win32.h"

namespace spvmix::ir {

MappedFile::~MappedFile() {
    if (start_) UnmapViewOfFile(start_);
    if (file_) CloseHandle(file_);
}

std::error_code MappedFile::open(const std::string& path) {
    if (isFolder(path)) return std::make_error_code(std::errc::is_a_directory);
    win32::Handle file = win32::open(path, GENERIC_READ);
    LARGE_INTEGER size{};
    if (!file || !GetFileSizeEx(file.get(), &size)) return win32::lastError();
    if (size.QuadPart == 0) return {};
    const win32::Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
    if (mapping) start_ = MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, static_cast<size_t>(size.QuadPart));
    if (!start_) return win32::lastError();
    size_ = static_cast<size_t>(size.QuadPart);
    file_ = file.release();
    return {};
}

}  // namespace spvmix::ir
