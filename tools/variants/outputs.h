// The files that a build writes.
#pragma once

#include <spvmix/variant_build.h>

#include <system_error>

namespace spvmix::tools {

/// A file's next content, written beside it under a fixed name and a lock. So builds of one file take turns, and
/// what a killed one left is taken over by the next. A device or pipe is written directly.
class Replacement {
public:
    explicit Replacement(const std::filesystem::path& path);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    /// Deletes the temporary file, its own or an abandoned one.
    ~Replacement();

    /// Past any symbolic links.
    const std::filesystem::path& target() const { return target_; }

    std::error_code write(std::string_view bytes);
    std::error_code commit();

private:
    std::error_code lock(bool creates);

    std::filesystem::path target_;
    std::string temporary_;  // Empty for a device.
    int descriptor_ = -1;
};

/// A Makefile rule, as make and Ninja read it.
std::string toDepfile(const BuildOptions& options, const BuildResult& result);

}  // namespace spvmix::tools
