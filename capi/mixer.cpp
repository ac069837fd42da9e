#include <spvmix/c/mixer.h>

#include <bit>

#include "capi/call.h"
#include "capi/handles.h"
#include "ir/types/stage_traits.h"

using namespace spvmix;
using namespace spvmix::capi;

namespace {

Stage stageOfBit(uint32_t bit) {
    if (!std::has_single_bit(bit)) throw InvalidArgument("'only_stage' must have one bit set");
    return enumOf(static_cast<uint32_t>(std::countr_zero(bit)), static_cast<Stage>(ir::kStageCount - 1), "only_stage");
}

}  // namespace

LinkOptions capi::linkOptionsOf(const spvmix_link_options* options, std::vector<UsedSource>& sources) {
    const spvmix_link_options given = optionsOf(options);
    LinkOptions link;
    link.setPerGroup = given.set_per_group != 0;
    link.supplyVertexStage = given.supply_vertex_stage != 0;
    link.noDemote = given.no_demote != 0;
    link.fixedImageFormats = given.fixed_image_formats != 0;
    link.debugLinesOnly = given.debug_lines_only != 0;
    if (given.host_layout) link.hostLayout = &given.host_layout->value;
    if (given.previous) link.previous = &given.previous->value.reflection();
    if (given.only_stage != 0) link.onlyStage = stageOfBit(given.only_stage);
    if (given.list_sources != 0) link.sources = &sources;
    return link;
}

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
        std::vector<UsedSource> sources;
        const LinkOptions link = linkOptionsOf(options, sources);
        const Composition& root = required(composition, "composition").value;
        Program linked = call.take(required(mixer, "mixer").value.link(root, link));
        result = new spvmix_program{std::move(linked), std::move(sources)};
    });
}

spvmix_status spvmix_mixer_stages(const spvmix_mixer* mixer, const spvmix_composition* composition, uint32_t* stages,
                                  spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        uint32_t& result = required(stages, "stages") = 0;
        result = call.take(required(mixer, "mixer").value.stagesOf(required(composition, "composition").value));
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
