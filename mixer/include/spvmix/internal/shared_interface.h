// Lets a variant build pair the stages of different links.
#pragma once

#include <spvmix/reflection.h>

#include <vector>

namespace spvmix {

/// The bindings, uniforms and varyings on which the stages of one link agree.
struct SharedInterface {
    /// A resource or uniform that code uses, and where the host has to put it.
    struct Use {
        std::string identity;
        std::string key;
        std::string type;
        uint32_t set = 0;  ///< `UINT32_MAX` for push constants.
        uint32_t binding = 0;
        std::string buffer;  ///< Empty for a resource.
        uint32_t offset = 0;
        uint32_t size = 0;
        StageMask stages = 0;
    };

    std::vector<Use> uses;
    /// Names for the streams that the pixel stage takes, and for the uniforms that have a place in a buffer.
    std::vector<std::string> members;
    /// The semantic, type and location of each varying that the vertex stage gives, or the pixel stage takes.
    std::vector<std::string> vertexOutputs;
    std::vector<std::string> pixelInputs;
};

namespace mixer {

struct StagePairing {
    /// `SharedInterface::members` of other links, sorted. Those that this program declares are kept even if unused.
    std::span<const std::string> keep;
    /// If set, receives this link's.
    SharedInterface* shared = nullptr;
};

}  // namespace mixer
}  // namespace spvmix
