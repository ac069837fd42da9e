#include "frontend/dialects/hlsl/entry_points.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "frontend/dialects/hlsl/codes.h"
#include "frontend/syntax/namespaces.h"
#include "frontend/syntax/parts.h"
#include "ir/fragment/semantic.h"
#include "ir/types/stage_traits.h"
#include "support/diagnostics.h"

namespace spvmix::frontend::hlsl {
namespace {

using ast::Kind;
using ast::Node;

struct StageNames {
    Stage stage;
    std::string_view defaultEntry;
    std::array<std::string_view, 3> words;
};

/// A file that has no other entry point starts these stages with the function of the default name.
constexpr std::array<StageNames, 3> kStages{{
    {Stage::Vertex, "MainVS", {"vs", "vertex", "vert"}},
    {Stage::Fragment, "MainPS", {"ps", "pixel", "fragment"}},
    {Stage::Compute, "MainCS", {"cs", "compute", "comp"}},
}};

constexpr auto kOtherStages = std::to_array<std::pair<std::string_view, Stage>>({
    {"hs", Stage::TessControl},
    {"hull", Stage::TessControl},
    {"ds", Stage::TessEval},
    {"domain", Stage::TessEval},
    {"gs", Stage::Geometry},
    {"geometry", Stage::Geometry},
    {"as", Stage::Task},
    {"amplification", Stage::Task},
    {"ms", Stage::Mesh},
    {"mesh", Stage::Mesh},
    {"raygeneration", Stage::RayGeneration},
    {"anyhit", Stage::AnyHit},
    {"closesthit", Stage::ClosestHit},
    {"miss", Stage::Miss},
    {"intersection", Stage::Intersection},
    {"callable", Stage::Callable},
});

std::optional<Stage> stageNamed(std::string_view word) {
    for (const auto& [name, stage] : kOtherStages) {
        if (name == word) return stage;
    }
    for (const StageNames& names : kStages) {
        if (std::find(names.words.begin(), names.words.end(), word) != names.words.end()) return names.stage;
    }
    return std::nullopt;
}

/// The text of an attribute's only argument. Empty if the function lacks the attribute.
std::string_view argumentOf(const Node& function, std::string_view name) {
    const Node* attribute = findAttribute(function, name);
    return attribute && attribute->childCount == 1 ? ast::WithArguments(*attribute).argument(0).text : "";
}

std::optional<Stage> attributedStage(const Node& function) {
    if (const std::string_view word = argumentOf(function, "shader"); !word.empty()) return stageNamed(word);
    if (findAttribute(function, "numthreads"))
        return findAttribute(function, "outputtopology") ? Stage::Mesh : Stage::Compute;
    if (findAttribute(function, "maxvertexcount")) return Stage::Geometry;
    if (findAttribute(function, "patchconstantfunc")) return Stage::TessControl;
    return findAttribute(function, "domain") ? std::optional(Stage::TessEval) : std::nullopt;
}

std::optional<Stage> evidentStage(const EntryFunction& entry) {
    const Node& function = *entry.function;
    for (const Leaf& leaf : entry.leaves) {
        const ir::SystemValue value = leaf.isOutput ? ir::parseSemantic(leaf.semantic).systemValue : ir::SystemValue();
        if (value == ir::SystemValue::Position) return Stage::Vertex;
        if (value >= ir::SystemValue::Target && value <= ir::SystemValue::Coverage) return Stage::Fragment;
    }
    for (const StageNames& names : kStages) {
        const std::string_view letters = names.defaultEntry.substr(4);
        if (function.text.starts_with(letters) || function.text.ends_with(letters)) return names.stage;
    }
    return std::nullopt;
}

class EntryFinder {
public:
    EntryFinder(ast::Nodes declarations, Reporter& reporter) : reporter_(reporter) {
        for (const Node* node : declarations) {
            if (node->is(Kind::Struct) || node->is(Kind::Typedef)) types_[node->text].push_back(node);
            if (node->is(Kind::Function) && ast::Function{*node}.body()) functions_.push_back(node);
        }
    }

    std::vector<EntryFunction> run(const HlslOptions& options) {
        const std::vector<std::string>& requests = options.entries;
        for (const std::string& request : requests) addRequested(request);
        if (requests.empty()) addMarked(options.profile.starts_with("lib"));
        if (!options.likeDxc) addDefaults(!requests.empty());
        if (const EntryFunction* hull = find(Stage::TessControl)) addPatchFunction(*hull->function);
        return std::move(entries_);
    }

private:
    /// A library has every function with a `shader` attribute. Any other file has those of stages without a default.
    void addMarked(bool isLibrary) {
        for (const Node* function : functions_) {
            const std::optional<Stage> stage = stageNamed(argumentOf(*function, "shader"));
            const auto isIts = [&](const StageNames& names) { return names.stage == stage; };
            if (stage && (isLibrary || std::none_of(kStages.begin(), kStages.end(), isIts)))
                add(entryOf(*function, *stage));
        }
    }

