// Checks whether a value or resource suits what a program declares. Each check names both types when it does not.
#pragma once

#include <spvmix/parameters.h>

#include <optional>
#include <variant>

#include "runtime/vulkan/texture.h"

namespace spvmix::runtime {

/// The type of a value that the host gave.
struct ValueShape {
    Scalar scalar = Scalar::Float;
    uint8_t rows = 1;
    uint8_t columns = 1;
    bool isArray = false;
    size_t count = 1;
};

/// A resource that the host gave.
struct GivenResource {
    std::variant<std::monostate, TextureRef, BufferRef, SamplerState> object;
    /// Of a storage buffer's elements when it was first bound. Under any other its bytes would be misread.
    std::string elementLayout;
};

/// An array of any length fits an array.
bool fits(const ValueShape& value, const ValueType& type);
bool fits(const GivenResource& given, const Resource& resource);

std::string elementLayoutOf(const Resource& resource);

std::string describe(const ValueShape& value);
std::string describe(const GivenResource& given);
std::string describe(const Resource& resource);

}  // namespace spvmix::runtime
