// The snapshots that an editor's edits make, one after another.
#pragma once

#include <spvmix/internal/editor.h>

#include <map>

#include "frontend/cache/source_snapshot.h"

namespace spvmix::frontend::editor {

using SnapshotPtr = std::shared_ptr<const SourceSnapshot>;

/// A copy shares what was read and compiled, but not later edits.
class SourceVersions {
public:
    explicit SourceVersions(SourceOptions options);

    void setText(const std::string& path, std::string_view text);
    /// Has every snapshot search the file before the folders, as if it were not on disk.
    void searchFirst(const std::string& path) { searchedFirst_ = path; }
    void close(const std::string& path);
    bool refresh(const std::string& path);

    const SnapshotPtr& current();
    /// The current sources with the file first and its folder next, as the command would search them.
    const SnapshotPtr& forFile(const std::string& path);
    /// Lists every source, plain HLSL and JSON file in the search folders or in memory.
    std::vector<std::string> paths();

private:
    void startVersion();
    bool isSearchedFirst(const std::string& folder);

    LibraryOptions options_;
    std::shared_ptr<CompileCache> store_;
    SourceSettings settings_;
    std::map<std::string, FilePtr> texts_;
    std::string searchedFirst_;
    uint64_t number_ = 0;
    SnapshotPtr current_;
    std::map<std::string, SnapshotPtr> ownSnapshots_;

    // What is known of the disk.
    std::map<std::string, bool> firstFolders_;
    std::optional<std::vector<std::string>> listed_;
};

}  // namespace spvmix::frontend::editor
