#include <spvmix/c/pack.h>
#include <spvmix/pack.h>

#include "capi/call.h"
#include "capi/handles.h"
#include "ir/types/stage_traits.h"

using namespace spvmix;
using namespace spvmix::capi;

namespace {

/// A variant as a C caller sees it. Its pointers lead into the pack, where a zero follows every string.
struct HeldVariant : spvmix_variant {
    Pack pack;
    PackVariant value;
};

spvmix_variant* newVariant(const Pack& pack, const PackVariant& variant) {
    const spvmix_variant view{.shader = variant.shader.data(),
                              .key = variant.key.data(),
                              .stage = numberOf(variant.stage),
                              .code = variant.code.data(),
                              .code_size = variant.code.size(),
                              .target_bindings = variant.targetBindings.data()};
    return new HeldVariant{view, pack, variant};
}

/// A search that succeeds with no result found nothing. It is common, so it costs no exception.
template <class T>
spvmix_status statusOfSearch(spvmix_status status, T* const* result) {
    return status == SPVMIX_OK && !*result ? spvmix_status{SPVMIX_NOT_FOUND} : status;
}

}  // namespace

spvmix_status spvmix_pack_open(const char* path, spvmix_pack** pack, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(pack, "pack");
        result = new spvmix_pack{call.take(Pack::open(pathOf(path, "path")))};
    });
}

spvmix_status spvmix_pack_from_bytes(const void* bytes, size_t size, const char* name, spvmix_pack** pack,
                                     spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(pack, "pack");
        result = new spvmix_pack{call.take(Pack::fromBytes(std::string(bytesOf(bytes, size)), name ? name : ""))};
    });
}

spvmix_status spvmix_pack_from_memory(const void* bytes, size_t size, const char* name, spvmix_release release,
                                      void* context, spvmix_pack** pack, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        if (pack) *pack = nullptr;
        const std::shared_ptr<void> owner = holdContext(context, release);
        auto& result = resultAt(pack, "pack");
        result = new spvmix_pack{call.take(Pack::fromMemory(bytesOf(bytes, size), owner, name ? name : ""))};
    });
}

void spvmix_pack_destroy(spvmix_pack* pack) {
    delete pack;
}

const char* spvmix_pack_target(const spvmix_pack* pack) {
    return pack ? pack->value.target().data() : nullptr;
}

spvmix_status spvmix_pack_describe(const spvmix_pack* pack, const char* surface, char** json,
                                   spvmix_diagnostics** diagnostics) {
    const spvmix_status status = guard(diagnostics, [&] {
        auto& result = resultAt(json, "json");
        const std::string_view text = required(pack, "pack").value.description(textOf(surface, "surface"));
        if (!text.empty()) result = newText(text);
    });
    return statusOfSearch(status, json);
}

spvmix_status spvmix_pack_create_mixer(const spvmix_pack* pack, spvmix_mixer** mixer,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(mixer, "mixer");
        result = new spvmix_mixer(call.take(loadFragments(required(pack, "pack").value)));
    });
}

spvmix_status spvmix_pack_find(const spvmix_pack* pack, const char* shader, spvmix_stage stage,
                               const spvmix_macro* defines, size_t define_count, spvmix_variant** variant,
                               spvmix_diagnostics** diagnostics) {
    const spvmix_status status = guard(diagnostics, [&] {
        auto& result = resultAt(variant, "variant");
        const Pack& from = required(pack, "pack").value;
        const auto found =
            from.find(textOf(shader, "shader"), enumOf(stage, static_cast<Stage>(ir::kStageCount - 1), "stage"),
                      macrosOf(defines, define_count, "defines"));
        if (found) result = newVariant(from, *found);
    });
    return statusOfSearch(status, variant);
}

size_t spvmix_pack_variant_count(const spvmix_pack* pack) {
    return pack ? pack->value.variantCount() : 0;
}

spvmix_status spvmix_pack_variant(const spvmix_pack* pack, size_t index, spvmix_variant** variant,
                                  spvmix_diagnostics** diagnostics) {
    const spvmix_status status = guard(diagnostics, [&] {
        auto& result = resultAt(variant, "variant");
        const Pack& from = required(pack, "pack").value;
        if (index < from.variantCount()) result = newVariant(from, from.variant(index));
    });
    return statusOfSearch(status, variant);
}

void spvmix_variant_destroy(spvmix_variant* variant) {
    delete static_cast<HeldVariant*>(variant);
}

spvmix_status spvmix_variant_create_program(const spvmix_variant* variant, spvmix_program** program,
                                            spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(program, "program");
        const PackVariant& from = static_cast<const HeldVariant&>(required(variant, "variant")).value;
        result = new spvmix_program{call.take(decodeProgram(from.words(), from.reflection))};
    });
}
