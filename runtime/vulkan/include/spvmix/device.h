// The Vulkan device that programs run on, with its buffers, textures and frames.
#pragma once

#include <spvmix/diagnostic.h>
#include <spvmix/memory_allocator.h>
#include <spvmix/reflection.h>
#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

namespace runtime {
struct BufferObject;
struct DeviceState;
struct FrameState;
struct TextureObject;
}  // namespace runtime

/// A Vulkan 1.2 or later device, and a queue that can draw and dispatch.
struct DeviceHandles {
    PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;  ///< Used only by calls that say that they submit or wait.
    uint32_t queueFamily = 0;
};

/// Options for a device that spvmix creates. The extensions are enabled besides those that spvmix needs.
struct DeviceOptions {
    /// Turns on the validation layer, with synchronisation validation. See Device::takeMessages.
    bool validation = false;
    std::vector<std::string> instanceExtensions;
    std::vector<std::string> deviceExtensions;
};

/// What a host can lend besides its device.
struct HostServices {
    /// By default the runtime takes large blocks of memory, and divides them itself.
    std::shared_ptr<MemoryAllocator> allocator;
    /// It must outlive every object of ours, and allow use by several threads. By default the runtime has its own.
    VkPipelineCache pipelineCache = VK_NULL_HANDLE;
};

class Frame;
class ParameterScope;

/// A shared reference to a device. Every member may be called from any thread.
class Device {
public:
    /// Makes a Vulkan 1.3 device: a GPU if there is one, and otherwise a software driver such as lavapipe.
    static Result<Device> create(const DeviceOptions& options = {});
    /// Uses the host's device, which must outlive every object of ours. `createdWith` is what the host gave to
    /// vkCreateDevice. Without it, every feature and extension of the physical device counts as enabled.
    static Result<Device> adopt(const DeviceHandles& handles, const VkDeviceCreateInfo* createdWith = nullptr,
                                const HostServices& services = {});

    /// The handles, for the host's own Vulkan calls.
    const DeviceHandles& handles() const;
    /// The physical device's.
    std::string name() const;
    /// Whether an extension, or a feature that a program can need, is enabled. Vulkan's names apply: "shaderFloat64".
    bool has(std::string_view feature) const;

    /// For tools: lets `record` fill a command buffer of ours, runs it on the queue and waits for it.
    Diagnostics submit(const std::function<void(Frame&)>& record) const;

    /// The content of the pipeline cache, for the host to store until its next run.
    Result<std::vector<std::byte>> savePipelineCache() const;
    /// Adds what `savePipelineCache` gave to the cache. Returns false, and does nothing, if the bytes are damaged or
    /// come from another device or driver.
    bool loadPipelineCache(std::span<const std::byte> saved) const;

    /// Takes the validation layer's messages since the last call.
    std::vector<std::string> takeMessages() const;
    /// How many Vulkan objects of ours exist.
    size_t objectCount() const;

    /// For spvmix's own use.
    explicit Device(std::shared_ptr<runtime::DeviceState> state) : state_(std::move(state)) {}
    const std::shared_ptr<runtime::DeviceState>& state() const { return state_; }

private:
    std::shared_ptr<runtime::DeviceState> state_;
};

/// Keeps alive whatever one command buffer uses. Have one for each command buffer in flight, and destroy it or begin it
/// again only when that has finished on the device. For one thread at a time.
class Frame {
public:
    /// Makes a frame, which has no command buffer until `begin`.
    explicit Frame(const Device& device);
    ~Frame();
    Frame(Frame&&) noexcept;
    Frame& operator=(Frame&&) noexcept;

    /// Lets go of the previous frame's objects, and records the uploads of textures made since the last frame.
    /// `commands` must be recording, outside a render pass, and be submitted before frames that begin later.
    void begin(VkCommandBuffer commands);
    /// Like `begin`, but leaves the uploads to another frame. So `commands` may be inside a render pass, and be
    /// submitted in any order, after a frame that has begun with `begin`.
    void beginSecondary(VkCommandBuffer commands);
    /// The one given to the last `begin`.
    VkCommandBuffer commands() const;

