#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <system_error>
#include <thread>

#include "support/os/process/process.h"

namespace spvmix {
namespace {

sigset_t stopSignals() {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    // Under nohup this one is ignored, and must stay so.
    struct sigaction hangUp {};
    if (sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN) sigaddset(&stops, SIGHUP);
    return stops;
}

/// SIGKILL is how the system ends a process that takes all memory.
bool isCrash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT ||
           signal == SIGTRAP || signal == SIGKILL;
}

[[noreturn]] void exitAtEndOf(int pipe) {
    char ignored = 0;
    while (read(pipe, &ignored, 1) < 0 && errno == EINTR) {
    }
    _exit(1);
}

[[noreturn]] void throwSystemError(const char* action) {
    throw std::system_error(errno, std::generic_category(), action);
}

}  // namespace

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

bool isStandardOutput(std::string_view path) {
    return path == "-" || path == "/dev/stdout";
}

bool isNullDevice(std::string_view path) {
    return path == "/dev/null";
}

bool isOpenStream(std::string_view path) {
    return isStandardOutput(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
           path.starts_with("/proc/self/fd/");
}

void prepareProcess() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void useLargePages() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    constexpr uintptr_t kPageBytes = 2 << 20;
    constexpr uintptr_t kProbeBytes = 256 << 10;
    constexpr int kHeapBytes = 64 << 20;
    mallopt(M_MMAP_THRESHOLD, kHeapBytes / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * kHeapBytes);
    mallopt(M_TOP_PAD, kHeapBytes);
    // The first allocation extends the heap. The second takes what lies before the first large page that has not been
    // touched, and is kept.
    void* volatile probe = std::malloc(kProbeBytes);
    const auto top = reinterpret_cast<uintptr_t>(probe);
    std::free(probe);
    const uintptr_t start = (top + 2 * kProbeBytes + kPageBytes) & ~(kPageBytes - 1);
    madvise(reinterpret_cast<void*>(start), kHeapBytes - 2 * kPageBytes, MADV_HUGEPAGE);
    [[maybe_unused]] static void* volatile skipped = std::malloc(start - top);
#endif
}

void holdStopRequests() {
    std::signal(SIGPIPE, SIG_IGN);
    const sigset_t stops = stopSignals();
    pthread_sigmask(SIG_BLOCK, &stops, nullptr);
}

void waitForStopRequest() {
    const sigset_t stops = stopSignals();
    int received = 0;
    sigwait(&stops, &received);
    pthread_sigmask(SIG_UNBLOCK, &stops, nullptr);
}

void* continueInChild(size_t sharedBytes, const std::function<bool(void* shared, std::string_view cause)>& goesOn) {
    void* shared = mmap(nullptr, sharedBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throwSystemError("cannot share memory with a child process");
    std::signal(SIGCHLD, SIG_DFL);  // If our caller ignored it, there would be no status to wait for.
    // Nothing is written to this pipe. It ends with the parent, and the child must not outlive a parent that is killed.
    std::array<int, 2> lifeline{};
    if (pipe(lifeline.data()) != 0) throwSystemError("cannot start a child process");
    for (;;) {
        std::fflush(nullptr);
        const pid_t child = fork();
        if (child < 0) throwSystemError("cannot start a child process");
        if (child == 0) {
            close(lifeline[1]);
            std::thread(exitAtEndOf, lifeline[0]).detach();
            return shared;
        }
        int status = 0;
        while (waitpid(child, &status, 0) < 0) {
            if (errno != EINTR) throwSystemError("cannot wait for a child process");
        }
        const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        const std::string cause = signal != 0 ? strsignal(signal) : "exit code " + std::to_string(WEXITSTATUS(status));
        if ((signal == 0 || isCrash(signal)) && goesOn(shared, cause)) continue;
        if (signal != 0) std::raise(signal);
        _exit(signal != 0 ? 1 : WEXITSTATUS(status));
    }
}

std::tm localTime() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    return local;
}

}  // namespace spvmix
