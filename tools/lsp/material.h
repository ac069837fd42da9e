// The material that the user has picked, linked, and what that says about each declaration.
#pragma once

#include <spvmix/internal/editor.h>
#include <spvmix/internal/link_facts.h>

#include <functional>
#include <string>

namespace spvmix::tools::lsp {

namespace editor = frontend::editor;

/// What is said about one declaration.
struct Remark {
    std::string summary;               // One line of plain text.
    std::vector<std::string> details;  // Markdown.
    bool isDead = false;
};

/// Makes a Markdown link to a place.
using LinkWriter = std::function<std::string(const std::string& text, const SourceLocation& place)>;

class Material {
public:
    /// `options` must have the project's macros.
    Material(editor::EditedSources& sources, const std::string& path, const LoadOptions& options);

    /// Each has a file.
    const Diagnostics& diagnostics() const { return diagnostics_; }
    /// Those of its root, which override `options`' own. Nothing if it does not load.
    const std::optional<std::vector<Composition::Macro>>& macros() const { return macros_; }
    /// Nothing if the material does not link, or has nothing to do with the symbol.
    std::optional<Remark> remarkOn(const editor::Symbol& symbol, const LinkWriter& link = {}) const;

private:
    std::string name_;
    Diagnostics diagnostics_;
    std::optional<std::vector<Composition::Macro>> macros_;
    std::optional<mixer::LinkFacts> facts_;
};

}  // namespace spvmix::tools::lsp
