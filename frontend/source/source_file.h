// The text of a file, and the way from a file's bytes to it.
#pragma once

#include <spvmix/diagnostic.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/location.h"

namespace spvmix::frontend {

inline constexpr size_t kMaxFileBytes = size_t(16) << 20;

struct SourceFile {
    std::string path;
    std::string text;                 // UTF-8 without a byte order mark. Lines end in '\n'.
    std::vector<uint32_t> lineMarks;  // Where every 64th line starts, so that a line is found quickly. May be left out.
};

using SourcePtr = std::shared_ptr<const SourceFile>;

/// Takes UTF-8, UTF-16 and Windows-1252 with any line ends. Refuses binary data, and more than kMaxFileBytes: a caller
/// need read only one byte more than that.
Result<SourcePtr> decodeSource(std::string path, std::string_view bytes);

/// With the file's path and the line's text.
SourceLocation locate(std::span<const SourcePtr> files, ir::Location location);

}  // namespace spvmix::frontend
