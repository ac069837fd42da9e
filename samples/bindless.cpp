// Draws a ball of six bindless materials to the PNG file that the argument names, or to bindless.png.
#include "samples/bindless_materials.h"
#include "samples/material_system.h"

int main(int argumentCount, char** arguments) {
    const spvmix::Device device = sample::check(spvmix::Device::create());
    return sample::save(sample::drawBindless(device, 640), argumentCount > 1 ? arguments[1] : "bindless.png");
}
