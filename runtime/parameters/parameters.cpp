// The public face of a ParameterStore.
#include "runtime/parameters/store.h"

namespace spvmix {
namespace {

template <class Set>
Diagnostics reportOf(Set&& set) {
    try {
        return set();
    } catch (const runtime::Failure& failure) {
        return failure.diagnostics();
    }
}

}  // namespace

ParameterHandle Parameters::handle(std::string_view key) {
    return store_->handle(key);
}

bool Parameters::has(std::string_view key) const {
    return store_->has(key);
}

Diagnostics Parameters::set(ParameterHandle handle, const Value& value) {
    if (store_->setAgain(handle, value)) return {};
    return reportOf([&] { return store_->set(handle, value); });
}

Diagnostics Parameters::set(ParameterHandle handle, const Texture& texture, uint32_t element) {
    return reportOf([&] { return store_->set(handle, {texture.state()}, element); });
}

Diagnostics Parameters::set(ParameterHandle handle, const Buffer& buffer, uint32_t element) {
    return reportOf([&] { return store_->set(handle, {buffer.state()}, element); });
}

Diagnostics Parameters::set(ParameterHandle handle, const SamplerState& sampler, uint32_t element) {
    return reportOf([&] { return store_->set(handle, {sampler}, element); });
}

Diagnostics Parameters::setText(std::string_view key, std::string_view text) {
    Diagnostics report = reportOf([&] { return store_->set(key, runtime::parseLiteral(text)); });
    for (Diagnostic& each : report) {
        if (each.code == runtime::codes::kInvalidValue)
            each.message = fmt::format("cannot set '{}': {}", key, each.message);
    }
    return report;
}

}  // namespace spvmix
