// The C API with the Vulkan runtime. It needs Vulkan's headers, but the library does not link the loader.
// Besides the rules of <spvmix/spvmix.h>, any thread may use a device, a builder or a pipeline, and several may bind
// one live program or use one scope, each with a frame of its own.
#pragma once

#include <spvmix/c/vulkan/device.h>
#include <spvmix/c/vulkan/frame.h>
#include <spvmix/c/vulkan/parameters.h>
#include <spvmix/c/vulkan/pipeline.h>
#include <spvmix/c/vulkan/reloader.h>
#include <spvmix/c/vulkan/resources.h>
#include <spvmix/spvmix.h>
