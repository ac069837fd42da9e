// Suggests what could fill a slot.
#pragma once

#include <spvmix/shader_library.h>

namespace spvmix::viewer {

/// The mixins in the library's folders that derive from the slot's type, sorted, with stand-ins for their generic
/// arguments. It reads only the heading of each shader, since compiling a whole library would keep the user waiting.
std::vector<std::string> findSlotChoices(const ShaderLibrary& library, std::string_view slotType);

}  // namespace spvmix::viewer
