#include "tools/protocol/local_socket.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "tools/codes.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {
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
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

bool peerIsThisUser(int descriptor) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

/// Makes servers that start together take turns: a socket that is bound but not yet listening looks stale.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder)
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
    const int probe = connectTo(path);
    if (probe >= 0) close(probe);
    if (probe != -ECONNREFUSED && probe != -ENOENT) return "the socket is in use";
    unlink(path.c_str());
    return nullptr;
}

std::optional<size_t> bytesMoved(ssize_t count) {
    if (count > 0) return count;
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<size_t>(0) : std::nullopt;
}

}  // namespace

int connectTo(const std::string& path) {
    if (!isUsable(path)) return path.size() > kMaxPathLength ? -ENAMETOOLONG : -EINVAL;
    const int descriptor = newSocket();
    if (descriptor < 0) return -errno;
    const sockaddr_un address = addressOf(path);
    int error = connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
    if (error == 0 && !peerIsThisUser(descriptor)) error = EACCES;
    if (error == 0) return descriptor;
    close(descriptor);
    return -error;
}

int duplicateSocket(int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return copy < 0 ? -errno : copy;
}

void closeSocket(int descriptor) {
    close(descriptor);
}

std::optional<size_t> sendSome(int descriptor, std::string_view bytes) {
    return bytes.empty() ? 0 : bytesMoved(send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

std::optional<size_t> receiveSome(int descriptor, std::span<char> bytes) {
    return bytesMoved(recv(descriptor, bytes.data(), bytes.size(), 0));
}

void ignoreLostPeersOnThisThread() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Waker::Waker() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (descriptor_ < 0) error_ = {errno, std::generic_category()};
}

Waker::~Waker() {
    if (descriptor_ >= 0) close(descriptor_);
}

void Waker::wake() const {
    eventfd_write(descriptor_, 1);
}

void Waker::reset() const {
    eventfd_t ignored = 0;
    eventfd_read(descriptor_, &ignored);
}

void Waker::waitFor(std::chrono::milliseconds time) const {
    pollfd woken{descriptor_, POLLIN, 0};
    poll(&woken, 1, static_cast<int>(time.count()));
}

void Waker::waitFor(int descriptor, bool toSend) const {
    std::array<pollfd, 2> waits{{{descriptor, POLLIN, 0}, {descriptor_, POLLIN, 0}}};
    if (toSend) waits[0].events |= POLLOUT;
    poll(waits.data(), waits.size(), -1);
}

Result<std::unique_ptr<SocketFile>> SocketFile::listen(const std::string& path) {
    const auto refusal = [&](const std::string& reason) {
        return Diagnostics{makeError(codes::kCannotListen, "cannot listen here: " + reason, {path})};
    };
    if (!isUsable(path))
        return {.diagnostics = refusal(fmt::format("a socket's path has 1 to {} bytes", kMaxPathLength))};
    const FolderLock lock(std::filesystem::path(path).parent_path());
    if (const char* reason = clearPath(path)) return {.diagnostics = refusal(reason)};
    std::unique_ptr<SocketFile> file(new SocketFile);
    if (const int error = file->bindAndListen(path)) {
        return {.diagnostics = refusal(std::generic_category().message(error))};
    }
    return {std::move(file)};
}

int SocketFile::bindAndListen(const std::string& path) {
    descriptor_ = newSocket();
    // Linux gives the name the descriptor's mode, so it is private from its first moment, whatever the umask.
    if (descriptor_ < 0 || fchmod(descriptor_, kOwnerOnly) != 0) return errno;
    const sockaddr_un address = addressOf(path);
    struct stat status {};
    if (bind(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return errno;
    if (lstat(path.c_str(), &status) != 0) return errno;
    std::error_code ignored;
    path_ = std::filesystem::absolute(path, ignored);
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

}  // namespace spvmix::tools
