// One file as an editor sees it: the names written in it, what each stands for, and what could be written next.
#pragma once

#include <unordered_set>

#include "frontend/editor/index/finder.h"
#include "frontend/editor/index/lexed_file.h"

namespace spvmix::frontend::editor {

/// A written name, and what it stands for.
struct Mention {
    const LexedFile* file = nullptr;
    ir::Location location;
    Entity entity;
    bool isDeclaration = false;
    bool isWrite = false;
    bool isCall = false;
    const Node* function = nullptr;  // The one that it stands in.

    Place place() const { return {file->source().path, startOf(location), location.length}; }
};

/// Lists the shaders, effects and other parts of the whole library.
class Directory {
public:
    virtual ~Directory() = default;

    /// The shader itself, and those that derive from it at any depth.
    virtual std::vector<Symbol> familyOf(std::string_view shader) = 0;
};

/// Gathers the completions whose labels hold the typed letters in order. Of two with one label, the first stays.
class CompletionList {
public:
    CompletionList(SourceRange replaced, std::string_view typed);

    bool wants(std::string_view label) const;
    void add(Completion item);
    void add(const Entity& entity, uint8_t rank);
    void addWord(std::string_view word, SymbolKind kind, uint8_t rank);
    /// Adds the names of that kind from all files. It takes only some that start with the typed letters.
    void addFromLibrary(Finder& finder, NameKind kind, uint8_t rank);
    void cutShort() { result_.isCutShort = true; }
    bool isAnythingTyped() const { return !typed_.empty(); }

    Completions take() { return std::move(result_); }

private:
    std::string_view typed_;
    Completions result_;
    std::unordered_set<std::string> labels_;
};

/// Whether `text` holds the letters in order, in any case.
bool holdsLetters(std::string_view text, std::string_view letters);

class FileModel {
public:
    virtual ~FileModel() = default;

    virtual const LexedFile& file() = 0;
    /// The mentions of one name in the file and its includes. With an empty name, all those in the file itself.
    virtual std::vector<Mention> mentions(std::string_view name) = 0;
    virtual std::optional<Mention> mentionAt(Position at) = 0;
    virtual Completions complete(Position at, Directory& directory) = 0;
};

/// The member of a shader that its generic argument names, if the parameter there is a `MemberName`.
std::optional<Entity> findMemberArgument(Finder& finder, std::string_view shader, size_t position,
                                         std::string_view argument, const Parse* asker);
/// Finds each `Shader.member` in a string token, which is how keys are written.
void addKeyMentions(Finder& finder, const LexedFile& file, const Token& string, const Parse* asker,
                    std::vector<Mention>& mentions);
/// The mention that holds the position, or else one that ends there.
std::optional<Mention> pickMention(const std::vector<Mention>& mentions, Position at);

}  // namespace spvmix::frontend::editor
