#include "tools/variants/surfaces.h"

#include <fmt/core.h>
#include <spvmix/describe.h>

#include <algorithm>

#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/os/files.h"
#include "tools/codes.h"

namespace spvmix::tools {
namespace {

/// A keyword that a comment or the manifest lists keeps what they say, which may be fewer values.
void addKeywords(const std::vector<Keyword>& keywords, BuildTarget& subject) {
    for (const Keyword& keyword : keywords) {
        const auto isListed = [&](const Axis& axis) { return axis.name == keyword.name; };
        if (std::any_of(subject.axes.begin(), subject.axes.end(), isListed)) continue;
        const bool isSwitch = keyword.values.empty();
        subject.axes.push_back({.name = keyword.name,
                                .kind = isSwitch ? Axis::Kind::Switch : Axis::Kind::Macro,
                                .count = isSwitch ? 2 : keyword.values.size(),
                                .labels = keyword.values,
                                .place = subject.place});
    }
}

}  // namespace

std::optional<Result<ShaderDescription>> SurfacePlanner::describe(const BuildTarget& subject) {
    if (subject.composition || subject.isHlsl()) return std::nullopt;
    // The scan spares all other files a parse, which an up-to-date build would not otherwise need.
    if (!subject.file.empty() && disk_.countSurfaces(subject.file) == 0) return std::nullopt;
    if (!library_) library_.emplace(options_.library, disk_);
    return library_->open(subject.input()).describeSurface(subject.load.macros);
}

void SurfacePlanner::noteOthers(const BuildTarget& subject, Diagnostics& warnings) {
    if (!library_ || disk_.countSurfaces(subject.file) < 2) return;
    const auto surfaces = library_->open(subject.input()).surfaces(subject.load.macros);
    for (const frontend::DeclaredSurface& surface : surfaces) {
        if (surfaces.size() == 1 || surface.name == stemOf(subject.file)) continue;
        warnings.push_back(
            makeWarning(codes::kSurfaceNotBuilt,
                        fmt::format("surface '{}' is not built; give it a file of its name, or list it in a manifest",
                                    surface.fullName),
                        surface.place));
    }
}

bool SurfacePlanner::add(const BuildTarget& subject, Plan& plan, Diagnostics& errors) {
    const std::optional<Result<ShaderDescription>> described = describe(subject);
    if (!described) return false;
    if (!*described) {
        appendNew(errors, described->diagnostics);
        return true;
    }
    const ShaderDescription& shader = **described;
    plan.descriptions.push_back({subject.name, toJson(shader)});
    for (const ShaderDescription::Pass& pass : shader.passes) {
        BuildTarget& added = plan.subjects.emplace_back(subject);
        added.load.pass = selectorOf(shader, pass);
        added.name += "." + added.load.pass;
        addKeywords(shader.keywords, added);
    }
    return true;
}

}  // namespace spvmix::tools
