#include "frontend/source/source_file.h"

#include <algorithm>

#include "frontend/source/codes.h"
#include "support/diagnostics.h"
#include "support/text.h"

namespace spvmix::frontend {
namespace {

constexpr uint32_t kLinesPerMark = 64;

std::vector<uint32_t> markLines(std::string_view text) {
    std::vector<uint32_t> marks;
    uint32_t ended = 0;
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
        if (++ended % kLinesPerMark == 0) marks.push_back(static_cast<uint32_t>(end + 1));
    }
    return marks;
}

}  // namespace

Result<SourcePtr> decodeSource(std::string path, std::string_view bytes) {
    const auto refuse = [](std::string_view code, std::string message, SourceLocation place) {
        return Result<SourcePtr>{.diagnostics = {makeError(code, std::move(message), std::move(place))}};
    };
    if (bytes.size() > kMaxFileBytes) {
        return refuse(syntax_codes::kFileTooLarge, "the file is larger than the limit of 16 MiB", {std::move(path)});
    }
    std::optional<ir::DecodedText> decoded = ir::decodeText(bytes);
    if (!decoded) {
        return refuse(syntax_codes::kNotText, "the file is not text in UTF-8, UTF-16 or Windows-1252",
                      {std::move(path)});
    }
    std::vector<uint32_t> marks = markLines(decoded->text);
    SourcePtr source =
        std::make_shared<const SourceFile>(SourceFile{std::move(path), std::move(decoded->text), std::move(marks)});
    if (decoded->ambiguousLine == 0) return {std::move(source)};
    SourceLocation place = locate({&source, 1}, {.line = decoded->ambiguousLine, .length = 1});
    place.column = static_cast<uint32_t>(place.lineText.rfind('\\') + 1);
    return refuse(syntax_codes::kAmbiguousEncoding,
                  "the file is not UTF-8, and this line ends in a byte that is either a backslash or half of a "
                  "Shift-JIS, GBK or Big5 character; save the file as UTF-8",
                  std::move(place));
}

SourceLocation locate(std::span<const SourcePtr> files, ir::Location location) {
    if (location.file >= files.size()) return {};
    const SourceFile& file = *files[location.file];
    SourceLocation result{file.path, location.line, location.column, location.length};
    if (location.line == 0) return result;
    const size_t passed = std::min<size_t>((location.line - 1) / kLinesPerMark, file.lineMarks.size());
    size_t start = passed == 0 ? 0 : file.lineMarks[passed - 1];
    for (size_t line = passed * kLinesPerMark + 1; line < location.line; ++line) {
        start = file.text.find('\n', start);
        if (start++ == std::string::npos) return result;
    }
    result.lineText = file.text.substr(start, file.text.find('\n', start) - start);
    return result;
}

}  // namespace spvmix::frontend
