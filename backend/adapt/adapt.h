// Steps that fit a module to a host's conventions and to its version of Vulkan. A link pays for none of them.
#pragma once

#include <spvmix/target.h>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

/// Carries out `invertY`, `dxPositionW`, `zeroBasedInstance` and `zeroBasedVertex`.
Words adjustBuiltIns(const ParsedModule& module, const TargetOptions& options);

/// Asks the driver to keep infinities, NaNs and the sign of zero, and to fuse no operations.
Words makeFloatsStrict(const ParsedModule& module);

/// Decorates inputs and outputs with their semantics, and descriptors with their HLSL types and counters.
Words addHlslDecorations(const ParsedModule& module, const Reflection& reflection);

/// Gives the variable of each constant buffer, and of the push constants, the name of its block.
Words nameBuffers(const ParsedModule& module);

Result<Words> renameEntryPoints(const ParsedModule& module, std::string_view name);

/// As SPIR-V 1.`minorVersion`, which is older than the module's own.
Result<Words> lowerVersion(const ParsedModule& module, uint32_t minorVersion);

/// An error for each extension that the module needs, and that `options` neither list nor have in their version.
Diagnostics checkExtensions(std::span<const uint32_t> words, const TargetOptions& options);

}  // namespace spvmix::backend
