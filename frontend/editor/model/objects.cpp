// What stands before a dot, and what can follow it.
#include <algorithm>

#include "frontend/dialects/sksl/types.h"
#include "frontend/editor/model/source_model.h"
#include "frontend/syntax/parts.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::editor {
namespace {

constexpr uint32_t kMaxChain = 32;
constexpr sema::MemberKinds kNodeMembers = sema::kValues | sema::kMethod | sema::kTemplate;

class Deeper {
public:
    explicit Deeper(uint32_t& depth) : depth_(depth) { ++depth_; }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { --depth_; }

    bool isTooDeep() const { return depth_ > kMaxChain; }

private:
    uint32_t& depth_;
};

uint64_t endKeyOf(const Token& token) {
    return keyOf({token.location.line, endOf(token).column, 0, token.location.file});
}

void addSwizzles(const Type& type, std::vector<Entity>& members) {
    constexpr std::string_view kElements = "_m00_m01_m02_m03_m10_m11_m12_m13_m20_m21_m22_m23_m30_m31_m32_m33";
    for (size_t column = 0; column < type.columns(); ++column) {
        for (size_t row = 0; type.is(TypeKind::Matrix) && row < type.rows(); ++row) {
            members.push_back({SymbolKind::Swizzle, kElements.substr(16 * row + 4 * column, 4)});
        }
        if (type.is(TypeKind::Matrix)) continue;
        for (const std::string_view letters : {"xyzw", "rgba"}) {
            members.push_back({SymbolKind::Swizzle, letters.substr(column, 1)});
            if (column > 0) members.push_back({SymbolKind::Swizzle, letters.substr(0, column + 1)});
        }
    }
}

}  // namespace

std::optional<SourceModel::Object> SourceModel::objectEndingAt(const LexedFile& file, size_t i) {
    const Deeper deeper(depth_);
    const Token& last = file[i];
    if (deeper.isTooDeep() || last.is(TokenKind::End)) return std::nullopt;
    const Unit* unit = unitAt(last.location);
    if (last.is(TokenKind::Identifier)) {
        const sema::Expression* expression = checkedName(file, i);
        if (expression && unit && !expression->syntax->is(Kind::Call)) return objectOf(*expression, *unit);
        if (unit && !parse_.isPlainHlsl && !file[i - 1].is(TokenKind::Dot)) {
            const Interface* own = unit->declared.get();
            if (last.text == "streams") return Object{.shader = own, .kinds = sema::kStream};
            if (last.text == "this") return Object{.shader = own, .kinds = kNodeMembers};
            if (last.text == "base") return Object{.shader = own, .kinds = kNodeMembers, .skipsOwn = true};
        }
        const std::optional<Entity> entity = entityAt(file, i);
        if (entity && entity->kind == SymbolKind::Swizzle) {
            return Object{floatType(static_cast<uint32_t>(std::min<size_t>(last.text.size(), 4)))};
        }
        return entity ? objectOf(*entity) : std::nullopt;
    }

    const size_t open = file.partnerOf(i);
    if (open == kNoToken || open > i || last.is(TokenKind::RightBrace)) return std::nullopt;
    const Token& before = file[open - 1];
    const bool isCall = before.is(TokenKind::Identifier) && !before.isWord("return");
    if (unit) {
        const bool isPostfix = isCall || last.is(TokenKind::RightBracket);
        const auto& ends = isPostfix ? unit->postfixes : unit->outermost;
        const auto found = ends.find(endKeyOf(isPostfix ? last : file[i - 1]));
        if (found != ends.end()) return objectOf(*found->second, *unit);
    }
    if (last.is(TokenKind::RightParen)) return objectEndingAt(file, isCall ? open - 1 : i - 1);

    std::optional<Object> whole = objectEndingAt(file, open - 1);
    if (whole && whole->dimensions > 0) {
        --whole->dimensions;
        return whole;
    }
    const bool hasElements =
        whole && whole->type &&
        (whole->type->isNumeric() || whole->type->is(TypeKind::Array) || whole->type->is(TypeKind::Resource));
    return hasElements && !whole->type->is(TypeKind::Scalar) ? std::optional(Object{whole->type->element()})
                                                             : std::nullopt;
}

std::optional<SourceModel::Object> SourceModel::objectOf(const sema::Expression& expression, const Unit& unit) {
    const Interface* own = unit.declared.get();
    if (expression.type.is(TypeKind::Streams)) return Object{.shader = own, .kinds = sema::kStream};
    const sema::Search* search = expression.members;
    if (!search) return Object{expression.type, expression.outputStream};
    const bool isOther = search->area == sema::Search::Area::Other;
    return Object{.shader = isOther ? search->shader.interface : own,
                  .kinds = kNodeMembers | (isOther ? sema::MemberKinds{sema::kStream} : 0),
                  .skipsOwn = search->area == sema::Search::Area::Bases,
                  .dimensions = expression.is(sema::Category::NodeArray) ? 1U : 0U};
}

std::optional<SourceModel::Object> SourceModel::objectOf(const Entity& entity) {
    if (entity.kind == SymbolKind::BuiltInType) return objectOfType({.kind = Kind::Name, .text = entity.name}, entity);
    if (!entity.node) return std::nullopt;
    const Node& node = *entity.node;
    if (const Unit* unit = entity.parse == &parse_ ? unitAt(entity.location) : nullptr) {
        const auto local = unit->locals.find(keyOf(entity.location));
        if (local != unit->locals.end() && local->second->declaration.node->text == entity.name)
            return objectOf(*local->second, *unit);
    }
    switch (node.kind) {
        case Kind::Struct:
        case Kind::Enum:
        case Kind::Params: return Object{.aggregate = entity};
        case Kind::Function: return objectOfType(ast::Function{node}.result(), entity);
        case Kind::Shader: {
            const Interface* shader = finder_.declareShader(entity.name, entity.parse);
            return shader ? std::optional(Object{.shader = shader, .kinds = kNodeMembers | sema::kStream})
                          : std::nullopt;
        }
        case Kind::Variable:
        case Kind::Typedef: {
            std::optional<Object> object = objectOfType(ast::Variable{node}.type(), entity);
            if (object) object->dimensions += ast::Variable{node}.sizes().size();
            return object;
        }
        default: return std::nullopt;
    }
}

