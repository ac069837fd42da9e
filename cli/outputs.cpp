#include "cli/outputs.h"

#include <spvmix/source_paths.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <set>

#include "cli/codes.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/process/process.h"

namespace spvmix::cli {
namespace {

namespace fs = std::filesystem;

/// Devices and pipes cannot be replaced, and a descriptor's file is held open by whoever redirected it.
bool isStream(const std::string& path) {
    return isOpenStream(path) || isNullDevice(path) || isDevice(path);
}

std::error_code writeStream(const std::string& path, std::string_view bytes) {
    if (isNullDevice(path)) return {};
    std::FILE* stream = isStandardOutput(path) ? stdout : openFile(path, "ab");
    if (!stream) return {errno, std::generic_category()};
    const bool isWritten = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    const bool isFlushed = (stream == stdout ? std::fflush(stream) : std::fclose(stream)) == 0;
    return {isWritten && isFlushed ? 0 : errno, std::generic_category()};
}

bool isInput(const std::string& path, std::span<const fs::path> inputs) {
    if (!isFile(path)) return false;
    // A source that this run did not happen to read is no less precious.
    if (isSourcePath(path)) return true;
    return std::any_of(inputs.begin(), inputs.end(),
                       [&](const fs::path& file) { return isSameFile(pathText(file), path); });
}

}  // namespace

Diagnostics writeOutputs(std::span<const Output> outputs, std::span<const fs::path> inputs) {
    const auto fail = [](const std::string& file, std::string_view code, std::string message) {
        return Diagnostics{{Severity::Error, std::string(code), std::move(message), {file}}};
    };
    const auto cannotWrite = [&](const Output& output, const std::error_code& error) {
        return fail(output.path, codes::kCannotWrite, "cannot write the output: " + error.message());
    };
    std::vector<PendingFile> pending(outputs.size());
    std::set<std::string> targets;
    for (size_t i = 0; i < outputs.size(); ++i) {
        const Output& output = outputs[i];
        if (isStream(output.path)) continue;
        // Through symbolic links, so that a link stays one.
        std::string target = realPath(output.path);
        if (target.empty()) target = output.path;
        if (isInput(target, inputs))
            return fail(output.path, codes::kOutputIsInput, "the output would replace an input");
        // Windows takes names that differ in case for one file.
        if (!targets.insert(kIsWindows ? lowerCase(target) : target).second)
            return fail(output.path, codes::kOutputIsInput, "two outputs share a file");
        if (isFolder(target)) return cannotWrite(output, std::make_error_code(std::errc::is_a_directory));
        if (const std::error_code error = pending[i].write(target, output.bytes)) return cannotWrite(output, error);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
        const Output& output = outputs[i];
        const std::error_code error =
            isStream(output.path) ? writeStream(output.path, output.bytes) : pending[i].commit();
        if (error) return cannotWrite(output, error);
    }
    return {};
}

}  // namespace spvmix::cli
