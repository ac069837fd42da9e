// Reading, replacing and listing files, with errors as values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace spvmix {

/// Fails with `file_too_large`, without reading it all, if the file has more than `limit` bytes.
std::error_code readFile(const std::string& path, size_t limit, std::string& bytes);
/// Reads the file at an absolute path, and fails if any part of the path is a symbolic link.
std::error_code readFileWithoutLinks(const std::string& path, size_t limit, std::string& bytes);

/// A file's next content, written beside it, so that readers see the old content or all of the new.
class PendingFile {
public:
    PendingFile() = default;
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    /// Deletes what was written, unless it was committed.
    ~PendingFile();

    std::error_code write(const std::string& path, std::string_view bytes);
    std::error_code commit();

private:
    std::string path_;
    std::string temporaryPath_;
};

/// A file's next content, written beside it under a fixed name and a lock. So builds of one file take turns, and
/// what a killed one left is taken over by the next. A device or pipe is written directly.
class Replacement {
public:
    explicit Replacement(const std::filesystem::path& path);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    /// Deletes the temporary file, its own or an abandoned one.
    ~Replacement();

    /// The file that will be replaced, with symbolic links resolved.
    const std::filesystem::path& target() const { return target_; }

    std::error_code write(std::string_view bytes);
    std::error_code commit();

private:
    std::error_code lock(bool creates);

    std::filesystem::path target_;
    std::string temporary_;  // Empty for a device.
    int descriptor_ = -1;
};

struct FolderListing {
    /// Each folder's files in byte order, then its subfolders in that order.
    std::vector<std::string> files;
    /// The folders that were entered. One reached again through a link is not.
    std::vector<std::string> folders;
};

/// Says whether to follow the link at a path.
using LinkFilter = std::function<bool(const std::string&)>;

/// Leaves out what cannot be read, and names that start with a dot. An empty `folder` is the current one.
FolderListing listFolder(const std::string& folder, bool withSubfolders, const LinkFilter& follows = {});

/// The existing path that differs from `path` only in the case of ASCII letters. Empty if there is none, or several.
std::string findIgnoringCase(const std::string& path);

bool isFile(const std::string& path);
bool isFolder(const std::string& path);
bool isWritable(const std::string& path);
bool isSameFile(const std::string& first, const std::string& second);
/// A number that tells a folder from one that was there before it; 0 if `path` is no folder.
uint64_t folderNumber(const std::string& path);
/// Sets the time of its last change to now, if it can.
void touch(const std::string& path);

/// Whether `path` ends in `extension`, in any case. `extension` must be in lower case, with its dot.
bool hasExtension(std::string_view path, std::string_view extension);
/// Returns the folder part of a path, which is empty if it has none.
std::string_view folderOf(std::string_view path);
std::string_view fileNameOf(std::string_view path);
/// The file's name without its extension.
std::string_view stemOf(std::string_view path);
std::string joinPath(std::string_view folder, std::string_view name);

}  // namespace spvmix
