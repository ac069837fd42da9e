// What the command needs of the operating system: its standard streams, signals and local time.
#pragma once

#include <ctime>
#include <string_view>

namespace spvmix::cli {

bool errorsGoToTerminal();
/// "-", or the system's name for it.
bool isStandardOutput(std::string_view path);
bool isNullDevice(std::string_view path);
/// Whether the path stands for something that the process has open, such as its standard error.
bool isOpenStream(std::string_view path);

/// A write past the file size limit then fails like any other, and leaves no temporary file.
void surviveFileSizeLimit();

/// Keeps a request to stop, such as Ctrl+C, for `waitForStopRequest`, and makes a closed pipe a failed write. Call it
/// before any thread starts.
void holdStopRequests();
/// A second request then ends the process at once.
void waitForStopRequest();

std::tm localTime();

}  // namespace spvmix::cli
