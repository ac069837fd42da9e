// Reading, replacing and listing files, with errors as values. Each function has a POSIX and a Windows form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "support/os/paths.h"

namespace spvmix {

/// Fails with `file_too_large`, without reading it all, if the file has more than `limit` bytes.
std::error_code readFile(const std::string& path, size_t limit, std::string& bytes);
/// Reads the file at an absolute path, and fails if any part of the path is a symbolic link.
std::error_code readFileWithoutLinks(const std::string& path, size_t limit, std::string& bytes);

/// As `fopen`.
std::FILE* openFile(const std::string& path, const char* mode);

/// A file's next content, written beside it, so that readers see the old content or all of the new. Those who
/// have the file open or mapped keep the old. On Windows a program can forbid that, and `commit` then says so.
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
    explicit Replacement(const std::string& path);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    /// Deletes the temporary file, its own or an abandoned one.
    ~Replacement();

    /// The file that will be replaced, with symbolic links resolved.
    const std::string& target() const { return target_; }

    std::error_code write(std::string_view bytes);
    std::error_code commit();

private:
    std::error_code lock(bool creates);

    std::string target_;
    std::string temporary_;     // Empty for a device.
    intptr_t descriptor_ = -1;  // A handle on Windows.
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
/// On Windows, where many spellings lead to one file, `path` with `/` and with each name as the disk has it, if it
/// exists. Elsewhere `path`.
std::string storedSpelling(std::string path);

/// An empty `path` is the working folder. Both return nothing if they fail.
std::string absolutePath(const std::string& path);
/// Absolute, and with the links resolved in the part that exists.
std::string realPath(const std::string& path);

/// Makes a folder and its parents, if it can.
void makeFolders(const std::string& path);

bool isFile(const std::string& path);
bool isFolder(const std::string& path);
/// Whether it is neither a file nor a folder, but a pipe, a terminal or the like.
bool isDevice(const std::string& path);
bool isWritable(const std::string& path);
bool isSameFile(const std::string& first, const std::string& second);
/// A number that tells a folder from one that was there before it; 0 if `path` is no folder.
uint64_t folderNumber(const std::string& path);
/// Sets the time of its last change to now, if it can.
void touch(const std::string& path);

}  // namespace spvmix
