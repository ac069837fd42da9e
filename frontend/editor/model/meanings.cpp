// What each written word stands for.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/dialects/sksl/intrinsics.h"
#include "frontend/editor/model/source_model.h"
#include "frontend/syntax/parts.h"
#include "frontend/syntax/words.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::editor {
namespace {

constexpr sema::MemberKinds kNamedMembers =
    sema::kValues | sema::kStream | sema::kType | sema::kMethod | sema::kTemplate;

bool isFunction(const Entity& entity) {
    return entity.kind == SymbolKind::Method || entity.kind == SymbolKind::Function ||
           entity.kind == SymbolKind::Intrinsic;
}

bool followsDot(const LexedFile& file, size_t i) {
    return file[i - 1].is(TokenKind::Dot);
}

/// Whether the word, with any fields and indices after it, is assigned or stepped.
bool isWritten(const LexedFile& file, size_t i) {
    if (file[i - 1].is(TokenKind::Increment) || file[i - 1].is(TokenKind::Decrement)) return true;
    size_t next = i + 1;
    for (int steps = 0; steps < 16; ++steps) {
        if (file[next].is(TokenKind::Dot)) next += 2;
        if (file[next].is(TokenKind::LeftBracket) && file.partnerOf(next) != kNoToken) next = file.partnerOf(next) + 1;
    }
    const TokenKind kind = file[next].kind;
    return kind == TokenKind::Assign || kind == TokenKind::AddAssign || kind == TokenKind::OtherAssign ||
           kind == TokenKind::Increment || kind == TokenKind::Decrement;
}

std::optional<Entity> firstNamed(const std::vector<Entity>& entities, std::string_view name) {
    const auto found =
        std::find_if(entities.begin(), entities.end(), [&](const Entity& each) { return each.name == name; });
    return found == entities.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

/// A function needs its shader's tables, to find what it overrides.
Entity SourceModel::withOwner(Entity entity) {
    const Unit* unit = isFunction(entity) && !entity.owner ? unitAt(entity.location) : nullptr;
    if (unit) entity.owner = unit->declared.get();
    return entity;
}

std::optional<Entity> SourceModel::entityAt(const LexedFile& file, size_t i, bool* isDeclaration) {
    const Token& word = file[i];
    if (const IndexedName* declared = index_.declaredAt(word.location, word.text)) {
        if (isDeclaration) *isDeclaration = true;
        return withOwner(declared->entity);
    }
    // A `MemberName` parameter is replaced as text, also after a dot.
    if (const Node* shader = index_.around(Kind::Shader, word.location)) {
        for (const Node* parameter : ast::Shader{shader}.parameters()) {
            const IndexedName* declared =
                parameter->text == word.text ? index_.declaredAt(parameter->location, word.text) : nullptr;
            if (declared && ast::Variable{*parameter}.type().text == "MemberName") return declared->entity;
        }
    }
    if (const sema::Expression* expression = checkedName(file, i)) {
        if (std::optional<Entity> entity = checkedEntity(*expression, file, i)) return entity;
    } else if (std::optional<Entity> macro = findMacro(word)) {
        return macro;
    }
    // A dotted name of a block is one node, which starts at its first word.
    size_t first = i;
    while (followsDot(file, first) && file[first - 2].is(TokenKind::Identifier) && i - first < 64) first -= 2;
    const std::optional<Role> role = index_.roleAt(file[first].location);
    if (role && (first == i || *role != Role::Shader)) return entityInRole(*role, file, i);
    const std::vector<Entity> found = lookUp(file, i);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<Entity> SourceModel::checkedEntity(const sema::Expression& expression, const LexedFile& file, size_t i) {
    const std::string_view name = file[i].text;
    if (expression.is(sema::ExprKind::Swizzle)) return Entity{SymbolKind::Swizzle, name};
    if (expression.is(sema::ExprKind::Intrinsic) && expression.syntax->is(Kind::Call))
        return Entity{SymbolKind::Intrinsic, name};
    const auto& [node, owner] = expression.declaration;
    if (!node || !owner || node->text != name) return std::nullopt;
    const IndexedName* declared = finder_.indexOf(*owner->source.parse).declaredAt(node->location, name);
    if (!declared) return std::nullopt;
    Entity entity = declared->entity;
    entity.owner = owner;
    if (entity.kind != SymbolKind::Method) return entity;

    // The checker names the method that starts the chain. A reader wants the latest override that the call can see.
    const Place chain = identityOf(entity);
    for (const Entity& candidate : lookUp(file, i)) {
        if (identityOf(candidate) == chain) return candidate;
    }
    return entity;
}

std::optional<Entity> SourceModel::entityInRole(Role role, const LexedFile& file, size_t i) {
    const Token& word = file[i];
    const auto findPart = [&](NameKind kind) -> std::optional<Entity> {
        if (file[i + 1].is(TokenKind::Dot)) return std::nullopt;
        std::string name(word.text);
        for (size_t at = i; followsDot(file, at) && i - at < 64; at -= 2)
            name.insert(0, fmt::format("{}.", file[at - 2].text));
        return finder_.find(kind, name, &parse_);
    };
    switch (role) {
        case Role::Shader: return finder_.findMixin(word.text, &parse_);
        case Role::Params: return findPart(NameKind::Params);
        case Role::Block: return findPart(NameKind::Block);
        case Role::Template: return findPart(NameKind::Template);
        case Role::Surface: return findPart(NameKind::Surface);
        case Role::Slot:
            return firstNamed(effectSlots(word.location), word.text).value_or(Entity{SymbolKind::Slot, word.text});
        case Role::TemplateMember: return firstNamed(templateMembers(word.location), word.text);
        case Role::Semantic:
            for (const IndexedName* name : index_.find(word.text, word.location)) {
                if (name->entity.kind == SymbolKind::GenericParameter) return name->entity;
            }
            return Entity{SymbolKind::Semantic, word.text};
        case Role::Attribute: return Entity{SymbolKind::Attribute, word.text};
        default: return std::nullopt;
    }
}

/// The settings, points and passes of the template that the `use` around a place names.
std::vector<Entity> SourceModel::templateMembers(ir::Location location) {
    const Node* use = index_.around(Kind::Use, location);
    const std::optional<Entity> used =
        use ? finder_.find(NameKind::Template, ast::UseClause(*use).target().text, &parse_) : std::nullopt;
    return used ? finder_.indexOf(*used->parse).membersOf(*used->node) : std::vector<Entity>();
}

/// The slots of the shaders that the effect around a place mixes in.
std::vector<Entity> SourceModel::effectSlots(ir::Location location) {
    std::vector<Entity> slots;
    std::vector<const Node*> pending{index_.around(Kind::Effect, location)};
    while (!pending.empty()) {
        const Node* node = pending.back();
        pending.pop_back();
        if (!node) continue;
        pending.insert(pending.end(), node->children().begin(), node->children().end());
        if (!node->is(Kind::Mixin) || !ast::MixinStmt(*node).value().is(Kind::Name)) continue;
        if (const Interface* shader = finder_.declareShader(ast::MixinStmt(*node).value().text, &parse_)) {
            for (const Entity& slot : editor::membersOf(*shader, sema::kSlot, {})) slots.push_back(slot);
        }
    }
    return slots;
}

std::vector<Entity> SourceModel::lookUp(const LexedFile& file, size_t i) {
    const Token& word = file[i];
    std::vector<Entity> found;
    if (followsDot(file, i) || file[i - 1].is(TokenKind::Scope)) {
        if (const std::optional<Object> object = objectEndingAt(file, i - 2)) found = membersOf(*object, word.text);
        // `streams.Shader.name`
        const bool mayBeShader = file[i - 2].isWord("streams") && file[i + 1].is(TokenKind::Dot);
        if (!found.empty() || (followsDot(file, i) && !mayBeShader)) return found;
    }
    if (reservedKind(word.text) != TokenKind::Identifier) return found;
    found = lookUpUnqualified(file, i);
    // A type and a value may share a name. Only a type has another name right after it.
    const bool isType = file[i + 1].is(TokenKind::Identifier);
    const bool isCalled = file[i + 1].is(TokenKind::LeftParen);
    std::stable_partition(found.begin(), found.end(), [&](const Entity& entity) {
        const bool namesType =
            entity.kind == SymbolKind::Struct || entity.kind == SymbolKind::Enum || entity.kind == SymbolKind::Alias;
        return isCalled ? isFunction(entity) : isType == namesType;
    });
    const bool isModifier = isType && findModifier(word.text);
    if (isModifier) found.clear();
    if (!found.empty() || isModifier) return found;
    if (const std::optional<Entity> global = lookUpGlobal(file, i)) found.push_back(*global);
    return found;
}

std::vector<Entity> SourceModel::lookUpUnqualified(const LexedFile& file, size_t i) {
    const Token& word = file[i];
    const std::vector<const IndexedName*> inScope = index_.find(word.text, word.location);
    std::vector<Entity> found;
    for (const IndexedName* name : inScope) {
        const bool isInStruct = name->entity.holder && name->entity.holder->is(Kind::Struct);
        if (name->isLocal() || isInStruct) found.push_back(name->entity);
    }
    if (Unit* unit = unitAt(word.location)) {
        const bool seesMembers = isInside(*unit, word.location) || file.directiveOf(i) != kNoToken;
        if (seesMembers && !parse_.isPlainHlsl) {
            for (const Entity& member : editor::membersOf(*unit->declared, sema::kMethod, word.text, false, false)) {
                found.push_back(member);
            }
        }
        std::string qualifier;
        for (size_t at = i; file[at - 1].is(TokenKind::Scope) && i - at < 64; at -= 2) {
            const bool isNamed = file[at - 2].is(TokenKind::Identifier);
            qualifier.insert(0, fmt::format("{}::", isNamed ? file[at - 2].text : ""));
            if (!isNamed) break;
        }
        sema::ShaderContext& context = unit->checked->context;
        context.setEnclosure(index_.enclosureAt(word.location));
        const sema::Search search{.area = seesMembers ? sema::Search::Area::Everywhere : sema::Search::Area::File,
                                  .qualifier = qualifier,
                                  .seesLaterFunctions = true};
        for (const sema::LookupResult& result : context.findAll(word.text, kNamedMembers, search)) {
            if (result.member->node->is(Kind::Error)) continue;
            found.push_back(entityOf(*result.owner.interface, *result.member, result.isFileLevel()));
        }
    }
    for (const IndexedName* name : inScope) found.push_back(withOwner(name->entity));
    return found;
}

/// What is built in, and the shaders and `params` of the whole library.
std::optional<Entity> SourceModel::lookUpGlobal(const LexedFile& file, size_t i) {
    const std::string_view name = file[i].text;
    if (isSksl_ ? sksl::builtInType(name) || name == "shader" : isBuiltinType(name))
        return Entity{SymbolKind::BuiltInType, name};
    if (file[i + 1].is(TokenKind::LeftParen)) {
        static const std::vector<std::string_view> skslNames = sksl::intrinsicNames();
        const bool isIntrinsic = isSksl_ ? std::find(skslNames.begin(), skslNames.end(), name) != skslNames.end()
                                         : intrinsics::findIntrinsic(name) != nullptr;
        if (isIntrinsic) return Entity{SymbolKind::Intrinsic, name};
    }
    if (isSksl_ || parse_.isPlainHlsl) return std::nullopt;
    if (index_.around(Kind::Effect, file[i].location) && file[i + 1].is(TokenKind::Dot)) {
        if (std::optional<Entity> params = finder_.find(NameKind::Params, name, &parse_)) return params;
    }
    size_t open = i - 1;
    while (file[open].is(TokenKind::Comma) && i - open < 64) open -= 2;
    if (file[open].is(TokenKind::Less) && index_.roleAt(file[open - 1].location) == Role::Shader) {
        const size_t position = (i - open) / 2;
        if (auto member = findMemberArgument(finder_, file[open - 1].text, position, name, &parse_)) return member;
    }
    // The parts of a namespace's name are nothing, whatever shaders are called.
    const Token& start = file[file.statementStart(i)];
    if (start.isWord("namespace") || start.isWord("using")) return std::nullopt;
    const bool mayBeShader = file[i + 1].is(TokenKind::Dot) || file[i + 1].is(TokenKind::Less) ||
                             file[i - 1].isWord("compose") || file[i - 1].isWord("mixin") || start.isWord("shader") ||
                             file[i - 1].is(TokenKind::Colon) || file[i - 1].is(TokenKind::Comma);
    return mayBeShader ? finder_.find(NameKind::Shader, name, &parse_) : std::nullopt;
}

/// What a word in a macro's text came to mean, wherever the macro was used.
std::vector<Entity> SourceModel::expansionsOf(std::string_view name) {
    if (!expansions_) {
        expansions_.emplace();
        const auto isExpanded = [&](ir::Location at, std::string_view text) {
            const LexedFile& file = lexed(at.file);
            const Token& written = file[file.before({at.line, at.column + 1})];
            return written.text != text && macros().contains(written.text);
        };
        for (const IndexedName& declared : index_.names()) {
            const Entity& entity = declared.entity;
            if (isExpanded(entity.location, entity.name)) expansions_->emplace(entity.name, withOwner(entity));
        }
        for (Unit& unit : units_) {
            check(unit);
            for (const auto& [key, expression] : unit.names) {
                const auto& [node, owner] = expression->declaration;
                const Node& syntax = *expression->syntax;
                const ir::Location at = (syntax.is(Kind::Call) ? ast::CallExpr(syntax).callee() : syntax).location;
                if (!node || !owner || at.file >= parse_.sources.size() || !isExpanded(at, key.second)) continue;
                const IndexedName* declared =
                    finder_.indexOf(*owner->source.parse).declaredAt(node->location, key.second);
                if (declared) expansions_->emplace(key.second, declared->entity)->second.owner = owner;
            }
        }
    }
    std::map<Place, Entity> distinct;
    for (auto [at, end] = expansions_->equal_range(name); at != end; ++at)
        distinct.emplace(identityOf(at->second), at->second);
    std::vector<Entity> entities;
    entities.reserve(distinct.size());
    for (const auto& [place, entity] : distinct) entities.push_back(entity);
    return entities;
}

std::vector<Entity> SourceModel::entitiesInDirective(const LexedFile& file, size_t i, bool& isDeclaration) {
    const size_t hash = file.directiveOf(i);
    const Token& directive = file[hash + 1];
    const Token& word = file[i];
    const bool isCondition = directive.text.starts_with("if") || directive.isWord("elif") || directive.isWord("undef");
    if (i == hash + 1 || word.isWord("defined") || (!isCondition && !directive.isWord("define"))) return {};
    if (isCondition) return {findMacro(word).value_or(Entity{SymbolKind::Macro, word.text})};
    isDeclaration = i == hash + 2;
    if (isDeclaration) return {{SymbolKind::Macro, word.text, &parse_, word.location}};

    const std::vector<std::string_view> parameters = parametersOf({.file = &file, .token = hash + 2});
    if (std::find(parameters.begin(), parameters.end(), word.text) != parameters.end()) return {};
    if (const std::optional<Entity> macro = findMacro(word)) return {*macro};
    std::vector<Entity> found = expansionsOf(word.text);
    if (!found.empty()) return found;
    found = lookUp(file, i);
    found.resize(std::min<size_t>(found.size(), 1));
    return found;
}

void SourceModel::addMentions(const LexedFile& file, size_t i, std::vector<Mention>& mentions) {
    const Token& token = file[i];
    const size_t hash = file.directiveOf(i);
    if (token.is(TokenKind::String)) {
        if (file[i - 2].isWord("Link")) addKeyMentions(finder_, file, token, &parse_, mentions);
        if (hash != i - 2 || !file[i - 1].isWord("include")) return;
        const std::string_view name = token.text.substr(1, token.text.size() - 2);
        const File* included = finder_.sources().findInclude(name, file.source().path);
        const Parse* parse = included ? finder_.parseOf(*included).get() : nullptr;
        if (parse) mentions.push_back({&file, token.location, {SymbolKind::File, name, parse, {1, 1}}});
        return;
    }
    if (!token.is(TokenKind::Identifier)) return;

    Mention mention{
        .file = &file, .location = token.location, .function = index_.around(Kind::Function, token.location)};
    std::vector<Entity> entities;
    if (hash != kNoToken) {
        entities = entitiesInDirective(file, i, mention.isDeclaration);
    } else if (const std::optional<Entity> entity = entityAt(file, i, &mention.isDeclaration)) {
        entities.push_back(*entity);
    }
    for (const Entity& entity : entities) {
        mention.entity = entity;
        mention.isWrite = !mention.isDeclaration && isWritten(file, i);
        mention.isCall = !mention.isDeclaration && isFunction(entity);
        mentions.push_back(mention);
    }
}

std::vector<Mention> SourceModel::mentions(std::string_view name) {
    std::vector<Mention> found;
    for (size_t index = 0; index < parse_.sources.size(); ++index) {
        if (name.empty() ? index != main_ : parse_.sources[index]->text.find(name) == std::string::npos) continue;
        const LexedFile& file = lexed(static_cast<uint16_t>(index));
        for (size_t i = 0; i < file.size(); ++i) {
            if (name.empty() || file[i].text == name || file[i].is(TokenKind::String)) addMentions(file, i, found);
        }
    }
    std::erase_if(found, [&](const Mention& mention) { return !name.empty() && mention.entity.name != name; });
    return found;
}

std::optional<Mention> SourceModel::mentionAt(Position at) {
    std::vector<Mention> found;
    if (const size_t i = file().wordAt(at); i != kNoToken) addMentions(file(), i, found);
    return pickMention(found, at);
}

std::optional<std::string> SourceModel::typedDeclaration(const Mention& mention) {
    const Entity& entity = mention.entity;
    const Unit* unit = unitAt(mention.location);
    if (!unit) return std::nullopt;
    if (entity.kind == SymbolKind::Local && entity.node->is(Kind::Variable) &&
        ast::Variable{*entity.node}.type().text == "var") {
        const auto local = unit->locals.find(keyOf(entity.location));
        if (local != unit->locals.end()) return fmt::format("{} {}", describe(local->second->type), entity.name);
    }
    const sema::Expression* expression = checkedName(file(), file().wordAt(startOf(mention.location)));
    if (!expression || entity.parse) return std::nullopt;
    if (entity.kind != SymbolKind::Intrinsic) return fmt::format("{} {}", describe(expression->type), entity.name);
    if (!expression->syntax->is(Kind::Call) || !expression->is(sema::ExprKind::Intrinsic)) return std::nullopt;

    const sema::CheckedTree& tree = unit->checked->tree;
    const std::span<const sema::ExprId> operands = tree.operandsOf(*expression).subspan(expression->hasObject ? 1 : 0);
    std::string list;
    for (size_t i = 0; i < std::min(operands.size(), ast::CallExpr(*expression->syntax).arguments().size()); ++i) {
        list += (i == 0 ? "" : ", ") + describe(tree[operands[i]].type);
    }
    return fmt::format("{}\n{} {}({})", declarationOf(entity).label, describe(expression->type), entity.name, list);
}

}  // namespace spvmix::frontend::editor
