// The libraries that are opened at run time, so that programs start on machines without them.
#pragma once

namespace spvmix::runtime {

/// Never closed: drivers leave threads and exit handlers behind.
class SystemLibrary {
public:
    static SystemLibrary vulkanLoader();
    static SystemLibrary glfw();

    /// Finds a function. Returns null if the library is not installed, or lacks it.
    template <class Pointer>
    Pointer find(const char* function) const {
        return reinterpret_cast<Pointer>(addressOf(function));
    }

private:
    explicit SystemLibrary(void* handle) : handle_(handle) {}
    void* addressOf(const char* function) const;

    void* handle_;
};

}  // namespace spvmix::runtime
