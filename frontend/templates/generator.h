// What the library asks of blocks, templates and surfaces.
#pragma once

#include "frontend/templates/registry.h"

namespace spvmix::frontend::templates {

/// Every pass is linked and checked, since the passes share a layout.
Result<ShaderDescription> generate(const SourcePart& surface, Registry& registry);
Result<ShaderDescription> generate(const Surface& surface, Registry& registry);

/// The composition of that pass, or of the first if `pass` is empty.
Result<Composition> choosePass(const Result<ShaderDescription>& surface, const std::string& pass);

Result<TemplateDescription> describeTemplate(const std::string& name, std::span<const NamedText> settings,
                                             Registry& registry);
Result<BlockDescription> describeBlock(const std::string& name, Registry& registry);

/// Each surface, each block, and each template with its default settings.
Diagnostics checkParts(const File& file, const Version& version, Outliner& outliner);

/// One that has no settings.
std::shared_ptr<const TemplateProvider> providerOf(std::shared_ptr<const Template> fixedTemplate);

}  // namespace spvmix::frontend::templates
