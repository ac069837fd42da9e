// Turns the values in a header into the content of one resource. A null `content` stands for an unlisted resource.
#pragma once

#include <spvmix/device.h>

#include "runtime/parameters/literal.h"
#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {

/// Whether it is `(bits=(...))`, which lists raw 32-bit words. Those are exact where a 64-bit number is not.
bool listsBits(const Literal& literal, const Resource& resource);

/// The elements of a buffer or the texels of a texture, with their offsets. `format` is null for a storage buffer.
std::vector<Leaf> readElements(const Literal& literal, const Resource& resource, const Format* format);

Texture makeTexture(const Device& device, const Resource& resource, const Literal* content, bool isCompared);
/// An input attachment always has the size of the target.
Texture makeAttachment(const Device& device, const Resource& resource, const Literal* content, VkExtent2D size);
/// An unlisted buffer has room for what is `expected`.
Buffer makeBuffer(const Device& device, const Resource& resource, const Literal* content, const Literal* expected);
SamplerState makeSampler(const Resource& resource, const Literal* content);

/// `(x, y, z)`, or fewer numbers with `missing` for the rest.
std::array<uint32_t, 3> readTriple(const Literal& literal, uint32_t missing);

}  // namespace spvmix::runtime
