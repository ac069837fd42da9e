#include "frontend/dialects/hlsl/entry_points.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/dialects/hlsl/codes.h"
#include "frontend/syntax/namespaces.h"
#include "frontend/syntax/parts.h"
#include "ir/fragment/semantic.h"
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

constexpr std::array<StageNames, 3> kStages{{
    {Stage::Vertex, "MainVS", {"vs", "vertex", "vert"}},
    {Stage::Fragment, "MainPS", {"ps", "pixel", "fragment"}},
    {Stage::Compute, "MainCS", {"cs", "compute", "comp"}},
}};

std::optional<Stage> stageNamed(std::string_view word) {
    for (const StageNames& names : kStages) {
        if (std::find(names.words.begin(), names.words.end(), word) != names.words.end()) return names.stage;
    }
    return std::nullopt;
}

std::optional<Stage> evidentStage(const EntryFunction& entry) {
    const Node& function = *entry.function;
    if (const Node* attribute = findAttribute(function, "shader");
        attribute && ast::WithArguments(*attribute).arguments().size() == 1) {
        return stageNamed(ast::WithArguments(*attribute).argument(0).text);
    }
    if (findAttribute(function, "numthreads")) return Stage::Compute;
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
        if (options.likeDxc) return std::move(entries_);
        const bool hasCompute = find(Stage::Compute) != nullptr;
        for (const StageNames& names : kStages) {
            const bool fits = requests.empty() || hasCompute == (names.stage == Stage::Compute);
            const Node* function = fits && !find(names.stage) ? functionNamed(names.defaultEntry) : nullptr;
            if (function) entries_.push_back({names.stage, function, flattenSignature(*function, types_, reporter_)});
        }
        return std::move(entries_);
    }

private:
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

        EntryFunction entry{.function = function, .leaves = flattenSignature(*function, types_, reporter_)};
        const bool isBare = equals == std::string_view::npos;
        const std::optional<Stage> stage = isBare ? evidentStage(entry) : stageNamed(request.substr(0, equals));
        if (!stage) {
            return refuse(function->location, fmt::format("the stage of entry point '{0}' is unknown; ask for "
                                                          "'vs={0}', 'ps={0}' or 'cs={0}'",
                                                          name));
        }
        entry.stage = *stage;
        const EntryFunction* rival = find(*stage);
        if (!rival) return entries_.push_back(std::move(entry));
        if (rival->function == function) return;
        refuse(function->location,
               fmt::format("{} and {} are entry points of one stage", inQuotes(rival->function->text), inQuotes(name)));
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
};

}  // namespace

std::vector<EntryFunction> findEntryFunctions(ast::Nodes declarations, const HlslOptions& options, Reporter& reporter) {
    return EntryFinder(declarations, reporter).run(options);
}

}  // namespace spvmix::frontend::hlsl
