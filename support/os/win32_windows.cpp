#include <algorithm>
#include <array>

#include "support/os/files.h"
#include "support/os/win32.h"

namespace spvmix::win32 {
namespace {

/// The standard's `system_category` has its messages in a legacy code page.
class ErrorCategory final : public std::error_category {
public:
    const char* name() const noexcept override { return "windows"; }

    std::string message(int code) const override {
        if (code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION || code == ERROR_USER_MAPPED_FILE) {
            return "another program has the file open, and does not share it";
        }
        std::array<wchar_t, 512> text{};
        const DWORD length =
            FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                           static_cast<DWORD>(code), 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
        const std::string message = narrow({text.data(), length});
        return length == 0 ? "error " + std::to_string(code) : message.substr(0, message.find_last_not_of(".\r\n") + 1);
    }
};

}  // namespace

std::wstring widen(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

std::string narrow(std::wstring_view text) {
    std::string bytes(text.size() * 3, '\0');
    bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), bytes.data(),
                                     static_cast<int>(bytes.size()), nullptr, nullptr));
    return bytes;
}

std::wstring systemPath(const std::string& path) {
    constexpr size_t kLongestPlain = MAX_PATH - 13;  // A folder must leave room for a short name.
    std::wstring full = path.empty() ? std::wstring() : widen(absolutePath(path));
    std::replace(full.begin(), full.end(), L'/', L'\\');
    if (full.size() <= kLongestPlain || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::error_code errorFrom(DWORD code) {
    static const ErrorCategory category;
    switch (code) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
        case ERROR_INVALID_DRIVE: return std::make_error_code(std::errc::no_such_file_or_directory);
        case ERROR_ACCESS_DENIED: return std::make_error_code(std::errc::permission_denied);
        case ERROR_FILE_EXISTS:
        case ERROR_ALREADY_EXISTS: return std::make_error_code(std::errc::file_exists);
        case ERROR_DISK_FULL:
        case ERROR_HANDLE_DISK_FULL: return std::make_error_code(std::errc::no_space_on_device);
        default: return {static_cast<int>(code), category};
    }
}

Handle open(const std::string& path, DWORD access, DWORD creation, DWORD flags) {
    constexpr int kAttempts = 50;
    const std::wstring name = systemPath(path);
    for (int attempt = 1;; ++attempt) {
        Handle file(CreateFileW(name.c_str(), access, kShareAll, nullptr, creation, flags | FILE_FLAG_BACKUP_SEMANTICS,
                                nullptr));
        if (file || GetLastError() != ERROR_SHARING_VIOLATION || attempt == kAttempts) return file;
        Sleep(10);
    }
}

}  // namespace spvmix::win32
