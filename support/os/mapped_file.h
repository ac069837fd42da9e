#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace spvmix::ir {

/// A file's bytes, mapped for reading. Replacing the file by renaming does not change them.
class MappedFile {
public:
    MappedFile() = default;
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    /// Call it once.
    std::error_code open(const std::string& path);
    std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

private:
    void* start_ = nullptr;
    size_t size_ = 0;
#ifdef _WIN32
    void* file_ = nullptr;  // A file that was replaced meanwhile is deleted when this handle is closed.
#endif
};

}  // namespace spvmix::ir
