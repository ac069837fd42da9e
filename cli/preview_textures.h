// The texture programs of 'render' and 'view': an INPUT in SkSL, and each that a --set names.
#pragma once

#include <spvmix/texture_program.h>

#include "cli/preview_options.h"

namespace spvmix::cli {

bool isTextureProgram(std::string_view path);

/// Each member reports what goes wrong, and then returns false or nothing.
class PreviewTextures {
public:
    PreviewTextures(const Device& device, Preview preview, const PreviewOptions& options, Workspace& workspace,
                    Reloader* reloader = nullptr);

    /// Applies each --set to a material.
    bool applySettings(Parameters& parameters);
    /// Makes the INPUT's program at the size of the scene, and applies each --set to it.
    std::optional<TextureProgram> addInput(const PreviewScene& scene);

    bool tick(const PreviewScene& scene);
    /// The material that shows the INPUT's texture on the scene's shape.
    LiveProgram* display(const TextureProgram& input, const PreviewScene& scene);

private:
    std::optional<TextureProgram> add(const std::string& file, const TextureOptions& options);
    template <class Target, class SetTexture>
    bool applyTo(Target& target, SetTexture setTexture);

    Preview preview_;
    const PreviewOptions& options_;
    Workspace& workspace_;
    TextureScheduler scheduler_;
    std::vector<TextureProgram> programs_;
    std::array<std::optional<LiveProgram>, 2> displays_;  ///< Without and with a camera.
};

}  // namespace spvmix::cli
