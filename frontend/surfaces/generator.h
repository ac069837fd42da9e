// Turns surfaces into compositions, and describes and checks blocks, templates and surfaces for the library.
#pragma once

#include "frontend/surfaces/surface_resolver.h"

namespace spvmix::frontend::surfaces {

/// Every pass is linked and checked, since the passes share a layout.
Result<ShaderDescription> generate(const SourcePart& surface, SurfaceResolver& resolver);
Result<ShaderDescription> generate(const Surface& surface, SurfaceResolver& resolver);

/// The composition of that pass, or of the first if `pass` is empty.
Result<Composition> choosePass(const Result<ShaderDescription>& surface, const std::string& pass);

Result<TemplateDescription> describeTemplate(const std::string& name, std::span<const NamedText> settings,
                                             SurfaceResolver& resolver);
Result<BlockDescription> describeBlock(const std::string& name, SurfaceResolver& resolver);

/// Checks each surface and block of a file, and each template with its default settings.
Diagnostics checkParts(const File& file, const SourceSnapshot& version, ShaderIndex& shaderIndex);

/// Wraps a fixed template as a provider without settings.
std::shared_ptr<const TemplateProvider> providerOf(std::shared_ptr<const Template> fixedTemplate);

}  // namespace spvmix::frontend::surfaces
