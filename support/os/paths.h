// Paths as text: UTF-8, with `/` between folders. On Windows `\` is read as `/`, and a path may start with a drive or a
// share. Nothing here touches the disk.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

inline constexpr std::string_view kFolderSeparators = kIsWindows ? "/\\" : "/";

/// The only right conversions: on Windows the standard's own use a legacy code page, or do not compile.
std::filesystem::path toPath(std::string_view text);
std::string pathText(const std::filesystem::path& path);
std::vector<std::filesystem::path> toPaths(std::span<const std::string> texts);
std::vector<std::string> pathTexts(std::span<const std::filesystem::path> paths);

/// Whether `path` ends in `extension`, in any case. `extension` must be in lower case, with its dot.
bool hasExtension(std::string_view path, std::string_view extension);
/// The start of a path that is not relative, such as `/`, `C:/` or `//server/share/`. Otherwise empty.
std::string_view rootOf(std::string_view path);
/// Returns the folder part of a path, which is empty if it has none.
std::string_view folderOf(std::string_view path);
std::string_view fileNameOf(std::string_view path);
/// The file's name without its extension.
std::string_view stemOf(std::string_view path);
std::string joinPath(std::string_view folder, std::string_view name);
/// Takes out each `.`, and each `..` with the folder before it.
std::string normalPath(std::string_view path);

}  // namespace spvmix
