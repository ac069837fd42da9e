#include "frontend/templates/merge.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/templates/codes.h"

namespace spvmix::frontend::templates {
namespace {

/// Takes each name's first item. `differenceOf` words what sets two apart, and is empty if nothing does.
template <class Item, class NameOf, class DifferenceOf>
std::vector<const Item*> mergeByName(std::span<const CompiledBlock* const> blocks,
                                     std::vector<Item> CompiledBlock::*list, std::string_view kind,
                                     const NameOf& nameOf, const DifferenceOf& differenceOf, Registry& registry) {
    std::vector<const Item*> merged;
    std::map<std::string, std::pair<const Item*, const CompiledBlock*>> firsts;
    for (const CompiledBlock* block : blocks) {
        for (const Item& item : block->*list) {
            const auto [place, isNew] = firsts.try_emplace(nameOf(item), &item, block);
            if (isNew) merged.push_back(&item);
            const auto [first, firstBlock] = place->second;
            const std::string difference = differenceOf(item, *first);
            if (difference.empty()) continue;
            registry.error(codes::kBlockConflict, item.origin,
                           fmt::format("{} '{}' differs between blocks '{}' and '{}': {}", kind, place->first,
                                       block->name(), firstBlock->name(), difference),
                           {{"the other is declared here", placeOf(first->origin)}});
        }
    }
    return merged;
}

std::string propertyDifference(const CompiledBlock::PlacedProperty& a, const CompiledBlock::PlacedProperty& b) {
    if (!(a.type == b.type)) return fmt::format("its type is '{}' here, but '{}' there", a.item.type, b.item.type);
    if (a.item.scope != b.item.scope) return "it has another scope there";
    return a.item.defaultValue == b.item.defaultValue ? "" : "it has another default there";
}

/// The blocks of a pass are one list of mixins, so an override would reach every block that has the same base.
void checkOverrides(const CompiledBlock& block, const CompiledBlock& other, Registry& registry) {
    for (const ir::Fragment* mixin : block.code.mixins) {
        if (std::find(other.code.mixins.begin(), other.code.mixins.end(), mixin) != other.code.mixins.end()) continue;
        for (size_t i = 0; i < mixin->methods.size(); ++i) {
            const ir::Method& method = mixin->methods[i];
            if (method.chainOwner == ir::kOwnClass || !other.code.calledChains.contains(chainOf(*mixin, method)))
                continue;
            const ir::MethodDetails& details = mixin->methodDetails[i];
            registry.error(codes::kBlockConflict, registry.originOf(*mixin, details.location),
                           fmt::format("block '{}' overrides '{}.{}', which would also change block '{}'", block.name(),
                                       mixin->classes[method.chainOwner].name.text, details.name.text, other.name()),
                           {{"that block calls it too", *other.source.originOf(*other.source.part->node)}});
        }
    }
}

}  // namespace

void mergeBlocks(std::span<const CompiledBlock* const> blocks, ShaderDescription& description, Registry& registry) {
    const auto keyOf = [](const auto& property) { return property.item.key; };
    for (const auto* property :
         mergeByName(blocks, &CompiledBlock::properties, "property", keyOf, propertyDifference, registry)) {
        description.properties.push_back(property->item);
    }
    const auto nameOf = [](const auto& placed) { return placed.item.name; };
    const auto keywordDifference = [](const auto& a, const auto& b) {
        return a.item.values == b.item.values ? "" : "it has other values there";
    };
    for (const auto* keyword :
         mergeByName(blocks, &CompiledBlock::keywords, "keyword", nameOf, keywordDifference, registry)) {
        description.keywords.push_back(keyword->item);
    }
    const auto typeDifference = [](const auto& a, const auto& b) {
        return a.item == b.item ? "" : "it has a different definition there";
    };
    mergeByName(blocks, &CompiledBlock::types, "type", nameOf, typeDifference, registry);

    for (const CompiledBlock* block : blocks) {
        if (block->code.mixins.size() == 1) continue;
        for (const CompiledBlock* other : blocks) checkOverrides(*block, *other, registry);
    }
}

}  // namespace spvmix::frontend::templates
