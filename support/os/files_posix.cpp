#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <memory>
#include <set>

#include "support/os/files.h"

namespace spvmix {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

// Opens a folder to pass through it, which needs no right to list it.
#ifdef O_PATH
constexpr int kToPassThrough = O_PATH;
#elif defined(O_SEARCH)
constexpr int kToPassThrough = O_SEARCH;
#else
constexpr int kToPassThrough = O_RDONLY;
#endif

std::error_code lastError() {
    return {errno, std::generic_category()};
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }
    int get() const { return number_; }

private:
    int number_;
};

std::error_code writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return lastError();
        if (count > 0) bytes.remove_prefix(count);
    }
    return {};
}

std::error_code readAll(const Descriptor& file, size_t limit, std::string& bytes) {
    bytes.clear();
    struct stat status {};
    if (file.get() < 0 || fstat(file.get(), &status) != 0) return lastError();
    if (static_cast<size_t>(status.st_size) > limit) return std::make_error_code(std::errc::file_too_large);

    // The size is only a hint: a pipe has none, and a file may be growing.
    std::string buffer(static_cast<size_t>(status.st_size) + 1, '\0');
    size_t size = 0;
    while (true) {
        const ssize_t count = read(file.get(), buffer.data() + size, buffer.size() - size);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return lastError();
        if (count > 0) size += count;
        if (size > limit) return std::make_error_code(std::errc::file_too_large);
        if (size == buffer.size()) buffer.resize(size * 2);
    }
    buffer.resize(size);
    bytes = std::move(buffer);
    return {};
}

using FolderIdentity = std::pair<dev_t, ino_t>;

/// Adds the files of one folder to the listing, and returns its subfolders.
std::vector<std::string> enter(const std::string& folder, const LinkFilter& follows, std::set<FolderIdentity>& entered,
                               FolderListing& listing) {
    const auto closeFolder = [](DIR* open) { closedir(open); };
    const std::unique_ptr<DIR, decltype(closeFolder)> handle(opendir(folder.empty() ? "." : folder.c_str()));
    struct stat status {};
    if (!handle || fstat(dirfd(handle.get()), &status) != 0) return {};
    if (!entered.emplace(status.st_dev, status.st_ino).second) return {};
    listing.folders.push_back(folder);

    std::vector<std::string> subfolders;
    const size_t firstFile = listing.files.size();
    while (const dirent* entry = readdir(handle.get())) {
        if (entry->d_name[0] == '.') continue;
        std::string path = joinPath(folder, entry->d_name);
        const bool mustAsk = entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
        if (mustAsk && follows && !follows(path)) continue;
        if (mustAsk ? isFile(path) : entry->d_type == DT_REG) {
            listing.files.push_back(std::move(path));
        } else if (mustAsk ? isFolder(path) : entry->d_type == DT_DIR) {
            subfolders.push_back(std::move(path));
        }
    }
    std::sort(listing.files.begin() + static_cast<ptrdiff_t>(firstFile), listing.files.end());
    std::sort(subfolders.begin(), subfolders.end());
    return subfolders;
}

}  // namespace

fs::path toPath(std::string_view text) {
    return text;
}

std::string pathText(const fs::path& path) {
    return path.native();
}

std::error_code readFile(const std::string& path, size_t limit, std::string& bytes) {
    return readAll(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), limit, bytes);
}

std::error_code readFileWithoutLinks(const std::string& path, size_t limit, std::string& bytes) {
    constexpr int kFolderFlags = kToPassThrough | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    auto folder = std::make_unique<Descriptor>(open("/", kFolderFlags));
    size_t start = 1;
    for (size_t end = path.find('/', start); end != std::string::npos; end = path.find('/', start)) {
        const int inner = openat(folder->get(), path.substr(start, end - start).c_str(), kFolderFlags);
        if (inner < 0) return lastError();
        folder = std::make_unique<Descriptor>(inner);
        start = end + 1;
    }
    const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    return readAll(Descriptor(openat(folder->get(), path.c_str() + start, flags)), limit, bytes);
}

