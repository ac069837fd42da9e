#include <spvmix/c/vulkan/reloader.h>
#include <spvmix/reloader.h>

#include "capi/call.h"
#include "capi/compiler/library.h"
#include "capi/handles.h"
#include "capi/vulkan/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

struct spvmix_reloader {
    std::shared_ptr<ShaderLibrary> library;
    Reloader value;
};

namespace {

ProgramSource sourceOf(const spvmix_program_source* source) {
    const spvmix_program_source given = optionsOf(&required(source, "source"));
    if (!given.input == !given.composition) throw InvalidArgument("set one of 'input' and 'composition'");
    ProgramSource made{.input = given.input ? given.input : "",
                       .loadOptions = loadOptionsOf(given.load_options),
                       .setPerGroup = given.set_per_group != 0,
                       .supplyVertexStage = given.supply_vertex_stage != 0};
    if (given.composition) made.composition = given.composition->value;
    if (given.host_layout) made.hostLayout = std::make_shared<const HostLayout>(given.host_layout->value);
    return made;
}

Reloader& reloaderOf(spvmix_reloader* reloader) {
    return required(reloader, "reloader").value;
}

}  // namespace

spvmix_status spvmix_reloader_create(const spvmix_device* device, spvmix_library* library, spvmix_bool watches_files,
                                     spvmix_reloader** reloader, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(reloader, "reloader");
        const std::shared_ptr<ShaderLibrary>& sources = required(library, "library").value;
        result = new spvmix_reloader{
            sources, Reloader(required(device, "device").value, *sources, {.watchFiles = watches_files != 0})};
    });
}

void spvmix_reloader_destroy(spvmix_reloader* reloader) {
    delete reloader;
}

spvmix_status spvmix_reloader_add(spvmix_reloader* reloader, const spvmix_program_source* source,
                                  const spvmix_pipeline_state* state, spvmix_live_program** program,
                                  spvmix_diagnostics** diagnostics) {
    if (program) *program = nullptr;
    return guard(diagnostics, [&](Call& call) {
        const PipelineState given = pipelineStateOf(state);
        auto& result = resultAt(program, "program");
        result = new spvmix_live_program{call.take(reloaderOf(reloader).add(sourceOf(source), given))};
    });
}

spvmix_status spvmix_reloader_change(spvmix_reloader* reloader, const spvmix_live_program* program,
                                     const spvmix_program_source* source, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics,
                 [&] { reloaderOf(reloader).change(*required(program, "program").value, sourceOf(source)); });
}

spvmix_status spvmix_reloader_reload(spvmix_reloader* reloader, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { reloaderOf(reloader).reload(); });
}

spvmix_status spvmix_reloader_update(spvmix_reloader* reloader, size_t* swap_count, spvmix_diagnostics** diagnostics) {
    if (swap_count) *swap_count = 0;
    return guard(diagnostics, [&](Call& call) {
        Diagnostics all;
        for (const ReloadReport& report : reloaderOf(reloader).update()) {
            if (swap_count) *swap_count += report.swaps.size();
            all.insert(all.end(), report.diagnostics.begin(), report.diagnostics.end());
        }
        call.report(std::move(all));
    });
}

spvmix_bool spvmix_reloader_wait(spvmix_reloader* reloader, uint32_t milliseconds) {
    bool hasReport = false;
    guard(nullptr, [&] { hasReport = reloaderOf(reloader).waitForReport(std::chrono::milliseconds(milliseconds)); });
    return hasReport;
}
