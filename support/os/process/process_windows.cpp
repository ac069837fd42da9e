#include <fcntl.h>
#include <io.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/os/files.h"
#include "support/os/process/process.h"
#include "support/os/win32.h"

#ifdef __MINGW32__
// Windows' shells leave `*` in arguments to the program. Visual Studio's library is told by a link option.
extern "C" {
int _dowildcard = -1;
}
#endif

namespace spvmix {
namespace {

/// Holds the handle of the shared memory, in a child of `continueInChild`.
constexpr const wchar_t* kSharedMemoryVariable = L"SPVMIX_CHILD_MEMORY";

/// A console belongs to the shell, and keeps its settings when we end.
class ConsoleSettings {
public:
    ConsoleSettings() : hasMode_(GetConsoleMode(errors_, &mode_) != 0) {
        SetConsoleOutputCP(CP_UTF8);
        if (hasMode_) SetConsoleMode(errors_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    ~ConsoleSettings() {
        std::fflush(nullptr);
        SetConsoleOutputCP(codePage_);
        if (hasMode_) SetConsoleMode(errors_, mode_);
    }

private:
    HANDLE errors_ = GetStdHandle(STD_ERROR_HANDLE);
    UINT codePage_ = GetConsoleOutputCP();
    DWORD mode_ = 0;
    bool hasMode_;
};

HANDLE stopEvent() {
    static const HANDLE event = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    return event;
}

BOOL WINAPI onStopRequest(DWORD) {
    return SetEvent(stopEvent());
}

[[noreturn]] void throwLastError(const char* action) {
    throw std::system_error(win32::lastError(), action);
}

void* mapShared(HANDLE memory) {
    void* shared = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0);
    if (!shared) throwLastError("cannot share memory with a child process");
    return shared;
}

/// Runs this command again, in `job`, and returns its exit code.
DWORD runChild(const win32::Handle& job) {
    constexpr DWORD kLongestPath = 32'768;
    std::wstring program(kLongestPath, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), kLongestPath));
    std::wstring line = GetCommandLineW();
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started{};
    std::fflush(nullptr);
    if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr, nullptr,
                        &start, &started)) {
        throwLastError("cannot start a child process");
    }
    const win32::Handle child(started.hProcess), thread(started.hThread);
    AssignProcessToJobObject(job.get(), child.get());
    ResumeThread(thread.get());
    WaitForSingleObject(child.get(), INFINITE);
    DWORD code = 1;
    GetExitCodeProcess(child.get(), &code);
    return code;
}

}  // namespace

bool errorsGoToTerminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

// Scripts that serve several systems use the POSIX names.
bool isStandardOutput(std::string_view path) {
    return path == "-" || path == "/dev/stdout";
}

bool isNullDevice(std::string_view path) {
    return path == "/dev/null" || _stricmp(absolutePath(std::string(path)).c_str(), "//./nul") == 0;
}

bool isOpenStream(std::string_view path) {
    return isStandardOutput(path);
}

void prepareProcess() {
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    // The C library buffers errors that go to a file or a pipe, and would show them only at the end.
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    static const ConsoleSettings console;
}

// Windows grants them only to users with a special privilege.
void useLargePages() {}

void holdStopRequests() {
    stopEvent();
    SetConsoleCtrlHandler(onStopRequest, TRUE);
}

void waitForStopRequest() {
    WaitForSingleObject(stopEvent(), INFINITE);
    SetConsoleCtrlHandler(onStopRequest, FALSE);
}

void* continueInChild(size_t sharedBytes, const std::function<bool(void* shared, std::string_view cause)>& goesOn) {
    if (const wchar_t* inherited = _wgetenv(kSharedMemoryVariable)) {
        // A crash must not wait for someone to close a dialog.
        SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
            return TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
        });
        return mapShared(reinterpret_cast<HANDLE>(std::wcstoull(inherited, nullptr, 10)));
    }
    SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
    const win32::Handle memory(CreateFileMappingW(INVALID_HANDLE_VALUE, &inheritable, PAGE_READWRITE, 0,
                                                  static_cast<DWORD>(sharedBytes), nullptr));
    void* shared = mapShared(memory.get());
    SetEnvironmentVariableW(kSharedMemoryVariable, std::to_wstring(reinterpret_cast<uintptr_t>(memory.get())).c_str());

    // The child must not outlive a parent that is killed.
    const win32::Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    for (;;) {
        const DWORD code = runChild(job);
        std::array<char, 32> cause{};
        std::snprintf(cause.data(), cause.size(), "exit code 0x%lX", code);
        if (code == CONTROL_C_EXIT || !goesOn(shared, cause.data())) std::exit(static_cast<int>(code));
    }
}

std::tm localTime() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_s(&local, &now);
    return local;
}

}  // namespace spvmix
