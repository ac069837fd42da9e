// What a build is asked for: shaders, the axes along which each varies, and the numbering of its variants.
#pragma once

#include <spvmix/host_layout.h>
#include <spvmix/internal/batch_library.h>
#include <spvmix/variant_build.h>

#include "support/hash.h"
#include "support/os/allowed_roots.h"

namespace spvmix::tools {

/// Which stages an axis multiplies. The vertex side is every stage before the rasteriser.
enum class Side : uint8_t { Both, Vertex, Fragment };

StageMask stagesOf(Side side);

struct Axis {
    enum class Kind : uint8_t {
        Switch,     // A macro that is undefined, or 1.
        Macro,      // A macro with one of `labels` as its value.
        Parameter,  // An effect parameter with one of `values`.
        Range,      // An effect parameter that counts from `first` by `step`.
    };

    std::string name;
    Kind kind = Kind::Switch;
    Side side = Side::Both;
    uint64_t count = 2;
    std::vector<std::string> labels;
    std::vector<EffectValue> values;
    int64_t first = 0;
    int64_t step = 1;
    SourceLocation place;

    /// Spells a value of the axis as it appears in a key.
    std::string label(uint64_t index) const;
    EffectValue parameter(uint64_t index) const;
};

/// Mixins to store as fragments, whether or not a program uses them. A manifest's entry has a folder with all that is
/// listed for it. The plan makes one subject of each file, and one of each instantiation.
struct StoredMixins {
    std::string path;  // The folder, or the file. Empty for an instantiation.
    std::vector<Composition::Mixin> instantiations;
    std::vector<std::string> excluded;  // Files and folders.
    ir::Hash fileHash = 0;
};

/// What the names of a library's subjects start with, unless a manifest gives another.
inline constexpr std::string_view kLibraryName = "library";

/// One name in the pack. Its variants are numbered group by group: a group has one value of each axis of both sides,
/// and holds its base variant, then the other vertex variants, then the other fragment variants.
struct BuildTarget {
    std::string name;
    SourceLocation place;

    // One of these four says what to link or store.
    std::string file;
    std::string effect;
    std::optional<Composition> composition;
    std::optional<StoredMixins> mixins;

    std::vector<std::string> searchPaths;
    LoadOptions load;
    std::vector<Axis> axes;
    bool hasDebugInfo = false;
    bool storesFragments = false;
    std::string hostLayoutFile;
    std::shared_ptr<const HostLayout> hostLayout;  // Set once that file has been read.

    // Set once the plan is known to be within the limit.
    uint32_t groupCount = 1;
    uint32_t vertexCount = 1;
    uint32_t fragmentCount = 1;

    uint32_t groupSize() const { return vertexCount + fragmentCount - 1; }
    uint32_t variantCount() const { return groupCount * groupSize(); }
    bool hasSides() const { return groupSize() > 1; }
    bool isHlsl() const;
    frontend::BatchInput input() const { return {file, effect, searchPaths}; }
};

/// One compilation. The axes of the side that it is not for have their first values.
class Variant {
public:
    Variant(const BuildTarget& subject, uint32_t number);

    const BuildTarget& subject() const { return *subject_; }
    Side side() const { return side_; }
    /// Which value it takes on each of the subject's axes.
    const std::vector<uint32_t>& choices() const { return choices_; }

    /// Its key in the pack, which leaves out the axes of the other side.
    std::string keyFor(Stage stage) const { return keyOf(maskOf(stage)); }
    /// The key with every axis, so that no two variants of a subject share it.
    std::string fullKey() const { return keyOf(stagesOf(Side::Both)); }
    /// Names the variant for messages: `variant 'A=1' of 'Blit'`.
    std::string describe() const;

    /// The subject's macros and parameters, with its own.
    LoadOptions loadOptions() const;
    bool switchesOff(std::string_view macro) const;

private:
    std::string keyOf(StageMask stages) const;

    const BuildTarget* subject_;
    Side side_ = Side::Both;
    std::vector<uint32_t> choices_;
};

struct Plan {
    std::vector<BuildTarget> subjects;    // Sorted by name.
    std::vector<std::string> folders;     // Those that were searched for inputs.
    std::vector<NamedText> descriptions;  // Of each surface and family, as JSON.
};

/// Reads the inputs, and refuses more than kMaxVariants.
Plan makePlan(const BuildOptions& options, const frontend::DiskSnapshot& disk, Diagnostics& errors);

/// Replaces each subject that has a folder of mixins by one for each file and each instantiation.
void planLibraries(Plan& plan, const AllowedRoots& roots, const frontend::DiskSnapshot& disk, Diagnostics& errors);

/// Adds what the `// $...` comments of a file ask for. False if it has none.
bool readVariantComments(const std::string& path, std::string_view text, BuildTarget& subject, Diagnostics& errors);

/// Adds the axes of a list such as `A B={0,1}`. `place` is where the list starts.
void readAxes(std::string_view list, Side side, const SourceLocation& place, BuildTarget& subject, Diagnostics& errors);

/// Refuses a name that the subject has already, unless the two are the same axis for either side.
void addAxis(Axis axis, BuildTarget& subject, Diagnostics& errors);

/// Reads a manifest's entries, or returns nothing if the text is no manifest. Each subject starts as a copy of
/// `defaults`; their files are not read yet.
std::optional<std::vector<BuildTarget>> readManifest(const std::string& path, std::string_view text,
                                                     const BuildTarget& defaults, Diagnostics& errors);

}  // namespace spvmix::tools
