// Finds the files that a name or an #include refers to. The order is: files given by path, latest first; files in
// memory; the host's reader; the folders of the files given by path; the search folders.
#pragma once

#include "frontend/cache/disk_view.h"

namespace spvmix::frontend {

namespace surfaces {
struct HostParts;
}

/// One look-up in `Sources`, as a log records it.
struct Search {
    enum class Kind : char {
        HasFile = 'h',
        File = 'n',
        Include = 'i',
        Shaders = 's',
        Effects = 'e',
        Params = 'p',
        Blocks = 'b',
        Templates = 't',
        Surfaces = 'u'
    };

    Kind kind = Kind::File;
    std::string name;
    std::string includer;
};

using SearchLog = std::vector<Search>;

struct SourceSettings {
    std::vector<std::string> givenFiles;
    std::map<std::string, FilePtr> memoryFiles;
    /// An editor's text for files on disk. Each takes the place of its file, and changes no search order.
    std::map<std::string, FilePtr> unsavedFiles;
    std::vector<std::string> searchPaths;
    std::vector<std::string> includeFolders;
    std::shared_ptr<DiskView> disk;
    /// If set, receives every search, and only one thread may use the sources.
    std::shared_ptr<SearchLog> log;
    std::shared_ptr<const surfaces::HostParts> hostParts;  // May be null.

    /// Puts `path` first among the given files. False if it was first already.
    bool give(const std::string& path);
};

/// Searches a fixed set of sources. Results never change, and live as long as this object does. Any number of threads
/// may use it.
class Sources {
public:
    explicit Sources(SourceSettings settings);

    const SourceSettings& settings() const { return settings_; }

    /// Opens a file in memory, or else the host's, or else one on disk. Returns null if there is no such file.
    const File* open(const std::string& path) const;
    const File* findInclude(std::string_view name, std::string_view includer) const;
    /// Looks only from the folder of `includer`.
    const File* findBeside(std::string_view name, std::string_view includer) const;

    /// The first file that is named after the shader, or is given or in memory and seems to declare it.
    const File* likelyFile(std::string_view shader) const;
    /// Whether `likelyFile` would find one. It reads no file.
    bool hasLikelyFile(std::string_view shader) const;
    /// Every file that seems to declare `name`, in search order. The first call reads all files.
    std::vector<const File*> filesDeclaring(NameKind kind, std::string_view name) const;
    /// Lists every source file, in search order.
    const std::vector<const File*>& allFiles() const;
    /// Names of that kind which start so, in any case: those in memory, and the first `limit` on disk.
    std::vector<std::string_view> namesStartingWith(NameKind kind, std::string_view start, size_t limit) const;
    /// The closest name of a shader, effect or surface, if any is close.
    std::string suggest(std::string_view name) const;

private:
    void note(Search::Kind kind, std::string_view name, std::string_view includer = {}) const;
    const std::vector<const FolderIndex*>& folders() const;
    const NameCatalog& catalog() const;
    const File* openFrom(std::string_view folder, std::string_view name, bool ignoresCase) const;
    const File* hostFile(std::string_view name, std::string_view extension) const;
    const std::string* pathOnDisk(std::string_view shader) const;

    SourceSettings settings_;
    std::vector<const File*> nearFiles_;  // Those given or in memory.
    std::unordered_map<std::string_view, const File*> nearShaders_;
    mutable std::once_flag foldersListed_;
    mutable std::vector<const FolderIndex*> folders_;
    mutable std::once_flag allFilesRead_;
    mutable std::vector<const File*> allFiles_;
    mutable std::once_flag catalogRead_;
    mutable std::shared_ptr<const NameCatalog> catalog_;
};

}  // namespace spvmix::frontend
