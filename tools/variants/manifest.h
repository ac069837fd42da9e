// What others than the build need to know of a manifest.
#pragma once

#include <string>
#include <vector>

namespace spvmix::tools {

/// The folders of its "searchPaths" and its libraries. Empty if `path` is no manifest.
std::vector<std::string> searchPathsOfManifest(const std::string& path);

}  // namespace spvmix::tools
