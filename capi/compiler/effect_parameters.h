#pragma once

#include <spvmix/c/effect_parameters.h>
#include <spvmix/effect_parameters.h>

struct spvmix_effect_parameters {
    spvmix::EffectParameters value;
};
