// What a name stands for, and the references to variables, streams and slots.
#include "frontend/sema/check/checker.h"
#include "frontend/types/ray_types.h"
#include "frontend/types/type_spelling.h"
#include "ir/fragment/stage_variables.h"
#include "support/diagnostics.h"

#include <algorithm>

namespace spvmix::frontend::sema {
namespace {

using Area = Search::Area;
using ir::Storage;
using ir::VariableKind;

Storage storageOf(const ir::Declarations& owner, const ir::Variable& variable) {
    switch (variable.kind) {
        case VariableKind::Uniform:
            if (variable.block == kNone || owner.blocks[variable.block].needsBinding()) return Storage::Uniform;
            return owner.blocks[variable.block].isPushConstant ? Storage::PushConstant : Storage::ShaderRecord;
        case VariableKind::Resource: return ir::storageOfResource(variable.type);
        default: return ir::storageOfKind(variable.kind);
    }
}

bool hasField(const Type& type, std::string_view name) {
    return std::any_of(type.fields().begin(), type.fields().end(), [&](const ir::Field& field) {
        return field.name == name || std::any_of(field.bitFields.begin(), field.bitFields.end(),
                                                 [&](const ir::BitField& bits) { return bits.name == name; });
    });
}

Declaration declarationOf(const LookupResult& found) {
    return {found.member->node, found.owner.interface};
}

}  // namespace

Search Checker::searchFor(const Node& name) const {
    return {.area = setting_.isFileLevel ? Area::File : Area::Unqualified, .qualifier = ast::qualifierOf(name)};
}

Checker::LocalName* Checker::findLocal(const Node& name) {
    return ast::qualifierOf(name).empty() ? names_.find(name.text) : nullptr;
}

ExprId Checker::qualifier(const Search& members) {
    Expression result{
        .kind = ExprKind::Qualifier, .category = Category::Qualifier, .members = &tree_.searches.add(members)};
    if (const Interface* shader = members.shader.interface) result.declaration = {shader->source.shader->node, shader};
    return add(std::move(result));
}

ExprId Checker::name(const Node& node) {
    if (node.childCount != 0) return namesType(node) ? reportUndeclared(node) : shaderNamed(node);
    if (const LocalName* local = findLocal(node); local != nullptr && !local->isType) return useLocal(*local);
    const bool isQualified = !ast::qualifierOf(node).empty();
    if (callable_ != nullptr && callable_->takesThis() && !isQualified) {
        if (hasField(callable_->owningStruct, node.text)) return fieldNamed(thisObject(), node.text);
    }
    if (const ScopedLookup scoped = findScoped(node, false)) return scopedValue(scoped, node);
    if (!setting_.isFileLevel && !context_.isPlainHlsl() && !isQualified) {
        if (node.text == "this") return qualifier({Area::Unqualified});
        if (node.text == "base") return qualifier({Area::Bases});
        if (node.text == "streams") {
            return add({.kind = ExprKind::Streams,
                        .category = Category::Streams,
                        .type = Type::streams(ir::StreamsKind::Streams)});
        }
    }
    const LookupResult found = context_.findForUse(node, kValues, searchFor(node));
    return found ? memberValue(found, node.location) : shaderNamed(node);
}

ExprId Checker::shaderNamed(const Node& name) {
    if (const std::optional<uint32_t> number = rayConstantNamed(name.text)) return addNumber(uintType(), *number);
    if (setting_.isFileLevel) return reportUndeclared(name);
    if (name.childCount == 0) {
        const std::optional<Ancestor> shader = context_.findAncestor(name.text);
        return shader ? qualifier({Area::Other, *shader}) : reportUndeclared(name);
    }
    const std::optional<std::vector<std::string>> texts = genericArguments(name);
    if (!texts) return error();
    const auto& known = context_.viewpoint().interface->qualifiers;
    const auto found = known.find(qualifierKey(name.text, *texts));
    return found != known.end() ? qualifier({Area::Other, found->second}) : reportUndeclared(name);
}

/// An identifier is one of the shader's own parameters or a file-level constant if it matches, and otherwise text.
std::optional<std::string> Checker::genericArgument(const Node& argument) {
    if (argument.is(Kind::String)) return std::string(argument.text);
    std::string text = ast::dottedName(argument);
    if (text.empty()) {
        const ExprId id = value(argument);
        const std::optional<Constant> known = requireConstant(id, argument, "a generic argument");
        if (!known) return std::nullopt;
        // The parameter's type is not known here, so a literal keeps the digits that its own type would lose.
        const bool losesDigits = at(id).isLiteral && known->numbers()[0] != at(id).exact;
        return losesDigits ? fmt::format("{}", at(id).exact) : known->text();
    }
    const std::vector<ir::GenericParameter>& generics = context_.output().generics;
    for (size_t i = 0; i < generics.size(); ++i) {
        if (generics[i].name != text) continue;
        return generics[i].isBoundAtLink() ? text : context_.interface().source.arguments[i];
    }
    const LookupResult found =
        context_.find(text, kConstant, {.area = Area::File, .qualifier = ast::qualifierOf(argument)});
    return found ? found.member->value.text() : text;
}

std::optional<std::string> Checker::typeArgumentText(const Node& argument) {
    // A name that is no type gets the error of an unknown type.
    if (argument.is(Kind::Name) && !namesType(argument) && !namedType(argument)) return std::nullopt;
    const std::optional<TemplateArgument> given = templateArgument(argument);
    if (!given) return std::nullopt;
    const Type& type = given->value.type;
    std::string text = spellOut(type);
    const auto nothingDeclared = [](std::string_view) { return std::optional<Type>(); };
    if (given->isType && readSpelling(text, nothingDeclared) == type) return text;
    context_.error(
        codes::kInvalidGeneric, argument.location,
        given->isType ? fmt::format("'{}' cannot be a shader's type argument", type.text()) : "a type is needed here");
    return std::nullopt;
}

std::optional<Type> Checker::typeParameterValue(std::string_view text, const Node& parameter) {
    const std::optional<Type> type = readSpelling(text, [&](std::string_view name) -> std::optional<Type> {
        const LookupResult found = context_.find(name, kType, {.area = Area::File});
        return found ? std::optional(found.member->value.type) : std::nullopt;
    });
    if (type) return withinLimits(*type, parameter.location);
    context_.error(codes::kInvalidGeneric, parameter.location,
                   fmt::format("'{}' is no type for '{}'", text, parameter.text));
    return std::nullopt;
}

std::optional<std::vector<std::string>> Checker::genericArguments(const Node& name) {
    std::vector<std::string> texts;
    if (name.childCount == 0) return texts;
    const std::span<const ir::GenericParameter> parameters = context_.resolver().parametersOf(name.text);
    for (const Node* argument : name.children()) {
        const bool isType = texts.size() < parameters.size() && parameters[texts.size()].kind == ir::GenericKind::Type;
        std::optional<std::string> text = isType ? typeArgumentText(*argument) : genericArgument(*argument);
        if (!text) return std::nullopt;
        texts.push_back(std::move(*text));
    }
    return texts;
}

ExprId Checker::reportUndeclared(const Node& name) {
    const auto notAValue = [&](std::string_view what) {
        return fail(codes::kNotAValue, name.location, fmt::format("'{}' is {}", name.text, what));
    };
    const Search search = searchFor(name);
    if (context_.find(name.text, kStream, search)) {
        return notAValue(fmt::format("a stream, so it is written 'streams.{}'", name.text));
    }
    if (context_.find(name.text, kMethod, search)) return notAValue("a method, so it must be called");
    if (name.text == "ResourceDescriptorHeap" || name.text == "SamplerDescriptorHeap")
        return notAValue("a heap: index it, and assign or cast the result to a type of resource");
    if (namesType(name)) return notAValue("a type, not a value");

    std::vector<std::string_view> candidates = context_.namesIn(kValues, search);
    if (context_.wantsSuggestions()) {
        names_.collectNames(candidates);
        for (const Ancestor& ancestor : context_.interface().ancestors)
            candidates.push_back(ancestor.interface->name());
        candidates.emplace_back("streams");
    }
    const LookupResult hidden =
        setting_.isFileLevel ? LookupResult() : context_.find(name.text, kValues, {Area::Everywhere});
    Diagnostic& undeclared = context_.error(codes::kUndeclaredName, name.location,
                                            fmt::format("'{}{}' is not declared", search.qualifier, name.text));
    if (context_.suggestNamespace(undeclared, name, kValues, search)) return error();
    if (hidden) {
        spvmix::suggest(undeclared, name.text, fmt::format("{}.{}", hidden.owner.interface->name(), name.text));
    } else {
        context_.suggest(undeclared, name.text, candidates);
    }
    return error();
}

ExprId Checker::memberValue(const LookupResult& found, Location location, ExprId via) {
    const Member& named = *found.member;
    switch (named.kind) {
        case kConstant:
            return add({.kind = ExprKind::Constant,
                        .type = named.value.type,
                        .constant = &named.value,
                        .place = {.variable = named.name, .readOnlyBecause = "a constant"},
                        .declaration = declarationOf(found)});
        case kVariable:
        case kStream: return memberVariable(found, location, via);
        case kSlot: return slot(found, location, via);
        case kAlias: return aliasedResource(found, location);
        case kLinkParameter:
            return fail(codes::kInvalidGeneric, location,
                        fmt::format("'{}' names a key or semantic, not a value", named.name));
        case kPending:
            return fail(codes::kNotConstant, location,
                        fmt::format("'{}' is not a constant declared above", named.name));
        default: context_.noteBrokenUse(); return error();
    }
}

/// Adds a variable or slot of `owner`, and notes what a link must import for it.
ExprId Checker::addMember(Expression expression, Reference reference, const Ancestor& owner, ExprId via) {
    const ShaderRef& ref = owner.ref != nullptr ? *owner.ref : *context_.viewpoint().ref;
    reference.symbol.owner = context_.classOf(ref);
    if (setting_.isStage && !reference.symbol.isStage && via == ExprId::None) context_.requireFullImport(ref);
    expression.reference = &tree_.references.add(std::move(reference));
    return add(std::move(expression), via == ExprId::None ? Ids() : Ids(&via, 1));
}

ExprId Checker::variable(const ir::Declarations& declarations, uint32_t index, const Ancestor& owner, Location location,
                         ExprId via) {
    const ir::Variable& declared = declarations.variables[index];
    const bool isUniform = declared.kind == VariableKind::Uniform;
    Reference reference{
        .symbol = {.kind = ir::SymbolKind::Variable,
                   .isStage = declared.isStage,
                   .index = index,
                   .member = declared.name.hash,
                   .type = declared.kind == VariableKind::Static ? withHandles(declared.type) : declared.type,
                   .name = declared.name.text,
                   .location = location},
        .stored = isUniform ? declared.layout.type : declared.type,
        .isUniform = isUniform,
        .isStream = declared.kind == VariableKind::Stream || declared.kind == VariableKind::PatchStream};
    const bool isStatic = declared.kind == VariableKind::Static;
    if (isStatic && isOrHoldsResources(declared.type) &&
        (via != ExprId::None || (owner.ref != nullptr && owner.ref != context_.self().ref))) {
        return fail(codes::kUnsupported, location,
                    fmt::format("static '{}' holds a resource, so only its own shader can use it", declared.name.text));
    }
    Category category = holdsResources(declared.type) ? Category::ResourceStruct : Category::Place;
    if (declared.kind == VariableKind::SpecialisationConstant) category = Category::Value;
    return addMember({.kind = ExprKind::Variable,
                      .category = category,
                      .type = declared.type,
                      .place = {.readOnlyBecause = isUniform ? "a uniform" : nullptr,
                                .storage = storageOf(declarations, declared),
                                .isRowMajor = declared.rowMajor,
                                .resource = {.isCoherent = declared.isCoherent},
                                .isStatic = isStatic}},
                     std::move(reference), owner, via);
}

ExprId Checker::memberVariable(const LookupResult& found, Location location, ExprId via) {
    if (const Type& type = found.member->value.type; holdsResources(type)) {
        std::vector<ExprId> leaves(leavesOf(type).size());
        for (uint32_t i = 0; i < leaves.size(); ++i)
            leaves[i] = variable(found.declarations(), found.member->index + i, found.owner, location, via);
        return add({.kind = ExprKind::LeafList,
                    .category = Category::ResourceStruct,
                    .type = type,
                    .place = {.variable = found.member->name, .readOnlyBecause = "a resource"},
                    .declaration = declarationOf(found)},
                   leaves);
    }
    const ExprId id = variable(found.declarations(), found.member->index, found.owner, location, via);
    Expression& added = tree_[id];
    added.declaration = declarationOf(found);
    added.place.variable = found.member->name;
    if (found.member->isReadOnly) added.place.readOnlyBecause = "'const'";
    return throughConstantBuffer(id);
}

ExprId Checker::ownVariable(uint32_t index, Location location) {
    return variable(context_.output(), index, context_.self(), location);
}

/// A stream that the mixer feeds from a built-in.
ExprId Checker::systemValue(std::string_view semantic, const Type& type) {
    const bool isStage = setting_.isStage || setting_.isFileLevel;
    const Location location = function_ != nullptr ? function_->location : context_.output().location;
    return ownVariable(
        context_.hiddenVariable({.name = ir::Name(fmt::format("{}.{}", isStage ? "stage" : "node", semantic)),
                                 .kind = VariableKind::Stream,
                                 .isStage = isStage,
                                 .type = type,
                                 .location = location,
                                 .semanticName = {.literal = ir::Name(semantic)},
                                 .semantic = ir::parseSemantic(semantic)}),
        location);
}

ExprId Checker::slot(const LookupResult& found, Location location, ExprId via) {
    const std::optional<Ancestor> type = context_.slotType(found, location);
    if (!type) return error();
    const ir::Slot& declared = found.declarations().slots[found.member->index];
    return addMember({.kind = ExprKind::Slot,
                      .category = declared.isArray ? Category::NodeArray : Category::Node,
                      .members = &tree_.searches.add({Area::Other, *type}),
                      .place = {.variable = found.member->name},
                      .declaration = declarationOf(found)},
                     {.symbol = {.kind = ir::SymbolKind::Slot,
                                 .isStage = declared.isStage,
                                 .index = found.member->index,
                                 .member = declared.name.hash,
                                 .name = declared.name.text,
                                 .location = location}},
                     found.owner, via);
}

ExprId Checker::aliasedResource(const LookupResult& found, Location location) {
    const ir::GenericParameter& parameter = found.declarations().generics[found.member->index];
    const std::string_view argument = found.owner.interface->source.arguments[found.member->index];
    if (argument == kStandInResource) {
        const ir::Name standIn(parameter.name + ".standIn");
        return ownVariable(context_.hiddenVariable({.name = standIn,
                                                    .kind = VariableKind::Resource,
                                                    .isStage = true,
                                                    .type = parameter.type,
                                                    .location = location,
                                                    .key = {.literal = standIn}}),
                           location);
    }
    const size_t dot = argument.find('.');
    LookupResult named;
    if (dot == std::string_view::npos) {
        named = context_.find(argument, kVariable);
    } else if (const std::optional<Ancestor> shader = context_.findAncestor(argument.substr(0, dot))) {
        named = context_.find(argument.substr(dot + 1), kVariable, {Area::Other, *shader});
    }
    if (named) {
        const ExprId resource = memberVariable(named, location);
        if (at(resource).isResource() && canConvert(typeOf(resource), parameter.type))
            return converted(resource, parameter.type);
    }
    return fail(
        codes::kInvalidGeneric, location,
        fmt::format("'{}', the argument for '{}', names no '{}'", argument, parameter.name, parameter.type.text()));
}

ExprId Checker::nodeMember(ExprId object, const Node& access) {
    const Search& members = *at(object).members;
    LookupResult found = context_.find(access.text, kValues, members);
    if (!found) found = context_.find(access.text, kStream, members);
    if (found) return memberValue(found, access.location, at(object).is(Category::Node) ? object : ExprId::None);

    if (context_.find(access.text, kMethod, members)) {
        return fail(codes::kNotAValue, access.location,
                    fmt::format("'{}' is a method, so it must be called", access.text));
    }
    const std::string_view shader =
        (members.area == Area::Other ? *members.shader.interface : context_.interface()).name();
    const std::vector<std::string_view> candidates = context_.namesIn(kValues, members);
    context_.suggest(context_.error(codes::kUnknownMember, access.location,
                                    fmt::format("shader '{}' has no member '{}'", shader, access.text)),
                     access.text, candidates);
    return error();
}

ExprId Checker::stream(const Node& access, const Search& search) {
    const LookupResult found = context_.findForUse(access, kStream | kBroken, search);
    if (found) return memberValue(found, access.location);
    if (context_.find(access.text, kValues, search)) {
        return fail(codes::kUnknownMember, access.location,
                    fmt::format("'{}' is a member, but not a stream", access.text));
    }
    const std::vector<std::string_view> candidates = context_.namesIn(kStream, search);
    context_.suggest(context_.error(codes::kUnknownMember, access.location,
                                    fmt::format("no stream '{}' is declared in this shader or its bases", access.text)),
                     access.text, candidates);
    return error();
}

/// `streams.name`, or `streams.Shader` on the way to one of that shader's streams.
ExprId Checker::streamsMember(const Node& access) {
    if (!context_.find(access.text, kStream)) {
        if (const std::optional<Ancestor> shader = context_.findAncestor(access.text))
            return qualifier({Area::Other, *shader});
    }
    return stream(access, {});
}

ExprId Checker::streamsField(ExprId object, const Node& access) {
    const ir::StreamsKind kind = typeOf(object).streamsKind();
    const ExprId named = stream(access, searchFor(access));
    if (isError(named)) return named;
    const Declaration& declaration = at(named).declaration;
    const bool isPerPatch = declaration.node->has(ast::kPatchStream);
    if (isPerPatch != (kind == ir::StreamsKind::Constants)) {
        return fail(codes::kUnknownMember, access.location,
                    fmt::format("'{}' is {} 'patchstream', so it is no field of '{}'", access.text,
                                isPerPatch ? "a" : "no", typeOf(object).text()));
    }
    Expression result = partOf(object, ExprKind::StreamsField, typeOf(named));
    result.declaration = declaration;
    if (kind == ir::StreamsKind::Input) result.place.readOnlyBecause = "a field of 'Input'";
    return add(std::move(result), {object, named});
}

}  // namespace spvmix::frontend::sema
