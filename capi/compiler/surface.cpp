#include <spvmix/c/surface.h>
#include <spvmix/surface.h>

#include "capi/call.h"
#include "capi/compiler/library.h"
#include "capi/render_state.h"

namespace spvmix::capi {

static spvmix_attribute convert(Mirror& mirror, const Property::Attribute& attribute) {
    return {.name = mirror.text(attribute.name),
            .arguments = mirror.list(attribute.arguments),
            .argument_count = attribute.arguments.size()};
}

static spvmix_property convert(Mirror& mirror, const Property& property) {
    return {.key = mirror.text(property.key),
            .display_name = mirror.text(property.displayName),
            .type = mirror.text(property.type),
            .scope = numberOf(property.scope),
            .is_resource = property.isResource,
            .is_colour = property.isColour,
            .default_values = mirror.numbers(property.defaultValue),
            .default_value_count = property.defaultValue.size(),
            .attributes = mirror.list(property.attributes),
            .attribute_count = property.attributes.size()};
}

static spvmix_keyword convert(Mirror& mirror, const Keyword& keyword) {
    return {
        .name = mirror.text(keyword.name), .values = mirror.list(keyword.values), .value_count = keyword.values.size()};
}

static spvmix_pass convert(Mirror& mirror, const ShaderDescription::Pass& pass) {
    return convert(mirror, *pass.info);
}

static spvmix_surface convert(Mirror& mirror, const ShaderDescription& surface) {
    return {.name = mirror.text(surface.name),
            .passes = mirror.list(surface.passes),
            .pass_count = surface.passes.size(),
            .properties = mirror.list(surface.properties),
            .property_count = surface.properties.size(),
            .keywords = mirror.list(surface.keywords),
            .keyword_count = surface.keywords.size(),
            .fallback = mirror.text(surface.fallback)};
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_library_describe(spvmix_library* library, const char* input, const spvmix_load_options* options,
                                      spvmix_surface** surface, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(surface, "surface");
        result = makeOwned(call.take(libraryOf(library).describe(textOf(input, "input"), loadOptionsOf(options))));
    });
}

void spvmix_surface_destroy(spvmix_surface* surface) {
    destroyOwned(surface);
}
