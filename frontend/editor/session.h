// The state behind EditedSources: the current version, and what has been worked out about it so far.
#pragma once

#include "frontend/editor/model/source_model.h"

namespace spvmix::frontend::editor {

class Session final : public Directory {
public:
    Session(SourceVersions versions, std::vector<Macro> macros, Interruption interruption)
        : versions_(std::move(versions)), macros_(std::move(macros)), interruption_(std::move(interruption)) {}

    /// A session over the same text that can be edited apart.
    std::unique_ptr<Session> copy() const { return std::make_unique<Session>(versions_, macros_, interruption_); }
    /// Forgets what was worked out, and so is due before each change to the versions.
    SourceVersions& edit();
    bool refresh(const std::string& path);
    void setMacros(std::vector<Macro> macros);

    const SnapshotPtr& snapshotFor(const std::string& path) { return versions_.forFile(path); }
    Finder& finderFor(const std::string& path);
    /// Null if there is no such file, or if it is not text.
    SourcePtr sourceOf(const std::string& path);
    /// Null for a file that is neither source nor a composition. It is valid until the next edit.
    FileModel* modelOf(const std::string& path);
    SourceModel* sourceModelOf(const std::string& path) { return dynamic_cast<SourceModel*>(modelOf(path)); }
    std::optional<Mention> mentionAt(const std::string& path, Position at);
    Diagnostics check(const std::string& path);

    /// Lists all files, less JSON files that are no compositions.
    std::vector<std::string> paths();
    /// Those that hold the word.
    std::vector<std::string> pathsWith(std::string_view word);
    /// The declarations of the file itself, without locals. They outlast edits of other files.
    const std::vector<Symbol>& outlineOf(const std::string& path);
    std::vector<Symbol> familyOf(std::string_view shader) override;
    /// The mentions of an entity in all files, sorted by place. Those that may or may not be of it go to `doubtful`.
    std::vector<Mention> findMentions(const Mention& one, std::vector<Mention>* doubtful = nullptr);
    void allowInterruption() const {
        if (interruption_) interruption_();
    }

private:
    struct Outline {
        ir::Hash file = 0;
        std::vector<Symbol> symbols;
    };

    /// The parse that a file is read in, and its number there. An include that cannot stand alone is read in a file
    /// that includes it.
    std::pair<const Parse*, uint16_t> parseFor(const std::string& path);

    SourceVersions versions_;
    std::vector<Macro> macros_;
    Interruption interruption_;
    std::unordered_map<std::string, Outline> outlines_;
    std::unordered_map<std::string, std::vector<std::string>> includers_;  // Likely ones, until the next refresh.
    std::unordered_map<const SourceSnapshot*, Finder> finders_;
    std::unordered_map<std::string, std::unique_ptr<FileModel>> models_;
};

/// Whether both mentions are of one thing. `identity` is that of the first.
bool isSameEntity(const Entity& first, const Place& identity, const Entity& second);
Occurrence occurrenceOf(const Mention& mention);

}  // namespace spvmix::frontend::editor
