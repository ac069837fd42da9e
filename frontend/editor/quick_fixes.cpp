// The edits that mend a diagnostic.
#include <fmt/core.h>
#include <spvmix/internal/editor.h>

#include <algorithm>

#include "frontend/editor/session.h"
#include "frontend/sema/codes.h"

namespace spvmix::frontend::editor {
namespace {

constexpr size_t kMaxBasesOffered = 5;

Fix insertionAt(Position at, std::string text) {
    return {{at.line, at.column, at.line, at.column}, std::move(text)};
}

/// Before the method's modifiers and type, and after its attributes.
Fix insertOverride(const LexedFile& file, size_t name) {
    size_t first = file.statementStart(name);
    while (file[first].is(TokenKind::LeftBracket) && file.partnerOf(first) < name) first = file.partnerOf(first) + 1;
    return insertionAt(startOf(file[first].location), "override ");
}

bool canDeclare(const Symbol& member, const Diagnostic& diagnostic, bool isOnStreams) {
    if (member.name != diagnostic.subject || member.isOverride) return false;
    if (diagnostic.code == sema::codes::kNothingOverridden) return member.kind == SymbolKind::Method;
    const bool isType =
        member.kind == SymbolKind::Struct || member.kind == SymbolKind::Enum || member.kind == SymbolKind::Alias;
    return member.kind != SymbolKind::Buffer && isType == (diagnostic.code == sema::codes::kUnknownType) &&
           isOnStreams == (member.kind == SymbolKind::Stream);
}

void addMissingBases(Session& session, SourceModel& model, const Diagnostic& diagnostic, size_t name,
                     std::vector<QuickFix>& fixes) {
    const LexedFile& file = model.file();
    const Node* shader = model.index().around(Kind::Shader, file[name].location);
    const bool isOnStreams = file[name - 1].is(TokenKind::Dot) && file[name - 2].isWord("streams");
    const bool isOnOther = file[name - 1].is(TokenKind::Dot) && !isOnStreams && !file[name - 2].isWord("base") &&
                           !file[name - 2].isWord("this");
    if (!shader || isOnOther) return;
    size_t last = file.wordAt(startOf(shader->location));
    if (last == kNoToken) return;
    while (last + 1 < file.size() && !file[last + 1].is(TokenKind::LeftBrace)) ++last;
    while (file.directiveOf(last) != kNoToken) --last;

    const size_t limit = fixes.size() + kMaxBasesOffered;
    for (const std::string& path : session.pathsWith(diagnostic.subject)) {
        const std::vector<Symbol>& outline = session.outlineOf(path);
        for (const Symbol& member : outline) {
            const Symbol* owner = member.parent ? &outline[*member.parent] : nullptr;
            if (owner && owner->kind == SymbolKind::Buffer && owner->parent) owner = &outline[*owner->parent];
            if (!owner || owner->kind != SymbolKind::Shader || owner->isGeneric ||
                !canDeclare(member, diagnostic, isOnStreams))
                continue;
            const Interface* base =
                session.finderFor(diagnostic.location.file).declareShader(owner->name, &model.parse());
            const auto isThis = [&](const sema::Ancestor& ancestor) {
                return ancestor.interface->name() == shader->text;
            };
            if (!base || owner->name == shader->text ||
                std::any_of(base->ancestors.begin(), base->ancestors.end(), isThis))
                continue;
            const std::string_view separator = ast::Shader{shader}.bases().empty() ? " : " : ", ";
            fixes.push_back({fmt::format("Add the base '{}'", owner->name),
                             insertionAt(endOf(file[last]), fmt::format("{}{}", separator, owner->name))});
            if (fixes.size() == limit) return;
            break;
        }
    }
}

}  // namespace

std::vector<QuickFix> EditedSources::fixesFor(const Diagnostic& diagnostic) {
    std::vector<QuickFix> fixes;
    if (const std::optional<Fix> fix = fixOf(diagnostic)) {
        fixes.push_back({fmt::format("{} '{}'", diagnostic.subject.empty() ? "Insert" : "Change to", fix->replacement),
                         *fix, true});
    }
    SourceModel* model = session_->sourceModelOf(diagnostic.location.file);
    const size_t name = model ? model->file().wordAt({diagnostic.location.line, diagnostic.location.column}) : kNoToken;
    if (name == kNoToken) return fixes;
    const std::string& code = diagnostic.code;
    if (code == sema::codes::kMissingOverride)
        fixes.push_back({"Add 'override'", insertOverride(model->file(), name), true});
    if (code == sema::codes::kNotAValue) {
        const std::optional<Mention> mention = model->mentionAt(startOf(model->file()[name].location));
        if (mention && mention->entity.kind == SymbolKind::Stream) {
            fixes.push_back({"Add 'streams.'", insertionAt(startOf(mention->location), "streams."), true});
        }
    }
    const bool mayLackBase = code == sema::codes::kUndeclaredName || code == sema::codes::kUnknownMember ||
                             code == sema::codes::kUnknownType || code == sema::codes::kNothingOverridden;
    if (mayLackBase && !diagnostic.subject.empty()) {
        // A call is located at its object, which may come before the name.
        size_t subject = name;
        while (subject < name + 4 && model->file()[subject].text != diagnostic.subject) ++subject;
        if (subject < name + 4) addMissingBases(*session_, *model, diagnostic, subject, fixes);
    }
    return fixes;
}

}  // namespace spvmix::frontend::editor
