// Parses text held in a test, and shows the result as text.
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>

#include "frontend/pipeline/parse_file.h"

namespace spvmix::frontend::testing {

inline SourcePtr sourceOf(std::string text, std::string path = "Test.sdsl") {
    return std::make_shared<const SourceFile>(SourceFile{std::move(path), std::move(text)});
}

inline std::shared_ptr<const Parse> parsed(std::string text, const ParseOptions& options = {}) {
    return parse(sourceOf(std::move(text)), options);
}

/// Each diagnostic as "line:column code: message", one a line.
inline std::string complaints(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (!text.empty()) text += '\n';
        text += std::to_string(diagnostic.location.line) + ':' + std::to_string(diagnostic.location.column) + ' ' +
                diagnostic.code + ": " + diagnostic.message;
    }
    return text;
}

inline std::string complaints(std::string text, const ParseOptions& options = {}) {
    return complaints(parsed(std::move(text), options)->diagnostics);
}

/// The code of the only diagnostic, or else all of them in full.
inline std::string onlyCode(std::string text, const ParseOptions& options = {}) {
    Diagnostics diagnostics = parsed(std::move(text), options)->diagnostics;
    return diagnostics.size() == 1 ? diagnostics[0].code : complaints(diagnostics);
}

inline std::string repeated(std::string_view text, size_t count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
}

}  // namespace spvmix::frontend::testing
