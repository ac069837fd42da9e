#include "frontend/sema/declare/plain_bindings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "frontend/source/hlsl_settings.h"

namespace spvmix::frontend::sema {
namespace {

struct BindingRequest {
    ir::RequestedBinding* requested = nullptr;
    char registerClass = 0;                        // 0 for a counter.
    const Node* node = nullptr;                    // Null for a counter.
    const ir::RequestedBinding* buffer = nullptr;  // Of a counter.
    bool isGlobals = false;
};

/// In declaration order. Counters, which the source does not spell out, come last.
std::vector<BindingRequest> requestsOf(Interface& interface) {
    ir::Declarations& declarations = interface.declarations;
    std::multimap<const Node*, BindingRequest> byNode;
    std::vector<BindingRequest> counters;
    for (size_t i = 0; i < declarations.variables.size(); ++i) {
        ir::Variable& variable = declarations.variables[i];
        if (variable.kind != ir::VariableKind::Resource) continue;
        byNode.emplace(interface.variableNodes[i], BindingRequest{&variable.requested, registerClassOf(variable.type)});
        if (variable.counter == kNone) continue;
        counters.push_back(
            {.requested = &declarations.variables[variable.counter].requested, .buffer = &variable.requested});
    }
    for (ir::ParameterGroup& block : declarations.blocks) {
        if (block.isResourceGroup || !block.needsBinding()) continue;
        byNode.emplace(
            interface.variableNodes[block.variables.first],
            BindingRequest{
                .requested = &block.requested, .registerClass = 'b', .isGlobals = block.name.text == "$Globals"});
    }

    std::vector<BindingRequest> requests;
    forEachMember(interface.source.shader->members(), [&](const Node& node) {
        for (auto [found, end] = byNode.equal_range(&node); found != end; ++found)
            requests.emplace_back(found->second).node = &node;
    });
    requests.insert(requests.end(), counters.begin(), counters.end());
    return requests;
}

}  // namespace

char registerClassOf(const Type& resource) {
    const ir::ResourceTraits& traits = innermost(resource).traits();
    if (traits.kind == ResourceKind::ConstantBuffer) return 'b';
    return traits.kind == ResourceKind::Sampler ? 's' : (traits.isWritable ? 'u' : 't');
}

uint32_t defaultSet(const DeclContext& level) {
    return level.interface.settings().defaultSet;
}

std::string bindRegister(const DeclContext& level, char letter, uint32_t number, ir::RequestedBinding& requested) {
    const HlslOptions& settings = level.interface.settings();
    uint64_t binding = number;
    if (settings.registerBindings.empty()) {
        if (level.interface.isPlainHlsl()) binding += hlsl::shiftOf(settings, letter, requested.set);
    } else {
        const auto found =
            std::find_if(settings.registerBindings.rbegin(), settings.registerBindings.rend(), [&](const auto& each) {
                return each.registerClass == letter && each.number == number && each.space == requested.set;
            });
        if (found == settings.registerBindings.rend()) {
            return fmt::format("the options give no binding for '{}{}' of space {}", letter, number, requested.set);
        }
        binding = found->descriptor.binding;
        requested.set = found->descriptor.set;
    }
    if (binding > kMaxBinding)
        return fmt::format("with its shift, '{}{}' is past binding {}", letter, number, kMaxBinding);
    requested.binding = static_cast<uint32_t>(binding);
    return {};
}

void bindUnregistered(const DeclContext& level) {
    const HlslOptions& settings = level.interface.settings();
    const std::vector<BindingRequest> requests = requestsOf(level.interface);
    std::set<std::pair<uint32_t, uint32_t>> taken;
    for (const BindingRequest& request : requests) {
        ir::RequestedBinding& requested = *request.requested;
        requested.isShared = requested.isShared || settings.likeDxc;
        if (request.buffer) requested.set = request.buffer->set;
        if (request.isGlobals) requested.set = settings.globals ? settings.globals->set : settings.defaultSet;
        if (request.isGlobals && settings.globals) requested.binding = settings.globals->binding;
        taken.emplace(requested.set, requested.binding);
    }
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> lowestFree;  // By set, and by where the search starts.
    for (const BindingRequest& request : requests) {
        ir::RequestedBinding& requested = *request.requested;
        const auto refuse = [&](std::string message) {
            if (request.node) level.context.error(codes::kInvalidAttribute, request.node->location, std::move(message));
        };
        if (requested.binding == kNone) {
            if (!settings.registerBindings.empty()) refuse("the options place each register, so this needs one");
            const uint32_t start =
                settings.shiftsUnregistered ? hlsl::shiftOf(settings, request.registerClass, requested.set) : 0;
            uint32_t& next = lowestFree.try_emplace({requested.set, start}, start).first->second;
            while (!taken.emplace(requested.set, next).second && next <= kMaxBinding) ++next;
            requested.binding = next;
        }
        if (requested.binding > kMaxBinding || requested.set > kMaxSet) {
            refuse(fmt::format("the options place this past binding {} or set {}", kMaxBinding, kMaxSet));
        }
    }
}

}  // namespace spvmix::frontend::sema
