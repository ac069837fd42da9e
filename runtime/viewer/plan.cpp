#include "runtime/viewer/plan.h"

#include <spvmix/device_link.h>
#include <spvmix/surface.h>

#include <algorithm>

#include "runtime/preview/preview_defaults.h"
#include "runtime/program/pipeline.h"
#include "runtime/viewer/loop_guard.h"
#include "runtime/viewer/wrapper.h"
#include "support/ascii.h"
#include "support/os/files.h"

namespace spvmix::viewer {
namespace {

using runtime::require;

bool writesColour(const Program& program) {
    const Reflection& reflection = program.reflection();
    return !reflection.colourTargets.empty() && (!reflection.pass || reflection.pass->state.colourMask != 0);
}

/// Whether a pass that writes no colour prepares the stencil or the depth for one that does.
bool preparesForColour(const PassInfo& pass, bool needsDepth) {
    const auto isForShadows = [](std::string_view text) { return lowerCase(text).find("shadow") != std::string::npos; };
    if (isForShadows(pass.name) || std::ranges::any_of(pass.tags, isForShadows, &NamedText::value)) return false;
    return needsDepth || pass.state.stencilPass || pass.state.stencilFail || pass.state.stencilDepthFail;
}

class Planner {
public:
    Planner(const Device& device, ShaderLibrary& library, const Settings& settings)
        : device_(device),
          settings_(settings),
          root_(take(library.load(settings.input, settings.load))),
          library_(library.fork()) {}

    Plan plan() {
        std::optional<ShaderDescription> surface;
        if (root_.pass) surface = library_->describe(settings_.input, settings_.load).value;
        if (surface) plan_.keywords = surface->keywords;
        if (surface && settings_.load.pass.empty()) {
            for (Composition& pass : choosePasses(*surface)) add(std::move(pass));
        } else {
            add(root_);
        }
        const Reflection& reflection = plan_.programs.back().reflection();
        plan_.technique = chooseTechnique(reflection);
        plan_.takesTestPictures = plan_.takesTestPictures || (!plan_.hasCamera && !root_.pass);
        if (plan_.technique != Technique::Compute && std::ranges::none_of(plan_.programs, writesColour)) {
            const std::string subject = reflection.pass ? "the pass '" + reflection.pass->name + "'" : "the program";
            plan_.warnings.push_back(
                makeWarning(runtime::codes::kNoColour, subject + " writes no colour, so only the background shows"));
        }
        return std::move(plan_);
    }

private:
    template <class T>
    T take(Result<T> result) {
        if (result) plan_.warnings.insert(plan_.warnings.end(), result.diagnostics.begin(), result.diagnostics.end());
        return require(std::move(result));
    }

    Result<Program> link(const Composition& composition) const {
        return linkFor(device_, ShaderMixer(*library_), composition, {.supplyVertexStage = true});
    }

    Outline outline(const Composition& composition) const {
        return require(mixer::outlineOf(*library_, composition, {.supplyVertexStage = true}));
    }

    std::vector<Composition> choosePasses(const ShaderDescription& surface) const {
        std::vector<bool> hasColour;
        bool needsDepth = false;
        for (const ShaderDescription::Pass& pass : surface.passes) {
            hasColour.push_back(writesColour(require(link(pass.composition))));
            if (hasColour.back() && !settings_.stream.empty()) return {pass.composition};
            needsDepth = needsDepth || (hasColour.back() && pass.info->state.depthTest == CompareOp::Equal);
        }
        std::vector<Composition> chosen;
        for (size_t i = 0; i < hasColour.size(); ++i) {
            const ShaderDescription::Pass& pass = surface.passes[i];
            if (hasColour[i] || preparesForColour(*pass.info, needsDepth)) chosen.push_back(pass.composition);
        }
        if (chosen.empty()) chosen.push_back(root_);
        return chosen;
    }

    bool isPicture() const {
        return hasExtension(settings_.input, ".sksl") && settings_.method.empty() && settings_.stream.empty();
    }

    void add(Composition composition) {
        plan_.slotAttributes.merge(arrangeSlots(*library_, settings_, composition));
        const Outline own = outline(composition);
        const bool isWrapped = !isPicture() && wrap(*library_, settings_, own, composition);
        const Outline whole = isWrapped ? outline(composition) : own;
        const Program program = take(link(composition));
        plan_.programs.push_back(guardLoops(device_, program));

        for (const auto& [key, stages] : whole.usedKeys) plan_.usedKeys[key] |= stages;
        // An image effect may have a projection too, but only to make sense of a depth buffer.
        runtime::forEachMember(program.reflection(), [&](const BufferMember& member) {
            const auto used = whole.usedKeys.find(member.key);
            if (!runtime::isCameraMatrix(member) || used == whole.usedKeys.end()) return;
            if ((used->second & ~(maskOf(Stage::Fragment) | maskOf(Stage::Compute))) == 0) return;
            plan_.hasCamera = true;
            plan_.takesTestPictures = plan_.takesTestPictures || member.key.starts_with(kGeneratedPrefix);
        });
        for (const Outline::Stream& stream : whole.streams) {
            const std::string semantic = lowerCase(stream.semantic);
            readsVertexId_ = readsVertexId_ || (stream.stages != 0 && semantic == "sv_vertexid");
            const bool isListed = !own.isPlainHlsl && stream.stages != 0 && canShow(stream) &&
                                  !stream.owner.starts_with(kGeneratedPrefix) && !semantic.starts_with("sv_");
            if (isListed && std::ranges::count(plan_.streams, stream.name) == 0) plan_.streams.push_back(stream.name);
        }
        if (plan_.slots.empty()) plan_.slots = own.slots;
    }

    Technique chooseTechnique(const Reflection& reflection) const {
        if (runtime::findStage(reflection, Stage::RayGeneration))
            runtime::fail(runtime::codes::kNothingToShow, "a ray-tracing program needs a scene, so it cannot be shown");
        if (runtime::findStage(reflection, Stage::Compute)) return Technique::Compute;
        if (isPicture()) return Technique::Picture;
        const auto isPosition = [](const Varying& input) { return input.semantic.ends_with("POSITION0"); };
        const bool makesVertices = reflection.vertexInputs.empty() ||
                                   (readsVertexId_ && std::ranges::none_of(reflection.vertexInputs, isPosition));
        return makesVertices ? Technique::Vertices : Technique::Mesh;
    }

    const Device& device_;
    const Settings& settings_;
    Plan plan_;
    Composition root_;
    /// The viewer's own mixins go into a fork, where they are no edit that would start another reload.
    std::unique_ptr<ShaderLibrary> library_;
    bool readsVertexId_ = false;
};

}  // namespace

Plan makePlan(const Device& device, ShaderLibrary& library, const Settings& settings) {
    return Planner(device, library, settings).plan();
}

}  // namespace spvmix::viewer
