#include <spvmix/c/family.h>
#include <spvmix/family.h>

#include "capi/call.h"
#include "capi/handles.h"

struct spvmix_family {
    spvmix::Family value;
    std::vector<spvmix::UsedSource> sources;
};

namespace spvmix::capi {

// Outside an unnamed namespace, so that `Mirror` finds them.
static spvmix_selector_value convert(Mirror& mirror, const SelectorValue& given) {
    return {mirror.text(given.key), given.value};
}

static spvmix_key_mapping convert(Mirror& mirror, const KeyMapping& key) {
    return {mirror.text(key.own), mirror.text(key.inFamily)};
}

static spvmix_selection convert(Mirror& mirror, const Selection& selection) {
    return {mirror.list(selection.values), selection.values.size(), mirror.list(selection.keys), selection.keys.size()};
}

static std::vector<Composition> materialsOf(const spvmix_composition* const* materials, size_t count) {
    std::vector<Composition> copies;
    for (const spvmix_composition* material : arrayOf(materials, count, "materials"))
        copies.push_back(required(material, "materials").value);
    return copies;
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_mixer_link_family(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                       const spvmix_link_options* options, spvmix_family** family,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(family, "family");
        const FragmentSource& source = *required(mixer, "mixer").source;
        const Composition& root = required(composition, "composition").value;
        std::vector<UsedSource> sources;
        Family linked = call.take(Family::link(source, root, linkOptionsOf(options, sources)));
        result = new spvmix_family{std::move(linked), std::move(sources)};
    });
}

spvmix_status spvmix_mixer_make_family(const spvmix_mixer* mixer, const spvmix_composition* const* materials,
                                       size_t material_count, const char* from, const spvmix_link_options* options,
                                       spvmix_family** family, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(family, "family");
        const FragmentSource& source = *required(mixer, "mixer").source;
        // Each link replaces the list, and the last one is that of the whole family.
        std::vector<UsedSource> sources;
        const FamilyOptions given{linkOptionsOf(options, sources), from ? from : ""};
        Family made = call.take(makeFamily(source, materialsOf(materials, material_count), given));
        result = new spvmix_family{std::move(made), std::move(sources)};
    });
}

spvmix_status spvmix_mixer_sort_into_families(const spvmix_mixer* mixer, const spvmix_composition* const* materials,
                                              size_t material_count, const spvmix_link_options* options,
                                              uint32_t* family_numbers, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        const FragmentSource& source = *required(mixer, "mixer").source;
        arrayOf(family_numbers, material_count, "family_numbers");
        std::vector<UsedSource> unused;
        const FamilyOptions given{linkOptionsOf(options, unused)};
        const std::vector<FamilyMembers> families =
            call.take(sortIntoFamilies(source, materialsOf(materials, material_count), given));
        for (uint32_t number = 0; number < families.size(); ++number)
            for (const size_t material : families[number].materials) family_numbers[material] = number;
    });
}

void spvmix_family_destroy(spvmix_family* family) {
    delete family;
}

spvmix_status spvmix_family_composition(const spvmix_family* family, spvmix_composition** composition,
                                        spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(composition, "composition");
        result = new spvmix_composition{required(family, "family").value.composition()};
    });
}

spvmix_status spvmix_family_program(const spvmix_family* family, spvmix_program** program,
                                    spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(program, "program");
        const spvmix_family& from = required(family, "family");
        result = new spvmix_program{from.value.program(), from.sources};
    });
}

spvmix_status spvmix_family_select(const spvmix_family* family, const spvmix_composition* material,
                                   spvmix_selection** selection, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(selection, "selection");
        const Composition& wanted = required(material, "material").value;
        result = makeOwned(call.take(required(family, "family").value.select(wanted)));
    });
}

void spvmix_selection_destroy(spvmix_selection* selection) {
    destroyOwned(selection);
}