    void addDefaults(bool hasRequests) {
        const bool hasCompute = find(Stage::Compute) != nullptr;
        const bool hasMesh = find(Stage::Mesh) != nullptr || find(Stage::Task) != nullptr;
        for (const StageNames& names : kStages) {
            const bool fits = (!hasRequests || hasCompute == (names.stage == Stage::Compute)) &&
                              !(hasMesh && names.stage == Stage::Vertex);
            const Node* function = fits && !find(names.stage) ? functionNamed(names.defaultEntry) : nullptr;
            if (function) entries_.push_back(entryOf(*function, names.stage));
        }
    }

    // The link reports one that is missing.
    void addPatchFunction(const Node& hull) {
        const Node* function = functionNamed(argumentOf(hull, "patchconstantfunc"));
        if (!function) return;
        entries_.push_back(entryOf(*function, Stage::TessControl));
        entries_.back().isPatchFunction = true;
    }

    EntryFunction entryOf(const Node& function, Stage stage) {
        return {stage, &function, flattenSignature(function, stage, types_, reporter_)};
    }

    const EntryFunction* find(Stage stage) const {
        const auto found = std::find_if(entries_.begin(), entries_.end(),
                                        [&](const EntryFunction& entry) { return entry.stage == stage; });
        return found == entries_.end() ? nullptr : &*found;
    }

    const Node* functionNamed(std::string_view name) {
        const Node* found = nullptr;
        for (const Node* function : functions_) {
            if (function->text != ast::withoutQualifier(name)) continue;
            if (function->text != name && fmt::format("{}{}", ast::spaceOf(*function), function->text) != name)
                continue;
            if (found) refuse(function->location, fmt::format("entry point {} cannot be overloaded", inQuotes(name)));
            found = function;
        }
        return found;
    }

    void addRequested(std::string_view request) {
        const size_t equals = request.find('=');
        const std::string_view name = request.substr(equals + 1);
        const Node* function = functionNamed(name);
        if (!function) return refuseUnknown(name);

        const bool isBare = equals == std::string_view::npos;
        std::optional<Stage> stage = isBare ? attributedStage(*function) : stageNamed(request.substr(0, equals));
        EntryFunction entry = entryOf(*function, stage.value_or(Stage::Vertex));
        if (isBare && !stage) stage = evidentStage(entry);
        if (!stage) {
            return refuse(function->location, fmt::format("the stage of entry point '{0}' is unknown; ask for "
                                                          "'vs={0}', 'ps={0}' or 'cs={0}'",
                                                          name));
        }
        entry.stage = *stage;
        add(std::move(entry));
    }

    void add(EntryFunction entry) {
        const Node& function = *entry.function;
        if (!added_.emplace(&function, entry.stage).second) return;
        const bool isOfRays = (maskOf(entry.stage) & ir::kRayStages) != 0;
        if (isOfRays && stageNamed(argumentOf(function, "shader")) != entry.stage) {
            return refuse(function.location,
                          fmt::format("{} needs the 'shader' attribute of its stage", inQuotes(function.text)));
        }
        const EntryFunction* rival = isOfRays ? nullptr : find(entry.stage);
        if (!rival) return entries_.push_back(std::move(entry));
        refuse(function.location, fmt::format("{} and {} are entry points of one stage",
                                              inQuotes(rival->function->text), inQuotes(function.text)));
    }

    void refuseUnknown(std::string_view name) {
        std::vector<std::string_view> names;
        names.reserve(functions_.size());
        for (const Node* function : functions_) names.push_back(function->text);
        refuse(kFileStart, fmt::format("the file has no function {} to be an entry point", inQuotes(name)));
        suggestClosest(reporter_.latest(), name, names);
    }

    void refuse(ir::Location location, std::string message) {
        reporter_.error(hlsl_codes::kInvalidEntry, location, std::move(message));
    }

    Reporter& reporter_;
    TypeNodes types_;
    std::vector<const Node*> functions_;
    std::vector<EntryFunction> entries_;
    std::set<std::pair<const Node*, Stage>> added_;
};

}  // namespace

std::vector<EntryFunction> findEntryFunctions(ast::Nodes declarations, const HlslOptions& options, Reporter& reporter) {
    return EntryFinder(declarations, reporter).run(options);
}

}  // namespace spvmix::frontend::hlsl
