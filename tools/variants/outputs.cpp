#include "tools/variants/outputs.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace spvmix::tools {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

std::error_code lastError() {
    return {errno, std::generic_category()};
}

std::string escaped(const fs::path& path) {
    std::string text;
    for (const char letter : path.native()) {
        if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

}  // namespace

Replacement::Replacement(const fs::path& path) : target_(path) {
    std::error_code error;
    if (fs::is_other(path, error)) return;
    if (const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error); !error) target_ = real;
    temporary_ = target_.parent_path() / ("." + target_.filename().native() + ".new");
}

Replacement::~Replacement() {
    if (!temporary_.empty() && (descriptor_ >= 0 || !lock(false))) unlink(temporary_.c_str());
    if (descriptor_ >= 0) close(descriptor_);
}

std::error_code Replacement::lock(bool creates) {
    while (true) {
        const int file =
            open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | (creates ? O_CREAT : 0), kNewFileMode);
        if (file < 0) return lastError();
        const std::error_code error =
            flock(file, LOCK_EX | (creates ? 0 : LOCK_NB)) == 0 ? std::error_code() : lastError();
        // The holder of the lock may have renamed or deleted the file meanwhile.
        struct stat opened {};
        struct stat named {};
        if (!error && fstat(file, &opened) == 0 && stat(temporary_.c_str(), &named) == 0 &&
            opened.st_ino == named.st_ino) {
            descriptor_ = file;
            return {};
        }
        close(file);
        if (error && error != std::errc::interrupted) return error;
    }
}

std::error_code Replacement::write(std::string_view bytes) {
    if (temporary_.empty()) {
        descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) return lastError();
    } else if (const std::error_code error = lock(true)) {
        return error;
    } else if (ftruncate(descriptor_, 0) != 0) {
        return lastError();
    }
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return lastError();
        if (count > 0) bytes.remove_prefix(count);
    }
    // Some file systems report a full disk only now, and a power cut must not leave the name without the content.
    return temporary_.empty() || fdatasync(descriptor_) == 0 ? std::error_code() : lastError();
}

std::error_code Replacement::commit() {
    if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) return lastError();
    temporary_.clear();
    return {};
}

std::string toDepfile(const BuildOptions& options, const BuildResult& result) {
    std::vector<fs::path> inputs = result.files;
    // A folder's time changes when a file appears in it. That goes for the outputs too, so theirs are left out.
    for (const fs::path& folder : result.folders) {
        std::error_code ignored;
        const auto holds = [&](const fs::path& file) {
            return fs::equivalent(folder, fs::absolute(file, ignored).parent_path(), ignored);
        };
        if (!holds(options.output) && !holds(options.depfile)) inputs.push_back(folder);
    }
    std::string text = escaped(options.output) + ":";
    for (const fs::path& input : inputs) text += " \\\n  " + escaped(input);
    text += "\n";
    // Without these, make would stop when an input has been deleted.
    for (const fs::path& input : inputs) text += "\n" + escaped(input) + ":\n";
    return text;
}

}  // namespace spvmix::tools
