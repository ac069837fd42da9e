// Traces rays with a program, for tools and samples that have no engine to build their scenes and shader tables.
#pragma once

#include <spvmix/live_program.h>

#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace spvmix {

namespace runtime {
class RayStructures;
}

/// One object of a scene.
struct RayInstance {
    /// Three for each triangle. Two are the least and the greatest corner of a box, for an intersection shader.
    std::vector<Float3> corners;
    Float3 position{};      ///< Where the object's origin lies in the world.
    uint32_t id = 0;        ///< What `InstanceID` gives. Below 2^24.
    uint32_t hitGroup = 0;  ///< Below 2^24.
    bool isOpaque = true;   ///< Otherwise an any-hit shader runs, once for each hit.
};

/// A shared reference to a top-level acceleration structure and those below it.
class RayScene {
public:
    /// Builds the structures, and waits for the queue.
    static Result<RayScene> create(const Device& device, std::span<const RayInstance> instances);

    /// The value for a `RaytracingAccelerationStructure`. The scene must outlive its uses.
    Buffer buffer() const;

private:
    explicit RayScene(std::shared_ptr<const runtime::RayStructures> state) : state_(std::move(state)) {}
    std::shared_ptr<const runtime::RayStructures> state_;
};

/// The contents of `[[vk::shader_record_ext]]` buffers, by the name of an entry point. A hit group's shaders share one.
using ShaderRecords = std::map<std::string, std::vector<uint32_t>, std::less<>>;

/// Runs the first ray generation shader for each point of `size`, and waits for it. `state` is what the pipeline was
/// made with.
Diagnostics traceRays(const Device& device, LiveProgram& program, const PipelineState& state,
                      std::array<uint32_t, 3> size, const ShaderRecords& records = {});

}  // namespace spvmix
