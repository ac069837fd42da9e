#include "capi/compiler/effect_parameters.h"

#include "capi/call.h"
#include "capi/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

namespace {

void setValue(spvmix_effect_parameters* parameters, const char* key, EffectValue value) {
    required(parameters, "parameters").value.set(textOf(key, "key"), std::move(value));
}

}  // namespace

spvmix_status spvmix_effect_parameters_create(spvmix_effect_parameters** parameters, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(parameters, "parameters");
        result = new spvmix_effect_parameters;
    });
}

spvmix_status spvmix_effect_parameters_parse(const char* json, const char* file_name,
                                             spvmix_effect_parameters** parameters, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(parameters, "parameters");
        result = new spvmix_effect_parameters{
            call.take(parseEffectParameters(textOf(json, "json"), file_name ? file_name : ""))};
    });
}

void spvmix_effect_parameters_destroy(spvmix_effect_parameters* parameters) {
    delete parameters;
}

spvmix_status spvmix_effect_parameters_set_bool(spvmix_effect_parameters* parameters, const char* key,
                                                spvmix_bool value, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { setValue(parameters, key, value != 0); });
}

spvmix_status spvmix_effect_parameters_set_int(spvmix_effect_parameters* parameters, const char* key, int64_t value,
                                               spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { setValue(parameters, key, value); });
}

spvmix_status spvmix_effect_parameters_set_float(spvmix_effect_parameters* parameters, const char* key, double value,
                                                 spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { setValue(parameters, key, value); });
}

spvmix_status spvmix_effect_parameters_set_string(spvmix_effect_parameters* parameters, const char* key,
                                                  const char* value, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { setValue(parameters, key, textOf(value, "value")); });
}

spvmix_status spvmix_effect_parameters_set_composition(spvmix_effect_parameters* parameters, const char* key,
                                                       const spvmix_composition* value,
                                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] { setValue(parameters, key, required(value, "value").value); });
}

spvmix_status spvmix_effect_parameters_set_compositions(spvmix_effect_parameters* parameters, const char* key,
                                                        const spvmix_composition* const* values, size_t count,
                                                        spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        EffectValue::List list;
        for (const spvmix_composition* value : arrayOf(values, count, "values")) {
            list.emplace_back(required(value, "values[i]").value);
        }
        setValue(parameters, key, std::move(list));
    });
}

spvmix_status spvmix_effect_parameters_set_parsed(spvmix_effect_parameters* parameters, const char* key,
                                                  const char* text, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics,
                 [&](Call& call) { setValue(parameters, key, call.take(EffectValue::parse(textOf(text, "text")))); });
}
