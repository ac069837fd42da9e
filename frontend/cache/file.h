// A file's content at one time, and a quick scan of the names that it declares.
#pragma once

#include <spvmix/source_paths.h>

#include <array>
#include <mutex>
#include <system_error>
#include <vector>

#include "frontend/cache/codes.h"
#include "frontend/source/source_file.h"
#include "support/hash.h"

namespace spvmix::frontend {

enum class NameKind : uint8_t { Shader, Effect, Params, Block, Template, Surface };

/// Immutable: an edit makes another.
class File {
public:
    File(std::string path, std::string_view bytes);
    File(std::string path, std::error_code readError);
    File(std::string path, Diagnostics readErrors);

    const std::string& path() const { return path_; }
    const Result<SourcePtr>& content() const { return content_; }
    /// A hash of the path and the bytes.
    ir::Hash hash() const { return hash_; }
    /// A hash of the decoded text alone, or 0 if there is none.
    ir::Hash textHash() const { return content_ ? ir::hashBytes((*content_)->text) : 0; }

    /// Found by scanning the text, which is far quicker than parsing it but does not heed the preprocessor.
    const std::vector<std::string_view>& names(NameKind kind) const;
    bool mayDeclare(NameKind kind, std::string_view name) const;

private:
    void scan() const;

    std::string path_;
    Result<SourcePtr> content_;
    ir::Hash hash_;
    mutable std::once_flag scanned_;
    mutable std::array<std::vector<std::string_view>, 6> names_;
    mutable std::array<std::vector<std::string_view>, 6> sortedNames_;
};

using FilePtr = std::shared_ptr<const File>;

/// How the paths of built-in files start.
inline constexpr std::string_view kBuiltInFolder = "<built-in>/";
/// The file of a shader that every library has. Null for any other name.
const File* builtInFile(std::string_view shader);

}  // namespace spvmix::frontend
