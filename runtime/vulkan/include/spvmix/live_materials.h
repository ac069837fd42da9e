// Materials that draw in the frame that asks for them. See docs/families.md.
#pragma once

#include <spvmix/family.h>
#include <spvmix/pipeline_builder.h>

#include <memory>

namespace spvmix {

/// How LiveMaterials links and compiles.
struct LiveMaterialOptions {
    LinkOptions link;  ///< What it points to must outlive the LiveMaterials.
    BuilderOptions builder;
};

/// Makes live programs of compositions, all with one pipeline state. A material that a family covers draws at once with
/// the family's pipeline, until its own has been made in the background. Its keys are its own throughout.
///
/// All members belong to the thread that uses the programs. Only `addFamily` and `wait` call the driver's compiler.
class LiveMaterials {
public:
    /// `source` must outlive this, and so must a render pass in `state`.
    LiveMaterials(const Device& device, const FragmentSource& source, const PipelineState& state,
                  const LiveMaterialOptions& options = {});
    ~LiveMaterials();
    LiveMaterials(const LiveMaterials&) = delete;
    LiveMaterials& operator=(const LiveMaterials&) = delete;

    /// Links a family whose selectors are uniforms, and waits for its pipeline. The program that it returns has the
    /// family's keys. Textures and samplers that are set there fill in for the parts that a material leaves out.
    Result<std::shared_ptr<LiveProgram>> addFamily(const Composition& composition);

    /// If no family covers the material, that is a warning, and it can be bound only when `pipeline().isReady()`.
    Result<std::shared_ptr<LiveProgram>> add(const Composition& material);
    /// Makes a program draw another material, and keeps its values and handles. Call it before Frame::begin. If no
    /// family covers the material, that is a warning, and the program draws as before until the new pipeline is ready.
    Diagnostics change(const std::shared_ptr<LiveProgram>& program, const Composition& material);

    /// Starts the pipelines that families stand in for, and swaps in those that have become ready. Call it before each
    /// Frame::begin. It never waits.
    Diagnostics update();
    /// How many programs do not have their own pipeline yet.
    size_t pendingCount() const;
    /// For a loading screen: makes all the pipelines, and swaps them in.
    Diagnostics wait();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace spvmix
