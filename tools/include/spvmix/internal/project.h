// The project file, `spvmix.json`, which the command and the language server both read. It only ever names data.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/hlsl.h>
#include <spvmix/reflection.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::tools {

inline constexpr std::string_view kProjectFileName = "spvmix.json";

/// Its paths are joined to the file's folder.
struct Project {
    std::vector<std::string> searchFolders;  // The file's own, then those of its NuGet packages.
    size_t ownFolderCount = 0;
    std::vector<Composition::Macro> macros;
    HlslOptions hlsl;
    std::optional<BufferLayout> layout;
    std::string material;
};

/// Looks in an absolute folder and then in those above it. Empty if there is none.
std::string findProjectFile(std::string folder);
Result<Project> readProject(const std::string& path);

/// The folders of shaders in the NuGet packages that the C# projects in or just below `folder` use.
std::vector<std::string> findPackageFolders(const std::string& folder);

}  // namespace spvmix::tools
