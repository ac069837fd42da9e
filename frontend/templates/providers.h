// From a template's name and settings to its passes and points, whether it is in source or a host's provider.
#pragma once

#include "frontend/templates/blocks.h"
#include "frontend/templates/settings.h"

namespace spvmix::frontend::templates {

struct ConfiguredTemplate {
    SourcePart source;
    std::string name;  // With its namespace.
    std::vector<TemplateSetting> settings;
    std::shared_ptr<const Template> content;
    std::map<std::string, std::vector<TypedField>> points;

    // What other settings would give.
    std::vector<std::string> omittedPoints;
    std::vector<PassStep> omittedSteps;

    /// False after an error. An omitted point counts.
    bool requirePoint(const std::string& point, const Origin& origin, Registry& registry) const;
};

/// Nothing after errors. `origin` is where `asker` names it.
std::optional<ConfiguredTemplate> configure(const std::string& name, std::span<const GivenSetting> given,
                                            const SourcePart& asker, const Origin& origin, Registry& registry);
std::optional<ConfiguredTemplate> configure(const SourcePart& source, std::span<const GivenSetting> given,
                                            Registry& registry);

/// `step` is a Step.
PassStep readStep(const SourcePart& owner, const ast::Node& step, Registry& registry);
/// Replaces any tag of that name.
void setTag(std::vector<NamedText>& tags, NamedText tag);

}  // namespace spvmix::frontend::templates
