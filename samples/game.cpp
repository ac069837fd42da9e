// A shipped game: it links only spvmix::mixer, and composes a material that its pack has never seen.
//
//     spvmix_game FRAGMENTS.pack OUT.spv
#include <spvmix/pack.h>
#include <spvmix/shader_mixer.h>

#include <cstdio>
#include <fstream>

namespace {

int fail(const spvmix::Diagnostics& diagnostics) {
    std::fputs(spvmix::toText(diagnostics).c_str(), stderr);
    return 1;
}

// New keys, new semantics and a new arrangement need no compiler. Only the mixins must be in the pack.
spvmix::Composition mossyStone() {
    using spvmix::Composition;
    Composition colour("Multiply");
    colour.append("factors", "SampleTexture<Stone.Colour, TEXCOORD0>")
        .append("factors", "SampleTexture<Moss.Colour, TEXCOORD3>");
    Composition material("ForwardShading");
    material.append("layers", Composition("AlbedoLayer").compose("source", colour))
        .append("layers", Composition("RoughnessLayer").compose("source", "Parameter<Stone.Roughness>"))
        .append("reflectors", "Ggx")
        .append("lights", "PointLights<4>")
        .append("lights", "PointLights<4>");
    return material;
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3) {
        std::fputs("usage: spvmix_game FRAGMENTS.pack OUT.spv\n", stderr);
        return 2;
    }
    const auto fragments = spvmix::loadFragments(arguments[1]);
    if (!fragments) return fail(fragments.diagnostics);
    const spvmix::ShaderMixer mixer(**fragments);
    const spvmix::Result<spvmix::Program> program = mixer.link(mossyStone());
    if (!program) return fail(program.diagnostics);

    for (const spvmix::Resource& resource : program->reflection().resources)
        std::printf("binding %u: %s\n", resource.binding, std::string(resource.key).c_str());
    const std::span<const uint32_t> words = program->words();
    std::ofstream file(arguments[2], std::ios::binary);
    file.write(reinterpret_cast<const char*>(words.data()), static_cast<std::streamsize>(words.size_bytes())).flush();
    if (!file) std::perror(arguments[2]);
    return file ? 0 : 1;
}
