// Where compiled mixins come from.
#pragma once

#include <spvmix/diagnostic.h>

#include <filesystem>
#include <memory>

namespace spvmix {

namespace ir {
class FragmentSnapshot;
}

/// A source of compiled mixins for a ShaderMixer. Not for users to implement.
class FragmentSource {
public:
    virtual ~FragmentSource() = default;

    /// For spvmix's own use: the fragments as they are now, without later edits. Any thread may call this.
    virtual std::shared_ptr<const ir::FragmentSnapshot> snapshot() const = 0;
};

/// Reads a pack, or a folder that `spvmix compile --all` wrote, so that linking needs no sources and no front end.
Result<std::unique_ptr<FragmentSource>> loadFragments(const std::filesystem::path& path);

}  // namespace spvmix
