// The parameters of a case that traces rays.
#pragma once

#include <spvmix/ray_scene.h>

#include "runtime/parameters/literal.h"
#include "runtime/testing/header.h"

namespace spvmix::runtime {

/// Has an instance for each triangle or box of `content`, which may be null.
RayScene makeScene(const Device& device, const Literal* content);

/// Takes the parameter `hitgroups`.
std::vector<HitGroup> takeHitGroups(CaseHeader& header);

/// Takes the `record.` parameters.
ShaderRecords takeRecords(CaseHeader& header);

}  // namespace spvmix::runtime
