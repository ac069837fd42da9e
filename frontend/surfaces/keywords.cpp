#include "frontend/surfaces/keywords.h"

#include <algorithm>

namespace spvmix::frontend::surfaces {
namespace {

constexpr size_t kMaxVariants = 64;

/// Lists a keyword's values except the default, which needs no macro.
std::vector<std::string> otherValues(const Keyword& keyword) {
    if (keyword.values.empty()) return {"1"};
    return {keyword.values.begin() + 1, keyword.values.end()};
}

}  // namespace

std::vector<Macros> variantsOf(std::span<const Keyword> keywords, Macros given) {
    size_t count = 1;
    for (const Keyword& keyword : keywords) {
        std::erase_if(given, [&](const Composition::Macro& macro) { return macro.name == keyword.name; });
        count = std::min(count * (otherValues(keyword).size() + 1), kMaxVariants + 1);
    }
    const bool hasAll = count <= kMaxVariants;
    std::vector<Macros> variants{given};
    for (const Keyword& keyword : keywords) {
        const size_t earlier = hasAll ? variants.size() : 1;
        const std::vector<std::string> values = otherValues(keyword);
        for (const std::string& value : values) {
            for (size_t i = 0; i < earlier; ++i) {
                Macros variant = variants[i];
                variant.push_back({keyword.name, value});
                variants.push_back(std::move(variant));
            }
        }
        if (!values.empty()) given.push_back({keyword.name, values.back()});
    }
    if (!hasAll) variants.push_back(std::move(given));
    return variants;
}

void addNewProperties(const ShaderDescription& variant, ShaderDescription& merged) {
    for (const Property& property : variant.properties) {
        const auto hasKey = [&](const Property& known) { return known.key == property.key; };
        if (std::ranges::none_of(merged.properties, hasKey)) merged.properties.push_back(property);
    }
}

}  // namespace spvmix::frontend::surfaces
