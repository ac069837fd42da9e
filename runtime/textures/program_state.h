// One texture program, as its handle and its scheduler share it.
#pragma once

#include <spvmix/texture_program.h>

#include "runtime/textures/gpu_timer.h"
#include "runtime/textures/inputs.h"
#include "runtime/textures/texture_pass.h"

namespace spvmix::runtime {

struct TextureProgramState {
    /// Makes the textures stand for `picture`.
    void show(TextureTargetRef picture, uint64_t revision);
    /// Makes it due, and lets it try again after a failure.
    void markChanged();
    void stop(const Diagnostics& errors);

    std::shared_ptr<const TexturePass> texturePass;
    TextureSource source;
    TextureOptions options;
    double phase = 0;  ///< From 0 to 1, of its period.
    TextureInputs inputs;
    std::shared_ptr<GpuTimer> timer;

    /// Shared by the programs of one source, and never drawn: a reloader swaps its pipeline, and they follow.
    /// Null if the source has errors.
    std::shared_ptr<const LiveProgram> code;
    std::shared_ptr<const ParameterStore::Follower> follower;  ///< Shows `inputs` to the rehearsals of `code`.
    Diagnostics diagnostics;

    TextureTargetRef canvas;  ///< What the next evaluation fills.
    TextureTargetRef shown;   ///< Another only between a resize and that evaluation.
    std::shared_ptr<TextureObject> linear = std::make_shared<TextureObject>();
    std::shared_ptr<TextureObject> srgb = std::make_shared<TextureObject>();

    bool hasChanged = true;
    bool isStopped = false;
    double lastTime = 0;          ///< These two are of the last evaluation.
    uint64_t inputRevisions = 0;  ///< Their sum, which rises if any one does.
};

/// Fails unless it is a number of evaluations a second.
void checkRate(double rate);

}  // namespace spvmix::runtime
