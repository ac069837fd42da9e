// Holds a program's parameters against the host's layout. Every error about one that does not fit comes from here.
#pragma once

#include "mixer/parameters/host_places.h"

namespace spvmix::mixer {

/// Whether a uniform or resource, which has its key, can go where the host wants it. One that cannot is an error if
/// code uses it; otherwise it was only kept with its block, and can be left out.
bool fitsHost(Link& link, const LinkedVariable& parameter);

/// Gives a buffer of one of the host's groups its size, and puts listed members at their offsets, in that order.
void settleHostBuffer(Link& link, LinkedBuffer& buffer);

/// What each descriptor asks for, once the host has had its say. Those whose binding the host decides are given it.
std::span<ir::RequestedBinding> applyHostBindings(Link& link);

}  // namespace spvmix::mixer
