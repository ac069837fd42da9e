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
    uint64_t elementLayout = 0;
};

/// An array of any length fits an array.
bool fits(const ValueShape& value, const ValueType& type);
bool fits(const GivenResource& given, const Resource& resource);

/// Zero for what holds no bytes.
uint64_t elementLayoutOf(const Resource& resource);

/// The members that programs have read from a constant buffer of the host's.
class KnownMembers {
public:
    void clear() { members_.clear(); }
    /// Adds those of `buffer`. Fails, and adds none, if `given` cannot stand for it or one of them lies elsewhere.
    void add(const ConstantBuffer& buffer, const BufferObject& given, const Gpu& gpu);

private:
    struct Member {
        uint64_t key;
        uint64_t layout;
        uint32_t offset;
        uint32_t size;
    };

    std::vector<Member> members_;
};

std::string describe(const ValueShape& value);
std::string describe(const GivenResource& given);
std::string describe(const Resource& resource);

}  // namespace spvmix::runtime
