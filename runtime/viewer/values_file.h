// The file in which the panel saves what the user has chosen, and the lists of files that a value can be.
#pragma once

#include <spvmix/viewer.h>

#include <optional>

namespace spvmix::viewer {

/// The value of a texture: `[data:|colour:]FILE[,FILE...]`.
struct FileList {
    explicit FileList(std::string_view value);
    std::string text() const;

    std::optional<Mips> mips;  ///< If the value says whether it is data or colour.
    std::vector<std::string> files;
};

/// The text of a values file that is to lie at `path`.
std::string toValuesFile(const Settings& settings, const std::string& path);

}  // namespace spvmix::viewer
