// Member tables, references to instances, and the hash that says whether dependants must be compiled again.
#include "frontend/sema/names/interface.h"

#include <algorithm>

#include "frontend/syntax/parts.h"
#include "ir/types/stage_traits.h"

namespace spvmix::frontend::sema {
namespace {

using ir::combine;

Hash hashVariable(const ir::Declarations& declarations, const ir::Variable& variable) {
    const bool isPushed = variable.block != kNone && declarations.blocks[variable.block].isPushConstant;
    return combine(variable.type.hash(), static_cast<Hash>(variable.kind), variable.isStage, variable.rowMajor,
                   isPushed, variable.semanticName.literal.hash, variable.semanticName.parameter);
}

Hash hashMethod(const Interface& interface, uint32_t index) {
    const ir::Method& method = interface.declarations.methods[index];
    const Callable& callable = interface.members.callables[index];
    Hash hash = combine(method.signature, method.isStage, ast::Function{*callable.node}.body() == nullptr,
                        identityOf(interface.declarations.classes[method.chainOwner]));
    for (const CallParameter& parameter : callable.parameters) {
        const std::optional<Constant>& value = parameter.defaultValue;
        hash = combine(hash, value ? ir::hashConstant(value->type, value->lanes) : 0);
        if (parameter.defaultSyntax != nullptr) hash = combine(hash, ir::hashBytes(parameter.defaultSyntax->text));
    }
    return hash;
}

Hash hashMember(const Interface& interface, const Member& member) {
    const ir::Declarations& declarations = interface.declarations;
    if (member.kind == kVariable && holdsResources(member.value.type))
        return combine(member.value.type.hash(), hashVariable(declarations, declarations.variables[member.index]));
    switch (member.kind) {
        case kVariable:
        case kStream: return hashVariable(declarations, declarations.variables[member.index]);
        case kMethod: return hashMethod(interface, member.index);
        case kSlot: {
            const ir::Slot& slot = declarations.slots[member.index];
            return combine(declarations.classes[slot.type].compileKey, slot.isArray, slot.isStage, slot.isRootAlias);
        }
        default: return combine(member.value.type.hash(), ir::hashConstant(member.value.type, member.value.lanes));
    }
}

/// Types as they are spelled, since `half` and `float` are one type but may choose different overloads.
Hash hashSpelling(const Node& node) {
    if (node.is(Kind::Variable) || node.is(Kind::Typedef)) {
        const Node& type = ast::Variable{node}.type();
        // These two modifiers change the code of other shaders, but are no part of a type.
        return combine(ir::hashBytes(type.text), type.is(Kind::Name) && type.childCount != 0
                                                     ? ir::hashBytes(ast::WithArguments(type).argument(0).text)
                                                     : 0) ^
               (node.modifiers & (ast::kPrecise | ast::kGloballyCoherent));
    }
    Hash hash = 0;
    if (node.is(Kind::Function)) {
        hash = ir::hashBytes(ast::Function{node}.result().text);
        for (const Node* parameter : ast::Function{node}.parameters()) hash = combine(hash, hashSpelling(*parameter));
    } else if (node.is(Kind::Struct)) {
        for (const Node* member : ast::Aggregate{node}.members()) hash = combine(hash, hashSpelling(*member));
    }
    return hash;
}

}  // namespace

std::span<const Member> MemberTable::find(Hash name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? std::span<const Member>() : found->second;
}

void MemberTable::add(Member member) {
    std::vector<Member>& sameName = byName_[ir::hashBytes(member.name)];
    const auto pending = std::find_if(sameName.begin(), sameName.end(), [&](const Member& other) {
        return other.kind == kPending && other.node == member.node;
    });
    if (pending == sameName.end()) {
        sameName.push_back(std::move(member));
    } else {
        *pending = std::move(member);
    }
}

void MemberTable::removePendingFunction(std::string_view name) {
    std::erase_if(byName_[ir::hashBytes(name)], [](const Member& member) { return member.kind == kPendingFunction; });
}

void MemberTable::collectNames(MemberKinds kinds, std::vector<std::string_view>& names) const {
    for (const auto& entry : byName_) {
        for (const Member& member : entry.second) {
            if ((member.kind & kinds) != 0) names.push_back(member.name);
        }
    }
}

Hash identityOf(const ShaderRef& ref) {
    Hash hash = ref.compileKey;
    for (const uint32_t i : ref.linkArguments) {
        hash = combine(hash, ref.arguments[i].literal.hash, ref.arguments[i].parameter);
    }
    return hash;
}

const ShaderRef& rebase(const ShaderRef& inner, const ShaderRef& outer, std::list<ShaderRef>& storage) {
    const auto isForwarded = [&](uint32_t i) { return inner.arguments[i].parameter != kNone; };
    if (std::none_of(inner.linkArguments.begin(), inner.linkArguments.end(), isForwarded)) return inner;

    ShaderRef& result = storage.emplace_back(inner);
    for (const uint32_t i : inner.linkArguments) {
        if (isForwarded(i)) result.arguments[i] = outer.arguments[inner.arguments[i].parameter];
    }
    return result;
}

Hash hashInterface(const Interface& interface) {
    const ir::Declarations& declarations = interface.declarations;
    Hash hash = identityOf(declarations.self());
    for (const ir::GenericParameter& parameter : declarations.generics) {
        hash = combine(hash, static_cast<Hash>(parameter.kind), parameter.type.hash());
    }
    for (const ir::Dependency& base : declarations.dependencies) {
        hash = combine(hash, identityOf(declarations.classes[base.shader]), base.interfaceHash);
    }
    // A sum, as the table has no fixed order.
    Hash members = 0;
    for (const auto& entry : interface.members.byName()) {
        for (const Member& member : entry.second) {
            members += combine(entry.first, member.kind, member.index, member.isReadOnly, member.isRowMajor,
                               hashMember(interface, member), member.node != nullptr ? hashSpelling(*member.node) : 0);
        }
    }
    // `ProcessTriTessFactorsAvg` and its kin round as a base's hull method says.
    for (const ir::MethodDetails& method : declarations.methodDetails) {
        if (method.attributes.partitioning != 0) hash = combine(hash, method.attributes.partitioning);
    }
    if (interface.sharesBodies) hash = combine(hash, interface.source.shader->hash);
    return combine(hash, members);
}

ir::Storage passingStorage(const ir::Parameter& parameter) {
    if (isResource(parameter.type)) return ir::Storage::UniformConstant;
    if (parameter.type.is(TypeKind::RayQuery)) return ir::Storage::Private;
    return parameter.direction == Direction::In ? ir::Storage::None : ir::Storage::Function;
}

std::vector<CallParameter> spread(std::span<const CallParameter> parameters) {
    std::vector<CallParameter> passed;
    for (const CallParameter& parameter : parameters) {
        for (const Type& leaf :
             leavesOf(parameter.hasHandles ? withHandles(parameter.declared.type) : parameter.declared.type)) {
            ir::Parameter& declared = passed.emplace_back(parameter).declared;
            declared.type = leaf;
            if (isResource(leaf)) declared.direction = Direction::In;
        }
    }
    return passed;
}

std::string qualifierKey(std::string_view shader, std::span<const std::string> arguments) {
    std::string key(shader);
    for (const std::string& argument : arguments) key += ',' + argument;
    return key;
}

}  // namespace spvmix::frontend::sema

namespace spvmix::frontend {

std::optional<ir::DeclaredEntryPoint> Interface::entryPointOf(std::string_view method) const {
    for (const ir::Adapter& adapter : source.shader->adapters) {
        if (adapter.method == method) return ir::DeclaredEntryPoint{adapter.stage, 0, std::string(adapter.function)};
    }
    const std::optional<Stage> stage = ir::stageWhere(&ir::StageTraits::entryMethod, method);
    if (!stage || isPlainHlsl()) return std::nullopt;
    return ir::DeclaredEntryPoint{*stage, 0, std::string(method)};
}

const ir::Declarations& declarationsOf(const Interface& interface) {
    return interface.declarations;
}

}  // namespace spvmix::frontend
