// The library as a build uses it: many inputs, each with search folders of its own, over one reading of the disk.
#pragma once

#include <spvmix/library_snapshot.h>
#include <spvmix/surface.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::frontend {

class DiskView;
struct CompileCache;

/// Reads each file once, so that an edit during a build cannot mix two versions of it. Copies share what was read, and
/// any number of threads may use them.
class DiskSnapshot {
public:
    explicit DiskSnapshot(const LibraryOptions& options);

    /// Returns a file's text, which lives as long as any copy of this object.
    Result<std::string_view> read(const std::string& path) const;
    /// Counts the surfaces that a file seems to declare. It scans the text, which is far quicker than parsing it.
    size_t countSurfaces(const std::string& path) const;

    /// Lists the files that were read, sorted.
    std::vector<std::string> files() const;
    /// Lists the folders that hold, or would hold, what was asked for. They may not exist.
    std::vector<std::string> folders() const;
    /// Hashes the paths and the bytes of the files that were read.
    uint64_t hash() const;
    /// Reads the disk again, and says whether anything that was asked for has changed.
    bool isOutOfDate() const;

private:
    friend class BatchLibrary;
    std::shared_ptr<DiskView> view_;
};

/// One input of a build: a file or a name, or neither if the caller has a composition.
struct BatchInput {
    std::string file;
    std::string name;
    std::vector<std::string> searchPaths;
};

/// A line of text for each search that the compiler made, with a hash of what it found. The lines hold no folder or
/// time, so they are the same on every machine.
using Searches = std::set<std::string>;
/// The length of such a line, without the name that ends it.
inline constexpr size_t kSearchPrefixLength = 36;

struct DeclaredSurface {
    std::string name;
    std::string fullName;  // With its namespace.
    SourceLocation place;
};

/// The sources of one input.
class InputSources {
public:
    const LibrarySnapshot& snapshot() const { return snapshot_; }

    /// Returns the composition of the input's file or name.
    Result<Composition> load(const LoadOptions& options) const;
    /// Describes the input, or returns nothing if it is no surface.
    std::optional<Result<ShaderDescription>> describeSurface(const std::vector<Composition::Macro>& macros) const;
    /// Lists the surfaces that the input's file declares.
    std::vector<DeclaredSurface> surfaces(const std::vector<Composition::Macro>& macros) const;

    /// Lists the shaders of any file that can be compiled without arguments, or with only those that a link binds.
    Result<std::vector<Composition::Mixin>> mixinsIn(const std::string& path,
                                                     const std::vector<Composition::Macro>& macros) const;

    /// Hashes the name and the text of the input's file. Returns 0 if it has none.
    uint64_t hashFile() const;
    /// Describes the searches that loads and links have made so far. They must have been logged.
    Searches searches() const;
    /// Repeats the searches of an earlier build, and says whether each finds the same again. A file that newly hides
    /// another therefore counts as a change.
    bool findsTheSame(std::span<const std::string_view> searches) const;

private:
    friend class BatchLibrary;
    InputSources(LibrarySnapshot snapshot, std::string file, std::string name);

    LibrarySnapshot snapshot_;
    std::string file_;
    std::string name_;
};

/// Opens the sources of one input after another, and shares compiled mixins among them. One thread at a time may use
/// it.
class BatchLibrary {
public:
    /// A log can be written by only one thread, so it needs `LibraryOptions::threads` to be 1.
    enum class SearchLogging : bool { Off, On };

    /// It keeps what the last `inputsKept` inputs used, and frees the rest in time. With 0 it keeps everything.
    BatchLibrary(const LibraryOptions& options, DiskSnapshot disk, uint64_t inputsKept = 0);

    InputSources open(BatchInput input, SearchLogging logging = SearchLogging::Off);

private:
    DiskSnapshot disk_;
    std::shared_ptr<CompileCache> cache_;
    uint64_t inputsKept_;
    uint64_t inputCount_ = 0;
};

}  // namespace spvmix::frontend
