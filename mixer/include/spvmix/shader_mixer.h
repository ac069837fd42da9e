#pragma once

#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>
#include <spvmix/fragment_source.h>
#include <spvmix/program.h>

#include <memory>
#include <optional>
#include <string>

namespace spvmix {

/// What the stages of one link have in common. It lets stages of different links be used together.
struct SharedInterface {
    /// A resource or uniform that code uses, and where the host has to put it.
    struct Use {
        std::string identity;
        std::string key;
        std::string type;
        uint32_t set = 0;  ///< `UINT32_MAX` for push constants.
        uint32_t binding = 0;
        std::string buffer;  ///< Empty for a resource.
        uint32_t offset = 0;
        uint32_t size = 0;
        StageMask stages = 0;
    };

    std::vector<Use> uses;
    /// Names for the streams that the pixel stage takes, and for the uniforms that have a place in a buffer.
    std::vector<std::string> members;
    /// The semantic, type and location of each varying that the vertex stage gives, or the pixel stage takes.
    std::vector<std::string> vertexOutputs;
    std::vector<std::string> pixelInputs;
};

struct LinkOptions {
    /// Gives each resource group (`PerView`, `PerDraw`, ...) a descriptor set of its own, instead of set 0.
    bool setPerGroup = false;
    /// Gives a program that has only `PSMain` a vertex stage, which copies the `POSITION` attribute to
    /// `SV_Position` and feeds each pixel input from the attribute of its semantic.
    bool supplyVertexStage = false;
    /// Bindings and vertex locations that survive from this earlier link keep their numbers.
    const Reflection* previous = nullptr;
    /// Links just this stage of a plain HLSL file, with the locations and bindings that it has among the others.
    std::optional<Stage> onlyStage;
    /// `SharedInterface::members` of other links, sorted. Those that this program declares are kept even if unused.
    std::span<const std::string> keep;
    /// If set, receives this link's.
    SharedInterface* shared = nullptr;
};

enum class ExplainFormat : uint8_t { Text, Dot };

/// Links compositions. Any number of threads may use one mixer at once.
class ShaderMixer {
public:
    /// `source` must outlive the mixer.
    explicit ShaderMixer(const FragmentSource& source);
    ~ShaderMixer();
    ShaderMixer(const ShaderMixer&) = delete;
    ShaderMixer& operator=(const ShaderMixer&) = delete;

    /// One SPIR-V 1.4 module for Vulkan 1.2. The same input always gives the same bytes.
    Result<Program> link(const Composition& composition, const LinkOptions& options = {}) const;

    /// The stages that it has entry points for. This compiles it, but does not link it.
    Result<StageMask> stagesOf(const Composition& composition) const;

    /// Why the program is what it is: its nodes, mixin order, override chains, streams and parameters.
    Result<std::string> explain(const Composition& composition, ExplainFormat format = ExplainFormat::Text) const;

private:
    class ScratchPool;

    const FragmentSource& source_;
    std::unique_ptr<ScratchPool> scratch_;
};

}  // namespace spvmix
