// Compiles and links for clients. Each request works on a snapshot, so none changes what another gets.
#pragma once

#include <spvmix/internal/change_tracker.h>

#include "support/os/allowed_roots.h"
#include "tools/server/requests.h"

namespace spvmix::tools {

/// The server's library, confined to its search folders. Any number of threads may use it.
class ServedSources {
public:
    explicit ServedSources(const LibraryOptions& options);

    ShaderLibrary& library() { return library_; }

    Result<Program> link(SnapshotLinker& linker, const LinkRequest& request, const Reflection* previous) const;
    /// Links from the library as it is now.
    Result<Program> link(const LinkRequest& request) const;
    /// The fragment of a shader; no words for a file.
    Result<std::vector<uint32_t>> compile(const CompileRequest& request) const;

private:
    /// A client does not know the server's working folder, so a relative path is tried in the search folders first.
    Result<std::string> locate(const std::string& path) const;

    std::vector<std::filesystem::path> searchFolders_;
    AllowedRoots allowedRoots_;
    ShaderLibrary library_;
};

/// A file outside the search folders looks missing, so this tells the reader why it may be.
void explainMissingIncludes(Diagnostics& diagnostics);

}  // namespace spvmix::tools