    /// Until the next `begin`, programs take the scope's group from the scope, and not from their own parameters.
    /// It replaces a scope of the same group.
    void use(const ParameterScope& scope);
    /// Ends that early.
    void stopUsing(const ParameterScope& scope);
    /// Until the next `begin`, `set` is what programs bind for their PipelineState::hostSets entry of this number.
    void use(uint32_t number, VkDescriptorSet set, std::span<const uint32_t> dynamicOffsets = {});

    /// By default LiveProgram::bind records everything, as the host may have bound things of its own in between. With
    /// this it records only what differs from the last bind, in this frame and in later ones. The host must then call
    /// `forgetBinds` after it has bound a pipeline or set, pushed constants or executed secondary command buffers.
    void skipRepeatedBinds(bool skips = true);
    /// Makes the next bind record everything.
    void forgetBinds();

    /// For spvmix's own use.
    runtime::FrameState& state() const { return *state_; }

private:
    std::unique_ptr<runtime::FrameState> state_;
};

/// A shared reference to a buffer.
class Buffer {
public:
    /// A buffer in host-visible memory, fit for any use. A `Buffer<T>` or `RWBuffer<T>` needs a `texelFormat`.
    static Result<Buffer> create(const Device& device, std::span<const std::byte> content,
                                 VkFormat texelFormat = VK_FORMAT_UNDEFINED);
    /// Refers to the host's storage buffer, or its texel buffer view. The host keeps them alive.
    static Buffer wrap(const VkDescriptorBufferInfo& range);
    static Buffer wrap(VkBufferView view, VkFormat texelFormat);
    /// Refers to the host's top-level structure, for a `RaytracingAccelerationStructure`.
    static Buffer wrapScene(VkAccelerationStructureKHR structure);

    /// The Vulkan buffer, or null for a wrapped view.
    VkBuffer handle() const;
    /// For `vk::RawBufferLoad`. Zero for the host's buffers, and unless the device is known to have
    /// `bufferDeviceAddress`.
    VkDeviceAddress address() const;
    /// The mapped memory. Empty for the host's buffers.
    std::span<std::byte> bytes() const;

    /// For spvmix's own use.
    const std::shared_ptr<const runtime::BufferObject>& state() const { return state_; }

private:
    explicit Buffer(std::shared_ptr<const runtime::BufferObject> state) : state_(std::move(state)) {}
    std::shared_ptr<const runtime::BufferObject> state_;
};

/// Whether a picture or a texture program gets mips, and what those average.
enum class Mips : uint8_t {
    None,
    Linear,  ///< The bytes, which is right for data such as normals and roughness.
    Srgb,    ///< The light that the bytes stand for, which is right for colours.
};

/// The format, size and uses of an image.
struct TextureDescription {
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    VkExtent3D size{1, 1, 1};
    TextureShape shape = TextureShape::Plane;
    bool isLayered = false;
    uint32_t layers = 1;  ///< Of a cube, six for each cube.
    uint32_t mips = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
};

/// A shared reference to an image and its view.
class Texture {
public:
    /// `texels` holds each mip in turn, with its layers in turn; or one texel, which fills the texture; or nothing,
    /// for zeros. The next Frame::begin uploads it. A texture that is more than sampled stays in the general layout.
    static Result<Texture> create(const Device& device, const TextureDescription& description,
                                  std::span<const std::byte> texels = {});
    /// Refers to the host's view, which the host keeps alive, and in `layout` whenever a program uses it.
    static Texture wrap(VkImageView view, VkImageLayout layout, const TextureDescription& description = {});

    /// The description that the texture was created or wrapped with.
    const TextureDescription& description() const;
    /// A view of every mip and layer.
    VkImageView view() const;
    /// Rises whenever a texture program draws it. Zero until then, and for every other texture.
    uint64_t revision() const;

    /// For tools: waits for the queue, and returns the first mip of any texture but the host's.
    Result<std::vector<std::byte>> read(const Device& device) const;

    /// For spvmix's own use.
    const std::shared_ptr<const runtime::TextureObject>& state() const { return state_; }

private:
    friend class TextureProgram;
    explicit Texture(std::shared_ptr<const runtime::TextureObject> state) : state_(std::move(state)) {}
    std::shared_ptr<const runtime::TextureObject> state_;
};

}  // namespace spvmix
