#include <algorithm>
#include <optional>
#include <set>

#include "support/os/files.h"
#include "support/os/win32.h"

namespace spvmix {
namespace {

using win32::Handle;
using win32::systemPath;

/// One call reads or writes no more, as its count has 32 bits.
constexpr size_t kLargestTransfer = size_t{1} << 24;

std::string withForwardSlashes(std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

/// Calls a function that fills a buffer with a path, or returns the size that it needs.
template <class Ask>
std::string askForPath(const Ask& ask) {
    std::wstring text(MAX_PATH, L'\0');
    DWORD length = 0;
    while ((length = ask(text.data(), static_cast<DWORD>(text.size()))) >= text.size()) text.resize(length + 1);
    return withForwardSlashes(win32::narrow({text.data(), length}));
}

std::string realPathOf(const Handle& file) {
    const std::string path =
        askForPath([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
    if (path.starts_with("//?/UNC/")) return "/" + path.substr(7);
    return path.starts_with("//?/") ? path.substr(4) : path;
}

/// Follows links. A device has none.
std::optional<BY_HANDLE_FILE_INFORMATION> statusOf(const std::string& path) {
    if (isDevice(path)) return std::nullopt;
    BY_HANDLE_FILE_INFORMATION status{};
    const Handle file = win32::open(path, FILE_READ_ATTRIBUTES);
    return file && GetFileInformationByHandle(file.get(), &status) ? std::optional(status) : std::nullopt;
}

using FileIdentity = std::pair<DWORD, uint64_t>;

FileIdentity identityOf(const BY_HANDLE_FILE_INFORMATION& status) {
    return {status.dwVolumeSerialNumber, uint64_t{status.nFileIndexHigh} << 32 | status.nFileIndexLow};
}

/// Follows links, and opens nothing else, which is several times quicker.
std::optional<DWORD> attributesOf(const std::string& path) {
    const DWORD attributes = GetFileAttributesW(systemPath(path).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || isDevice(path)) return std::nullopt;
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) return attributes;
    const auto status = statusOf(path);
    return status ? std::optional(status->dwFileAttributes) : std::nullopt;
}

std::error_code readAll(const Handle& file, size_t limit, std::string& bytes) {
    // The size is only a hint: a pipe has none, and a file may be growing.
    LARGE_INTEGER hint{};
    GetFileSizeEx(file.get(), &hint);
    if (static_cast<size_t>(hint.QuadPart) > limit) return std::make_error_code(std::errc::file_too_large);
    std::string buffer(static_cast<size_t>(hint.QuadPart) + 1, '\0');
    size_t size = 0;
    while (true) {
        const auto wanted = static_cast<DWORD>(std::min(buffer.size() - size, kLargestTransfer));
        DWORD count = 0;
        if (!ReadFile(file.get(), buffer.data() + size, wanted, &count, nullptr) && GetLastError() != ERROR_BROKEN_PIPE)
            return win32::lastError();
        if (count == 0) break;
        size += count;
        if (size > limit) return std::make_error_code(std::errc::file_too_large);
        if (size == buffer.size()) buffer.resize(size * 2);
    }
    buffer.resize(size);
    bytes = std::move(buffer);
    return {};
}

std::error_code writeAll(HANDLE file, std::string_view bytes) {
    while (!bytes.empty()) {
        DWORD count = 0;
        if (!WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer)), &count,
                       nullptr))
            return win32::lastError();
        bytes.remove_prefix(count);
    }
    return {};
}

std::string temporaryPathBeside(const std::string& path) {
    LARGE_INTEGER now{};
    QueryPerformanceCounter(&now);
    return joinPath(folderOf(path),
                    "spvmix-" + std::to_string(GetCurrentThreadId()) + "-" + std::to_string(now.QuadPart) + ".tmp");
}

bool renameOpenFile(HANDLE file, const std::string& path) {
    const std::wstring name = systemPath(path);
    std::vector<std::byte> bytes(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
    auto* request = reinterpret_cast<FILE_RENAME_INFO*>(bytes.data());
    request->ReplaceIfExists = TRUE;
    request->FileNameLength = static_cast<DWORD>(name.size() * sizeof(wchar_t));
    std::copy(name.begin(), name.end(), reinterpret_cast<wchar_t*>(&bytes[offsetof(FILE_RENAME_INFO, FileName)]));
    return SetFileInformationByHandle(file, FileRenameInfo, request, static_cast<DWORD>(bytes.size())) != 0;
}

/// Windows replaces no file that is open or mapped, but lets it be renamed. So that one is moved aside, and goes when
/// its last reader closes it.
std::error_code putInPlace(HANDLE file, const std::string& path) {
    if (renameOpenFile(file, path)) return {};
    const std::error_code refusal = win32::lastError();
    if (!isFile(path) || !isWritable(path)) return refusal;
    const Handle old = win32::open(path, DELETE);
    const std::string aside = temporaryPathBeside(path);
    if (!old || !renameOpenFile(old.get(), aside)) return win32::lastError();
    const std::error_code error = renameOpenFile(file, path) ? std::error_code() : win32::lastError();
    if (error && !isFile(path)) {
        renameOpenFile(old.get(), path);
    } else {
        win32::open(aside, DELETE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
    }
    return error;
}

template <class Visit>
bool forEachMatch(const std::string& folder, const std::string& pattern, const Visit& visit) {
    std::wstring query = systemPath(folder.empty() ? "." : folder);
    if (!query.ends_with(L'\\')) query += L'\\';
    query += win32::widen(pattern);
    WIN32_FIND_DATAW entry;
    const HANDLE search = FindFirstFileExW(query.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE) return false;
    do {
        visit(win32::narrow(entry.cFileName), entry.dwFileAttributes);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

/// Adds the files of one folder to the listing, and returns its subfolders.
std::vector<std::string> enter(const std::string& folder, const LinkFilter& follows, std::set<std::string>& entered,
                               FolderListing& listing) {
    // By path, as some shares give every folder the same number.
    if (!entered.insert(realPath(folder)).second) return {};
    std::vector<std::string> subfolders;
    const size_t firstFile = listing.files.size();
    const bool isListed = forEachMatch(folder, "*", [&](const std::string& name, DWORD attributes) {
        if (name.starts_with('.')) return;
        std::string path = joinPath(folder, name);
        const bool mustAsk = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
        if (mustAsk && ((follows && !follows(path)) || !attributesOf(path))) return;
        ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? subfolders : listing.files).push_back(std::move(path));
    });
    if (isListed) listing.folders.push_back(folder);
    std::sort(listing.files.begin() + static_cast<ptrdiff_t>(firstFile), listing.files.end());
    std::sort(subfolders.begin(), subfolders.end());
    return subfolders;
}

HANDLE handleOf(intptr_t descriptor) {
    return reinterpret_cast<HANDLE>(descriptor);
}

}  // namespace

std::filesystem::path toPath(std::string_view text) {
    return win32::widen(text);
}

std::string pathText(const std::filesystem::path& path) {
    return withForwardSlashes(win32::narrow(path.native()));
}

std::error_code readFile(const std::string& path, size_t limit, std::string& bytes) {
    bytes.clear();
    if (isFolder(path)) return std::make_error_code(std::errc::is_a_directory);
    const Handle file = win32::open(path, GENERIC_READ);
    return file ? readAll(file, limit, bytes) : win32::lastError();
}

std::error_code readFileWithoutLinks(const std::string& path, size_t limit, std::string& bytes) {
    bytes.clear();
    const Handle file = win32::open(path, GENERIC_READ);
    if (!file) return win32::lastError();
    if (realPathOf(file) != path) return std::make_error_code(std::errc::no_such_file_or_directory);
    return readAll(file, limit, bytes);
}

std::FILE* openFile(const std::string& path, const char* mode) {
    return _wfopen(systemPath(path).c_str(), win32::widen(mode).c_str());
}

PendingFile::~PendingFile() {
    if (!temporaryPath_.empty()) DeleteFileW(systemPath(temporaryPath_).c_str());
}

std::error_code PendingFile::write(const std::string& path, std::string_view bytes) {
    path_ = path;
    while (true) {
        const std::string name = temporaryPathBeside(path);
        const Handle file = win32::open(name, GENERIC_WRITE, CREATE_NEW);
        if (!file && GetLastError() == ERROR_FILE_EXISTS) continue;
        if (!file) return win32::lastError();
        temporaryPath_ = name;
        return writeAll(file.get(), bytes);
    }
}

std::error_code PendingFile::commit() {
    const Handle file = win32::open(temporaryPath_, DELETE);
    const std::error_code error = file ? putInPlace(file.get(), path_) : win32::lastError();
    if (!error) temporaryPath_.clear();
    return error;
}

Replacement::Replacement(const std::string& path) : target_(path) {
    if (isDevice(path)) return;
    if (std::string real = realPath(path); !real.empty()) target_ = std::move(real);
    temporary_ = joinPath(folderOf(target_), "." + std::string(fileNameOf(target_)) + ".new");
}

Replacement::~Replacement() {
    if (!temporary_.empty() && (descriptor_ != -1 || !lock(false))) {
        FILE_DISPOSITION_INFO request{TRUE};
        SetFileInformationByHandle(handleOf(descriptor_), FileDispositionInfo, &request, sizeof request);
    }
    if (descriptor_ != -1) CloseHandle(handleOf(descriptor_));
}

/// The lock is a handle that shares the file with no other writer.
std::error_code Replacement::lock(bool creates) {
    // A file that is being deleted denies access for a moment.
    constexpr int kMostDenials = 20;
    const std::wstring name = systemPath(temporary_);
    for (int denials = 0;;) {
        descriptor_ = reinterpret_cast<intptr_t>(CreateFileW(name.c_str(), GENERIC_WRITE | DELETE, FILE_SHARE_READ,
                                                             nullptr, creates ? OPEN_ALWAYS : OPEN_EXISTING,
                                                             FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
        if (descriptor_ != -1) return {};
        const DWORD error = GetLastError();
        const bool isBusy =
            error == ERROR_SHARING_VIOLATION || (error == ERROR_ACCESS_DENIED && ++denials < kMostDenials);
        if (!creates || !isBusy) return win32::errorFrom(error);
        Sleep(10);
    }
}

std::error_code Replacement::write(std::string_view bytes) {
    if (temporary_.empty()) {
        const Handle device = win32::open(target_, GENERIC_WRITE);
        return device ? writeAll(device.get(), bytes) : win32::lastError();
    }
    if (const std::error_code error = lock(true)) return error;
    const HANDLE file = handleOf(descriptor_);
    if (const std::error_code error = writeAll(file, bytes)) return error;
    // A power cut must not leave the name without the content.
    return SetEndOfFile(file) && FlushFileBuffers(file) ? std::error_code() : win32::lastError();
}

std::error_code Replacement::commit() {
    if (temporary_.empty()) return {};
    if (const std::error_code error = putInPlace(handleOf(descriptor_), target_)) return error;
    CloseHandle(handleOf(std::exchange(descriptor_, -1)));
    temporary_.clear();
    return {};
}

FolderListing listFolder(const std::string& folder, bool withSubfolders, const LinkFilter& follows) {
    FolderListing listing;
    std::set<std::string> entered;
    std::vector<std::string> waiting{withForwardSlashes(folder)};
    while (!waiting.empty()) {
        const std::string next = std::move(waiting.back());
        waiting.pop_back();
        const std::vector<std::string> subfolders = enter(next, follows, entered, listing);
        if (withSubfolders) waiting.insert(waiting.end(), subfolders.rbegin(), subfolders.rend());
    }
    return listing;
}

std::string findIgnoringCase(const std::string& path) {
    if (!attributesOf(path)) return {};
    std::string found(rootOf(path));
    for (size_t start = found.size(); start < path.size();) {
        const size_t end = std::min(path.find_first_of(kFolderSeparators, start), path.size());
        std::string name = path.substr(start, end - start);
        // In a folder that cannot be listed, the name stays as it was given.
        if (!name.empty() && name != "." && name != "..") {
            forEachMatch(found, name, [&](const std::string& stored, DWORD) { name = stored; });
        }
        found += name + (end < path.size() ? "/" : "");
        start = end + 1;
    }
    return withForwardSlashes(found);
}

std::string storedSpelling(std::string path) {
    std::string found = findIgnoringCase(path);
    return found.empty() ? withForwardSlashes(std::move(path)) : found;
}

std::string absolutePath(const std::string& path) {
    const std::wstring given = win32::widen(path.empty() ? "." : path);
    return askForPath([&](wchar_t* text, DWORD size) { return GetFullPathNameW(given.c_str(), size, text, nullptr); });
}

std::string realPath(const std::string& path) {
    const std::string absolute = absolutePath(path);
    if (isDevice(absolute)) return absolute;
    for (std::string_view start = absolute;; start = folderOf(start)) {
        const Handle file = win32::open(std::string(start), FILE_READ_ATTRIBUTES);
        if (const std::string real = file ? realPathOf(file) : ""; !real.empty()) {
            const size_t rest = absolute.find_first_not_of('/', start.size());
            return rest == std::string::npos ? real : joinPath(real, absolute.substr(rest));
        }
        if (start == folderOf(start)) return absolute;
    }
}

void makeFolders(const std::string& path) {
    const std::string absolute = absolutePath(path) + '/';
    for (size_t end = rootOf(absolute).size(); (end = absolute.find('/', end)) != std::string::npos; ++end) {
        CreateDirectoryW(systemPath(absolute.substr(0, end)).c_str(), nullptr);
    }
}

bool isFile(const std::string& path) {
    const std::optional<DWORD> attributes = attributesOf(path);
    return attributes && (*attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

bool isFolder(const std::string& path) {
    return (attributesOf(path).value_or(0) & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

bool isDevice(const std::string& path) {
    // Names such as NUL and CON have this form too, once they are absolute.
    return absolutePath(path).starts_with("//./");
}

bool isWritable(const std::string& path) {
    if (isFolder(path)) return static_cast<bool>(win32::open(path, FILE_ADD_FILE));
    return (attributesOf(path).value_or(FILE_ATTRIBUTE_READONLY) & FILE_ATTRIBUTE_READONLY) == 0;
}

bool isSameFile(const std::string& first, const std::string& second) {
    const auto one = statusOf(first), other = statusOf(second);
    if (!one || !other || identityOf(*one) != identityOf(*other)) return false;
    return identityOf(*one).second != 0 || realPath(first) == realPath(second);
}

uint64_t folderNumber(const std::string& path) {
    const auto status = statusOf(path);
    if (!status || (status->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) return 0;
    return std::max<uint64_t>(identityOf(*status).second, 1);
}

void touch(const std::string& path) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (const Handle file = win32::open(path, FILE_WRITE_ATTRIBUTES)) SetFileTime(file.get(), nullptr, nullptr, &now);
}

}  // namespace spvmix
