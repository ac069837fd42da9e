// The textures and meshes of a picture. Each is made once, and again when one of its files changes.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "runtime/preview/image.h"
#include "runtime/preview/preview.h"

namespace spvmix::viewer {

/// Each getter adds what goes wrong to `errors`, and then returns what it last made well, if anything.
class Assets {
public:
    explicit Assets(Device device) : device_(std::move(device)) {}

    /// Several files are the layers, slices or faces of one texture.
    std::optional<Texture> texture(const std::vector<std::string>& files, const runtime::TextureForm& form,
                                   Diagnostics& errors);
    /// A flat one has the size given. Other shapes have a size of their own.
    std::optional<Texture> testTexture(VkExtent2D size, size_t variant, const runtime::TextureForm& form,
                                       Diagnostics& errors);
    std::optional<runtime::DeviceMesh> mesh(const std::string& file, Diagnostics& errors);
    std::optional<runtime::DeviceMesh> shape(PreviewShape shape, Diagnostics& errors);

    /// Frees all that was not asked for since the last call.
    void dropUnused();
    bool hasChangedFile() const;
    std::vector<std::string> files() const;

private:
    struct FileStamp {
        explicit FileStamp(std::string file);
        bool operator==(const FileStamp&) const = default;

        std::string path;
        std::filesystem::file_time_type time;
        uintmax_t size = 0;
    };

    struct Entry {
        bool isCurrent() const;

        std::optional<Texture> texture;
        std::optional<runtime::DeviceMesh> mesh;
        std::vector<FileStamp> stamps;
        Diagnostics errors;
        bool isUsed = false;
    };

    const Entry& get(const std::string& key, Diagnostics& errors, const std::function<void(Entry&)>& make);

    Device device_;
    std::map<std::string, Entry> entries_;
};

}  // namespace spvmix::viewer
