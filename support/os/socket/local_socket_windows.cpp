#include "support/os/files.h"
#include "support/os/socket/local_socket.h"
#include "support/os/win32.h"
// This needs windows.h first.
#include <sddl.h>

#include <algorithm>
#include <array>
#include <memory>

namespace spvmix {
namespace {

constexpr std::string_view kPipeFolder = R"(\\.\pipe\)";
constexpr size_t kMaxAddressLength = 256;

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// The identifier of a process's user, such as S-1-5-21-…. Empty if the system does not tell.
std::wstring userOf(HANDLE process) {
    HANDLE opened = nullptr;
    if (!OpenProcessToken(process, TOKEN_QUERY, &opened)) return {};
    const win32::Handle token(opened);
    alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    DWORD size = 0;
    wchar_t* text = nullptr;
    if (!GetTokenInformation(token.get(), TokenUser, user.data(), static_cast<DWORD>(user.size()), &size) ||
        !ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &text)) {
        return {};
    }
    const LocalMemory owner(text, LocalFree);
    return text;
}

HANDLE handleOf(uv_pipe_t& pipe) {
    HANDLE handle = INVALID_HANDLE_VALUE;
    uv_fileno(reinterpret_cast<uv_handle_t*>(&pipe), &handle);
    return handle;
}

/// By default everyone may read a pipe, also over the network.
DWORD allowOnlyThisUser(HANDLE pipe) {
    const std::wstring rules = L"D:P(D;;GA;;;NU)(A;;GA;;;" + userOf(GetCurrentProcess()) + L")";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1, &descriptor, nullptr))
        return GetLastError();
    const LocalMemory owner(descriptor, LocalFree);
    return SetKernelObjectSecurity(pipe, DACL_SECURITY_INFORMATION, descriptor) ? ERROR_SUCCESS : GetLastError();
}

}  // namespace

std::string socketAddress(const std::string& path) {
    if (path.empty() || path.find('\0') != std::string::npos) return {};
    std::string address = absolutePath(path);
    std::replace(address.begin(), address.end(), '/', '\\');
    if (!address.starts_with(kPipeFolder)) address.insert(0, kPipeFolder);
    return win32::widen(address).size() <= kMaxAddressLength ? address : "";
}

bool peerIsThisUser(uv_pipe_t& connection) {
    const HANDLE pipe = handleOf(connection);
    DWORD flags = 0;
    ULONG id = 0;
    if (!GetNamedPipeInfo(pipe, &flags, nullptr, nullptr, nullptr)) return false;
    const auto askForPeer = (flags & PIPE_SERVER_END) != 0 ? GetNamedPipeClientProcessId : GetNamedPipeServerProcessId;
    if (!askForPeer(pipe, &id)) return false;
    const win32::Handle peer(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id));
    const std::wstring user = peer ? userOf(peer.get()) : L"";
    return !user.empty() && user == userOf(GetCurrentProcess());
}

void ignoreLostPeersOnThisThread() {
    // Windows has no such signal.
}

SocketFile::~SocketFile() = default;

std::string SocketFile::claim(const std::string& path) {
    path_ = socketAddress(path);
    if (path_.empty())
        return "a pipe's absolute path has 1 to " + std::to_string(kMaxAddressLength - kPipeFolder.size()) +
               " characters";
    // A pipe goes with its server, so none is stale.
    const bool exists = WaitNamedPipeW(win32::widen(path_).c_str(), 1) || GetLastError() == ERROR_SEM_TIMEOUT;
    return exists ? "the socket is in use" : "";
}

std::string SocketFile::attach(uv_pipe_t& server) const {
    // libuv takes no rules for a new pipe. Who connects before they are set fails `peerIsThisUser`.
    if (const int error = uv_pipe_bind(&server, path_.c_str())) return uv_strerror(error);
    const DWORD error = allowOnlyThisUser(handleOf(server));
    return error == ERROR_SUCCESS ? "" : win32::errorFrom(error).message();
}

}  // namespace spvmix
