// Descriptions of surfaces, templates and blocks as JSON, for editors and engines that do not link the compiler.
#pragma once

#include <spvmix/surface.h>

namespace spvmix {

/// Writes a surface's passes, properties, keywords and fallback. A pass that has a program has its reflection too.
std::string toJson(const ShaderDescription& shader);
/// Writes a template's settings, passes and points, with what is available before and wanted after each place of a
/// point.
std::string toJson(const TemplateDescription& description);
/// Writes a block's fields, properties and keywords.
std::string toJson(const BlockDescription& block);

/// A few lines for a person: the pass's tags and state, and the blocks that run and those that were dropped.
std::string toText(const ShaderDescription::Pass& pass);

/// Gives the `LoadOptions::pass` that picks `pass` of `shader`: its name, with its template's if an earlier pass has it
/// too.
std::string selectorOf(const ShaderDescription& shader, const ShaderDescription::Pass& pass);

}  // namespace spvmix
