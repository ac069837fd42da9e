// What any engine has already: matrices, meshes and render passes. None of it is particular to spvmix.
#pragma once

#include <spvmix/live_program.h>

#include <stdexcept>

namespace spvmix::scene {

/// Throws if one is an error. Warnings go to standard error.
void require(const Diagnostics& diagnostics);

template <class T>
T require(Result<T> result) {
    require(result.diagnostics);
    return std::move(*result);
}

// Matrices take row vectors, as the shaders' `mul(position, matrix)` does.
Float3 normalised(const Float3& vector);
Float4x4 placement(const Float3& position, float scale);
/// Both look at the origin.
Float4x4 perspectiveFrom(const Float3& eye, float zoom, float aspect);
Float4x4 parallelFrom(const Float3& direction, float radius);

struct Mesh {
    Buffer vertices;
    uint32_t count = 0;
};

Mesh makeSphere(const Device& device);
Mesh makeGround(const Device& device);
/// The vertex input of those meshes.
PipelineState meshState();

/// Records the commands that spvmix leaves to its host.
class Commands {
public:
    Commands(const Device& device, VkCommandBuffer commands);

    /// Clears the targets, of which one may be null.
    void beginPass(const Texture* colour, const Texture* depth, const Float4& background = {}) const;
    /// Later passes can then sample the targets.
    void endPass() const;
    void draw(const Mesh& mesh) const;
    void drawTriangle() const { draw_(commands_, 3, 1, 0, 0); }

private:
    VkCommandBuffer commands_;
    PFN_vkCmdBeginRendering beginRendering_ = nullptr;
    PFN_vkCmdEndRendering endRendering_ = nullptr;
    PFN_vkCmdPipelineBarrier barrier_ = nullptr;
    PFN_vkCmdSetViewport setViewport_ = nullptr;
    PFN_vkCmdSetScissor setScissor_ = nullptr;
    PFN_vkCmdBindVertexBuffers bindVertices_ = nullptr;
    PFN_vkCmdDraw draw_ = nullptr;
};

}  // namespace spvmix::scene
