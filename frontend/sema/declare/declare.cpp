// `declare`: the order of its steps, and the declaration of types and constants.
#include <algorithm>
#include "frontend/sema/check/checker.h"
#include "frontend/sema/declare/attributes.h"
#include "frontend/sema/declare/declarer.h"
#include "frontend/sema/declare/plain_bindings.h"
#include "frontend/syntax/placement.h"
#include "ir/composition/literal.h"
#include "support/diagnostics.h"

#include <algorithm>

namespace spvmix::frontend::sema {
namespace {

using ir::GenericKind;

ShaderRef selfReference(const Instantiation& source, std::span<const ir::GenericParameter> generics) {
    std::vector<ir::LinkName> arguments(generics.size());
    for (uint32_t i = 0; i < generics.size(); ++i) {
        if (generics[i].isBoundAtLink()) {
            arguments[i].parameter = i;
        } else {
            arguments[i].literal = ir::Name(source.arguments[i]);
        }
    }
    return ShaderRef::make(ir::Name(source.shader->name()), generics, std::move(arguments));
}

void declareGenericParameters(const DeclContext& level) {
    const Instantiation& source = level.interface.source;
    for (uint32_t i = 0; i < source.shader->parameters().size(); ++i) {
        const ir::GenericParameter& parameter = level.interface.declarations.generics[i];
        if (parameter.kind == GenericKind::MemberName) continue;
        Member member{.kind = parameter.isBoundAtLink() ? kLinkParameter : kAlias,
                      .name = parameter.name,
                      .node = source.shader->parameters()[i],
                      .index = i,
                      .isGenericParameter = true};
        if (parameter.kind == GenericKind::Type) {
            const std::optional<Type> type = level.checker.typeParameterValue(source.arguments[i], *member.node);
            member.kind = type ? kType : kBroken;
            member.value.type = type.value_or(Type());
        }
        if (parameter.kind == GenericKind::Value) {
            std::optional<Constant> value = ir::parseLiteral(source.arguments[i], parameter.type);
            member.kind = value ? kConstant : kBroken;
            if (value) {
                member.value = std::move(*value);
            } else {
                level.context.error(codes::kInvalidGeneric, member.node->location,
                                    fmt::format("'{}' is no value for '{}'", source.arguments[i], parameter.name));
            }
        }
        level.table.add(std::move(member));
    }
}

/// From now on these names hide those of bases, although what they mean is not known yet.
void announceValues(const DeclContext& level, ast::Nodes members) {
    forEachMember(members, [&](const Node& node) {
        if (node.is(Kind::Error) && !node.text.empty()) level.addBroken(node);
        if (node.is(Kind::Variable)) level.add({.kind = kPending, .name = std::string(node.text), .node = &node});
        if (node.is(Kind::Function) && intrinsics::findIntrinsic(node.text) != nullptr) {
            level.table.add({.kind = kPendingFunction, .name = std::string(node.text), .node = &node});
        }
    });
}

void findSharedNames(Interface& interface, ast::Nodes declarations) {
    std::unordered_map<std::string_view, std::string_view> spaces;
    forEachMember(declarations, [&](const Node& node) {
        if (node.is(Kind::Function) || node.is(Kind::Template)) return;
        const auto [first, isNew] = spaces.emplace(node.text, ast::spaceOf(node));
        if (!isNew && first->second != ast::spaceOf(node)) interface.sharedNames.insert(node.text);
    });
}

void declareType(const DeclContext& level, const Node& node) {
    const bool isStruct = node.is(Kind::Struct);
    const std::optional<Type> type = isStruct ? level.checker.structType(node) : level.checker.declaredType(node);
    if (!type) return level.addBroken(node);
    level.add({.kind = kType,
               .name = std::string(node.text),
               .node = &node,
               .value = {*type, {}},
               .isRowMajor = !isStruct && level.checker.isRowMajor(node)});
    if (isStruct && !level.isFile()) level.interface.declarations.declaresStruct = true;
}

void declareEnumeration(const DeclContext& level, const Node& node) {
    const TypeScope* values = level.checker.enumeration(node);
    if (values == nullptr) return level.addBroken(node);
    level.add({.kind = kType, .name = std::string(node.text), .node = &node, .value = {values->type, {}}});
    if (node.has(ast::kScoped)) return;
    for (const ScopedName& each : values->names) {
        level.add({.kind = kConstant, .name = std::string(each.name), .node = each.node, .value = each.value});
    }
}

/// Whether a declaration holds code or values that the members' own hashes do not cover, and that other shaders use.
bool isCompiledByUsers(const Node& node, bool isNested) {
    if (node.is(Kind::Template) || node.is(Kind::Enum)) return true;
    if (!node.is(Kind::Struct)) return false;
    const ast::Nodes members = ast::Aggregate{node}.members();
    return std::any_of(members.begin(), members.end(), [&](const Node* member) {
        if (member->is(Kind::Variable))
            return member->has(ast::kStatic) || ast::find(ast::Variable{*member}.bindings(), Kind::BitWidth) != nullptr;
        return member->is(Kind::Function) ? isNested : isCompiledByUsers(*member, true);
    });
}

/// If the value is not constant the name stays pending, and any errors are found when it is checked as a static.
void tryConstant(const DeclContext& level, const Node& node) {
    std::optional<Constant> value = level.checker.constantInitialValue(node);
    if (value)
        level.table.add({.kind = kConstant, .name = std::string(node.text), .node = &node, .value = std::move(*value)});
}

void declareTypesAndConstants(const DeclContext& level, ast::Nodes members) {
    forEachMember(members, [&](const Node& node) {
        if (node.is(Kind::Struct) || node.is(Kind::Typedef)) declareType(level, node);
        if (node.is(Kind::Enum)) declareEnumeration(level, node);
        if (node.is(Kind::Template))
            level.table.add({.kind = kTemplate, .name = std::string(node.text), .node = &node});
        level.interface.sharesBodies = level.interface.sharesBodies || isCompiledByUsers(node, false);
        if (node.is(Kind::Variable) && looksConstant(node)) tryConstant(level, node);
    });
}

void declareFileLevel(const DeclContext& level, ast::Nodes declarations) {
    announceValues(level, declarations);
    declareTypesAndConstants(level, declarations);
    declareFunctions(level, declarations);
    forEachMember(declarations, [&](const Node& node) {
        if (!node.is(Kind::Variable) || looksConstant(node)) return;
        level.context.error(codes::kInvalidDeclaration, node.location,
                            fmt::format("variable '{}' must be a constant or a member of a shader", node.text));
        level.addBroken(node);
    });
}

bool declareAll(Interface& interface, ShaderContext& context) {
    const ast::Shader& shader = *interface.source.shader;
    const ast::Nodes above = std::span(interface.source.parse->file.declarations).first(shader.declarationsAbove);
    CheckedTree tree;
    Checker checker(context, tree);
    const DeclContext file{interface, context, checker, interface.fileMembers};
    const DeclContext own{interface, context, checker, interface.members};

    const auto report = [&](Misplacement found) {
        const codes::Code code = found.isAttribute ? codes::kInvalidAttribute : codes::kInvalidDeclaration;
        if (found.isHarmless) {
            context.warning(codes::kIgnoredAttribute, found.location, std::move(found.message));
        } else {
            suggest(context.error(code, found.location, std::move(found.message)), found.subject, found.suggestion);
        }
    };
    for (const ast::Nodes nodes : {above, ast::Nodes(&shader.node, 1)})
        checkPlacement(nodes, interface.isPlainHlsl(), report);

    findSharedNames(interface, interface.isPlainHlsl() ? shader.members() : above);
    checker.setSetting({.isFileLevel = true});
    declareFileLevel(file, above);
    checker.setSetting({});
    context.enter(*shader.node);

    declareGenericParameters(own);
    if (!addDeclaredBases(own)) return false;
    announceValues(own, shader.members());
    if (!addHiddenBases(own)) return false;

    declareTypesAndConstants(own, shader.members());
    declareVariables(own, shader.members());
    if (interface.isPlainHlsl()) bindUnregistered(own);
    declareFunctions(own, shader.members());

    // Statics come last, as the size of an array may follow from an initialiser that uses any other member.
    checker.setSetting({.isFileLevel = true});
    declareStatics(file, above);
    checker.setSetting({});
    declareStatics(own, shader.members());

    for (const Node* attribute : shader.attributes()) {
        interface.declarations.attributes.push_back(userAttribute(*attribute));
    }
    return true;
}

}  // namespace

bool DeclContext::add(Member member) const {
    const MemberKinds rivals = member.kind == kType ? MemberKinds{kType} : kValues | kStream;
    for (const Member& earlier : table.find(ir::hashBytes(member.name))) {
        if ((earlier.kind & rivals) == 0 || earlier.isGenericParameter || earlier.node->is(Kind::Error)) continue;
        if (context.hasNamespaces(table) && ast::spaceOf(*earlier.node) != ast::spaceOf(*member.node)) continue;
        if (member.kind == kType && earlier.value.type == member.value.type && member.node->is(Kind::Typedef)) {
            return false;
        }
        context.error(codes::kRedefinition, member.node->location, fmt::format("'{}' is already declared", member.name))
            .notes.push_back({"the first declaration is here", context.locate(earlier.node->location)});
        return false;
    }
    table.add(std::move(member));
    return true;
}

uint32_t DeclContext::addVariable(ir::Variable variable, const Node* node) const {
    std::vector<ir::Variable>& variables = interface.declarations.variables;
    interface.variableNodes.resize(variables.size());
    interface.variableNodes.push_back(node);
    variables.push_back(std::move(variable));
    return static_cast<uint32_t>(variables.size() - 1);
}

bool isSpecialisationConstant(const Node& variable) {
    const ast::Nodes attributes = ast::Variable{variable}.attributes();
    return std::any_of(attributes.begin(), attributes.end(),
                       [](const Node* attribute) { return attribute->text == "vk::constant_id"; });
}

bool looksConstant(const Node& variable) {
    if (isSpecialisationConstant(variable)) return false;
    const Node* initialiser = ast::Variable{variable}.initialiser();
    return variable.has(ast::kConst) && !variable.has(ast::kUniform | ast::kStream | ast::kPatchStream) &&
           initialiser != nullptr && !initialiser->is(Kind::StateBlock) && !initialiser->is(Kind::StageAlias);
}

}  // namespace spvmix::frontend::sema

namespace spvmix::frontend {

Declared declare(const Instantiation& instantiation, Resolver& resolver) {
    Result<std::vector<ir::GenericParameter>> generics = genericParameters(*instantiation.parse, *instantiation.shader);
    if (!generics) return {nullptr, std::move(generics.diagnostics)};

    auto interface = std::make_shared<Interface>();
    interface->source = instantiation;
    interface->source.arguments.resize(generics->size());
    ir::Declarations& declarations = interface->declarations;
    declarations.generics = std::move(*generics);
    declarations.kind = instantiation.shader->kind;
    declarations.layout = instantiation.layout;
    declarations.location = instantiation.shader->node->location;
    interface->refs.push_back(sema::selfReference(interface->source, declarations.generics));
    declarations.classes.push_back(interface->refs.front());

    sema::ShaderContext context(*interface, declarations, resolver);
    if (!sema::declareAll(*interface, context)) return {nullptr, context.takeErrors()};
    interface->hasErrors = context.errorCount() != 0;
    interface->typeScopes = std::move(context.typeScopes());
    declarations.warnings = context.takeWarnings();
    declarations.interfaceHash = sema::hashInterface(*interface);
    return {std::move(interface), context.takeErrors()};
}

}  // namespace spvmix::frontend
