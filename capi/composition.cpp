#include <spvmix/c/composition.h>

#include "capi/call.h"
#include "capi/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_composition_create(const char* mixin, spvmix_composition** composition,
                                        spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(composition, "composition");
        result = new spvmix_composition{mixin ? Composition(mixin) : Composition()};
    });
}

spvmix_status spvmix_composition_parse(const char* json, const char* file_name, spvmix_composition** composition,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(composition, "composition");
        result = new spvmix_composition{call.take(parseComposition(textOf(json, "json"), file_name ? file_name : ""))};
    });
}

spvmix_status spvmix_composition_clone(const spvmix_composition* original, spvmix_composition** composition,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(composition, "composition");
        result = new spvmix_composition(required(original, "original"));
    });
}

void spvmix_composition_destroy(spvmix_composition* composition) {
    delete composition;
}

spvmix_status spvmix_composition_mix(spvmix_composition* composition, const char* mixin,
                                     spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { required(composition, "composition").value.mix(textOf(mixin, "mixin")); });
}

spvmix_status spvmix_composition_compose(spvmix_composition* composition, const char* slot,
                                         const spvmix_composition* content, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        required(composition, "composition").value.compose(textOf(slot, "slot"), required(content, "content").value);
    });
}

spvmix_status spvmix_composition_append(spvmix_composition* composition, const char* slot,
                                        const spvmix_composition* element, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        required(composition, "composition").value.append(textOf(slot, "slot"), required(element, "element").value);
    });
}

spvmix_status spvmix_composition_define(spvmix_composition* composition, const char* macro, const char* value,
                                        spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        required(composition, "composition").value.define(textOf(macro, "macro"), value ? value : "1");
    });
}

spvmix_status spvmix_composition_undefine(spvmix_composition* composition, const char* macro,
                                          spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { required(composition, "composition").value.undefine(textOf(macro, "macro")); });
}

spvmix_status spvmix_composition_to_json(const spvmix_composition* composition, char** json,
                                         spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(json, "json");
        result = newText(toJson(required(composition, "composition").value));
    });
}
