// Renames a symbol in all files, or says why that would change a program.
#include <fmt/core.h>
#include <spvmix/internal/editor.h>

#include <algorithm>

#include "frontend/dialects/blocks/mixins.h"
#include "frontend/editor/session.h"
#include "frontend/preprocess/lexer.h"
#include "frontend/syntax/words.h"
#include "frontend/types/builtin_types.h"
#include "ir/types/stage_traits.h"
#include "support/os/files.h"

namespace spvmix::frontend::editor {
namespace {

bool isFreeWord(const std::string& name) {
    Arena arena;
    const Tokens tokens = lexAll(name, {}, arena);
    if (tokens.size() != 1 || !tokens[0].is(TokenKind::Identifier) || tokens[0].text != name) return false;
    return reservedKind(name) == TokenKind::Identifier && !isBuiltinType(name) && name != "streams" && name != "base" &&
           name != "this";
}

bool isEntryName(std::string_view name) {
    return name == "MainVS" || name == "MainPS" || name == "MainCS" || name == "main" ||
           std::any_of(ir::kStages.begin(), ir::kStages.end(),
                       [&](const ir::StageTraits& stage) { return stage.entryMethod == name; });
}

bool isBlockEntry(const Parse& parse, const Node* function) {
    return std::any_of(parse.file.blocks.begin(), parse.file.blocks.end(), [&](const ast::SurfaceDecl& block) {
        return function && surfaces::findEntryMethod(block) == function;
    });
}

size_t countErrors(Session& session, const std::string& path) {
    if (hasExtension(path, ".json")) return 0;
    const Diagnostics diagnostics = session.check(path);
    return static_cast<size_t>(std::count_if(diagnostics.begin(), diagnostics.end(),
                                             [](const Diagnostic& each) { return each.severity == Severity::Error; }));
}

/// Replaces the name at each place, which are sorted and in this text, and moves the places to where they then are.
std::string replaceAt(std::string_view text, std::span<Place> places, std::string_view name) {
    std::string result;
    size_t copied = 0;
    size_t lineStart = 0;
    uint32_t line = 1;
    for (Place& place : places) {
        for (; line < place.start.line; ++line) lineStart = text.find('\n', lineStart) + 1;
        const size_t offset = lineStart + place.start.column - 1;
        result += text.substr(copied, offset - copied);
        copied = offset + place.length;
        place.start.column = static_cast<uint32_t>(result.size() - (result.rfind('\n') + 1) + 1);
        place.length = static_cast<uint32_t>(name.size());
        result += name;
    }
    return result.append(text.substr(copied));
}

/// Says what goes wrong if the edits are made.
std::string tryRenaming(Session& session, const Renaming& renaming, const Place& declaration, const std::string& name) {
    const std::unique_ptr<Session> trial = session.copy();
    std::vector<Place> moved = renaming.places;
    std::vector<std::string> files;
    for (auto first = moved.begin(); first != moved.end();) {
        const auto end =
            std::find_if(first, moved.end(), [&](const Place& place) { return place.file != first->file; });
        trial->edit().setText(first->file, replaceAt(session.sourceOf(first->file)->text, {first, end}, name));
        files.push_back(first->file);
        first = end;
    }
    if (renaming.movedFile) trial->edit().searchFirst(renaming.movedFile->first);
    for (const std::string& file : files) {
        session.allowInterruption();
        if (countErrors(*trial, file) > countErrors(session, file))
            return fmt::format("the new name would cause an error in {}", fileNameOf(file));
    }

    const auto position =
        std::find(renaming.places.begin(), renaming.places.end(), declaration) - renaming.places.begin();
    const Place& start = moved[static_cast<size_t>(position) % moved.size()];
    const std::optional<Mention> renamed = trial->mentionAt(start.file, start.start);
    std::vector<Place> found;
    for (const Mention& mention : renamed ? trial->findMentions(*renamed) : std::vector<Mention>())
        found.push_back(mention.place());
    std::vector<Place> changed;
    std::set_symmetric_difference(moved.begin(), moved.end(), found.begin(), found.end(), std::back_inserter(changed));
    if (changed.empty()) return {};
    return fmt::format("'{}' would mean something else at line {} of {}", name, changed[0].start.line,
                       fileNameOf(changed[0].file));
}

}  // namespace

std::string EditedSources::whyNoRename(const std::string& path, Position at) {
    const std::optional<Mention> mention = session_->mentionAt(path, at);
    if (!mention || mention->entity.kind == SymbolKind::File) return "there is no name here that can be changed";
    const Entity& entity = mention->entity;
    if (!entity.parse || identityOf(entity).file.starts_with(kBuiltInFolder))
        return fmt::format("no source declares '{}'", entity.name);
    for (const std::string& file :
         entity.kind == SymbolKind::Macro ? session_->pathsWith(entity.name) : std::vector<std::string>()) {
        if (hasExtension(file, ".json") || hasExtension(file, ".sdfx"))
            return fmt::format("{} may set this macro", fileNameOf(file));
    }
    if (entity.kind == SymbolKind::Buffer) return "buffers of one name are merged, and hosts know them by it";
    if (entity.kind == SymbolKind::Shader && hasExtension(placeOf(entity).file, ".sksl"))
        return "an SkSL program is named by its file";
    if (entity.node && entity.node->is(Kind::Function) &&
        (isEntryName(entity.name) || isBlockEntry(*entity.parse, entity.node))) {
        return fmt::format("'{}' is an entry point because of its name", entity.name);
    }
    if (entity.kind == SymbolKind::Parameter &&
        (entity.holder->is(Kind::Point) || isBlockEntry(*entity.parse, entity.holder))) {
        return "the fields of blocks are wired by their names";
    }
    if (entity.kind == SymbolKind::Setting && entity.node->is(Kind::Keyword))
        return "hosts choose variants by a keyword's name";
    return {};
}

Renaming EditedSources::rename(const std::string& path, Position at, const std::string& name) {
    if (std::string refusal = whyNoRename(path, at); !refusal.empty()) return {std::move(refusal)};
    if (!isFreeWord(name)) return {fmt::format("'{}' cannot be a name", name)};
    const std::optional<Mention> mention = session_->mentionAt(path, at);
    if (!mention || mention->entity.name == name) return {};
    const Entity& entity = mention->entity;
    if (entity.node && entity.node->is(Kind::Function) && isEntryName(name))
        return {fmt::format("'{}' would be an entry point", name)};

    Renaming renaming;
    std::vector<Mention> doubtful;
    for (const Mention& each : session_->findMentions(*mention, &doubtful)) {
        if (each.location.length != entity.name.size()) return {"a backslash splits the name over two lines"};
        renaming.places.push_back(each.place());
    }
    if (!doubtful.empty()) {
        const Place place = doubtful.front().place();
        return {fmt::format("line {} of {} fills a slot of this name, and it is not clear which", place.start.line,
                            fileNameOf(place.file))};
    }
    const Place declaration = placeOf(entity);
    if (entity.kind <= SymbolKind::Surface) {
        constexpr std::array kKinds{NameKind::Shader, NameKind::Effect,   NameKind::Params,
                                    NameKind::Block,  NameKind::Template, NameKind::Surface};
        if (session_->finderFor(path).find(kKinds[static_cast<size_t>(entity.kind)], name, entity.parse)) {
            return {fmt::format("'{}' is declared already", name)};
        }
        const std::string& file = declaration.file;
        if (stemOf(file) == entity.name && isSourcePath(file)) {
            renaming.movedFile = {file, joinPath(folderOf(file), name + file.substr(file.rfind('.')))};
            if (session_->sourceOf(renaming.movedFile->second))
                return {fmt::format("{} exists already", fileNameOf(renaming.movedFile->second))};
        }
    }
    if (renaming.places.empty()) return renaming;
    if (std::string refusal = tryRenaming(*session_, renaming, declaration, name); !refusal.empty())
        return {std::move(refusal)};
    return renaming;
}

}  // namespace spvmix::frontend::editor
