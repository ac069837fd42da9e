// What can be written at the cursor of a source file, and the signatures of the call around it.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/dialects/sksl/intrinsics.h"
#include "frontend/editor/model/source_model.h"
#include "frontend/syntax/placement.h"
#include "frontend/syntax/words.h"
#include "frontend/types/builtin_types.h"
#include "ir/fragment/semantic.h"

namespace spvmix::frontend::editor {
namespace {

enum Rank : uint8_t { kLocalRank, kMemberRank, kBuiltInRank, kLibraryRank };

constexpr std::string_view kCommonWords =
    "break case const continue default discard do else false for if in inout out return struct switch true uniform "
    "void while";
constexpr std::string_view kHlslWords =
    "bool cbuffer centroid column_major float groupshared half int nointerpolation noperspective precise register "
    "row_major static typedef uint";
constexpr std::string_view kMixinWords =
    "abstract base clone compose foreach override patchstream rgroup stage stream streams this var";
constexpr std::string_view kFileWords = "block effect namespace params shader surface template using";
constexpr std::string_view kSkslWords =
    "bool float float2 float3 float4 float2x2 float3x3 float4x4 half half2 half3 half4 int int2 int3 int4 layout "
    "shader";
constexpr std::string_view kEffectWords = "child compose else false if macro mixin null params remove true using var";
constexpr std::string_view kClauseWords =
    "customization customize else fallback fragment if keyword link pass setting state tags use vertex";
constexpr std::string_view kDirectives = "define elif else endif error if ifdef ifndef include pragma undef";
constexpr std::string_view kUsualSemantics = "BLENDINDICES BLENDWEIGHT COLOR NORMAL POSITION TANGENT TEXCOORD0";
constexpr std::string_view kUsualAttributes = "Color Global Link Range";

void addWords(CompletionList& list, std::string_view words, SymbolKind kind = SymbolKind::Keyword) {
    for (size_t first = 0; first < words.size();) {
        const size_t end = std::min(words.find(' ', first), words.size());
        list.addWord(words.substr(first, end - first), kind, kBuiltInRank);
        first = end + 1;
    }
}

/// Whether the statement that goes on after token `last` has such a token so far.
template <class Matches>
bool statementHas(const LexedFile& file, size_t last, const Matches& matches) {
    for (size_t i = file.statementStart(last); i < last + 1; ++i) {
        if (matches(file[i])) return true;
    }
    return false;
}

bool statementHasWord(const LexedFile& file, size_t last, std::string_view word) {
    return statementHas(file, last, [&](const Token& token) { return token.isWord(word); });
}

bool isInShaderHeader(const LexedFile& file, size_t last) {
    return statementHas(file, last, [](const Token& token) {
        return token.isWord("shader") || token.isWord("class") || token.isWord("block");
    });
}

bool opensAttribute(const LexedFile& file, size_t i) {
    if (!file[i].is(TokenKind::LeftBracket)) return false;
    const Token& before = file[i - 1];
    const bool endsOperand =
        before.is(TokenKind::Identifier) || before.is(TokenKind::RightParen) || before.is(TokenKind::RightBracket);
    return file[i].startsLine || !endsOperand;
}

/// A body that calls the inherited method, if that has one.
std::string overrideText(const Entity& method) {
    const ast::Function function{*method.node};
    const Signature signature = declarationOf(method);
    std::string parameters;
    std::string arguments;
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
        const auto [first, end] = signature.parameters[i];
        parameters += (i == 0 ? "" : ", ") + signature.label.substr(first, end - first);
        arguments.append(i == 0 ? "" : ", ").append(function.parameters()[i]->text);
    }
    const std::string result = spell(function.result());
    const std::string call = fmt::format("{}base.{}({});", result == "void" ? "" : "return ", method.name, arguments);
    return fmt::format("{} {}({})\n{{\n\t{}$0\n}}", result, method.name, parameters, function.body() ? call : "");
}

}  // namespace

