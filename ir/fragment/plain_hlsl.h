// How a fragment made from a plain HLSL file differs from a mixin's.
//
// Its shader is named by the file's path. Each entry point has an adapter method, such as `ps.MainPS`, with one `in`
// or `out` parameter for each value that has a semantic. The stream of such a parameter has its `[[vk::location]]`
// in `requested.binding`. Every resource and buffer requests a binding.
#pragma once

#include <spvmix/reflection.h>

#include <string>
#include <string_view>

namespace spvmix::ir {

/// Whether a path names a plain HLSL file. No name of a mixin does. Of a shader that has been parsed, ask its kind.
bool isPlainHlsl(std::string_view shader);

/// Whether a shader's name is the path of its file, as that of a plain HLSL file is, whatever its extension.
bool isFileName(std::string_view shader);

/// A name that no function of the file can have.
std::string adapterName(Stage stage, std::string_view function);

/// Likewise, for the adapter of a patch-constant function.
std::string patchAdapterName(std::string_view function);

/// What an adapter's parameter holds a value for. The stream of the second and third is an array of them.
/// The last three are the vertices of a geometry stage's output streams after the first.
enum class PortRate : uint8_t { Single, InputVertices, OutputVertices, Primitive, Stream1, Stream2, Stream3 };

inline constexpr uint32_t kMaxVertexStreams = 4;

constexpr PortRate rateOfVertexStream(uint32_t stream) {
    return stream == 0 ? PortRate::Single : static_cast<PortRate>(static_cast<uint32_t>(PortRate::Primitive) + stream);
}
constexpr uint8_t vertexStreamOf(PortRate rate) {
    return rate < PortRate::Stream1 ? 0 : static_cast<uint8_t>(rate) - static_cast<uint8_t>(PortRate::Primitive);
}

/// The name of an adapter's parameter and of its stream, such as `in.vertex.COLOR0`.
std::string portName(bool isOutput, PortRate rate, std::string_view semantic);
PortRate rateOfPort(std::string_view name);

/// Spells a semantic in upper case and with its index, so that `TexCoord` and `TEXCOORD0` are equal.
std::string canonicalSemantic(std::string_view semantic);

}  // namespace spvmix::ir
