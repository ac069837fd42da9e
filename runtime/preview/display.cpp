// The material with which a preview shows a bare texture.
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include "runtime/preview/preview.h"

namespace spvmix {
namespace {

constexpr std::string_view kDisplaySource = R"(
shader Display
{
    Texture2D Picture;
    SamplerState Smooth { Filter = MIN_MAG_MIP_LINEAR; };

    stream float4 Position : POSITION;
    stream float2 Uv : TEXCOORD0;
    stream float4 Clip : SV_Position;
    stream float4 Target : SV_Target0;

#if HAS_CAMERA
    float4x4 WorldViewProjection;
    void VSMain() { streams.Clip = mul(streams.Position, WorldViewProjection); }
#else
    void VSMain() { streams.Clip = streams.Position; }
#endif

    void PSMain()
    {
        int2 square = (int2)streams.Clip.xy / 8;
        float3 chequer = (square.x + square.y) % 2 == 0 ? 0.4 : 0.6;
        float4 colour = Picture.Sample(Smooth, streams.Uv);
        streams.Target = float4(lerp(chequer, colour.rgb, colour.a), 1);
    }
};
)";

}  // namespace

Program runtime::linkDisplay(bool hasCamera) {
    ShaderLibrary library;
    library.setSource("Display.sdsl", kDisplaySource);
    return require(ShaderMixer(library).link(Composition("Display").define("HAS_CAMERA", hasCamera ? "1" : "0")));
}

Result<LiveProgram> Preview::display(const Texture& texture, bool hasCamera) const {
    using runtime::require;
    return runtime::attemptResult([&] {
        LiveProgram program(
            require(Pipeline::create(state_->device, runtime::linkDisplay(hasCamera), pipelineState())));
        require(program.parameters().set("Display.Picture", texture));
        return program;
    });
}

}  // namespace spvmix
