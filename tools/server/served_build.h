// The variants that the server keeps built, and how they differ from those that it last announced.
#pragma once

#include <spvmix/variant_build.h>

#include <atomic>

#include "tools/server/requests.h"

namespace spvmix::tools {

/// The outcome of one build.
struct Built : BuildResult {
    /// Empty if it succeeded. It differs after any edit to a file that was read, even if the errors read the same.
    std::string failure;
    bool isOvertaken = false;  // What it read had changed by the time that it ended.
};

/// Keeps the server's pack up to date. One thread at a time may use it.
class ServedBuild {
public:
    /// A build is cancelled once `isStopping` is set.
    ServedBuild(BuildOptions options, const std::atomic<bool>& isStopping);

    /// Compiles what is out of date. With no inputs it succeeds, and gives no pack.
    Built update();
    /// The number of variants that all builds so far have compiled.
    size_t compiledCount() const { return compiledCount_; }
    /// Whether a change at `path` can be the build's own doing.
    bool isOutput(const std::filesystem::path& path) const;

private:
    BuildOptions options_;
    std::optional<Pack> lastGood_;
    size_t compiledCount_ = 0;
};

/// Unlike the packs' bytes, this ignores edits that change no code.
bool hasSameVariants(const Pack& a, const Pack& b);

/// An array with an object for each variant that was added, changed or removed.
Json describeChanges(const std::optional<Pack>& before, const std::optional<Pack>& after);

/// The answer to a request for one variant.
Json describeVariant(const std::optional<Pack>& pack, const VariantRequest& request);

}  // namespace spvmix::tools
