// Resolves a template's name and settings to its passes and points, whether it is in source or a host's provider.
#pragma once

#include "frontend/surfaces/blocks.h"
#include "frontend/surfaces/settings.h"

namespace spvmix::frontend::surfaces {

struct ConfiguredTemplate {
    SourcePart source;
    std::string name;  // With its namespace.
    std::vector<TemplateSetting> settings;
    std::shared_ptr<const Template> content;
    std::map<std::string, std::vector<TypedField>> points;

    // What other settings would give.
    std::vector<std::string> omittedPoints;
    std::vector<PassStep> omittedSteps;

    /// Reports an error and returns false unless the template has this point. A point that the settings omit still
    /// counts.
    bool requirePoint(const std::string& point, const Origin& origin, SurfaceResolver& resolver) const;
};

/// Applies settings to the template of that name. Returns nothing after errors. `origin` is where `asker` names it.
std::optional<ConfiguredTemplate> configure(const std::string& name, std::span<const GivenSetting> given,
                                            const SourcePart& asker, const Origin& origin, SurfaceResolver& resolver);
std::optional<ConfiguredTemplate> configure(const SourcePart& source, std::span<const GivenSetting> given,
                                            SurfaceResolver& resolver);

/// `step` is a Step.
PassStep readStep(const SourcePart& owner, const ast::Node& step, SurfaceResolver& resolver);
/// Replaces any tag of that name.
void setTag(std::vector<NamedText>& tags, NamedText tag);

}  // namespace spvmix::frontend::surfaces
