// Draws the scene to a file. It links only spvmix::vulkan and the mixer.
//
//     spvmix build samples/scene/manifest.json -o scene.pack
//     spvmix_scene scene.pack samples/scene/layout.json scene.ppm
#include <cstdio>
#include <exception>
#include <fstream>
#include <sstream>

#include "samples/scene/scene.h"

namespace {

using namespace spvmix;
using scene::require;
using scene::Scene;

HostLayout readLayout(const std::string& path) {
    std::ostringstream text;
    if (!(text << std::ifstream(path, std::ios::binary).rdbuf()))
        throw std::runtime_error("cannot read " + path + "\n");
    return require(parseHostLayout(text.str(), path));
}

void writePicture(const std::string& path, std::span<const std::byte> texels) {
    std::ofstream file(path, std::ios::binary);
    file << "P6 " << Scene::kWidth << ' ' << Scene::kHeight << " 255\n";
    for (size_t at = 0; at < texels.size(); at += 4) file.write(reinterpret_cast<const char*>(&texels[at]), 3);
    if (!file.flush()) throw std::runtime_error("cannot write " + path + "\n");
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 4) {
        std::fputs("usage: spvmix_scene SCENE.pack LAYOUT.json OUT.ppm\n", stderr);
        return 2;
    }
    const auto fragments = require(loadFragments(arguments[1]));
    const ShaderMixer mixer(*fragments);
    const Device device = require(Device::create());
    Scene scene(device, mixer, readLayout(arguments[2]));
    scene.waitForPipelines();
    require(device.submit([&](Frame& frame) { scene.record(frame); }));
    writePicture(arguments[3], require(scene.picture().read(device)));
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
