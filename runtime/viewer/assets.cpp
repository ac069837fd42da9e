#include "runtime/viewer/assets.h"

#include <algorithm>

#include "runtime/preview/image_file.h"
#include "runtime/viewer/meshes/mesh_file.h"
#include "runtime/viewer/pictures.h"
#include "support/os/paths.h"

namespace spvmix::viewer {
namespace {

using runtime::Image;
using runtime::TextureForm;

constexpr size_t kLargestTextureBytes = size_t{1} << 30;

std::string nameOf(const TextureForm& form) {
    return fmt::format("{} {} {} {}", static_cast<int>(form.shape), form.isLayered, static_cast<int>(form.mips),
                       form.decodesSrgb);
}

std::vector<Image> readLayers(const std::vector<std::string>& files, const TextureForm& form) {
    const bool isCube = form.shape == TextureShape::Cube;
    if (files.size() > 1 && !form.isLayered && form.shape != TextureShape::Volume && !(isCube && files.size() == 6)) {
        runtime::fail(runtime::codes::kImageFile, "{} pictures were given for a texture that takes {}", files.size(),
                      isCube ? "one or six" : "one");
    }
    std::vector<Image> layers;
    size_t bytes = 0;
    for (const std::string& file : files) {
        Image image = runtime::readImage(file);
        const bool isSquare = image.width == image.height;
        const bool isFace = !isCube || (isSquare && files.size() % 6 == 0);
        bytes += image.texels.size() * (!isFace && isSquare ? 6 : 1);
        if (bytes > kLargestTextureBytes)
            runtime::fail(runtime::codes::kImageFile, "with '{}', the texture would take over 1 GiB", file);
        if (form.shape == TextureShape::Line && image.height != 1)
            runtime::fail(runtime::codes::kImageFile, "'{}' is for a 1D texture, so it must be one pixel high", file);
        if (isFace) {
            layers.push_back(std::move(image));
        } else {
            std::ranges::move(cubeFacesOf(image, file), std::back_inserter(layers));
        }
    }
    return layers;
}

}  // namespace

Assets::FileStamp::FileStamp(std::string file) : path(std::move(file)) {
    const std::filesystem::path native = toPath(path);
    std::error_code ignored;
    time = std::filesystem::last_write_time(native, ignored);
    size = std::filesystem::file_size(native, ignored);
}

bool Assets::Entry::isCurrent() const {
    return std::ranges::all_of(stamps, [](const FileStamp& stamp) { return stamp == FileStamp(stamp.path); });
}

const Assets::Entry& Assets::get(const std::string& key, Diagnostics& errors, const std::function<void(Entry&)>& make) {
    const auto [place, isNew] = entries_.try_emplace(key);
    Entry& entry = place->second;
    if (isNew || !entry.isCurrent()) {
        entry.stamps.clear();
        entry.errors = runtime::attempt([&] { make(entry); });
    }
    if (!std::exchange(entry.isUsed, true)) errors.insert(errors.end(), entry.errors.begin(), entry.errors.end());
    return entry;
}

std::optional<Texture> Assets::texture(const std::vector<std::string>& files, const TextureForm& form,
                                       Diagnostics& errors) {
    std::string key = "texture " + nameOf(form);
    for (const std::string& file : files) key += '\n' + file;
    const auto make = [&](Entry& entry) {
        // Stamped first, so that a save during the reading is not missed.
        for (const std::string& file : files) entry.stamps.emplace_back(file);
        entry.texture = makeTexture(device_, readLayers(files, form), form);
    };
    return get(key, errors, make).texture;
}

std::optional<Texture> Assets::testTexture(VkExtent2D size, size_t variant, const TextureForm& form,
                                           Diagnostics& errors) {
    constexpr uint32_t kSliceSide = 128;
    if (form.shape == TextureShape::Line) size.height = 1;
    if (form.shape == TextureShape::Volume || form.shape == TextureShape::Cube) size = {kSliceSide, kSliceSide};
    const auto make = [&](Entry& entry) {
        std::vector<Image> layers;
        if (form.shape == TextureShape::Cube) {
            layers = cubeFacesOf(makeTestPanorama(), {});
        } else {
            const size_t count = form.isLayered || form.shape == TextureShape::Volume ? 2 : 1;
            for (size_t i = 0; i < count; ++i) layers.push_back(makeTestPicture(size.width, size.height, variant + i));
        }
        entry.texture = makeTexture(device_, std::move(layers), form);
    };
    return get(fmt::format("test {} {} {} {}", size.width, size.height, variant % 2, nameOf(form)), errors, make)
        .texture;
}

std::optional<runtime::DeviceMesh> Assets::mesh(const std::string& file, Diagnostics& errors) {
    const auto make = [&](Entry& entry) {
        entry.stamps.emplace_back(file);
        std::vector<std::string> files;
        const Result<runtime::Mesh> read = runtime::attemptResult([&] { return runtime::readMesh(file, files); });
        for (size_t i = 1; i < files.size(); ++i) entry.stamps.emplace_back(files[i]);
        runtime::require(read.diagnostics);
        entry.mesh = runtime::DeviceMesh(device_, *read);
    };
    return get("mesh " + file, errors, make).mesh;
}

std::optional<runtime::DeviceMesh> Assets::shape(PreviewShape shape, Diagnostics& errors) {
    const auto make = [&](Entry& entry) { entry.mesh = runtime::DeviceMesh(device_, runtime::makeShape(shape)); };
    return get(fmt::format("shape {}", static_cast<int>(shape)), errors, make).mesh;
}

void Assets::dropUnused() {
    std::erase_if(entries_, [](const auto& entry) { return !entry.second.isUsed; });
    for (auto& [key, entry] : entries_) entry.isUsed = false;
}

bool Assets::hasChangedFile() const {
    return !std::ranges::all_of(entries_, [](const auto& entry) { return entry.second.isCurrent(); });
}

std::vector<std::string> Assets::files() const {
    std::vector<std::string> paths;
    for (const auto& [key, entry] : entries_)
        for (const FileStamp& stamp : entry.stamps) paths.push_back(stamp.path);
    return paths;
}

}  // namespace spvmix::viewer
