#include "cli/process.h"

#include <unistd.h>

#include <csignal>

namespace spvmix::cli {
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

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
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

std::tm localTime() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    return local;
}

}  // namespace spvmix::cli
