#include "frontend/surfaces/merge.h"

#include <fmt/core.h>

#include "frontend/dialects/blocks/codes.h"

namespace spvmix::frontend::surfaces {
namespace {

/// Takes each name's first item. `differenceOf` words what sets two apart, and is empty if nothing does.
template <class Item, class NameOf, class DifferenceOf>
std::vector<const Item*> mergeByName(std::span<const CompiledBlock* const> blocks,
                                     std::vector<Item> CompiledBlock::*list, std::string_view kind,
                                     const NameOf& nameOf, const DifferenceOf& differenceOf,
                                     SurfaceResolver& resolver) {
    std::vector<const Item*> merged;
    std::map<std::string, std::pair<const Item*, const CompiledBlock*>> firsts;
    for (const CompiledBlock* block : blocks) {
        for (const Item& item : block->*list) {
            const auto [place, isNew] = firsts.try_emplace(nameOf(item), &item, block);
            if (isNew) merged.push_back(&item);
            const auto [first, firstBlock] = place->second;
            const std::string difference = differenceOf(item, *first);
            if (difference.empty()) continue;
            resolver.error(codes::kBlockConflict, item.origin,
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

/// Their keys differ, but an editor would show one name for two kinds of value. A `[Link]` gives another name.
void checkNamesakes(std::span<const CompiledBlock* const> blocks, SurfaceResolver& resolver) {
    std::map<std::string, std::pair<const CompiledBlock::PlacedProperty*, const CompiledBlock*>> firsts;
    for (const CompiledBlock* block : blocks) {
        const std::string prefix = fmt::format("{}.", block->source.part->name());
        for (const CompiledBlock::PlacedProperty& property : block->properties) {
            if (!property.item.key.starts_with(prefix)) continue;
            const std::string name = property.item.key.substr(prefix.size());
            const auto [first, firstBlock] = firsts.try_emplace(name, &property, block).first->second;
            if (property.type == first->type || property.item.key == first->item.key) continue;
            resolver.error(
                codes::kBlockConflict, property.origin,
                fmt::format("property '{}' differs between blocks '{}' and '{}': {}", name, block->name(),
                            firstBlock->name(), propertyDifference(property, *first)),
                {{"the other is declared here; rename one, or give it a key with [Link]", placeOf(first->origin)}});
        }
    }
}

}  // namespace

void mergeBlocks(std::span<const CompiledBlock* const> blocks, ShaderDescription& description,
                 SurfaceResolver& resolver) {
    const auto keyOf = [](const auto& property) { return property.item.key; };
    for (const auto* property :
         mergeByName(blocks, &CompiledBlock::properties, "property", keyOf, propertyDifference, resolver)) {
        description.properties.push_back(property->item);
    }
    const auto nameOf = [](const auto& placed) { return placed.item.name; };
    const auto keywordDifference = [](const auto& a, const auto& b) {
        return a.item.values == b.item.values ? "" : "it has other values there";
    };
    for (const auto* keyword :
         mergeByName(blocks, &CompiledBlock::keywords, "keyword", nameOf, keywordDifference, resolver)) {
        description.keywords.push_back(keyword->item);
    }
    const auto typeDifference = [](const auto& a, const auto& b) {
        return a.item == b.item ? "" : "it has a different definition there";
    };
    mergeByName(blocks, &CompiledBlock::types, "type", nameOf, typeDifference, resolver);
    checkNamesakes(blocks, resolver);
}

}  // namespace spvmix::frontend::surfaces
