// Facts derived from a mixin's declarations.
#include <algorithm>

#include "ir/fragment/fragment.h"

namespace spvmix::ir {

bool ShaderRef::compilesAlike(const ShaderRef& other) const {
    if (compileKey != other.compileKey || name.text != other.name.text || linkArguments != other.linkArguments ||
        arguments.size() != other.arguments.size())
        return false;
    for (uint32_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i].literal.text != other.arguments[i].literal.text &&
            !std::binary_search(linkArguments.begin(), linkArguments.end(), i))
            return false;
    }
    return true;
}

const DeclaredEntryPoint* Declarations::entryPoint(Stage stage) const {
    const auto found = std::find_if(entryPoints.rbegin(), entryPoints.rend(),
                                    [&](const DeclaredEntryPoint& entry) { return entry.stage == stage; });
    return found == entryPoints.rend() ? nullptr : &*found;
}

ShaderRef ShaderRef::make(Name name, std::span<const GenericParameter> generics, std::vector<LinkName> arguments) {
    ShaderRef result;
    result.compileKey = name.hash;
    for (uint32_t i = 0; i < arguments.size(); ++i) {
        if (i < generics.size() && generics[i].isBoundAtLink()) {
            result.linkArguments.push_back(i);
        } else {
            result.compileKey = combine(result.compileKey, arguments[i].literal.hash);
        }
    }
    result.name = std::move(name);
    result.arguments = std::move(arguments);
    return result;
}

FragmentIndex indexDeclarations(const Declarations& declarations) {
    const auto anyIsStage = [](const auto& members) {
        return std::any_of(members.begin(), members.end(), [](const auto& member) { return member.isStage; });
    };

    FragmentIndex index;
    index.needsHoisting = declarations.declaresStruct || anyIsStage(declarations.variables) ||
                          anyIsStage(declarations.slots) || anyIsStage(declarations.methods);
    index.entryMethods.fill(kNone);
    for (const DeclaredEntryPoint& entry : declarations.entryPoints)
        index.entryMethods[indexOf(entry.stage)] = entry.method;
    index.hasEntryMethod = !declarations.entryPoints.empty();
    for (const Method& method : declarations.methods) index.hasCloneMethods |= method.isClone;
    for (uint32_t i = 0; i < declarations.variables.size(); ++i) {
        if (!declarations.variables[i].semanticName.empty()) index.semanticStreams.push_back(i);
        if (declarations.variables[i].isEager) index.eagerStatics.push_back(i);
    }
    return index;
}

}  // namespace spvmix::ir
