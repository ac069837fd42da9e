// Traces rays into the bindless materials, and writes the PNG file that the argument names, or rays.png.
#include "samples/bindless_materials.h"
#include "samples/material_system.h"

int main(int argumentCount, char** arguments) {
    const spvmix::Device device = sample::check(spvmix::Device::create());
    return sample::save(sample::traceBindless(device, 800, 360), argumentCount > 1 ? arguments[1] : "rays.png");
}
