#include <spvmix/c/vulkan/parameters.h>

#include <algorithm>
#include <array>
#include <memory>

#include "capi/call.h"
#include "capi/vulkan/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

namespace {

constexpr uint32_t kMaxSide = 4;

/// A bool has four bytes in C and one in C++. Only a long array of them allocates.
Diagnostics setBools(Parameters& parameters, ParameterHandle handle, Value value) {
    std::array<bool, size_t{kMaxSide} * kMaxSide> few{};
    const std::span given(static_cast<const spvmix_bool*>(value.data), value.count * value.rows * value.columns);
    const std::unique_ptr<bool[]> many = given.size() > few.size() ? std::make_unique<bool[]>(given.size()) : nullptr;
    bool* const flags = many ? many.get() : few.data();
    std::transform(given.begin(), given.end(), flags, [](spvmix_bool flag) { return flag != 0; });
    value.data = flags;
    return parameters.set(handle, value);
}

Value valueOf(const spvmix_value& given) {
    if (!given.data) refuseNull("data");
    if (given.rows > kMaxSide || given.columns > kMaxSide) throw InvalidArgument("'rows' and 'columns' go up to 4");
    if (given.element_count > UINT32_MAX / (kMaxSide * kMaxSide))
        throw InvalidArgument("'element_count' is out of range");
    Value value(0.0F);
    value.scalar = enumOf(given.scalar, Scalar::UInt64, "scalar");
    value.rows = static_cast<uint8_t>(std::max(given.rows, 1U));
    value.columns = static_cast<uint8_t>(std::max(given.columns, 1U));
    value.isArray = given.element_count != 0;
    value.count = std::max<size_t>(given.element_count, 1);
    value.data = given.data;
    return value;
}

SamplerState samplerOf(const spvmix_sampler_state& given) {
    return {.filter = given.filter,
            .address = std::to_array(given.address),
            .comparison = given.comparison,
            .maxAnisotropy = given.max_anisotropy,
            .mipLodBias = given.mip_lod_bias,
            .minLod = given.min_lod,
            .maxLod = given.max_lod,
            .borderColour = std::to_array(given.border_colour)};
}

Parameters& parametersOf(spvmix_parameters* parameters) {
    return required(parameters, "parameters").value;
}

}  // namespace

spvmix_parameter_handle spvmix_parameters_find(spvmix_parameters* parameters, const char* key) {
    spvmix_parameter_handle handle = UINT64_MAX;
    guard(nullptr, [&] { handle = static_cast<uint64_t>(parametersOf(parameters).handle(textOf(key, "key"))); });
    return handle;
}

spvmix_status spvmix_parameters_set_value(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                          const spvmix_value* value, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        const Value given = valueOf(required(value, "value"));
        Parameters& target = parametersOf(parameters);
        const ParameterHandle key{handle};
        call.report(given.scalar == Scalar::Bool ? setBools(target, key, given) : target.set(key, given));
    });
}

spvmix_status spvmix_parameters_set_texture(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                            const spvmix_texture* texture, uint32_t element,
                                            spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        call.report(parametersOf(parameters).set(ParameterHandle{handle}, required(texture, "texture").value, element));
    });
}

spvmix_status spvmix_parameters_set_buffer(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                           const spvmix_buffer* buffer, uint32_t element,
                                           spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        call.report(parametersOf(parameters).set(ParameterHandle{handle}, required(buffer, "buffer").value, element));
    });
}

spvmix_status spvmix_parameters_set_sampler(spvmix_parameters* parameters, spvmix_parameter_handle handle,
                                            const spvmix_sampler_state* sampler, uint32_t element,
                                            spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        call.report(
            parametersOf(parameters).set(ParameterHandle{handle}, samplerOf(required(sampler, "sampler")), element));
    });
}

spvmix_status spvmix_parameters_set_text(spvmix_parameters* parameters, const char* key, const char* text,
                                         spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        call.report(parametersOf(parameters).setText(textOf(key, "key"), textOf(text, "text")));
    });
}

spvmix_status spvmix_parameter_scope_create(const spvmix_device* device, const char* group,
                                            spvmix_parameter_scope** scope, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(scope, "scope");
        result = new spvmix_parameter_scope{ParameterScope(required(device, "device").value, textOf(group, "group"))};
    });
}

spvmix_status spvmix_parameter_scope_create_for_set(const spvmix_device* device, uint32_t set,
                                                    spvmix_parameter_scope** scope, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(scope, "scope");
        result = new spvmix_parameter_scope{ParameterScope(required(device, "device").value, set)};
    });
}

void spvmix_parameter_scope_destroy(spvmix_parameter_scope* scope) {
    delete scope;
}

spvmix_parameters* spvmix_parameter_scope_parameters(spvmix_parameter_scope* scope) {
    return scope ? &scope->parameters : nullptr;
}
