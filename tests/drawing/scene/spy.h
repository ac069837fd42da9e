// Counts the calls that reach the driver, or keeps them from it.
#pragma once

#include "runtime/vulkan/device_state.h"

namespace spvmix::test {

struct CallCounts {
    size_t pipelineBinds = 0;
    size_t setBindCalls = 0;
    size_t setsBound = 0;
    size_t pushes = 0;
    size_t descriptorWrites = 0;
    size_t draws = 0;
};

/// The functions of a device, for a test to replace.
inline runtime::Gpu& functionsOf(const Device& device) {
    return const_cast<runtime::Gpu&>(*device.state()->gpu);
}

/// For as long as it lives, counts what one thread records on a device. There can be one at a time.
class CommandSpy {
public:
    /// Unless `forwards` is set, no command reaches the driver.
    CommandSpy(const Device& device, bool forwards);
    ~CommandSpy();
    CommandSpy(const CommandSpy&) = delete;
    CommandSpy& operator=(const CommandSpy&) = delete;

    /// The counts since the last call.
    static CallCounts take();

private:
    runtime::Functions& functions_;
};

}  // namespace spvmix::test
