#pragma once

#include <spvmix/composition.h>
#include <spvmix/diagnostic.h>
#include <spvmix/fragment_source.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace spvmix {

struct LibraryOptions {
    /// Searched in order, each with its subfolders. The first hit wins.
    std::vector<std::filesystem::path> searchPaths;
    /// Puts source text and line numbers into modules, for graphics debuggers.
    bool debugInfo = false;
};

/// Finds shaders by name, and compiles each once. Every member may be called from any thread at any time.
class ShaderLibrary final : public FragmentSource {
public:
    explicit ShaderLibrary(LibraryOptions options = {});
    ~ShaderLibrary() override;

    /// Adds or replaces a file held in memory, such as "Sun.sdsl". It is searched before the folders.
    void setSource(const std::string& fileName, std::string bytes);
    void removeSource(const std::string& fileName);

    /// The composition that `input` stands for: a shader or effect name, a source file, or a composition file.
    /// From then on a source file is searched first, and its folder next.
    Result<Composition> load(const std::string& input);

    /// How many mixins have been compiled so far.
    size_t compileCount() const;

    std::shared_ptr<const ir::FragmentSnapshot> snapshot() const override;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace spvmix
