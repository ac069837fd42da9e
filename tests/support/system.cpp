#include "tests/support/system.h"

#include <chrono>
#include <cstdlib>
#include <thread>

#ifdef _WIN32
#include <process.h>

#include <array>

#include "support/os/shared_library.h"
#include "support/os/win32.h"
#include "tests/support/support.h"
#else
#include <sys/wait.h>
#endif

namespace spvmix::test {

void renameOver(const std::string& from, const std::string& to) {
    for (int attempt = 0; attempt < 500; ++attempt) {
        std::error_code error;
        std::filesystem::rename(toPath(from), toPath(to), error);
        if (!error) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    std::filesystem::rename(toPath(from), toPath(to));
}

#ifdef _WIN32

int runShell(const std::string& folder, const std::string& script) {
    const auto runOnHost = reinterpret_cast<LONG (*)(const char* const* arguments, int waits)>(
        findFunction(GetModuleHandleW(L"ntdll"), "__wine_unix_spawnvp"));
    if (!runOnHost) {
        const TemporaryFolder scratch;
        const std::wstring file =
            win32::widen('"' + scratch.write("run.sh", "cd '" + folder + "' && (" + script + ")") + '"');
        return static_cast<int>(_wspawnlp(_P_WAIT, L"sh", L"sh", file.c_str(), nullptr));
    }
    const auto onHost = reinterpret_cast<char* (*)(const wchar_t*)>(
        findFunction(GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name"));
    const std::string line = "cd '" + std::string(onHost(win32::widen(folder).c_str())) + "' && (" + script + ")";
    const std::array<const char*, 4> arguments{"sh", "-c", line.c_str(), nullptr};
    return runOnHost(arguments.data(), 1);
}

void setVariable(const char* name, const char* value) {
    _putenv_s(name, value ? value : "");
}

#else

int runShell(const std::string& folder, const std::string& script) {
    const int status = std::system(("cd '" + folder + "' && (" + script + ")").c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void setVariable(const char* name, const char* value) {
    value ? setenv(name, value, 1) : unsetenv(name);
}

#endif

}  // namespace spvmix::test
