// How a fragment made from a plain HLSL file differs from a mixin's.
//
// Its shader is named by the file's path. Each entry point has an adapter method, such as `ps.MainPS`, with one `in`
// or `out` parameter for each value that has a semantic. The stream of such a parameter has its `[[vk::location]]`
// in `requested.binding`. Every resource and buffer requests a binding.
#pragma once

#include <spvmix/reflection.h>

#include <optional>
#include <string>
#include <string_view>

namespace spvmix::ir {

/// No name of a mixin can pass this, as it has no dot.
bool isPlainHlsl(std::string_view shader);

/// For the vertex, pixel or compute stage.
std::string adapterName(Stage stage, std::string_view function);
/// Nothing for a method that is no adapter.
std::optional<Stage> stageOfAdapter(std::string_view method);
/// The name of the function that the adapter calls. It ends where `adapter` does.
std::string_view functionOfAdapter(std::string_view adapter);

/// In upper case and with its index, so that `TexCoord` and `TEXCOORD0` are equal.
std::string canonicalSemantic(std::string_view semantic);

}  // namespace spvmix::ir
