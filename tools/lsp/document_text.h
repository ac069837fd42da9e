// Between the protocol's URIs and positions, and the compiler's paths and byte columns.
#pragma once

#include <spvmix/internal/editor.h>

#include <string>
#include <string_view>
#include <vector>

namespace spvmix::tools::lsp {

namespace editor = frontend::editor;

/// Empty unless it is a `file:` URI. A drive's letter comes back in upper case.
std::string pathOfUri(std::string_view uri);
std::string uriOfPath(std::string_view path);

/// What a client counts columns in.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// Lines and characters count from 0.
struct ClientPosition {
    size_t line = 0;
    size_t character = 0;
};

size_t countUnits(std::string_view text, Encoding encoding);

/// Text with any line ends. A position past the end of its line, or of the text, stands for that end.
class DocumentText {
public:
    DocumentText(std::string text, Encoding encoding);

    const std::string& text() const { return text_; }
    void replace(ClientPosition start, ClientPosition end, std::string_view replacement);

    editor::Position fromClient(ClientPosition position) const;
    ClientPosition toClient(editor::Position position) const;

private:
    void findLines();
    std::string_view line(size_t index) const;
    size_t offsetOf(ClientPosition position) const;
    /// The compiler does not count a byte order mark.
    size_t hiddenBytes(size_t index) const { return index == 0 && text_.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

    std::string text_;
    Encoding encoding_;
    std::vector<size_t> lineStarts_;
    // The last position that was converted, so that going along one long line does not start over each time.
    mutable size_t lastOffset_ = 0;
    mutable ClientPosition last_;
};

}  // namespace spvmix::tools::lsp
