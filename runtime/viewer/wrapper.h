// Gives a composition what it lacks to be drawn.
#pragma once

#include "runtime/viewer/slots.h"

namespace spvmix::viewer {

/// Mixes in what shows a method or a stream as the colour, and what places a solid shape for a program that has no
/// vertex stage. Those mixins are added to `library`. Returns false if the composition needs none.
bool wrap(ShaderLibrary& library, const Settings& settings, const Outline& outline, Composition& root);

/// Whether `Settings::stream` can name it.
bool canShow(const Outline::Stream& stream);

/// Whether the settings ask for something other than a flat picture.
bool wantsSolid(const Settings& settings);

}  // namespace spvmix::viewer