Completions SourceModel::complete(Position at, Directory&) {
    const LexedFile& tokens = file();
    size_t previous = tokens.before(at);
    const Token& last = tokens[previous];
    const bool isInWord = last.is(TokenKind::Identifier) && at <= endOf(last);
    const bool isInLiteral = last.is(TokenKind::Integer) || last.is(TokenKind::Float) || last.is(TokenKind::Invalid);
    if (tokens.isInComment(at) || (isInLiteral && at <= endOf(last)) || (!isInWord && at < endOf(last))) return {};
    const uint32_t column = isInWord ? last.location.column : at.column;
    CompletionList list({at.line, column, at.line, at.column}, isInWord ? last.text.substr(0, at.column - column) : "");
    const bool isInDirective = tokens.directiveOf(previous) != kNoToken && last.location.line == at.line;
    // An unclosed body ends with the file's last token, which may lie before the cursor.
    const bool isAtEnd = previous + 1 == tokens.size() && !last.is(TokenKind::RightBrace) && tokens.size() > 0;
    const ir::Location from = isAtEnd ? last.location : ir::Location{at.line, column, 0, main_};
    if (isInWord) --previous;

    const Token& before = tokens[previous];
    if (before.is(TokenKind::Dot) || before.is(TokenKind::Scope)) {
        const std::optional<Object> object = objectEndingAt(tokens, previous - 1);
        for (const Entity& member : object ? membersOf(*object, {}) : std::vector<Entity>())
            list.add(member, kMemberRank);
        if (!object && index_.around(Kind::Clauses, from)) list.addFromLibrary(finder_, NameKind::Block, kLibraryRank);
    } else if (!(isInDirective && completeInDirective(previous, list)) && !completeByContext(previous, from, list)) {
        completeInScope(from, list);
    }
    return list.take();
}

// Each of these returns whether the list is complete.

bool SourceModel::completeInDirective(size_t previous, CompletionList& list) {
    const size_t hash = file().directiveOf(previous);
    if (previous == hash) {
        addWords(list, kDirectives);
        return true;
    }
    const Token& directive = file()[hash + 1];
    if (directive.isWord("define")) return previous == hash + 1;
    if (directive.text.starts_with("if") || directive.isWord("elif") || directive.isWord("undef")) {
        for (const auto& [name, definitions] : macros()) list.add(definitions.front().entity, kMemberRank);
        list.addWord("defined", SymbolKind::Keyword, kBuiltInRank);
    }
    return true;
}

bool SourceModel::completeByContext(size_t previous, ir::Location from, CompletionList& list) {
    const LexedFile& tokens = file();
    const Token& before = tokens[previous];
    if (isSksl_) return false;
    if (opensAttribute(tokens, previous)) {
        addWords(list, kUsualAttributes, SymbolKind::Attribute);
        for (const std::string_view name : knownAttributes()) {
            if (name != "link" && name != "color") list.addWord(name, SymbolKind::Attribute, kBuiltInRank);
        }
        return true;
    }
    if (completeInEffect(previous, from, list) || completeInSurface(previous, from, list)) return true;
    const bool isAtBase = (before.is(TokenKind::Colon) || before.is(TokenKind::Comma)) &&
                          isInShaderHeader(tokens, previous) &&
                          statementHas(tokens, previous, [](const Token& token) { return token.is(TokenKind::Colon); });
    if (!parse_.isPlainHlsl && (isAtBase || before.isWord("compose"))) {
        list.addFromLibrary(finder_, NameKind::Shader, kLibraryRank);
        return true;
    }
    const auto takesOtherColon = [](const Token& token) {
        return token.is(TokenKind::Question) || token.isWord("case") || token.isWord("default") ||
               token.isWord("struct");
    };
    if (before.is(TokenKind::Colon) && !statementHas(tokens, previous, takesOtherColon)) {
        for (auto value = ir::SystemValue::Position; value <= ir::SystemValue::CullPrimitive;
             value = ir::SystemValue(int(value) + 1)) {
            list.addWord(ir::spellingOf(value), SymbolKind::Semantic, kMemberRank);
        }
        addWords(list, kUsualSemantics, SymbolKind::Semantic);
        addWords(list, "register packoffset");
        return true;
    }
    if (completeOverrides(previous, from, list)) return true;
    // After a type comes a new name, for which there is nothing to offer.
    return before.is(TokenKind::Identifier) && before.location.line == from.line &&
           before.location.column != from.column && isBuiltinType(before.text);
}

bool SourceModel::completeInEffect(size_t previous, ir::Location from, CompletionList& list) {
    const LexedFile& tokens = file();
    const Token& before = tokens[previous];
    if (!index_.around(Kind::Effect, from)) return false;
    const bool isAssigned = before.is(TokenKind::Assign) || before.is(TokenKind::AddAssign);
    if (before.isWord("compose")) {
        for (const Entity& slot : effectSlots(from)) list.add(slot, kMemberRank);
        return true;
    }
    if (before.isWord("mixin") || before.isWord("remove") ||
        (isAssigned && statementHasWord(tokens, previous, "mixin"))) {
        list.addFromLibrary(finder_, NameKind::Shader, kMemberRank);
        list.addFromLibrary(finder_, NameKind::Effect, kMemberRank);
    }
    list.addFromLibrary(finder_, NameKind::Params, kLibraryRank);
    if (before.isWord("params")) return true;
    for (const IndexedName& name : index_.names()) {
        if (name.isLocal() && NameIndex::isVisible(name, from)) list.add(name.entity, kLocalRank);
    }
    addWords(list, kEffectWords);
    return true;
}

