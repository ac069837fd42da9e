// What a pass of a surface says besides its code: its names, its tags and its render state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

/// Which triangles are not drawn. This and the next four have the numbers of their Vulkan counterparts.
enum class CullMode : uint8_t { Off, Front, Back };

/// A depth or stencil test, with the new value on the left.
enum class CompareOp : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

/// What the new colour (source) or the target's (destination) is multiplied by.
enum class BlendFactor : uint8_t {
    Zero,
    One,
    SrcColour,
    OneMinusSrcColour,
    DstColour,
    OneMinusDstColour,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    SrcAlphaSaturate = 14,
};

/// How the two products are joined.
enum class BlendOp : uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

/// What happens to a stencil value.
enum class StencilOp : uint8_t {
    Keep,
    Zero,
    Replace,
    IncrementClamp,
    DecrementClamp,
    Invert,
    IncrementWrap,
    DecrementWrap,
};

/// A name with a text: a tag, a setting, an entry of a `state` block, a rename or a file.
struct NamedText {
    std::string name;
    std::string value;

    bool operator==(const NamedText&) const = default;  ///< Compares every field.
};

/// A `state` block. What it leaves unsaid is the host's to choose.
struct RenderState {
    /// A pass's blend factors. The default is `Blend = Off`.
    struct Blend {
        BlendFactor source = BlendFactor::One;
        BlendFactor destination = BlendFactor::Zero;
        BlendFactor sourceAlpha = BlendFactor::One;
        BlendFactor destinationAlpha = BlendFactor::Zero;

        bool operator==(const Blend&) const = default;  ///< Compares every field.
    };

    /// The blend operations for colour and for alpha.
    struct BlendOps {
        BlendOp colour = BlendOp::Add;
        BlendOp alpha = BlendOp::Add;

        bool operator==(const BlendOps&) const = default;  ///< Compares every field.
    };

    /// Added to a triangle's depth: `slope` times its steepness, and `units` of the depth format's resolution.
    struct DepthBias {
        float slope = 0;
        float units = 0;

        bool operator==(const DepthBias&) const = default;  ///< Compares every field.
    };

    std::optional<Blend> blend;  ///< These three hold for every colour target.
    std::optional<BlendOps> blendOps;
    std::optional<uint8_t> colourMask;  ///< Red is 1, green 2, blue 4 and alpha 8.
    std::optional<CullMode> cull;
    std::optional<CompareOp> depthTest;
    std::optional<bool> depthWrite;
    std::optional<DepthBias> depthBias;
    std::optional<CompareOp> stencilTest;  ///< Any of these seven turns the stencil test on, for both faces.
    std::optional<uint8_t> stencilReference;
    std::optional<uint8_t> stencilReadMask;
    std::optional<uint8_t> stencilWriteMask;
    std::optional<StencilOp> stencilPass;
    std::optional<StencilOp> stencilFail;
    std::optional<StencilOp> stencilDepthFail;

    /// Sets one entry from its text, such as ("Blend", "SrcAlpha OneMinusSrcAlpha"). Returns what is wrong with it, and
    /// then changes nothing; or an empty string.
    std::string set(std::string_view name, std::string_view value);
    /// Takes over each entry that `other` has.
    void overlay(const RenderState& other);
    /// Lists the entries that are set, spelled as `set` reads them.
    std::vector<NamedText> entries() const;

    bool operator==(const RenderState&) const = default;  ///< Compares every field.
};

/// The pass that a composition or a program is. A pass's tags and state include its template's.
struct PassInfo {
    std::string surface;
    std::string templateName;
    std::string name;
    std::vector<NamedText> tags;
    RenderState state;

    bool operator==(const PassInfo&) const = default;  ///< Compares every field.
};

/// Writes one object: "surface", "template", "name", and the objects "tags" and "state".
std::string toJson(const PassInfo& pass);

}  // namespace spvmix
