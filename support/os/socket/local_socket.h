// What libuv lacks for a local socket that only one user can open. On Windows it is a named pipe.
#pragma once

#include <uv.h>

#include <cstdint>
#include <string>

namespace spvmix {

/// The name to give libuv for the socket at `path`, or nothing if no socket can be there. On Windows it is `\\.\pipe\`
/// and the absolute path, unless `path` names a pipe already.
std::string socketAddress(const std::string& path);

/// Whether the other end of a connection runs as this user.
bool peerIsThisUser(uv_pipe_t& connection);

/// Blocks SIGPIPE on a thread that writes through libuv. Writing to a peer that has vanished would raise a signal, and
/// the host's handling of signals is not ours to change.
void ignoreLostPeersOnThisThread();

/// A server's socket, whose name is removed with this object. The functions return the reason if they fail.
class SocketFile {
public:
    SocketFile() = default;
    ~SocketFile();
    SocketFile(const SocketFile&) = delete;
    SocketFile& operator=(const SocketFile&) = delete;

    /// Replaces a socket of this user's on which no one listens, and refuses anything else at `path`.
    std::string claim(const std::string& path);
    /// Makes a new pipe handle the claimed socket, ready for `uv_listen`.
    std::string attach(uv_pipe_t& server) const;

private:
    std::string path_;  // Absolute; empty until the name is ours.
#ifndef _WIN32
    /// An `errno`, or 0.
    int bindAndListen(const std::string& path);

    int descriptor_ = -1;
    uint64_t device_ = 0;
    uint64_t inode_ = 0;
#endif
};

}  // namespace spvmix
