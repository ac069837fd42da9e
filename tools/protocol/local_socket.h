// Both ends of a Unix domain socket that only one user can open.
#pragma once

#include <spvmix/diagnostic.h>

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <system_error>

namespace spvmix::tools {

/// A connected socket that does not block, or minus an `errno`. Another user's server gives -EACCES.
int connectTo(const std::string& path);

/// A second descriptor of the same socket, or minus an `errno`.
int duplicateSocket(int descriptor);
void closeSocket(int descriptor);

/// Sends or receives without waiting. Returns how many bytes were moved, or nothing if the connection has ended.
std::optional<size_t> sendSome(int descriptor, std::string_view bytes);
std::optional<size_t> receiveSome(int descriptor, std::span<char> bytes);

/// Blocks SIGPIPE on a thread that writes through libuv. Writing to a peer that has vanished would raise a signal, and
/// the host's handling of signals is not ours to change.
void ignoreLostPeersOnThisThread();

/// A wait that another thread can end.
class Waker {
public:
    Waker();
    ~Waker();
    Waker(const Waker&) = delete;
    Waker& operator=(const Waker&) = delete;

    /// The error that kept this object from being made. If there is one, nothing else may be called.
    std::error_code error() const { return error_; }

    /// Ends every wait until the next `reset`.
    void wake() const;
    void reset() const;

    void waitFor(std::chrono::milliseconds time) const;
    /// Waits until the socket can be read, or written if `toSend`.
    void waitFor(int descriptor, bool toSend) const;

private:
    int descriptor_;
    std::error_code error_;
};

/// A socket's name in the file system, which is removed with this object.
class SocketFile {
public:
    /// Replaces a socket of this user's on which no one listens, and refuses anything else at `path`.
    static Result<std::unique_ptr<SocketFile>> listen(const std::string& path);
    ~SocketFile();
    SocketFile(const SocketFile&) = delete;
    SocketFile& operator=(const SocketFile&) = delete;

    /// The socket's descriptor, which this object still owns.
    int descriptor() const { return descriptor_; }

private:
    SocketFile() = default;
    /// An `errno`, or 0.
    int bindAndListen(const std::string& path);

    int descriptor_ = -1;
    std::string path_;  // Absolute; empty until the name is ours.
    uint64_t device_ = 0;
    uint64_t inode_ = 0;
};

}  // namespace spvmix::tools
