// A library's sources at one moment, for work that must not see an edit midway.
#pragma once

#include <spvmix/shader_library.h>

#include <memory>
#include <string>

namespace spvmix {

namespace frontend {
class SourceSnapshot;
}

/// The sources of a ShaderLibrary, without its later edits. Give it to a ShaderMixer to link from them.
/// It is immutable and cheap to copy, shares what is compiled with its library, and may outlive that library. Any
/// number of threads may use it. A file that nothing had read yet is read when it is first needed, and then stays as it
/// was.
class LibrarySnapshot final : public FragmentSource {
public:
    /// Takes the sources as they are now.
    explicit LibrarySnapshot(const ShaderLibrary& library);

    /// If `input` is a source file, returns these sources with that file searched first and its folder next. For any
    /// other input it returns them unchanged. Load and link a file from the result, so that its shaders are found.
    LibrarySnapshot searchingFirst(const std::string& input) const;

    /// Returns the composition that `input` stands for, as `ShaderLibrary::load` does, but changes no search order.
    Result<Composition> load(const std::string& input, const LoadOptions& options = {}) const;
    /// Replaces each effect that `composition` names by what the effect mixes in.
    Result<Composition> expandEffects(const Composition& composition, const LoadOptions& options = {}) const;
    /// Describes a surface, given by its name or its file. It compiles the blocks.
    Result<ShaderDescription> describe(const std::string& surface, const LoadOptions& options = {}) const;

    /// Whether both come from one library with no edit between them, so that each load and link ends the same way.
    bool hasSameSources(const LibrarySnapshot& other) const;

    /// For spvmix's own use.
    explicit LibrarySnapshot(std::shared_ptr<const frontend::SourceSnapshot> state) : state_(std::move(state)) {}
    /// For spvmix's own use.
    const frontend::SourceSnapshot& state() const { return *state_; }
    /// For spvmix's own use.
    std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override;

private:
    std::shared_ptr<const frontend::SourceSnapshot> state_;
};

}  // namespace spvmix
