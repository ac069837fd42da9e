// What an editor asks about sources: SDSL, effects, surfaces, plain HLSL, SkSL and composition files. The answers come
// from the compiler's own trees. Lines and columns count from 1, and columns count bytes.
#pragma once

#include <spvmix/library_snapshot.h>

#include <compare>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::frontend::editor {

struct Position {
    uint32_t line = 0;
    uint32_t column = 0;

    std::strong_ordering operator<=>(const Position&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Where a name is written. What is built in has no file.
struct Place {
    std::string file;
    Position start;
    uint32_t length = 0;

    SourceRange range() const { return {start.line, start.column, start.line, start.column + length}; }
    std::strong_ordering operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)
};

enum class SymbolKind : uint8_t {
    Shader,
    Effect,
    Params,
    Block,
    Template,
    Surface,
    Pass,
    Point,
    Setting,  // Of a template, or a block's keyword.
    Buffer,
    Struct,
    Enum,
    Alias,
    Method,
    Function,
    Stream,
    Slot,
    Uniform,  // Or a resource.
    Static,
    Constant,
    Field,
    GenericParameter,
    Parameter,
    Local,
    Macro,
    File,
    // No source declares the rest.
    Intrinsic,
    BuiltInType,
    Swizzle,
    Semantic,
    Attribute,
    Keyword,
};

struct Symbol {
    SymbolKind kind = SymbolKind::Keyword;
    std::string name;
    std::string container;  // The shader or struct that declares it.
    Place place;
    SourceRange extent;       // Of the whole declaration.
    std::string declaration;  // As it would be written, without a body.
    std::string comment;      // Its `///` lines, as Markdown.
    std::vector<std::string> bases;
    bool isOverride = false;
    bool isGeneric = false;
    /// In an outline, the position of the symbol that holds it.
    std::optional<size_t> parent;
};

/// One written name.
struct Occurrence {
    Place place;
    SymbolKind kind = SymbolKind::Keyword;
    bool isDeclaration = false;
    bool isWrite = false;
    bool isCall = false;
    Place declaration;
    Place function;  // The one that it stands in, if any.
};

struct Hover {
    Place place;
    Symbol symbol;
    std::vector<Symbol> overridden;  // The nearest first.
};

struct Completion {
    std::string label;
    SymbolKind kind = SymbolKind::Keyword;
    std::string detail;
    std::string origin;
    std::string insertion;  // Empty for the label. `$0` marks the cursor.
    uint8_t rank = 0;       // Lower is nearer to the cursor.
    Place declaration;
    std::string comment;  // Only of what no source declares.
};

struct Completions {
    SourceRange replaced;
    std::vector<Completion> items;
    bool isCutShort = false;
};

struct Signature {
    std::string label;
    std::vector<std::pair<size_t, size_t>> parameters;  // Where each starts and ends in the label.
    std::string comment;
};

struct SignatureHelp {
    std::vector<Signature> signatures;
    size_t argument = 0;
};

struct Fold {
    enum class Kind : uint8_t { Code, Comment, Region };

    uint32_t firstLine = 0;
    uint32_t lastLine = 0;
    Kind kind = Kind::Code;
};

struct QuickFix {
    std::string title;
    Fix edit;
    bool isPreferred = false;
};

struct Renaming {
    std::string refusal;  // Why it cannot be done. Empty if it can.
    std::vector<Place> places;
    /// A file that is named after the symbol, and its new path.
    std::optional<std::pair<std::string, std::string>> movedFile;
};

struct SourceOptions {
    std::vector<std::string> searchFolders;
    std::vector<std::string> includeFolders;
    BufferLayout layout = BufferLayout::Direct3D;
};

/// A long search calls it between files. It stops the search by throwing.
using Interruption = std::function<void()>;

/// Sources on disk, with an editor's unsaved text over them. One thread at a time may use it, and needs the stack that
/// compiling does. A path that starts with '<' names text that belongs to no folder.
class EditedSources {
public:
    EditedSources(SourceOptions options, std::vector<Composition::Macro> macros, Interruption interruption = {});
    ~EditedSources();

    void setMacros(std::vector<Composition::Macro> macros);
    void setText(const std::string& path, std::string_view text);
    /// Goes back to the file on disk.
    void close(const std::string& path);
    /// Reads the disk again: only `path`, if that is a known file. Says whether anything has changed.
    bool refresh(const std::string& path = {});

    /// The sources as the file sees them.
    LibrarySnapshot snapshotFor(const std::string& path);
    /// Decoded, and valid until the next edit or refresh.
    std::string_view textOf(const std::string& path);
    /// Whether a JSON file looks like a composition, finished or not.
    bool isComposition(const std::string& path);

    // About one file.

    /// What `spvmix check` says of a source file. Some may lie in other files.
    Diagnostics check(const std::string& path);
    /// The first name in `path` that leads to the file `other`, as a base or an `#include` does.
    std::optional<Place> findLinkTo(const std::string& path, const std::string& other);
    std::vector<QuickFix> fixesFor(const Diagnostic& diagnostic);
    std::vector<SourceRange> inactiveRegions(const std::string& path);
    std::vector<Fold> folds(const std::string& path);
    /// In the order of the text, without locals and parameters.
    std::vector<Symbol> outline(const std::string& path);
    /// In the order of the text.
    std::vector<Occurrence> occurrences(const std::string& path);

    // About the name at a position.

    std::optional<Hover> hover(const std::string& path, Position at);
    Completions complete(const std::string& path, Position at);
    SignatureHelp signatures(const std::string& path, Position at);
    /// The struct or shader that is its type.
    std::optional<Place> typeDefinition(const std::string& path, Position at);
    /// Its occurrences in this file.
    std::vector<Occurrence> highlights(const std::string& path, Position at);
    /// Its occurrences in all files. The methods of one chain of overrides count as one.
    std::vector<Occurrence> references(const std::string& path, Position at);
    /// The methods that override it, or the shaders that derive from it, at any depth.
    std::vector<Place> implementations(const std::string& path, Position at);
    std::vector<Symbol> basesOf(const std::string& path, Position at);
    std::vector<Symbol> derivedFrom(const std::string& path, Position at);
    /// Says why the name cannot be changed, or nothing if it can.
    std::string whyNoRename(const std::string& path, Position at);
    /// Tries the edits on a copy, and refuses if any name would change its meaning.
    Renaming rename(const std::string& path, Position at, const std::string& name);

    // About all files.

    /// The symbols whose names hold the letters of `query` in order, the best matches first.
    std::vector<Symbol> findSymbols(std::string_view query, size_t limit);
    /// The other files that an edit of `path` may break.
    std::vector<std::string> dependantsOf(const std::string& path);
    /// The files that can be linked on their own: compositions, and those with a surface or an effect.
    std::vector<std::string> materials();

private:
    std::unique_ptr<class Session> session_;
};

}  // namespace spvmix::frontend::editor
