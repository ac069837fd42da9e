// The variants that the server keeps built, and how they differ from those that it last announced.
#pragma once

#include <spvmix/variant_build.h>

#include <atomic>

#include "tools/server/requests.h"

namespace spvmix::tools {

/// For one thread at a time.
class ServedBuild {
public:
    /// A build is cancelled once `isStopping` is set.
    ServedBuild(BuildOptions options, const std::atomic<bool>& isStopping);

    /// Compiles what is out of date. With no inputs it succeeds, and gives no pack.
    BuildResult update();
    /// Whether a change at `path` can be the build's own doing.
    bool isOutput(const std::filesystem::path& path) const;

private:
    BuildOptions options_;
    std::optional<Pack> lastGood_;
};

/// Differs after any of the files is written.
std::string stampsOf(const std::vector<std::filesystem::path>& files);

/// Empty if the build succeeded. It differs after any edit that concerns the build, even if its errors read the same.
std::string describeFailure(const BuildResult& result);

/// Unlike the packs' bytes, this ignores edits that change no code.
bool hasSameVariants(const Pack& a, const Pack& b);

/// A JSON object for each variant that was added, changed or removed.
std::vector<std::string> describeChanges(const std::optional<Pack>& before, const std::optional<Pack>& after);

/// The answer to a request for one variant.
std::string describeVariant(const std::optional<Pack>& pack, const VariantRequest& request);

}  // namespace spvmix::tools
