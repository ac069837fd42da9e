#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "support/os/mapped_file.h"

namespace spvmix::ir {

MappedFile::~MappedFile() {
    if (start_) munmap(start_, size_);
}

std::error_code MappedFile::open(const std::string& path) {
    // Without O_NONBLOCK a named pipe would wait for a writer.
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return {errno, std::generic_category()};
    struct stat status {};
    int error = fstat(file, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
    if (!error && status.st_size > 0) {
        void* start = mmap(nullptr, static_cast<size_t>(status.st_size), PROT_READ, MAP_PRIVATE, file, 0);
        if (start == MAP_FAILED) {
            error = errno;
        } else {
            start_ = start;
            size_ = static_cast<size_t>(status.st_size);
        }
    }
    close(file);
    return {error, std::generic_category()};
}

}  // namespace spvmix::ir
