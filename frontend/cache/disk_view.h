// The disk as it was when each part was first asked for. Asking again gives the same answer, absence included, so
// whatever was built from a view is consistent, and comparing the view with the disk shows whether it is out of date.
#pragma once

#include <spvmix/shader_library.h>

#include <map>
#include <set>
#include <unordered_map>

#include "frontend/cache/name_catalog.h"
#include "support/os/allowed_roots.h"

namespace spvmix::frontend {

/// The source files of a folder.
struct FolderIndex {
    FolderListing listing;
    /// The first `NAME.sdsl` for each name. Both point into `listing`.
    std::unordered_map<std::string_view, const std::string*> shaderFiles;
};

/// Reads each file and lists each folder once. Results live as long as the view does. Any number of threads may use it.
class DiskView {
public:
    DiskView(TimeTrace* trace, AllowedRoots allowedRoots, SourceReader readFromHost = {})
        : trace_(trace), allowedRoots_(std::move(allowedRoots)), readFromHost_(std::move(readFromHost)) {}

    bool hasHost() const { return readFromHost_ != nullptr; }
    /// Asks the host's `SourceReader` for a file. Returns null if there is no reader, or no such file.
    const File* openFromHost(const std::string& name);
    /// Reads a file, or returns null if there is no such file.
    const File* open(const std::string& path);
    /// Opens the one file whose path differs from `path` at most in case, as Windows would.
    const File* openIgnoringCase(const std::string& path);
    const FolderIndex& index(const std::string& folder, bool withSubfolders);
    /// Reads the first file of each name in this view's `folders`, unless that name is among `hidden`.
    std::shared_ptr<const NameCatalog> catalog(const std::vector<const FolderIndex*>& folders,
                                               std::set<std::string> hidden);

    /// A view of the disk as it is now, or null if nothing that was asked for differs. If `hint` is a file in use that
    /// still exists, nothing else is looked at. The paths of files that are gone are added to `removed`.
    std::shared_ptr<DiskView> refreshed(std::string_view hint, std::vector<std::string>& removed);

    std::vector<std::string> files() const;
    /// Lists the folders that hold, or would hold, what was asked for. They may not exist.
    std::vector<std::string> folders() const;

private:
    FilePtr read(const std::string& path) const;
    FilePtr askHost(const std::string& name) const;
    std::shared_ptr<const FolderIndex> list(const std::string& folder, bool withSubfolders) const;
    std::shared_ptr<DiskView> copy() const;

    TimeTrace* trace_;
    AllowedRoots allowedRoots_;
    SourceReader readFromHost_;
    mutable std::mutex mutex_;  // Held while reading too, so that a refresh cannot miss a read under way.
    std::unordered_map<std::string, FilePtr> files_;
    std::unordered_map<std::string, FilePtr> hostFiles_;
    std::unordered_map<std::string, std::string> spellings_;  // What `findIgnoringCase` gave.
    std::map<std::pair<std::string, bool>, std::shared_ptr<const FolderIndex>> indices_;

    std::mutex catalogsMutex_;
    std::map<std::pair<std::vector<const FolderIndex*>, std::set<std::string>>, std::shared_ptr<const NameCatalog>>
        catalogs_;
};

}  // namespace spvmix::frontend
