// Where compiled mixins come from.
#pragma once

#include <spvmix/diagnostic.h>

#include <filesystem>
#include <memory>
#include <string>

namespace spvmix {

namespace ir {
class FragmentSnapshot;
}

/// A shader or an included file that a program was made from.
struct UsedSource {
    std::string shader;  ///< Empty for an included file.
    std::string file;
    /// Of the file's text, as `ShaderLibrary::hashOf` gives it. 0 if the link was from stored fragments.
    uint64_t hash = 0;
};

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
