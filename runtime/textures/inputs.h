// The values that the host has set on a texture program, by name. They are kept apart from the code, which may be
// missing or replaced, and are checked more strictly than a material's parameters.
#pragma once

#include <set>

#include "runtime/parameters/store.h"

namespace spvmix::runtime {

struct GivenNumbers {
    ValueShape shape;
    std::vector<double> numbers;
    bool isColour = false;
};

using Input = std::variant<GivenNumbers, Literal, TextureRef>;

class TextureInputs {
public:
    /// `blank` stands for every texture that has not been set.
    explicit TextureInputs(TextureRef blank) : blank_(std::move(blank)) {}

    /// The current pipeline, or null until there is code.
    const Pipeline* pipeline() const { return pipeline_ ? &*pipeline_ : nullptr; }
    /// Returns a warning for each input that does not fit. It is kept, and applies again if its type comes back.
    Diagnostics setPipeline(const Pipeline& pipeline);
    /// Predicts what would be bound after `setPipeline`.
    BoundValues foresee(const Pipeline& pipeline) const;

    /// Fails if it does not fit. Returns the warning for an unknown name.
    Diagnostics set(std::string_view name, Input input);
    void unset(std::string_view name);

    const std::vector<TextureRef>& textures() const { return textures_; }
    /// SkSL reflects `uTime` only if its code reads it.
    bool readsClock() const { return !times_.empty(); }

    void bind(FrameState& frame, VkExtent3D size, double seconds);

private:
    struct Setting {
        std::string name;
        Input input;
    };

    std::string keyFor(std::string_view name) const;
    /// Applies one setting. Returns false if the program has no such name.
    bool apply(const Setting& setting);
    void applyNumbers(std::string_view name, const std::string& key, const GivenNumbers& given);
    Diagnostics applyAll();
    void listTextures();

    TextureRef blank_;
    std::vector<Setting> settings_;  ///< Oldest first, since an array and its elements overlap.
    std::vector<TextureRef> textures_;
    std::set<std::string, std::less<>> notedNames_;

    std::optional<Pipeline> pipeline_;
    std::optional<ParameterStore> store_;
    std::vector<Place> sizes_;  ///< These two are filled in.
    std::vector<Place> times_;
};

}  // namespace spvmix::runtime
