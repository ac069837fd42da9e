#include "cli/preview_textures.h"

#include "support/os/files.h"

namespace spvmix::cli {
namespace {

constexpr uint32_t kMapSide = 512;

}  // namespace

bool isTextureProgram(std::string_view path) {
    return hasExtension(path, ".sksl");
}

PreviewTextures::PreviewTextures(const Device& device, Preview preview, const PreviewOptions& options,
                                 Workspace& workspace, Reloader* reloader)
    : preview_(std::move(preview)),
      options_(options),
      workspace_(workspace),
      scheduler_(device, workspace.library(), reloader) {}

std::optional<TextureProgram> PreviewTextures::add(const std::string& file, const TextureOptions& options) {
    std::optional<TextureProgram> program = workspace_.take(scheduler_.add({.file = file}, options));
    if (!program || !workspace_.report(program->diagnostics())) return std::nullopt;
    return programs_.emplace_back(*program);
}

template <class Target, class SetTexture>
bool PreviewTextures::applyTo(Target& target, SetTexture setTexture) {
    bool isGood = true;
    for (const std::string& setting : options_.settings) {
        const size_t equals = setting.find('=');
        const std::string value = setting.substr(equals + 1);
        workspace_.markAsInput(value);
        if (equals == std::string::npos || !isTextureProgram(value)) {
            isGood &= workspace_.report(preview_.apply(setting, target));
        } else {
            const std::string key = setting.substr(0, equals);
            const std::optional<TextureProgram> map =
                add(value, {.width = kMapSide, .height = kMapSide, .rate = 0, .mips = mipsFor(key)});
            isGood &= map && workspace_.report(setTexture(key, map->texture()));
        }
    }
    return isGood;
}

bool PreviewTextures::applySettings(Parameters& parameters) {
    return applyTo(parameters, [&](const std::string& key, const Texture& map) { return parameters.set(key, map); });
}

std::optional<TextureProgram> PreviewTextures::addInput(const PreviewScene& scene) {
    std::optional<TextureProgram> input = add(options_.input, {scene.width, scene.height, 0, Mips::Srgb});
    const auto setTexture = [&](const std::string& name, const Texture& map) { return input->setTexture(name, map); };
    return input && applyTo(*input, setTexture) ? input : std::nullopt;
}

bool PreviewTextures::tick(const PreviewScene& scene) {
    return workspace_.report(scheduler_.tick(scene.time));
}

LiveProgram* PreviewTextures::display(const TextureProgram& input, const PreviewScene& scene) {
    const bool hasCamera = scene.shape != PreviewShape::Automatic;
    std::optional<LiveProgram>& display = displays_[hasCamera ? 1 : 0];
    if (!display) {
        const Texture texture = options_.encodesSrgb ? input.srgbTexture() : input.texture();
        display = workspace_.take(preview_.display(texture, hasCamera));
    }
    return display ? &*display : nullptr;
}

}  // namespace spvmix::cli
