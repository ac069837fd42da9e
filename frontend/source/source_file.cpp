#include "frontend/source/source_file.h"

#include "frontend/source/codes.h"
#include "support/text.h"

namespace spvmix::frontend {
namespace {

Result<SourcePtr> refusal(std::string path, std::string_view code, std::string message) {
    return {std::nullopt, {{Severity::Error, std::string(code), std::move(message), {std::move(path)}}}};
}

}  // namespace

Result<SourcePtr> decodeSource(std::string path, std::string_view bytes) {
    if (bytes.size() > kMaxFileBytes) {
        return refusal(std::move(path), syntax_codes::kFileTooLarge, "the file is larger than the limit of 16 MiB");
    }
    std::optional<std::string> text = ir::decodeText(bytes);
    if (!text) {
        return refusal(std::move(path), syntax_codes::kNotText,
                       "the file is not text in UTF-8, UTF-16 or Windows-1252");
    }
    return {std::make_shared<const SourceFile>(SourceFile{std::move(path), std::move(*text)})};
}

SourceLocation locate(std::span<const SourcePtr> files, ir::Location location) {
    if (location.file >= files.size()) return {};
    const SourceFile& file = *files[location.file];
    SourceLocation result{file.path, location.line, location.column, location.length};
    if (location.line == 0) return result;
    size_t start = 0;
    for (uint32_t line = 1; line < location.line; ++line) {
        start = file.text.find('\n', start);
        if (start++ == std::string::npos) return result;
    }
    result.lineText = file.text.substr(start, file.text.find('\n', start) - start);
    return result;
}

}  // namespace spvmix::frontend
