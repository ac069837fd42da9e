#include <spvmix/c/host_layout.h>

#include "capi/call.h"
#include "capi/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_host_layout_parse(const char* json, const char* file_name, spvmix_host_layout** layout,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(layout, "layout");
        result = new spvmix_host_layout{call.take(parseHostLayout(textOf(json, "json"), file_name ? file_name : ""))};
    });
}

void spvmix_host_layout_destroy(spvmix_host_layout* layout) {
    delete layout;
}
