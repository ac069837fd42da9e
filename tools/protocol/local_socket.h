// Both ends of a Unix domain socket that only one user can open.
#pragma once

#include <spvmix/diagnostic.h>
#include <sys/types.h>

#include <memory>

namespace spvmix::tools {

/// A connected socket that does not block, or minus an `errno`. Another user's server gives -EACCES.
int connectTo(const std::string& path);

/// A socket's name in the file system, which is removed with this object.
class SocketFile {
public:
    /// Replaces a socket of this user's on which no one listens, and refuses anything else at `path`.
    static Result<std::unique_ptr<SocketFile>> listen(const std::string& path);
    ~SocketFile();
    SocketFile(const SocketFile&) = delete;
    SocketFile& operator=(const SocketFile&) = delete;

    /// It stays this object's.
    int descriptor() const { return descriptor_; }

private:
    SocketFile() = default;
    /// An `errno`, or 0.
    int bindAndListen(const std::string& path);

    int descriptor_ = -1;
    std::string path_;  // Absolute; empty until the name is ours.
    dev_t device_ = 0;
    ino_t inode_ = 0;
};

}  // namespace spvmix::tools
