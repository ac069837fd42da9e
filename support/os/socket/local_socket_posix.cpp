#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "support/os/files.h"
#include "support/os/socket/local_socket.h"

namespace spvmix {
namespace {

constexpr size_t kMaxPathLength = sizeof(sockaddr_un::sun_path) - 1;
constexpr mode_t kOwnerOnly = S_IRUSR | S_IWUSR;

// An empty name, or one that starts with a zero, would be an abstract socket, which has no permissions.
bool isUsable(const std::string& path) {
    return !path.empty() && path.size() <= kMaxPathLength && path.find('\0') == std::string::npos;
}

sockaddr_un addressOf(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, kMaxPathLength);
    return address;
}

int newSocket() {
#ifdef SOCK_CLOEXEC
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
#else
    const int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
    if (descriptor >= 0) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    if (descriptor >= 0) fcntl(descriptor, F_SETFL, O_NONBLOCK);
    return descriptor;
#endif
}

bool isAbandoned(const std::string& path) {
    const int probe = newSocket();
    if (probe < 0) return false;
    const sockaddr_un address = addressOf(path);
    const int error = connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
    close(probe);
    return error == ECONNREFUSED || error == ENOENT;
}

/// Makes servers that start together take turns: a socket that is bound but not yet listening looks stale.
class FolderLock {
public:
    explicit FolderLock(const std::string& folder)
        : descriptor_(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        // Anyone who can read the folder can hold its lock, so the wait has an end.
        for (int attempt = 0; attempt < 200; ++attempt) {
            if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
            usleep(10'000);
        }
    }
    ~FolderLock() {
        if (descriptor_ >= 0) close(descriptor_);
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int descriptor_;
};

/// Frees the socket's path. Returns null, or the reason why it cannot be freed.
const char* clearPath(const std::string& path) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) return nullptr;
    if (!S_ISSOCK(status.st_mode)) return "it exists and is not a socket";
    if (status.st_uid != geteuid()) return "it is another user's socket";
    if (!isAbandoned(path)) return "the socket is in use";
    unlink(path.c_str());
    return nullptr;
}

}  // namespace

std::string socketAddress(const std::string& path) {
    return isUsable(path) ? path : "";
}

bool peerIsThisUser(uv_pipe_t& connection) {
    int descriptor = -1;
    uv_fileno(reinterpret_cast<uv_handle_t*>(&connection), &descriptor);
#ifdef __linux__
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
#else
    uid_t user = 0;
    gid_t group = 0;
    return getpeereid(descriptor, &user, &group) == 0 && user == geteuid();
#endif
}

void ignoreLostPeersOnThisThread() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::string SocketFile::claim(const std::string& path) {
    if (!isUsable(path)) return "a socket's path has 1 to " + std::to_string(kMaxPathLength) + " bytes";
    const FolderLock lock{std::string(folderOf(path))};
    if (const char* reason = clearPath(path)) return reason;
    const int error = bindAndListen(path);
    return error == 0 ? "" : std::generic_category().message(error);
}

std::string SocketFile::attach(uv_pipe_t& server) const {
    const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy < 0) return std::generic_category().message(errno);
    const int error = uv_pipe_open(&server, copy);
    if (error == 0) return {};
    close(copy);
    return uv_strerror(error);
}

int SocketFile::bindAndListen(const std::string& path) {
    descriptor_ = newSocket();
    if (descriptor_ < 0) return errno;
    // Linux gives the name the descriptor's mode, so it is private from its first moment, whatever the umask.
    fchmod(descriptor_, kOwnerOnly);
    const sockaddr_un address = addressOf(path);
    struct stat status {};
    if (bind(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return errno;
    if (lstat(path.c_str(), &status) != 0) return errno;
    path_ = absolutePath(path);
    device_ = status.st_dev;
    inode_ = status.st_ino;
    // Where the system does otherwise, this is still in time: no one can connect before `listen`.
    if ((status.st_mode & 0777) != kOwnerOnly && chmod(path.c_str(), kOwnerOnly) != 0) return errno;
    return ::listen(descriptor_, SOMAXCONN) == 0 ? 0 : errno;
}

SocketFile::~SocketFile() {
    // The name may have been taken over. While the descriptor is open, no other file can have its inode.
    struct stat status {};
    if (lstat(path_.c_str(), &status) == 0 && status.st_dev == device_ && status.st_ino == inode_) {
        unlink(path_.c_str());
    }
    if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace spvmix