bool SourceModel::completeInSurface(size_t previous, ir::Location from, CompletionList& list) {
    const LexedFile& tokens = file();
    const Token& before = tokens[previous];
    const Node* part = index_.around(Kind::Clauses, from);
    if (!part) return false;
    const auto addOfKind = [&](const std::vector<Entity>& members, SymbolKind kind) {
        for (const Entity& member : members) {
            if (member.kind == kind) list.add(member, kMemberRank);
        }
    };
    // A half-typed clause breaks its `use`, so the template is found from the tokens.
    const size_t opener = tokens.openerAround(previous);
    const size_t header = tokens.statementStart(opener == kNoToken ? previous : opener - 1);
    size_t used = header + 1;
    while (tokens[used + 1].is(TokenKind::Dot)) used += 2;
    const std::optional<Entity> owner =
        tokens[header].isWord("use") ? finder_.find(NameKind::Template, tokens[used].text, &parse_) : std::nullopt;
    const std::vector<Entity> offered =
        owner ? finder_.indexOf(*owner->parse).membersOf(*owner->node) : std::vector<Entity>();

    if (before.isWord("use")) {
        list.addFromLibrary(finder_, NameKind::Template, kMemberRank);
    } else if (before.isWord("fallback")) {
        list.addFromLibrary(finder_, NameKind::Surface, kMemberRank);
    } else if (before.isWord("link")) {
        addOfKind(offered, SymbolKind::Point);
    } else if (before.isWord("customize")) {
        addOfKind(index_.membersOf(*part), SymbolKind::Point);
    } else if (tokens[opener].is(TokenKind::LeftParen)) {
        addOfKind(owner ? offered : index_.membersOf(*part), SymbolKind::Setting);
    } else {
        const bool isLinked = statementHasWord(tokens, previous, "link");
        if (isLinked || tokens[opener - 1].isWord("vertex") || tokens[opener - 1].isWord("fragment")) {
            list.addFromLibrary(finder_, NameKind::Block, kMemberRank);
        }
        if (!isLinked) addWords(list, kClauseWords);
    }
    return true;
}

bool SourceModel::completeOverrides(size_t previous, ir::Location from, CompletionList& list) {
    const LexedFile& tokens = file();
    const size_t opener = tokens.openerAround(previous);
    if (!tokens[opener].is(TokenKind::LeftBrace) || !isInShaderHeader(tokens, opener - 1)) return false;
    const Unit* unit = unitAt(tokens[opener].location);
    const bool isAsked = statementHasWord(tokens, previous, "override");
    if (!unit || (!isAsked && tokens.statementStart(previous) != previous + 1)) return false;

    const bool withResult = !tokens[previous].is(TokenKind::Identifier) || findModifier(tokens[previous].text);
    std::unordered_set<ir::Hash> taken;
    for (const sema::Callable& own : unit->declared->members.callables) {
        if (own.node->location.line != from.line) taken.insert(own.signature);
    }
    for (const Entity& method : editor::membersOf(*unit->declared, sema::kMethod, {}, true, false)) {
        const sema::Callable* callable = callableOf(method);
        if (!callable || !taken.insert(callable->signature).second) continue;
        const std::string text = overrideText(method);
        const size_t start = text.find(fmt::format(" {}(", method.name)) + 1;
        const std::string_view prefix = isAsked ? "" : "override ";
        list.add({.label = fmt::format("{}{}", prefix, text.substr(start, text.find('\n') - start)),
                  .kind = SymbolKind::Method,
                  .detail = declarationOf(method).label,
                  .origin = std::string(containerOf(method)),
                  .insertion = fmt::format("{}{}", prefix, withResult ? text : text.substr(start)),
                  .rank = isAsked ? kLocalRank : kLibraryRank,
                  .declaration = placeOf(method)});
    }
    return isAsked && !withResult;
}

