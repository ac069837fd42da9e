// What a shader was made from. The dialect that parses it says so, and every later step asks this and not its name.
#pragma once

#include <spvmix/reflection.h>

#include <cstdint>
#include <string_view>

namespace spvmix::ir {

enum class ShaderKind : uint8_t {
    Mixin,      // An SDSL `shader`.
    PlainHlsl,  // A whole HLSL file: see fragment/plain_hlsl.h.
    Sksl,       // An SkSL program.
    Block,      // A block as it is written, or the defaults of a block's or a template's fields: see fragment/blocks.h.
    BlockCaller,  // Runs a block in one stage. Its only call that is no `base` call enters the block.
    Pass,         // Empty. A composition that starts with it is a pass of a surface.
};

/// The method that a plain HLSL file is given for one of its entry points.
struct Adapter {
    std::string_view method;
    Stage stage = Stage::Vertex;
    std::string_view function;  // The one that it calls.
};

}  // namespace spvmix::ir
