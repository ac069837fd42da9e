#include <spvmix/c/vulkan/device.h>
#include <spvmix/device_link.h>

#include "capi/call.h"
#include "capi/handles.h"
#include "capi/vulkan/handles.h"

namespace spvmix::capi {
namespace {

struct OwnedBytes : spvmix_bytes {
    std::vector<std::byte> content;
};

class CallersAllocator final : public MemoryAllocator {
public:
    CallersAllocator(const spvmix_adopt_options& options, std::shared_ptr<void> context)
        : options_(options), context_(std::move(context)) {}

    VkResult allocate(const MemoryRequest& request, MemoryRange& range) override {
        const spvmix_memory_request asked{request.requirements, request.buffer, request.image, request.properties,
                                          request.needsDeviceAddress};
        spvmix_memory_range given{};
        const VkResult result = options_.allocate(options_.context, &asked, &given);
        range = {given.memory, given.offset, given.mapped, given.token};
        return result;
    }

    void release(const MemoryRange& range) override {
        const spvmix_memory_range given{range.memory, range.offset, range.mapped, range.token};
        options_.deallocate(options_.context, &given);
    }

private:
    spvmix_adopt_options options_;
    std::shared_ptr<void> context_;
};

spvmix_device* newDevice(const Device& device) {
    const DeviceHandles& handles = device.handles();
    return new spvmix_device{device,
                             {handles.getInstanceProcAddr, handles.instance, handles.physicalDevice, handles.device,
                              handles.queue, handles.queueFamily}};
}

std::vector<std::string> extensionsOf(const char* const* texts, size_t count, const char* name) {
    std::vector<std::string> names;
    for (const char* text : arrayOf(texts, count, name)) names.emplace_back(textOf(text, name));
    return names;
}

}  // namespace

spvmix_bytes* newBytes(std::vector<std::byte> content) {
    auto* owned = new OwnedBytes{{}, std::move(content)};
    owned->data = reinterpret_cast<const uint8_t*>(owned->content.data());
    owned->size = owned->content.size();
    return owned;
}

std::span<const std::byte> contentOf(const void* bytes, size_t size) {
    return arrayOf(static_cast<const std::byte*>(bytes), size, "bytes");
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

void spvmix_bytes_destroy(spvmix_bytes* bytes) {
    delete static_cast<OwnedBytes*>(bytes);
}

spvmix_status spvmix_device_adopt(const spvmix_device_handles* handles, const spvmix_adopt_options* options,
                                  spvmix_device** device, spvmix_diagnostics** diagnostics) {
    if (device) *device = nullptr;
    return guard(diagnostics, [&](Call& call) {
        const spvmix_adopt_options given = optionsOf(options);
        std::shared_ptr<void> context = holdContext(given.context, given.release);
        auto& result = resultAt(device, "device");
        if (!given.allocate != !given.deallocate)
            throw InvalidArgument("set both 'allocate' and 'deallocate', or neither");
        HostServices services{.pipelineCache = given.pipeline_cache};
        if (given.allocate) services.allocator = std::make_shared<CallersAllocator>(given, std::move(context));
        const spvmix_device_handles& host = required(handles, "handles");
        if (!host.get_instance_proc_addr || !host.instance || !host.physical_device || !host.device)
            throw InvalidArgument("of the 'handles', only the queue may be null");
        result = newDevice(call.take(Device::adopt({host.get_instance_proc_addr, host.instance, host.physical_device,
                                                    host.device, host.queue, host.queue_family},
                                                   given.created_with, services)));
    });
}

spvmix_status spvmix_device_create(const spvmix_device_options* options, spvmix_device** device,
                                   spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(device, "device");
        const spvmix_device_options given = optionsOf(options);
        result = newDevice(call.take(Device::create(
            {given.validation != 0,
             extensionsOf(given.instance_extensions, given.instance_extension_count, "instance_extensions"),
             extensionsOf(given.device_extensions, given.device_extension_count, "device_extensions")})));
    });
}

void spvmix_device_destroy(spvmix_device* device) {
    delete device;
}

const spvmix_device_handles* spvmix_device_get_handles(const spvmix_device* device) {
    return device ? &device->handles : nullptr;
}

spvmix_status spvmix_device_link(const spvmix_device* device, const spvmix_mixer* mixer,
                                 const spvmix_composition* composition, const spvmix_link_options* options,
                                 spvmix_program** program, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(program, "program");
        std::vector<UsedSource> sources;
        Program linked =
            call.take(linkFor(required(device, "device").value, required(mixer, "mixer").value,
                              required(composition, "composition").value, linkOptionsOf(options, sources)));
        result = new spvmix_program{std::move(linked), std::move(sources)};
    });
}

spvmix_status spvmix_device_save_pipeline_cache(const spvmix_device* device, spvmix_bytes** saved,
                                                spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(saved, "saved");
        result = newBytes(call.take(required(device, "device").value.savePipelineCache()));
    });
}

spvmix_bool spvmix_device_load_pipeline_cache(const spvmix_device* device, const void* bytes, size_t size) {
    bool isLoaded = false;
    guard(nullptr, [&] { isLoaded = required(device, "device").value.loadPipelineCache(contentOf(bytes, size)); });
    return isLoaded;
}

spvmix_status spvmix_device_take_messages(const spvmix_device* device, char** text, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(text, "text");
        std::string lines;
        for (const std::string& message : required(device, "device").value.takeMessages()) lines += message + '\n';
        result = newText(lines);
    });
}
