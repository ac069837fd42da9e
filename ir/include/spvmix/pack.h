// A pack is one file of finished shader variants, and of fragments to link new ones from.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/fragment_source.h>
#include <spvmix/program.h>

#include <filesystem>
#include <optional>

namespace spvmix {

/// `A=1 B=0`: sorted by name, so their order does not matter. Of two with one name the later counts.
std::string variantKey(std::span<const Composition::Macro> defines);

/// A reflection as bytes, for storing or sending.
std::string encodeReflection(const Reflection& reflection);

/// A program that owns a copy of both. `words` may be empty, if only the reflection is wanted.
Result<Program> decodeProgram(std::span<const uint32_t> words, std::string_view reflection);

/// One stage of one variant.
struct PackVariant {
    std::string_view shader;
    Stage stage = Stage::Vertex;
    std::string_view key;  ///< From `variantKey`.
    /// SPIR-V, which may hold other stages too, or a target's text. In a pack it is 4-aligned and ends with a zero.
    std::string_view code;
    std::string_view reflection;      ///< From `encodeReflection`; empty if the code was imported.
    std::string_view targetBindings;  ///< JSON, for a target that numbers bindings its own way.

    /// Gives the `code` of a variant in a pack as SPIR-V words, or no words if it is not SPIR-V.
    std::span<const uint32_t> words() const;
};

/// A pack entry that differs from an earlier pack's in code or reflection.
struct VariantChange {
    /// How it differs.
    enum class Kind : uint8_t { Added, Changed, Removed };

    Kind kind = Kind::Added;
    std::string shader;
    std::string key;  ///< Such as "A=1 B=0".
    Stage stage = Stage::Vertex;
};

/// Named bytes in a pack.
struct PackItem {
    std::string_view name;
    std::string_view bytes;
};

/// A memory-mapped pack. Copies share the mapping, which all views point into. Any number of threads may read it.
class Pack {
public:
    /// Checks the whole file, and refuses one that is damaged, cut off or in need of a newer spvmix.
    static Result<Pack> open(const std::filesystem::path& path);
    /// Checks and opens a pack in memory. `name` is for diagnostics.
    static Result<Pack> fromBytes(std::string bytes, std::string name = {});
    /// Checks and opens a pack in the host's memory, such as an Android asset, without a copy. The bytes must start at
    /// a multiple of 4, and must not change until the pack and all made from it are gone. `owner` is held until then.
    static Result<Pack> fromMemory(std::string_view bytes, std::shared_ptr<const void> owner = {},
                                   std::string name = {});

    /// The pack's path, or the name that it was given.
    const std::string& name() const;
    /// The language of its code, such as "spirv" or "hlsl".
    std::string_view target() const;

    /// Takes the same time however many variants there are.
    std::optional<PackVariant> find(std::string_view shader, Stage stage,
                                    std::span<const Composition::Macro> defines = {}) const;
    /// Finds a variant by a key from `variantKey`, which saves making it each time.
    std::optional<PackVariant> findByKey(std::string_view shader, Stage stage, std::string_view key) const;

    /// Variants are sorted by shader, stage and key.
    size_t variantCount() const;
    /// `index` must be below `variantCount()`.
    PackVariant variant(size_t index) const;

    /// A surface's passes, properties, keywords and fallback, as JSON; empty if no surface has that name. A pass's
    /// variants have the shader name `SURFACE.SELECTOR`, and its tags and state in their reflection. For a
    /// family it is the composition, which `parseComposition` reads.
    std::string_view description(std::string_view surface) const;

    /// Fragment files, sorted by name. `loadFragments` links from them.
    std::vector<PackItem> fragments() const;
    /// For spvmix's own use: what a build noted, to know later what is out of date. Sorted; a name may repeat.
    std::vector<PackItem> records() const;

private:
    struct Content;
    explicit Pack(std::shared_ptr<const Content> content) : content_(std::move(content)) {}
    static Result<Pack> check(std::shared_ptr<Content> content);

    std::shared_ptr<const Content> content_;
};

/// A source of the pack's fragments, for a ShaderMixer.
Result<std::unique_ptr<FragmentSource>> loadFragments(const Pack& pack);

/// Makes a pack. It copies what it is given and stores equal bytes once. The result depends only on the set of things
/// added, not on their order or on repeats. One thread at a time.
class PackWriter {
public:
    /// `target` is as in `Pack::target`.
    explicit PackWriter(std::string_view target = "spirv");
    ~PackWriter();

    /// Adds one stage of a variant.
    void add(const PackVariant& variant);
    /// Adds a fragment file, such as a FragmentRecorder gives.
    void addFragment(const PackItem& fragment);
    /// For spvmix's own use: a note that `Pack::records` returns.
    void addRecord(const PackItem& record);
    /// Adds the text that `Pack::description` gives. It is kept among the records.
    void addDescription(std::string_view surface, std::string_view json);
    /// Adds all that `pack` holds.
    void merge(const Pack& pack);

    /// The file's bytes. Fails if one variant or fragment was given two contents, or packs of two targets were merged.
    Result<std::string> finish();

private:
    class Content;
    std::unique_ptr<Content> content_;
};

/// NVRHI's blob of every variant of one shader and stage.
std::string exportNvrhiBlob(const Pack& pack, std::string_view shader, Stage stage);

/// Adds the variants of an NVRHI blob, or none if it is damaged. A bare SPIR-V module is one variant with no
/// defines. `fileName` is for diagnostics.
Diagnostics importNvrhiBlob(std::string_view blob, std::string_view shader, Stage stage, PackWriter& writer,
                            std::string_view fileName = {});

}  // namespace spvmix
