// Links compositions of compiled mixins into programs.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>
#include <spvmix/fragment_source.h>
#include <spvmix/program.h>

#include <spvmix/host_layout.h>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace spvmix {

namespace mixer {
struct StagePairing;
}

/// The options of one link. What they point to is needed only during the call.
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
    /// For spvmix's own use, in variant builds. Leave it null.
    const mixer::StagePairing* pairing = nullptr;
    /// For a device without `shaderDemoteToHelperInvocation`: `discard` and `clip` always end the pixel at once, which
    /// leaves the derivatives of its neighbours undefined from there on.
    bool noDemote = false;
    /// For a device that cannot read or write an image without a format: each
    /// `RWTexture` and `RWBuffer` that has no format gets that of its element type, such as `rgba32f` for `float4`.
    bool fixedImageFormats = false;
    /// As in DXC, clip and cull distances reach a plain HLSL pixel stage as built-ins, and take no locations. That
    /// stage then cannot read a point's size.
    bool builtInDistances = false;
    /// If set, a link that succeeds puts there all that the program depends on, sorted by file and shader.
    std::vector<UsedSource>* sources = nullptr;
    /// Where the host wants parameters. A program that does not fit is an error.
    const HostLayout* hostLayout = nullptr;
    /// For a device without `VK_KHR_shader_non_semantic_info`: of the mixins' debug information, the module gets only
    /// the source text and `OpLine`.
    bool debugLinesOnly = false;
};

/// Plain text, or a graph for Graphviz.
enum class ExplainFormat : uint8_t { Text, Dot };

/// Links compositions. Any number of threads may use one mixer at once.
class ShaderMixer {
public:
    /// `source` must outlive the mixer.
    explicit ShaderMixer(const FragmentSource& source);
    ~ShaderMixer();
    ShaderMixer(const ShaderMixer&) = delete;
    ShaderMixer& operator=(const ShaderMixer&) = delete;

    /// Links one SPIR-V 1.4 module for Vulkan 1.2. The same input always gives the same bytes.
    Result<Program> link(const Composition& composition, const LinkOptions& options = {}) const;

    /// The stages that it has entry points for. This compiles it, but does not link it.
    Result<StageMask> stagesOf(const Composition& composition) const;

    /// Explains the program: its nodes, mixin order, override chains, streams and parameters.
    Result<std::string> explain(const Composition& composition, ExplainFormat format = ExplainFormat::Text) const;

private:
    class ScratchPool;

    const FragmentSource& source_;
    std::unique_ptr<ScratchPool> scratch_;
};

}  // namespace spvmix
