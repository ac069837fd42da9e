#include "tools/lsp/document_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "support/ascii.h"
#include "support/os/paths.h"

namespace spvmix::tools::lsp {
namespace {

bool startsWithDrive(std::string_view path) {
    return path.size() >= 2 && lowerCase(path[0]) >= 'a' && lowerCase(path[0]) <= 'z' && path[1] == ':' &&
           (path.size() == 2 || path[2] == '/');
}

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

size_t unitsOf(char byte, Encoding encoding) {
    if (encoding == Encoding::Utf8) return 1;
    if (continuesCharacter(byte)) return 0;
    return encoding == Encoding::Utf16 && static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

std::string pathOfUri(std::string_view uri) {
    if (lowerCase(uri.substr(0, 6)) != "file:/") return {};
    uri.remove_prefix(5);
    std::string path;
    for (size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = 0;
        const bool isEscape = uri[i] == '%' && i + 2 < uri.size() &&
                              std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
        path += isEscape ? static_cast<char>(byte) : uri[i];
        i += isEscape ? 2 : 0;
    }
    if (path.find('\0') != std::string::npos) return {};
    if (path.starts_with("//localhost/")) path.erase(0, 11);
    if (path.starts_with("///")) path.erase(0, 2);
    const size_t slashes = std::min(path.find_first_not_of('/'), path.size());
    std::string onDrive = path.substr(slashes);
    std::replace(onDrive.begin(), onDrive.end(), '\\', '/');
    if (startsWithDrive(onDrive)) {
        onDrive[0] = static_cast<char>(lowerCase(onDrive[0]) - 'a' + 'A');
        path = std::move(onDrive);
    }
    // Not every platform's normal form keeps the two slashes of a share.
    const bool isShare = path.starts_with("//");
    path = normalPath(path);
    if (isShare && !path.starts_with("//")) path.insert(0, "/");
    if (path.size() > rootOf(path).size() && path.ends_with('/')) path.pop_back();
    return path;
}

std::string uriOfPath(std::string_view path) {
    std::string uri = path.starts_with("//") ? "file:" : path.starts_with('/') ? "file://" : "file:///";
    for (size_t i = 0; i < path.size(); ++i) {
        const char letter = lowerCase(path[i]);
        const bool isPlain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
                             std::string_view("/-._~").find(letter) != std::string_view::npos ||
                             (i == 1 && startsWithDrive(path));
        uri += isPlain ? std::string(1, path[i]) : fmt::format("%{:02X}", static_cast<unsigned char>(path[i]));
    }
    return uri;
}

size_t countUnits(std::string_view text, Encoding encoding) {
    size_t units = 0;
    for (const char byte : text) units += unitsOf(byte, encoding);
    return units;
}

DocumentText::DocumentText(std::string text, Encoding encoding) : text_(std::move(text)), encoding_(encoding) {
    findLines();
}

void DocumentText::findLines() {
    lineStarts_.assign(1, 0);
    for (size_t i = 0; i < text_.size(); ++i) {
        if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) lineStarts_.push_back(i + 1);
    }
    lastOffset_ = 0;
    last_ = {};
}

/// Without its end.
std::string_view DocumentText::line(size_t index) const {
    const size_t end = index + 1 < lineStarts_.size() ? lineStarts_[index + 1] : text_.size();
    std::string_view whole = std::string_view(text_).substr(lineStarts_[index], end - lineStarts_[index]);
    while (whole.ends_with('\n') || whole.ends_with('\r')) whole.remove_suffix(1);
    return whole;
}

size_t DocumentText::offsetOf(ClientPosition position) const {
    if (position.line >= lineStarts_.size()) return text_.size();
    const std::string_view whole = line(position.line);
    size_t bytes = 0;
    for (size_t units = 0; bytes < whole.size() && (units < position.character || continuesCharacter(whole[bytes]));
         ++bytes) {
        units += unitsOf(whole[bytes], encoding_);
    }
    return lineStarts_[position.line] + bytes;
}

void DocumentText::replace(ClientPosition start, ClientPosition end, std::string_view replacement) {
    const size_t one = offsetOf(start);
    const size_t other = offsetOf(end);
    text_.replace(std::min(one, other), std::max(one, other) - std::min(one, other), replacement);
    findLines();
}

editor::Position DocumentText::fromClient(ClientPosition position) const {
    const size_t index = std::min(position.line, lineStarts_.size() - 1);
    const size_t bytes = offsetOf(position) - lineStarts_[index];
    return {static_cast<uint32_t>(index + 1), static_cast<uint32_t>(bytes - std::min(bytes, hiddenBytes(index)) + 1)};
}

ClientPosition DocumentText::toClient(editor::Position position) const {
    if (position.line == 0) return {};
    const size_t index = std::min<size_t>(position.line, lineStarts_.size()) - 1;
    const size_t wanted =
        position.line > lineStarts_.size() ? text_.size() : std::max(position.column, 1U) - 1 + hiddenBytes(index);
    const size_t offset = lineStarts_[index] + std::min(wanted, line(index).size());
    if (last_.line != index || lastOffset_ > offset) {
        last_ = {index, 0};
        lastOffset_ = lineStarts_[index];
    }
    last_.character += countUnits(std::string_view(text_).substr(lastOffset_, offset - lastOffset_), encoding_);
    lastOffset_ = offset;
    return last_;
}

}  // namespace spvmix::tools::lsp
