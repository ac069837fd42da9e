// The values of a template's settings, and the conditions that read them.
#pragma once

#include "frontend/surfaces/surface_resolver.h"

namespace spvmix::frontend::surfaces {

/// A setting as a `use` gives it, or as a template declares it.
struct GivenSetting {
    NamedText text;
    Origin origin;
};

/// Words as one text. A word that names one of `values` stands for its value.
std::string textOf(ast::Nodes words, std::span<const NamedText> values = {});

/// The one spelling of a value of that setting. Nothing, after an error, if it is none.
std::optional<std::string> settingValue(const TemplateSetting& setting, const GivenSetting& given,
                                        SurfaceResolver& resolver);

/// A value for each of `settings`, in their order. What is wrong in `given` is reported and left out.
std::vector<NamedText> settle(std::string_view templateName, std::span<const TemplateSetting> settings,
                              std::span<const GivenSetting> given, SurfaceResolver& resolver);

/// Every operand is checked, whatever the others are. False after an error.
bool holds(const ast::Node& condition, const SourcePart& owner, std::span<const TemplateSetting> settings,
           std::span<const NamedText> values, SurfaceResolver& resolver);

}  // namespace spvmix::frontend::surfaces
