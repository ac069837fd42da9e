#include "frontend/sema/declare/plain_bindings.h"

#include <map>
#include <set>

#include "frontend/source/hlsl_settings.h"

namespace spvmix::frontend::sema {
namespace {

/// In declaration order. Counters, which the source does not spell out, come last.
std::vector<ir::RequestedBinding*> requestsOf(Interface& interface) {
    ir::Declarations& declarations = interface.declarations;
    std::unordered_map<const Node*, ir::RequestedBinding*> byNode;
    std::vector<ir::RequestedBinding*> counters;
    for (size_t i = 0; i < declarations.variables.size(); ++i) {
        ir::Variable& variable = declarations.variables[i];
        if (variable.kind != ir::VariableKind::Resource) continue;
        byNode.emplace(interface.variableNodes[i], &variable.requested);
        if (variable.counter == kNone) continue;
        counters.push_back(&declarations.variables[variable.counter].requested);
        counters.back()->set = variable.requested.set;
    }
    for (ir::ParameterGroup& block : declarations.blocks) {
        if (block.isResourceGroup || block.isPushConstant) continue;
        byNode.emplace(interface.variableNodes[block.variables.first], &block.requested);
    }

    std::vector<ir::RequestedBinding*> requests;
    forEachMember(interface.source.shader->members(), [&](const Node& node) {
        if (const auto found = byNode.find(&node); found != byNode.end()) requests.push_back(found->second);
    });
    requests.insert(requests.end(), counters.begin(), counters.end());
    return requests;
}

}  // namespace

uint32_t registerShift(const DeclContext& level, char letter, uint32_t space) {
    return level.interface.isPlainHlsl() ? hlsl::shiftOf(level.interface.settings(), letter, space) : 0;
}

void bindUnregistered(const DeclContext& level) {
    const std::vector<ir::RequestedBinding*> requests = requestsOf(level.interface);
    std::set<std::pair<uint32_t, uint32_t>> taken;
    for (const ir::RequestedBinding* request : requests) taken.emplace(request->set, request->binding);
    std::map<uint32_t, uint32_t> lowestFree;
    for (ir::RequestedBinding* request : requests) {
        if (request->binding != kNone) continue;
        uint32_t& next = lowestFree[request->set];
        while (taken.contains({request->set, next})) ++next;
        request->binding = next++;
    }
}

}  // namespace spvmix::frontend::sema
