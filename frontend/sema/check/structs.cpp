// The types of structs and enumerations, with the names inside them.
#include <algorithm>
#include <utility>

#include "frontend/sema/check/checker.h"
#include "frontend/syntax/cpp_forms.h"

namespace spvmix::frontend::sema {
namespace {

bool hasCode(const Node& structure) {
    const ast::Nodes members = ast::Aggregate{structure}.members();
    return std::any_of(members.begin(), members.end(), [](const Node* member) {
        return member->is(Kind::Function) || member->is(Kind::Template) || member->has(ast::kStatic);
    });
}

uint32_t depthOfBases(const Type& type) {
    uint32_t depth = 0;
    for (const Type& base : type.bases()) depth += 1 + depthOfBases(base);
    return depth;
}

/// As in DXC, bit fields of one size share a scalar for as long as they fit, from its lowest bit up.
void addBitField(ir::BitField bits, std::vector<ir::Field>& fields, uint32_t& usedBits) {
    const Scalar scalar = bits.type.scalarKind() == Scalar::Bool ? Scalar::UInt : bits.type.scalarKind();
    const uint32_t bytes = ir::traitsOf(scalar).bytes;
    if (usedBits == 0 || ir::traitsOf(fields.back().type.scalarKind()).bytes != bytes ||
        usedBits + bits.width > bytes * 8) {
        fields.push_back({.name = bits.name, .type = Type::scalar(scalar)});
        usedBits = 0;
    }
    bits.offset = usedBits;
    usedBits += bits.width;
    // Bits without a name are listed too, or a scalar that holds only those would pass for a plain field.
    if (bits.name.starts_with(kUnnamedBitsPrefix)) bits.name.clear();
    fields.back().bitFields.push_back(std::move(bits));
}

bool hasMember(const Type& structure, std::string_view name) {
    const TypeScope* scope = scopeOfStruct(structure);
    if (scope == nullptr || findInside(*scope, name, false)) return true;
    const ast::Nodes members = ast::Aggregate{*scope->node}.members();
    return std::any_of(members.begin(), members.end(), [&](const Node* member) { return member->text == name; }) ||
           (!structure.bases().empty() && hasMember(structure.bases()[0], name));
}

/// What is wrong with `using base::name;` in a struct, or nothing.
std::string faultOfUsing(const TypeScope& scope, const Type& base, std::string_view name) {
    if (!isDerivedFrom(scope.type, base)) return fmt::format("'{}' is no base of this struct", base.text());
    if (!hasMember(base, name)) return fmt::format("'{}' has no member '{}'", base.text(), name);
    const TypeScope* named = scopeOfStruct(base);
    if (named == nullptr || findInside(*named, name, false).found == findInside(scope, name, false).found) return {};
    return fmt::format("'{}' is hidden here, and 'using' brings back only methods", name);
}

}  // namespace

TypeScope& Checker::newScope(const Node* node) {
    return context_.newScope(
        {.outer = scope_, .owner = context_.viewpoint().interface, .isFileLevel = setting_.isFileLevel, .node = node});
}

std::optional<Type> Checker::structType(const Node& declaration) {
    context_.enter(declaration);
    const bool isLocal = function_ != nullptr;
    std::string name = context_.uniqueName(declaration);
    // Structs with equal fields are one type, unless their names differ. Those with code of their own must differ.
    if (isLocal && hasCode(declaration)) {
        name = fmt::format("{}.{}.{}", callable_ != nullptr ? callable_->name : "", name, declaration.location.line);
    } else if (scope_ != nullptr && hasCode(declaration)) {
        name = fmt::format("{}::{}", scope_->name, declaration.text);
    }

    if (isLocal) {
        // Its members see the function's types and constants, but not its variables.
        TypeScope& locals = newScope(nullptr);
        names_.forEach([&](std::string_view local, const LocalName& meaning) {
            if (meaning.isType && meaning.type)
                locals.names.push_back({ScopedName::Is::Type, local, meaning.node, {*meaning.type, {}}});
            if (meaning.isType || at(meaning.value).constant == nullptr || at(meaning.value).type.scalarCount() > 16)
                return;
            locals.names.push_back({ScopedName::Is::Constant, local, meaning.node, *at(meaning.value).constant});
        });
        const View inside(*this, locals);
        return completeStruct(newScope(&declaration), name);
    }
    TypeScope& scope = newScope(&declaration);
    scope.hasDeclaredMethods = scope_ == nullptr;
    return completeStruct(scope, name);
}

std::optional<Type> Checker::completeStruct(TypeScope& scope, std::string_view name) {
    const Node& declaration = *scope.node;
    const ast::Aggregate aggregate{declaration};
    const View inside(*this, scope);
    scope.name = name;
    std::vector<ir::Field> fields;
    std::vector<Type> bases;
    bool isValid = true;
    for (const Node* baseName : aggregate.bindings()) {
        const std::optional<Type> base = namedType(*baseName);
        if (base && !base->is(TypeKind::Struct)) refuse(*baseName, fmt::format("'{}' is not a struct", baseName->text));
        if (base && depthOfBases(*base) >= kMaxTypeDepth) {
            context_.error(codes::kTooLarge, baseName->location,
                           fmt::format("a struct can have at most {} levels of bases", kMaxTypeDepth));
            return std::nullopt;
        }
        isValid = isValid && base && base->is(TypeKind::Struct);
        if (!isValid) continue;
        fields.insert(fields.end(), base->fields().begin(), base->fields().end());
        bases.push_back(*base);
    }
    // Until the fields are known, the type serves only to find the names of the bases.
    scope.type = Type::declaredStructure(name, {}, bases, &scope);

    std::unordered_set<Hash> taken;
    for (const ir::Field& inherited : fields) taken.insert(ir::hashBytes(inherited.name));
    uint32_t usedBits = 0;
    for (const Node* member : aggregate.members()) {
        if (fields.size() > kMaxFields) break;
        const bool isField = member->is(Kind::Variable) && !member->has(ast::kStatic);
        isValid = (isField ? addField(*member, fields, taken, usedBits) : addScopedMember(scope, *member)) && isValid;
    }
    if (!isValid) return std::nullopt;
    scope.type = Type::declaredStructure(name, std::move(fields), std::move(bases), &scope);
    scope.names.push_back({ScopedName::Is::Type, declaration.text, &declaration, {scope.type, {}}});
    return withinLimits(scope.type, declaration.location);
}

/// Adds anything but a field. A method needs no entry, as it is found in the struct's syntax.
bool Checker::addScopedMember(TypeScope& scope, const Node& member) {
    using enum ScopedName::Is;
    const auto add = [&](ScopedName::Is kind, const std::optional<ir::Type>& type) {
        scope.names.push_back({type ? kind : Broken, member.text, &member, {type.value_or(ir::Type()), {}}});
        return type.has_value();
    };
    switch (member.kind) {
        case Kind::Function: return true;
        case Kind::Template: return add(Template, ir::Type());
        case Kind::Struct: return add(Type, structType(member));
        case Kind::Typedef: {
            const std::optional<ir::Type> type = declaredType(member);
            if (type && member.text.starts_with(kUsingPrefix)) {
                const std::string fault = faultOfUsing(scope, *type, member.text.substr(kUsingPrefix.size()));
                if (!fault.empty()) return refuse(member, fault);
            }
            return add(Type, type);
        }
        case Kind::Enum: {
            const TypeScope* values = enumeration(member);
            if (values != nullptr && !member.has(ast::kScoped))
                scope.names.insert(scope.names.end(), values->names.begin(), values->names.end());
            return add(Type, values != nullptr ? std::optional(values->type) : std::nullopt);
        }
        case Kind::Variable: break;
        case Kind::Error: return false;
        default: return refuse(member, "a struct cannot hold a block");
    }
    if (member.has(ast::kConst) && ast::Variable{member}.initialiser() != nullptr) {
        const ExprId first = initialValue(member);
        if (isError(first) || at(first).constant == nullptr)
            return add(Static, isError(first) ? std::nullopt : std::optional(typeOf(first)));
        scope.names.push_back({Constant, member.text, &member, {typeOf(first), at(first).constant->lanes}});
        return true;
    }
    // Each mixin that used it would have a copy of its own.
    if (!context_.isPlainHlsl())
        return refuse(member, fmt::format("in a mixin, the static member '{}' must be 'const'", member.text));
    const std::optional<ir::Type> type = variableType(member);
    if (type && !isData(*type))
        return refuse(member, fmt::format("static '{}' cannot have the type '{}'", member.text, type->text()));
    return add(Static, type);
}

std::optional<uint32_t> Checker::bitWidthOf(const Node& declaration, const Type& type) {
    const ast::Nodes bindings = ast::Variable{declaration}.bindings();
    const Node* written = ast::find(bindings, Kind::BitWidth);
    std::optional<int64_t> width;
    if (written != nullptr) {
        width = integerConstant(ast::BitWidthDecl(*written).width(), "the width of a bit field");
    } else {
        // A semantic that names a constant is a width too.
        const Node* semantic =
            context_.interface().hlslVersion() >= 2021 ? ast::find(bindings, Kind::Semantic) : nullptr;
        if (semantic == nullptr) return 0;
        const Node name{.kind = Kind::Name, .location = semantic->location, .text = semantic->text};
        const ScopedLookup scoped = findScoped(name, false);
        const LookupResult found = context_.find(name.text, kConstant, searchFor(name));
        const Constant* known = scoped.is(ScopedName::Is::Constant) ? &scoped.found->value
                                : found                             ? &found.member->value
                                                                    : nullptr;
        if (known == nullptr || !known->type.is(TypeKind::Scalar) || !isInteger(known->type.scalarKind())) return 0;
        width = static_cast<int64_t>(ir::convertLane(known->type.scalarKind(), Scalar::Int64, known->lane(0)));
    }
    if (!width) return std::nullopt;
    if (*width == 0 && declaration.text.starts_with(kUnnamedBitsPrefix)) return 0;
    const uint32_t size = ir::traitsOf(type.scalarKind()).bytes * 8;
    if (type.is(TypeKind::Scalar) && !isFloating(type.scalarKind()) && *width >= 1 && *width <= size)
        return static_cast<uint32_t>(*width);
    refuse(declaration,
           fmt::format("bit field '{}' must be an integer or 'bool' of 1 to {} bits", declaration.text, size));
    return std::nullopt;
}

/// `usedBits` counts those of the last field, if it is this struct's own and holds bit fields.
bool Checker::addField(const Node& declaration, std::vector<ir::Field>& fields, std::unordered_set<Hash>& names,
                       uint32_t& usedBits) {
    const std::optional<Type> type = declaredType(declaration);
    const std::optional<uint32_t> width = type ? bitWidthOf(declaration, *type) : std::nullopt;
    if (!width) return false;
    const std::string name(declaration.text);
    const auto refuseField = [&](codes::Code code, std::string message) {
        context_.error(code, declaration.location, std::move(message));
        return false;
    };
    if (innermost(*type).is(TypeKind::Void) || type->dependsOnStage()) {
        return refuseField(codes::kUnsupported,
                           fmt::format("field '{}' cannot have the type '{}'", name, type->text()));
    }
    if (ast::Variable{declaration}.initialiser() != nullptr) {
        return refuseField(codes::kUnsupported, fmt::format("field '{}' cannot have an initialiser", name));
    }
    if (!names.insert(ir::hashBytes(name)).second) {
        return refuseField(codes::kRedefinition, fmt::format("the struct already has a field '{}'", name));
    }

    if (*width == 0) usedBits = 0;
    // A width of 0 only ends the scalar that is being filled.
    if (*width == 0 && name.starts_with(kUnnamedBitsPrefix)) return true;
    if (*width == 0) {
        const bool rowMajor = innermost(*type).is(TypeKind::Matrix) && isRowMajor(declaration);
        fields.push_back({.name = name,
                          .type = *type,
                          .rowMajor = rowMajor,
                          .requestedOffset = requestedOffset(declaration),
                          .isPrecise = declaration.has(ast::kPrecise)});
    } else {
        addBitField({name, *type, 0, *width}, fields, usedBits);
    }
    return true;
}

const TypeScope* Checker::enumeration(const Node& declaration) {
    context_.enter(declaration);
    const ast::Aggregate parts{declaration};
    const std::optional<Type> base = parts.bindings().empty() ? intType() : namedType(*parts.bindings()[0]);
    if (!base) return nullptr;
    if (!base->is(TypeKind::Scalar) || isFloating(base->scalarKind())) {
        refuse(declaration, fmt::format("an enumeration is made of integers, not '{}'", base->text()));
        return nullptr;
    }

    TypeScope& scope = newScope(&declaration);
    scope.name =
        fmt::format("{}{}::{}", ast::spaceOf(declaration), scope_ != nullptr ? scope_->name : "", declaration.text);
    scope.type = base->asEnumeration(static_cast<uint16_t>(ir::hashBytes(scope.name) % UINT16_MAX + 1));
    const TypeScope* const outer = std::exchange(scope_, &scope);
    std::unordered_set<std::string_view> taken;
    ExprId next = addNumber(*base, 0);
    for (const Node* enumerator : parts.members()) {
        if (const Node* given = ast::Variable{*enumerator}.initialiser())
            next = convert(value(*given), *base, given->location);
        const std::optional<Constant> known = requireConstant(next, *enumerator, "the value of an enumerator");
        if (!taken.insert(enumerator->text).second) {
            context_.error(codes::kRedefinition, enumerator->location,
                           fmt::format("'{}' is already declared", enumerator->text));
        }
        const Constant number{scope.type, known ? known->lanes : std::vector<uint64_t>()};
        scope.names.push_back({ScopedName::Is::Constant, enumerator->text, enumerator, number});
        const Type counter = base->withScalar(ir::asNumber(base->scalarKind()));
        next = converted(add({.kind = ExprKind::Binary, .type = counter, .op = ast::Op::Add},
                             {converted(addConstant(number), counter), addNumber(counter, 1)}),
                         *base);
    }
    scope_ = outer;
    return &scope;
}

}  // namespace spvmix::frontend::sema