std::FILE* openFile(const std::string& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

PendingFile::~PendingFile() {
    if (!temporaryPath_.empty()) unlink(temporaryPath_.c_str());
}

std::error_code PendingFile::write(const std::string& path, std::string_view bytes) {
    path_ = path;
    int number = -1;
    while (number < 0) {
        const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
        const std::string name = joinPath(folderOf(path), fmt::format("spvmix-{}-{:x}.tmp", getpid(), now));
        number = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
        if (number < 0 && errno != EEXIST) return lastError();
        if (number >= 0) temporaryPath_ = name;
    }
    struct stat old {};
    if (stat(path.c_str(), &old) == 0) fchmod(number, old.st_mode & 0777);
    const std::error_code error = writeAll(number, bytes);
    // Some file systems report a full disk only here.
    if (close(number) != 0 && !error) return lastError();
    return error;
}

std::error_code PendingFile::commit() {
    if (rename(temporaryPath_.c_str(), path_.c_str()) != 0) return lastError();
    temporaryPath_.clear();
    return {};
}

Replacement::Replacement(const std::string& path) : target_(path) {
    if (isDevice(path)) return;
    if (std::string real = realPath(path); !real.empty()) target_ = std::move(real);
    temporary_ = joinPath(folderOf(target_), fmt::format(".{}.new", fileNameOf(target_)));
}

Replacement::~Replacement() {
    if (!temporary_.empty() && (descriptor_ >= 0 || !lock(false))) unlink(temporary_.c_str());
    if (descriptor_ >= 0) close(static_cast<int>(descriptor_));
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
        return descriptor_ < 0 ? lastError() : writeAll(static_cast<int>(descriptor_), bytes);
    }
    if (const std::error_code error = lock(true)) return error;
    const auto file = static_cast<int>(descriptor_);
    if (ftruncate(file, 0) != 0) return lastError();
    if (const std::error_code error = writeAll(file, bytes)) return error;
    // Some file systems report a full disk only now, and a power cut must not leave the name without the content.
    return fsync(file) == 0 ? std::error_code() : lastError();
}

std::error_code Replacement::commit() {
    if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) return lastError();
    temporary_.clear();
    return {};
}

FolderListing listFolder(const std::string& folder, bool withSubfolders, const LinkFilter& follows) {
    FolderListing listing;
    std::set<FolderIdentity> entered;
    std::vector<std::string> waiting{folder};
    while (!waiting.empty()) {
        const std::string next = std::move(waiting.back());
        waiting.pop_back();
        const std::vector<std::string> subfolders = enter(next, follows, entered, listing);
        if (withSubfolders) waiting.insert(waiting.end(), subfolders.rbegin(), subfolders.rend());
    }
    return listing;
}

std::string findIgnoringCase(const std::string& path) {
    const auto isAlike = [](unsigned char a, unsigned char b) {
        return a == b || (a < 0x80 && std::tolower(a) == std::tolower(b));
    };
    std::filesystem::path found;
    std::error_code error;
    for (const std::filesystem::path& part : std::filesystem::path(path)) {
        if (std::filesystem::exists(found / part, error)) {
            found /= part;
            continue;
        }
        std::vector<std::filesystem::path> matches;
        for (std::filesystem::directory_iterator entry(found / ".", error), end; !error && entry != end;
             entry.increment(error)) {
            const std::string name = entry->path().filename();
            if (std::equal(name.begin(), name.end(), part.native().begin(), part.native().end(), isAlike))
                matches.emplace_back(name);
        }
        if (matches.size() != 1) return {};
        found /= matches.front();
    }
    return found;
}

std::string storedSpelling(std::string path) {
    return path;
}

std::string absolutePath(const std::string& path) {
    std::error_code ignored;
    return fs::absolute(path.empty() ? "." : path, ignored);
}

std::string realPath(const std::string& path) {
    std::error_code ignored;
    const std::string absolute = absolutePath(path);
    return absolute.empty() ? absolute : fs::weakly_canonical(absolute, ignored).native();
}

void makeFolders(const std::string& path) {
    std::error_code ignored;
    fs::create_directories(path, ignored);
}

bool isFile(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool isFolder(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool isDevice(const std::string& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

bool isWritable(const std::string& path) {
    return access(path.c_str(), W_OK) == 0;
}

bool isSameFile(const std::string& first, const std::string& second) {
    struct stat one {};
    struct stat other {};
    return stat(first.c_str(), &one) == 0 && stat(second.c_str(), &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

uint64_t folderNumber(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) ? status.st_ino : 0;
}

void touch(const std::string& path) {
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

}  // namespace spvmix
