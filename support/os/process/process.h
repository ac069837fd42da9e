// What the command needs of the operating system: its standard streams, signals, child processes and local time.
#pragma once

#include <cstddef>
#include <ctime>
#include <functional>
#include <string_view>

namespace spvmix {

bool errorsGoToTerminal();
/// "-", or the system's name for it.
bool isStandardOutput(std::string_view path);
bool isNullDevice(std::string_view path);
/// Whether the path stands for something that the process has open, such as its standard error.
bool isOpenStream(std::string_view path);

/// Call it first. The standard streams then carry bytes unchanged, a Windows console shows UTF-8 and colours, and a
/// write past the file size limit fails like any other.
void prepareProcess();

/// For a process that lives for milliseconds, and would spend a third of them on page faults. Where the system can, the
/// heap then grows in large pages and never shrinks.
void useLargePages();

/// Keeps a request to stop, such as Ctrl+C, for `waitForStopRequest`, and makes a closed pipe a failed write. Call it
/// before any thread starts.
void holdStopRequests();
/// A second request then ends the process at once.
void waitForStopRequest();

/// Has a child process do the rest of the command, so that a crash in a driver can be survived. Only the child returns,
/// with zeroed memory that it shares with this process. Call it before any thread starts. On Windows the
/// child runs the command from its start up to this call.
///
/// When the child ends, `goesOn` gets that memory and the cause, such as "Segmentation fault". If it returns true, a
/// new child returns from this call. Otherwise, and when the child was asked to stop, this process ends as the child
/// did.
void* continueInChild(size_t sharedBytes, const std::function<bool(void* shared, std::string_view cause)>& goesOn);

std::tm localTime();

}  // namespace spvmix
