// Windows' own header, and what the files that call it share.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace spvmix::win32 {

/// Between UTF-8 and UTF-16. What is neither becomes U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// A path for the functions that end in W, which take one of over 260 characters only in a form of its own.
std::wstring systemPath(const std::string& path);

/// An error has the code and the message that it has on POSIX, where there is one.
std::error_code errorFrom(DWORD code);
inline std::error_code lastError() {
    return errorFrom(GetLastError());
}

class Handle {
public:
    /// Takes both of the values with which Windows reports a failure.
    explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
    Handle(Handle&& other) noexcept : handle_(other.release()) {}
    ~Handle() {
        if (handle_) CloseHandle(handle_);
    }

    explicit operator bool() const { return handle_ != nullptr; }
    HANDLE get() const { return handle_; }
    HANDLE release() { return std::exchange(handle_, nullptr); }

private:
    HANDLE handle_;
};

/// As in POSIX, others may write, rename and delete what we have open.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Opens a file or a folder. Editors and virus scanners lock a file for a moment, so it waits a little for them.
Handle open(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING, DWORD flags = 0);

}  // namespace spvmix::win32
