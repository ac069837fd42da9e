// What a name stands for, and the symbols of variables, streams and slots.
#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"
#include "frontend/sema/declarer.h"

namespace spvmix::frontend::sema {
namespace {

using Area = Search::Area;
using ir::SymbolKind;
using ir::VariableKind;

Value qualifier(Search members) {
    Value value;
    value.category = Category::Qualifier;
    value.members = members;
    return value;
}

Storage storageOf(const ir::Declarations& owner, const ir::Variable& variable) {
    switch (variable.kind) {
        case VariableKind::Uniform:
            return variable.block != kNone && owner.blocks[variable.block].isPushConstant ? Storage::PushConstant
                                                                                          : Storage::Uniform;
        case VariableKind::Resource:
            return isStorageBuffer(innermost(variable.type)) ? Storage::StorageBuffer : Storage::UniformConstant;
        case VariableKind::GroupShared: return Storage::Workgroup;
        default: return Storage::Private;
    }
}

ir::Symbol symbolOf(const ir::Variable& variable, uint32_t index, Location location) {
    return {.kind = SymbolKind::Variable,
            .isStage = variable.isStage,
            .index = index,
            .member = variable.name.hash,
            .type = variable.type,
            .name = variable.name.text,
            .location = location};
}

Value placeOf(const ir::Declarations& owner, const ir::Variable& variable, Operand symbol) {
    Value place(RValue(variable.type, symbol));
    place.category = Category::Place;
    place.storage = storageOf(owner, variable);
    place.stored = variable.type;
    place.isCoherent = variable.isCoherent;
    if (variable.kind == VariableKind::Stream || variable.kind == VariableKind::PatchStream) place.stream = symbol;
    return place;
}

}  // namespace

Value Lowerer::name(const Node& node) {
    if (node.childCount != 0) return shaderNamed(node);
    if (const Local* local = locals_.find(node.text); local != nullptr && !local->isType) {
        if (!local->isConstant) ++variableReads_;
        if (!local->value.is(Category::Place) || local->value.storage != Storage::None) return local->value;
        return fail(codes::kNotAValue, node.location, fmt::format("no resource has been assigned to '{}'", node.text));
    }
    if (const Local* self =
            callable_ != nullptr && !callable_->owningStruct.is(TypeKind::Void) ? locals_.find("this") : nullptr) {
        for (const ir::Field& candidate : self->value.type().fields()) {
            if (candidate.name == node.text) return field(self->value, node);
        }
    }
    if (!context_.isFileLevel && !scope_.interface().isPlainHlsl()) {
        if (node.text == "this") return qualifier({Area::Unqualified});
        if (node.text == "base") return qualifier({Area::Bases});
        if (node.text == "streams") {
            Value streams(RValue(Type::streams(ir::StreamsKind::Streams), {}));
            streams.category = Category::Streams;
            return streams;
        }
    }
    if (const LookupResult found = scope_.findForUse(node, kValues, unqualified()))
        return memberValue(found, node.location);
    return shaderNamed(node);
}

Value Lowerer::shaderNamed(const Node& name) {
    if (context_.isFileLevel) return reportUndeclared(name);
    if (name.childCount == 0) {
        const std::optional<Ancestor> shader = scope_.findAncestor(name.text);
        return shader ? qualifier({Area::Other, *shader}) : reportUndeclared(name);
    }
    const std::optional<std::string> key = qualifierKey(scope_, *this, name);
    if (!key) return {};
    const auto found = scope_.interface().qualifiers.find(*key);
    return found != scope_.interface().qualifiers.end() ? qualifier({Area::Other, found->second})
                                                        : reportUndeclared(name);
}

RValue Lowerer::reportUndeclared(const Node& name) {
    const auto notAValue = [&](std::string_view what) {
        return fail(codes::kNotAValue, name.location, fmt::format("'{}' is {}", name.text, what));
    };
    if (scope_.find(name.text, kStream, unqualified())) {
        return notAValue(fmt::format("a stream, so it is written 'streams.{}'", name.text));
    }
    if (scope_.find(name.text, kMethod, unqualified())) return notAValue("a method, so it must be called");
    if (namesType(name.text)) return notAValue("a type, not a value");

    std::vector<std::string_view> names = scope_.namesIn(kValues, unqualified());
    locals_.collectNames(names);
    for (const Ancestor& ancestor : scope_.interface().ancestors) names.push_back(ancestor.interface->name());
    names.emplace_back("streams");
    const LookupResult hidden =
        context_.isFileLevel ? LookupResult() : scope_.find(name.text, kValues, {Area::Everywhere});
    Diagnostic& error =
        scope_.error(codes::kUndeclaredName, name.location, fmt::format("'{}' is not declared", name.text));
    if (hidden) {
        error.notes.push_back({fmt::format("did you mean '{}.{}'?", hidden.owner.interface->name(), name.text), {}});
    } else {
        scope_.suggest(error, name.text, names);
    }
    return {};
}

Value Lowerer::memberValue(const LookupResult& found, Location location, const Value* via) {
    const Member& member = *found.member;
    switch (member.kind) {
        case kConstant: {
            RValue& known = namedConstants_[&member.value];
            // While members are being declared, their table still moves.
            if (!known || !scope_.isLowering()) known = code_.term(member.value);
            Value constant = known;
            constant.variable = member.name;
            constant.readOnlyBecause = "a constant";
            return constant;
        }
        case kVariable:
        case kStream: return variablePlace(found, location, via);
        case kSlot: return slotValue(found, location, via);
        case kAlias: return aliasedResource(found, location);
        case kLinkParameter:
            return fail(codes::kInvalidGeneric, location,
                        fmt::format("'{}' names a key or semantic, not a value", member.name));
        case kPending:
            return fail(codes::kNotConstant, location,
                        fmt::format("'{}' is not a constant declared above", member.name));
        default: scope_.noteBrokenUse(); return {};
    }
}

Operand Lowerer::memberSymbol(ir::Symbol symbol, const Ancestor& owner, const Value* via) {
    const ShaderRef& ref = owner.ref != nullptr ? *owner.ref : *scope_.self().ref;
    symbol.owner = scope_.classOf(ref);
    if (via != nullptr) symbol.via = via->term.id.index;
    if (context_.isStage && !symbol.isStage && via == nullptr) scope_.requireFullImport(ref);
    return code_.symbol(std::move(symbol));
}

Value Lowerer::variablePlace(const LookupResult& found, Location location, const Value* via) {
    const ir::Variable& variable = found.declarations().variables[found.member->index];
    const Operand symbol = memberSymbol(symbolOf(variable, found.member->index, location), found.owner, via);
    Value place = placeOf(found.declarations(), variable, symbol);
    place.variable = found.member->name;
    if (found.member->isReadOnly) place.readOnlyBecause = "'const'";
    if (variable.kind != VariableKind::Uniform) return place;

    place.indices.push_back(code_.symbol({.kind = SymbolKind::MemberIndex,
                                          .via = symbol.index,
                                          .type = intType(),
                                          .name = variable.name.text,
                                          .location = location}));
    place.stored = variable.layout.type;
    place.isRowMajor = variable.rowMajor;
    place.readOnlyBecause = "a uniform";
    return place;
}

Value Lowerer::ownVariable(uint32_t index, Location location) {
    const ir::Variable& variable = scope_.output().variables[index];
    Value place =
        placeOf(scope_.output(), variable, memberSymbol(symbolOf(variable, index, location), scope_.self(), nullptr));
    place.location = location;
    return place;
}

RValue Lowerer::loadSystemValue(std::string_view semantic, const Type& type) {
    const bool isStage = context_.isStage || context_.isFileLevel;
    const Location location = callable_ != nullptr ? callable_->node->location : scope_.output().location;
    const uint32_t index =
        scope_.hiddenVariable({.name = ir::Name(fmt::format("{}.{}", isStage ? "stage" : "node", semantic)),
                               .kind = VariableKind::Stream,
                               .isStage = isStage,
                               .type = type,
                               .location = location,
                               .semanticName = {.literal = ir::Name(semantic)},
                               .semantic = ir::parseSemantic(semantic)});
    return load(ownVariable(index, location));
}

Value Lowerer::counterOf(const Value& buffer) {
    if (!buffer.indices.empty()) {
        return fail(codes::kUnsupported, buffer.location, "the buffers of an array have no counters");
    }
    Value counter = buffer;
    counter.stored = counter.term.type = counterType();
    counter.term.id = code_.symbol({.kind = SymbolKind::Counter,
                                    .via = buffer.term.id.index,
                                    .type = counter.stored,
                                    .name = "counter",
                                    .location = buffer.location});
    return bufferElement(*this, counter, code_.integer(0));
}

Value Lowerer::slotValue(const LookupResult& found, Location location, const Value* via) {
    const std::optional<Ancestor> type = scope_.slotType(found, location);
    if (!type) return {};
    const ir::Slot& slot = found.declarations().slots[found.member->index];
    Value value;
    value.category = slot.isArray ? Category::NodeArray : Category::Node;
    value.members = {Area::Other, *type};
    value.variable = found.member->name;
    value.term.id = memberSymbol({.kind = SymbolKind::Slot,
                                  .isStage = slot.isStage,
                                  .index = found.member->index,
                                  .member = slot.name.hash,
                                  .name = slot.name.text,
                                  .location = location},
                                 found.owner, via);
    return value;
}

Value Lowerer::aliasedResource(const LookupResult& found, Location location) {
    const ir::GenericParameter& parameter = scope_.output().generics[found.member->index];
    const std::string_view argument = scope_.interface().source.arguments[found.member->index];
    if (argument == kStandInResource) {
        const ir::Name name(parameter.name + ".standIn");
        return ownVariable(scope_.hiddenVariable({.name = name,
                                                  .kind = VariableKind::Resource,
                                                  .isStage = true,
                                                  .type = parameter.type,
                                                  .location = location,
                                                  .key = {.literal = name}}),
                           location);
    }
    const size_t dot = argument.find('.');
    LookupResult target;
    if (dot == std::string_view::npos) {
        target = scope_.find(argument, kVariable);
    } else if (const std::optional<Ancestor> shader = scope_.findAncestor(argument.substr(0, dot))) {
        target = scope_.find(argument.substr(dot + 1), kVariable, {Area::Other, *shader});
    }
    Value resource = target ? variablePlace(target, location, nullptr) : Value();
    if (resource.isResource() && conversionCost(resource.type(), parameter.type)) {
        resource.term.type = parameter.type;
        return resource;
    }
    return fail(
        codes::kInvalidGeneric, location,
        fmt::format("'{}', the argument for '{}', names no '{}'", argument, parameter.name, parameter.type.text()));
}

Value Lowerer::nodeMember(const Value& object, const Node& access) {
    const Value* via = object.is(Category::Node) ? &object : nullptr;
    LookupResult found = scope_.find(access.text, kValues, object.members);
    if (!found) found = scope_.find(access.text, kStream, object.members);
    if (found) return memberValue(found, access.location, via);

    const bool isOther = object.members.area == Area::Other;
    const std::string_view shader = (isOther ? *object.members.shader.interface : scope_.interface()).name();
    if (scope_.find(access.text, kMethod, object.members)) {
        return fail(codes::kNotAValue, access.location,
                    fmt::format("'{}' is a method, so it must be called", access.text));
    }
    const std::vector<std::string_view> names = scope_.namesIn(kValues, object.members);
    scope_.suggest(scope_.error(codes::kUnknownMember, access.location,
                                fmt::format("shader '{}' has no member '{}'", shader, access.text)),
                   access.text, names);
    return {};
}

LookupResult Lowerer::findStream(const Node& access, const Search& search) {
    const LookupResult found = scope_.findForUse(access, kStream | kBroken, search);
    if (found && found.member->kind == kStream) return found;
    if (found) {
        scope_.noteBrokenUse();
    } else if (scope_.find(access.text, kValues, search)) {
        fail(codes::kUnknownMember, access.location, fmt::format("'{}' is a member, but not a stream", access.text));
    } else {
        const std::vector<std::string_view> names = scope_.namesIn(kStream, search);
        scope_.suggest(scope_.error(codes::kUnknownMember, access.location,
                                    fmt::format("no stream '{}' is declared in this shader or its bases", access.text)),
                       access.text, names);
    }
    return {};
}

/// `streams.name`, or `streams.Shader` on the way to one of that shader's streams.
Value Lowerer::streamsMember(const Node& access) {
    if (!scope_.find(access.text, kStream)) {
        if (const std::optional<Ancestor> shader = scope_.findAncestor(access.text))
            return qualifier({Area::Other, *shader});
    }
    const LookupResult found = findStream(access, {});
    return found ? variablePlace(found, access.location, nullptr) : Value();
}

Value Lowerer::streamsField(const Value& object, const Node& access) {
    using enum ir::StreamsKind;
    const ir::StreamsKind kind = object.type().streamsKind();
    const LookupResult found = findStream(access, unqualified());
    if (!found) return {};
    const bool isPerPatch = found.declarations().variables[found.member->index].kind == VariableKind::PatchStream;
    if (isPerPatch != (kind == Constants)) {
        return fail(codes::kUnknownMember, access.location,
                    fmt::format("'{}' is {} 'patchstream', so it is no field of '{}'", access.text,
                                isPerPatch ? "a" : "no", object.type().text()));
    }
    const Value stream = variablePlace(found, access.location, nullptr);
    Value place = inMemory(object);
    place.indices.push_back(code_.symbol({.kind = SymbolKind::FieldIndex,
                                          .via = stream.term.id.index,
                                          .index = static_cast<uint32_t>(kind),
                                          .type = intType(),
                                          .name = std::string(access.text),
                                          .location = access.location}));
    place.stored = place.term.type = stream.type();
    place.stream = stream.stream;
    place.readAccess =
        kind == Input ? ir::Access::ReadInput : (kind == Output ? ir::Access::ReadOutput : ir::Access::Read);
    if (kind == Input) place.readOnlyBecause = "a field of 'Input'";
    return place;
}

}  // namespace spvmix::frontend::sema
