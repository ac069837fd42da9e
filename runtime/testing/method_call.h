// Lets a case call one method of a mixin, in place of an entry point.
#pragma once

#include <spvmix/shader_library.h>

namespace spvmix::runtime {

/// Mixes in a pixel stage that draws the result of `call`, such as "Mix(0.5, float2(1, 2))", and adds its source to
/// `library`. Returns false, and changes nothing, if the root has no method of that name that returns numbers.
bool addMethodCall(ShaderLibrary& library, Composition& root, std::string_view call);

}  // namespace spvmix::runtime