void SourceModel::completeInScope(ir::Location from, CompletionList& list) {
    const Unit* unit = unitAt(from);
    const bool isInShader = index_.around(Kind::Shader, from) != nullptr;
    const std::vector<IndexedName>& names = index_.names();
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
        const Entity& entity = name->entity;
        const bool isOffered = entity.kind != SymbolKind::Stream && (entity.kind > SymbolKind::Surface || isInShader);
        // An anonymous struct has a made-up name, and the word at the cursor may itself be a declaration.
        const bool isWritten = entity.name.size() == entity.location.length && keyOf(entity.location) != keyOf(from);
        if (isOffered && isWritten && NameIndex::isVisible(*name, from))
            list.add(entity, name->isLocal() ? kLocalRank : kMemberRank);
    }
    if (unit && isInShader) {
        for (const Entity& member : editor::membersOf(
                 *unit->declared, sema::kValues | sema::kMethod | sema::kType | sema::kTemplate, {}, true, false)) {
            list.add(member, kMemberRank);
        }
    }
    for (const auto& [name, definitions] : macros()) list.add(definitions.front().entity, kBuiltInRank);

    std::vector<std::string_view> builtIn = isSksl_ ? sksl::intrinsicNames() : std::vector<std::string_view>();
    if (!isSksl_) intrinsics::collectIntrinsicNames(builtIn);
    if (index_.around(Kind::Function, from) || list.isAnythingTyped()) {
        for (const std::string_view name : builtIn) list.add({SymbolKind::Intrinsic, name}, kBuiltInRank);
    }
    addWords(list, kCommonWords);
    addWords(list, isSksl_ ? kSkslWords : kHlslWords);
    if (isSksl_) return;
    builtIn.clear();
    collectBuiltinTypeNames(builtIn);
    for (const std::string_view name : builtIn) {
        if (!parse_.isPlainHlsl || !streamsKind(name)) list.addWord(name, SymbolKind::BuiltInType, kBuiltInRank);
    }
    if (parse_.isPlainHlsl) return;
    addWords(list, isInShader ? kMixinWords : kFileWords);
    if (!isInShader) return;
    if (list.isAnythingTyped()) list.addFromLibrary(finder_, NameKind::Shader, kLibraryRank);
    // The list has to be asked for again once there is a letter to find shaders by.
    if (!list.isAnythingTyped()) list.cutShort();
}

SignatureHelp SourceModel::signatures(Position at) {
    const LexedFile& tokens = file();
    SignatureHelp help;
    size_t open = tokens.before(at);
    for (; open < tokens.size(); --open) {
        const Token& token = tokens[open];
        if (token.is(TokenKind::Semicolon) || token.is(TokenKind::LeftBrace) || token.is(TokenKind::RightBrace))
            return {};
        if (token.is(TokenKind::Comma)) ++help.argument;
        if (token.is(TokenKind::LeftParen) || token.is(TokenKind::LeftBracket)) {
            const bool isCall = token.is(TokenKind::LeftParen) && tokens[open - 1].is(TokenKind::Identifier) &&
                                !isBuiltinType(tokens[open - 1].text);
            if (isCall) break;
            help.argument = 0;
        } else if (tokens.partnerOf(open) != kNoToken) {
            open = tokens.partnerOf(open);
        }
    }
    if (open >= tokens.size() || index_.declaredAt(tokens[open - 1].location, tokens[open - 1].text)) return {};

    const Token& callee = tokens[open - 1];
    if (const auto macro = macros().find(callee.text); macro != macros().end()) {
        Signature signature{fmt::format("{}(", callee.text), {}, commentOf(macro->second.front().entity)};
        for (const std::string_view name : parametersOf(macro->second.front())) {
            if (!signature.parameters.empty()) signature.label += ", ";
            signature.parameters.emplace_back(signature.label.size(), signature.label.size() + name.size());
            signature.label += name;
        }
        signature.label += ')';
        help.signatures.push_back(std::move(signature));
        return help;
    }
    std::unordered_set<std::string> seen;
    for (const Entity& candidate : lookUp(tokens, open - 1)) {
        if (candidate.kind != SymbolKind::Intrinsic && !(candidate.node && candidate.node->is(Kind::Function)))
            continue;
        // An override stands for its whole chain.
        const Place chain = identityOf(candidate);
        if (!seen.insert(fmt::format("{}:{}:{}", chain.file, chain.start.line, chain.start.column)).second) continue;
        help.signatures.push_back(declarationOf(candidate));
        help.signatures.back().comment = inheritedCommentOf(candidate);
    }
    return help;
}

}  // namespace spvmix::frontend::editor
