// The objects behind the opaque handles that several files use.
#pragma once

#include <spvmix/c/mixer.h>
#include <spvmix/c/pack.h>
#include <spvmix/pack.h>
#include <spvmix/shader_mixer.h>

#include <mutex>

#include "capi/mirror.h"

struct spvmix_composition {
    spvmix::Composition value;
};

struct spvmix_host_layout {
    spvmix::HostLayout value;
};

struct spvmix_mixer {
    explicit spvmix_mixer(std::shared_ptr<const spvmix::FragmentSource> from)
        : source(std::move(from)), value(*source) {}

    // Shared, because a garbage collector frees handles in any order.
    std::shared_ptr<const spvmix::FragmentSource> source;
    spvmix::ShaderMixer value;
};

struct spvmix_pack {
    spvmix::Pack value;
};

struct spvmix_program {
    spvmix::Program value;
    std::vector<spvmix::UsedSource> sources;

    // Made when first asked for, so that a link costs no more than in C++.
    mutable std::mutex mutex;
    mutable spvmix::capi::Mirror mirror;
    mutable const spvmix_reflection* reflection = nullptr;
    mutable const spvmix_source* const* sourceList = nullptr;
};

namespace spvmix::capi {

/// The link fills `sources`, if the options ask for them.
LinkOptions linkOptionsOf(const spvmix_link_options* options, std::vector<UsedSource>& sources);

}  // namespace spvmix::capi
