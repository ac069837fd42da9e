// What tests need of the operating system.
#pragma once

#include <string>

#include "support/os/paths.h"

namespace spvmix::test {

/// Runs a script in `folder` with a POSIX shell: on Windows the `sh` in PATH, such as Git's, and under Wine the host's.
/// Returns its exit code, or -1 after a signal. Give tools other than ours relative paths.
int runShell(const std::string& folder, const std::string& script);

/// Renames a file over another. Windows refuses that while a watcher is reading the other, so it tries again.
void renameOver(const std::string& from, const std::string& to);

/// Sets an environment variable, or removes it if `value` is null.
void setVariable(const char* name, const char* value);

}  // namespace spvmix::test
