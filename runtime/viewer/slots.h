// Changes what fills the slots of a composition.
#pragma once

#include <spvmix/internal/outline.h>
#include <spvmix/surface.h>
#include <spvmix/viewer.h>

#include <optional>

namespace spvmix::viewer {

using mixer::Outline;
using Attributes = std::vector<Outline::Attribute>;

/// Numbers with commas between them, as `[Default]` has them. Nothing if the text is anything else.
std::optional<std::vector<double>> readNumbers(std::string_view text);
/// The numbers of the attribute of that name.
std::optional<std::vector<double>> numbersOf(const Attributes& attributes, std::string_view name);

/// Fills the slot at a path such as "layers[1].source" with a list of mixins. An empty list empties it.
void fillSlot(Composition& root, std::string_view path, std::string_view mixins);

/// Applies the settings' slots. Then each empty slot that has a `[Default]`, or is given numbers, gets a mixin that
/// returns a parameter. Those mixins are added to `library`. Returns the slots' attributes by those parameters' keys.
std::map<std::string, Attributes> arrangeSlots(ShaderLibrary& library, const Settings& settings, Composition& root);

/// The key of the parameter that fills a slot.
std::string keyOf(const Outline::Slot& slot);

/// The start of the names of the mixins that the viewer makes.
inline constexpr std::string_view kGeneratedPrefix = "Spvmix";

}  // namespace spvmix::viewer
