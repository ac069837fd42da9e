// The Vulkan device that programs run on.
#pragma once

#include <spvmix/c/mixer.h>
#include <vulkan/vulkan_core.h>

/// A device of ours, or the host's.
typedef struct spvmix_device spvmix_device;

/// Bytes that a function gave.
typedef struct spvmix_bytes {
    const uint8_t* data;
    size_t size;
} spvmix_bytes;

/// Frees them.
SPVMIX_API void spvmix_bytes_destroy(spvmix_bytes* bytes);

/// A Vulkan 1.2 or later device, and a queue that can draw and dispatch. This structure never grows.
typedef struct spvmix_device_handles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;  ///< Used only by calls that say that they submit or wait.
    uint32_t queue_family;
} spvmix_device_handles;

/// The memory that one buffer or one image needs.
typedef struct spvmix_memory_request {
    VkMemoryRequirements requirements;
    VkBuffer buffer;  ///< One of these two is set. The runtime binds it to the memory.
    VkImage image;
    VkMemoryPropertyFlags properties;  ///< Host-visible memory must be mapped, and stay so until it is released.
    spvmix_bool needs_device_address;
} spvmix_memory_request;

/// A stretch of device memory.
typedef struct spvmix_memory_range {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void* mapped;  ///< The byte at `offset`, if the memory is host-visible.
    void* token;   ///< The allocator's own, such as a VmaAllocation.
} spvmix_memory_range;

/// What a host can lend besides its device.
typedef struct spvmix_adopt_options {
    size_t struct_size;
    /// What the host gave to vkCreateDevice. If it is null, all that the physical device has counts as enabled.
    const VkDeviceCreateInfo* created_with;
    VkPipelineCache pipeline_cache;  ///< It must outlive every object of ours. By default the runtime has its own.
    /// Both or neither. Several threads may call them at once. By default the runtime divides large blocks itself.
    VkResult (*allocate)(void* context, const spvmix_memory_request* request, spvmix_memory_range* range);
    void (*deallocate)(void* context, const spvmix_memory_range* range);
    void* context;
    spvmix_release release;  ///< If not null, it gets `context` once that is no longer needed.
} spvmix_adopt_options;

/// For a device that spvmix creates.
typedef struct spvmix_device_options {
    size_t struct_size;
    const char* const* instance_extensions;  ///< Both lists are enabled besides what spvmix needs.
    size_t instance_extension_count;
    const char* const* device_extensions;
    size_t device_extension_count;
    spvmix_bool validation;  ///< Turns on the validation layer, with synchronisation validation.
    uint32_t reserved;
} spvmix_device_options;

/// Uses the host's device, which must outlive every object of ours.
SPVMIX_API spvmix_status spvmix_device_adopt(const spvmix_device_handles* handles, const spvmix_adopt_options* options,
                                             spvmix_device** device, spvmix_diagnostics** diagnostics);

/// Makes a Vulkan 1.3 device: a GPU if there is one, and otherwise a software driver.
SPVMIX_API spvmix_status spvmix_device_create(const spvmix_device_options* options, spvmix_device** device,
                                              spvmix_diagnostics** diagnostics);

/// Frees the handle. The device lasts as long as anything that was made on it.
SPVMIX_API void spvmix_device_destroy(spvmix_device* device);

/// For the host's own Vulkan calls. The device owns the result.
SPVMIX_API const spvmix_device_handles* spvmix_device_get_handles(const spvmix_device* device);

/// As `spvmix_mixer_link`, but the program does without the optional features that the device lacks.
SPVMIX_API spvmix_status spvmix_device_link(const spvmix_device* device, const spvmix_mixer* mixer,
                                            const spvmix_composition* composition, const spvmix_link_options* options,
                                            spvmix_program** program, spvmix_diagnostics** diagnostics);

/// The content of the pipeline cache, for the host to store until its next run.
SPVMIX_API spvmix_status spvmix_device_save_pipeline_cache(const spvmix_device* device, spvmix_bytes** saved,
                                                           spvmix_diagnostics** diagnostics);

/// Adds saved bytes to the cache. It gives 0, and does nothing, if they are damaged or from another device or driver.
SPVMIX_API spvmix_bool spvmix_device_load_pipeline_cache(const spvmix_device* device, const void* bytes, size_t size);

/// The validation layer's messages since the last call, each ended by a line feed.
SPVMIX_API spvmix_status spvmix_device_take_messages(const spvmix_device* device, char** text,
                                                     spvmix_diagnostics** diagnostics);
