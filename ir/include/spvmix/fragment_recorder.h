// Collects the fragments that links need, to ship them without sources.
#pragma once

#include <spvmix/fragment_source.h>

#include <string>
#include <vector>

namespace spvmix {

/// One compiled mixin, as a SPIR-V module with imports and exports.
struct FragmentFile {
    std::string name;  ///< The shader's, with a hash of its arguments and macros if it has any, and ".spv".
    std::vector<uint32_t> words;
};

/// Stands between a ShaderMixer and its source, and notes every fragment that the links need. Saved in one folder,
/// its files let `loadFragments` serve the same links. Any number of threads may use it.
class FragmentRecorder final : public FragmentSource {
public:
    /// Serves `source` as it is now.
    explicit FragmentRecorder(const FragmentSource& source);

    /// Sorted by name.
    std::vector<FragmentFile> files() const;

    /// For spvmix's own use.
    std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override;

private:
    class Recording;
    std::shared_ptr<Recording> recording_;
};

}  // namespace spvmix
