// Compiles the source of a texture program to a pipeline, which all programs of that source share.
#pragma once

#include <spvmix/reloader.h>
#include <spvmix/texture_program.h>

#include "runtime/vulkan/weak_cache.h"

namespace spvmix::runtime {

class TextureCompiler {
public:
    using Code = std::shared_ptr<LiveProgram>;

    /// If `library` is null, the compiler makes one of its own.
    TextureCompiler(Device device, ShaderLibrary* library, Reloader* reloader);

    Result<Code> compile(const TextureSource& source, const PipelineState& state);

    /// Whether edits to its files reach a program of this source.
    bool follows(const TextureSource& source) const { return reloader_ && source.text.empty(); }
    /// Another whenever the sources may have changed.
    std::shared_ptr<const void> version() const { return library_.snapshot(); }

private:
    Code createCode(const Program& program, const PipelineState& state) const;

    Device device_;
    std::unique_ptr<ShaderLibrary> ownLibrary_;
    ShaderLibrary& library_;
    Reloader* reloader_;
    WeakCache<LiveProgram> codes_;
};

}  // namespace spvmix::runtime