/// `user` is the declaration in which the type is written.
std::optional<SourceModel::Object> SourceModel::objectOfType(const Node& type, const Entity& user) {
    const Deeper deeper(depth_);
    if (deeper.isTooDeep() || !type.is(Kind::Name)) return std::nullopt;
    if (user.kind == SymbolKind::Slot) {
        const Interface* shader = finder_.declareShader(type.text, user.parse);
        return shader ? std::optional(Object{.shader = shader, .kinds = kNodeMembers}) : std::nullopt;
    }
    if (const auto builtIn = isSksl_ ? sksl::builtInType(type.text) : std::nullopt) return Object{builtIn->type};
    if (isSksl_ && type.text == "shader") return Object{resourceType({}, floatType(4))};
    if (const std::optional<Type> numeric = numericType(type.text)) return Object{numeric};
    if (const std::optional<ir::ResourceTraits> traits = resourceTraits(type.text)) {
        const std::optional<Type> element = type.childCount > 0 ? numericType(type.children()[0]->text) : std::nullopt;
        if (traits->kind == ResourceKind::Texture) return Object{resourceType(*traits, element.value_or(floatType(4)))};
    }
    if (const Unit* unit =
            user.parse == &parse_ && streamsKind(type.text) && !parse_.isPlainHlsl ? unitAt(user.location) : nullptr) {
        return Object{.shader = unit->declared.get(), .kinds = sema::kStream};
    }
    if (type.text == "ConstantBuffer" && type.childCount == 1) return objectOfType(*type.children()[0], user);
    if (!user.parse) return std::nullopt;
    for (const IndexedName* name : finder_.indexOf(*user.parse).find(type.text, user.location)) {
        const SymbolKind kind = name->entity.kind;
        if (kind == SymbolKind::Struct || kind == SymbolKind::Enum || kind == SymbolKind::Alias)
            return objectOf(name->entity);
    }
    const Unit* unit = !user.owner && user.parse == &parse_ ? unitAt(user.location) : nullptr;
    const Interface* owner = unit ? unit->declared.get() : user.owner;
    if (!owner) return std::nullopt;
    if (const std::vector<Entity> types = editor::membersOf(*owner, sema::kType, type.text); !types.empty())
        return objectOf(types.front());
    for (const sema::Member& member : owner->members.find(ir::hashBytes(user.name))) {
        const bool isVariable = member.kind == sema::kVariable && member.node == user.node;
        if (isVariable && resourceTraits(type.text))
            return Object{innermost(owner->declarations.variables[member.index].type)};
    }
    return std::nullopt;
}

void SourceModel::addFields(const Type& type, std::vector<Entity>& members) {
    const sema::TypeScope* scope = sema::scopeOfStruct(type);
    if (!scope || !scope->node || !scope->owner) {
        for (const ir::Field& field : type.fields()) members.push_back({SymbolKind::Field, field.name});
        return;
    }
    for (const Entity& member : finder_.indexOf(*scope->owner->source.parse).membersOf(*scope->node))
        members.push_back(member);
    for (const Type& base : type.bases()) addFields(base, members);
}

std::vector<Entity> SourceModel::membersOf(const Object& object, std::string_view name) {
    std::vector<Entity> members;
    const Type type = object.type.value_or(Type());
    if (object.dimensions > 0 || type.is(TypeKind::Array)) {
        if (!object.shader && !isSksl_) members.push_back({SymbolKind::Field, "Length"});
    } else if (object.shader) {
        const bool seesHidden = !object.skipsOwn && object.kinds != sema::kStream;
        return editor::membersOf(*object.shader, object.kinds, name, object.skipsOwn, seesHidden);
    } else if (object.aggregate) {
        members = finder_.indexOf(*object.aggregate->parse).membersOf(*object.aggregate->node);
        for (Entity& member : members) member.owner = object.aggregate->owner;
    } else if (type.isNumeric()) {
        if (!name.empty()) return {{SymbolKind::Swizzle, name}};
        addSwizzles(type, members);
    } else if (type.is(TypeKind::Struct) && object.outputStream == Primitive::None) {
        addFields(type, members);
    } else {
        std::vector<std::string_view> methods;
        if (isSksl_ && type.is(TypeKind::Resource)) methods.emplace_back("eval");
        if (!isSksl_) intrinsics::collectMethodNames({type, object.outputStream}, methods);
        for (const std::string_view method : methods) members.push_back({SymbolKind::Intrinsic, method});
    }
    std::erase_if(members, [&](const Entity& member) { return !name.empty() && member.name != name; });
    return members;
}

std::optional<Entity> SourceModel::typeOf(const Mention& mention) {
    const std::optional<Object> object = objectOf(mention.entity);
    if (!object || object->kinds == sema::kStream) return std::nullopt;
    if (object->shader) return entityOf(*object->shader);
    const sema::TypeScope* scope = object->type ? sema::scopeOfStruct(innermost(*object->type)) : nullptr;
    return scope && scope->node && scope->owner ? entityOf(*scope->owner->source.parse, *scope->node, nullptr)
                                                : object->aggregate;
}

}  // namespace spvmix::frontend::editor
