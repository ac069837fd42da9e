// What follows from a mixin's declarations.
#include <algorithm>

#include "ir/fragment/fragment.h"
#include "ir/fragment/plain_hlsl.h"

namespace spvmix::ir {
namespace {

std::optional<Stage> entryStage(const Declarations& declarations, std::string_view method) {
    constexpr std::array<std::string_view, 6> kEntryNames{"VSMain", "HSMain", "DSMain", "GSMain", "PSMain", "CSMain"};
    if (!declarations.classes.empty() && isPlainHlsl(declarations.self().name.text)) return stageOfAdapter(method);
    const auto* entry = std::find(kEntryNames.begin(), kEntryNames.end(), method);
    return entry == kEntryNames.end() ? std::nullopt : std::optional(static_cast<Stage>(entry - kEntryNames.begin()));
}

}  // namespace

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
    for (uint32_t i = 0; i < declarations.methods.size(); ++i) {
        index.hasCloneMethods = index.hasCloneMethods || declarations.methods[i].isClone;
        const std::optional<Stage> stage = entryStage(declarations, declarations.methodDetails[i].name.text);
        if (!stage) continue;
        index.entryMethods[static_cast<size_t>(*stage)] = i;
        index.hasEntryMethod = true;
    }
    for (uint32_t i = 0; i < declarations.variables.size(); ++i) {
        if (!declarations.variables[i].semanticName.empty()) index.semanticStreams.push_back(i);
        if (declarations.variables[i].isEager) index.eagerStatics.push_back(i);
    }
    return index;
}

}  // namespace spvmix::ir
