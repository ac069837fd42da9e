#include <spvmix/c/mixer.h>

#include "capi/call.h"
#include "capi/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_mixer_open(const char* path, spvmix_mixer** mixer, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(mixer, "mixer");
        result = new spvmix_mixer(call.take(loadFragments(pathOf(path, "path"))));
    });
}

void spvmix_mixer_destroy(spvmix_mixer* mixer) {
    delete mixer;
}

spvmix_status spvmix_mixer_link(const spvmix_mixer* mixer, const spvmix_composition* composition,
                                const spvmix_link_options* options, spvmix_program** program,
                                spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(program, "program");
        const spvmix_link_options given = optionsOf(options);
        LinkOptions link;
        link.setPerGroup = given.set_per_group != 0;
        link.supplyVertexStage = given.supply_vertex_stage != 0;
        link.noDemote = given.no_demote != 0;
        link.fixedImageFormats = given.fixed_image_formats != 0;
        if (given.host_layout) link.hostLayout = &given.host_layout->value;
        if (given.previous) link.previous = &given.previous->value.reflection();
        const Composition& root = required(composition, "composition").value;
        result = new spvmix_program{call.take(required(mixer, "mixer").value.link(root, link))};
    });
}

spvmix_status spvmix_mixer_explain(const spvmix_mixer* mixer, const spvmix_composition* composition, char** text,
                                   spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(text, "text");
        const Composition& root = required(composition, "composition").value;
        result = newText(call.take(required(mixer, "mixer").value.explain(root)));
    });
}
