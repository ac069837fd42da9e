// Outlines and fragments in a folder, each in a file named by a hash of what it was made from and of the compiler's
// own sources. Files are replaced whole and carry a checksum, so processes share the folder without any lock, and
// whatever is wrong with an entry, it is only a miss.
#pragma once

#include <spvmix/shader_library.h>

#include "frontend/cache/records.h"
#include "ir/fragment/fragment_allocator.h"

namespace spvmix::frontend {

/// Stores file summaries and fragments in a folder. Any number of threads may use it.
class DiskCache {
public:
    explicit DiskCache(const LibraryOptions& options);

    /// Reads a file's summary, or returns null if none is stored.
    std::shared_ptr<const FileSummary> loadOutline(ir::Hash key);
    /// Does nothing for a file with errors or warnings.
    void saveOutline(ir::Hash key, const FileSummary& outline);

    /// Reads the fragments stored for a source. One source can give several fragments, as its bases differ. The latest
    /// few are kept.
    std::vector<FragmentRecordPtr> loadFragments(ir::Hash key);
    void saveFragment(ir::Hash key, const FragmentRecord& record);

private:
    enum class EntryKind : uint8_t { Outline, Fragments };

    ir::Hash nameOf(EntryKind kind, ir::Hash key) const;
    std::string pathOf(ir::Hash name) const;
    std::string load(ir::Hash name) const;
    void save(ir::Hash name, std::string payload);
    void trim();

    std::string folder_;
    uint64_t limit_;
    ir::Hash compiler_;
    TimeTrace* trace_;
    ir::FragmentAllocator allocator_;

    std::mutex mutex_;
    uint64_t bytesUntilTrim_ = 0;
};

}  // namespace spvmix::frontend
