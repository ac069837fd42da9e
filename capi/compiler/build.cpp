#include <spvmix/c/build.h>
#include <spvmix/variant_build.h>

#include <algorithm>

#include "capi/call.h"
#include "capi/compiler/library.h"
#include "capi/compiler/target.h"
#include "capi/handles.h"

namespace spvmix::capi {
namespace {

void applyLinkOptions(const spvmix_link_options& link, BuildOptions& build) {
    if (link.previous || link.supply_vertex_stage || link.host_layout || link.only_stage || link.list_sources ||
        link.debug_lines_only)
        throw InvalidArgument("a build's 'link' may set only 'set_per_group', 'no_demote' and 'fixed_image_formats'");
    build.setPerGroup = link.set_per_group != 0;
    build.noDemote = link.no_demote != 0;
    build.fixedImageFormats = link.fixed_image_formats != 0;
}

BuildOptions buildOptionsOf(const spvmix_build_options& given) {
    BuildOptions build;
    build.library = libraryOptionsOf(given.library);
    build.inputs = pathsOf(given.inputs, given.input_count, "inputs");
    if (build.inputs.empty()) throw InvalidArgument("'inputs' must not be empty");
    if (given.output) build.output = pathOf(given.output, "output");
    if (given.depfile) build.depfile = pathOf(given.depfile, "depfile");
    if (given.depfile && !given.output) throw InvalidArgument("'depfile' needs 'output'");
    if (given.host_layout_file) build.hostLayoutFile = pathOf(given.host_layout_file, "host_layout_file");
    if (given.previous) build.previous = &given.previous->value;
    build.load = loadOptionsOf(given.load);
    applyLinkOptions(optionsOf(given.link), build);
    build.target = targetOptionsOf(given.target);
    if (!given.library) build.library.layout = defaultLayout(build.target.target);
    if (given.progress) {
        build.progress = [progress = given.progress, context = given.context](size_t done, size_t total) {
            return progress(context, done, total) != 0;
        };
    }
    build.storeFragments = given.store_fragments != 0;
    build.force = given.force != 0;
    build.shardIndex = given.shard_index;
    build.shardCount = std::max(given.shard_count, 1U);
    if (build.shardIndex >= build.shardCount) throw InvalidArgument("'shard_index' must be below 'shard_count'");
    return build;
}

}  // namespace
}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_pack_build(const spvmix_build_options* options, spvmix_pack** pack,
                                spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        if (pack) *pack = nullptr;
        const BuildOptions build = buildOptionsOf(optionsOf(&required(options, "options")));
        auto& result = resultAt(pack, "pack");
        BuildResult built = buildVariants(build);
        result = new spvmix_pack{call.take(Result<Pack>{std::move(built.pack), std::move(built.diagnostics)})};
    });
}
