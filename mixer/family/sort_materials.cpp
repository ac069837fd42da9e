// Each material's own link gives facts that a whole family must agree on, which sorts the materials in linear time. A
// group may still fail to link, as its parts meet in new ways. Halving then finds the materials that are to blame.
#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>

#include "ir/spirv/module_writer.h"
#include "mixer/family/link_family.h"
#include "mixer/family/merge.h"
#include "mixer/state/codes.h"
#include "mixer/state/passes.h"
#include "support/diagnostics.h"

namespace spvmix {

namespace mixer {

namespace {

/// One property of a linked material. It is valid while the link is.
struct Fact {
    const char* difference;  // Completes "it differs in", with `{}` for the name.
    std::string_view name;
    ir::Hash subject;
    ir::Hash value;
};

ir::Hash hashOfOutputs(const LinkedStage& stage) {
    ir::Hash hash = 0;
    for (const Port& port : stage.outputs) {
        const ir::SystemValue value = port.stream->semantic.systemValue;
        const bool isHarmless = value == ir::SystemValue::ClipDistance || value == ir::SystemValue::CullDistance ||
                                value == ir::SystemValue::PrimitiveId;
        if (!isHarmless && (port.isBuiltIn() || stage.stage == Stage::Fragment))
            hash += ir::combine(0, port.stream->semantic.identity);
    }
    return hash;
}

std::vector<Fact> factsOf(const Link& link) {
    std::vector<Fact> facts;
    const auto add = [&](const char* difference, std::string_view name, ir::Hash subject, ir::Hash value) {
        facts.push_back({difference, name, ir::combine(ir::hashBytes(difference), subject), value});
    };
    add("its pass or render state", {}, 0, hashOfPass(link.composition.pass.get()));
    for (const LinkedStage& stage : link.stages)
        add("having a {} stage", traitsOf(stage.stage).title, indexOf(stage.stage), stage.exists ? 1 : 0);
    for (const LinkedStage& stage : link.stages) {
        const StageShape& shape = stage.shape;
        add("the attributes of its {} stage", traitsOf(stage.stage).title, indexOf(stage.stage),
            ir::combine(shape.threads[0], shape.threads[1], shape.threads[2], shape.maxVertexCount, shape.instances,
                        shape.outputControlPoints, shape.domain, shape.partitioning, shape.topology,
                        shape.inputVertices, shape.earlyDepthStencil));
        add("the outputs of its {} stage", traitsOf(stage.stage).title, indexOf(stage.stage), hashOfOutputs(stage));
    }
    for (const NodeMixin* entry : link.entries) {
        const ir::Fragment& fragment = *entry->fragment;
        ir::Hash place = entry->instance->shader->identity;
        for (const Node* node = entry->node; !node->isRoot(); node = node->holder->node)
            place = ir::combine(place, node->slot->name.hash, node->element);
        add("the macros that '{}' reads", fragment.self().name.text, place, reinterpret_cast<uintptr_t>(&fragment));
        for (size_t i = 0; entry->variables && i < fragment.variables.size(); ++i) {
            const LinkedVariable* variable = entry->variables[i];
            if (!variable) continue;
            if (!variable->key.empty() && variable->declaration->heap == ir::Heap::None)
                add("the type of '{}'", variable->key, ir::hashBytes(variable->key), variable->type().spirvHash());
            if (variable->semantic.identity && !variable->declaration->isParameter)
                add("the type of semantic '{}'", variable->semanticName, ir::hashBytes(variable->semanticName),
                    variable->type().hash());
        }
    }
    return facts;
}

class MaterialSorter {
public:
    MaterialSorter(const FragmentSource& source, std::span<const Composition> materials, const FamilyOptions& options)
        : snapshot_(source.snapshot()), materials_(materials), options_(options), reasons_(materials.size()) {}

    Result<std::vector<FamilyMembers>> sort() {
        ir::Arena arena;
        for (size_t i = 0; i < materials_.size(); ++i, arena.reset()) addToGroup(i, arena);
        if (hasErrors(diagnostics_)) return {.diagnostics = std::move(diagnostics_)};

        std::vector<FamilyMembers> families;
        std::vector<size_t> refused;
        for (size_t at = 0; at < groups_.size() || !refused.empty(); ++at) {
            Attempt attempt;
            if (at < groups_.size()) absorb(attempt, groups_[at].members);
            if (!refused.empty() && (attempt.family || at >= groups_.size())) absorb(attempt, refused);
            if (!attempt.family) return {.diagnostics = std::move(attempt.diagnostics)};
            diagnostics_.insert(diagnostics_.end(), attempt.diagnostics.begin(), attempt.diagnostics.end());
            std::ranges::sort(attempt.members);
            families.push_back({std::move(*attempt.family), std::move(attempt.members)});
            refused = std::move(attempt.refused);
        }
        return {std::move(families), std::move(diagnostics_)};
    }

    /// Why a material is not in the first family.
    const Diagnostic& reasonFor(size_t material) const { return reasons_[material]; }

private:
    struct Known {
        ir::Hash value;
        size_t material;
    };

    struct Group {
        std::unordered_map<ir::Hash, Known> facts;
        std::vector<size_t> members;
    };

    struct Attempt {
        std::optional<Family> family;
        std::vector<size_t> members;
        std::vector<size_t> refused;
        Diagnostics diagnostics;
    };

    std::string nameOf(size_t material) const {
        return material < options_.names.size() ? fmt::format("'{}'", options_.names[material])
                                                : fmt::format("material {}", material);
    }

    Diagnostic errorAbout(size_t material, std::string_view message) const {
        const std::vector<Composition::Mixin>& mixins = materials_[material].mixins;
        return makeError(codes::kNotInFamily, fmt::format("{} {}", nameOf(material), message),
                         mixins.empty() || !mixins[0].origin ? SourceLocation{} : *mixins[0].origin);
    }

    void addToGroup(size_t material, ir::Arena& arena) {
        if (hasChoices(materials_[material]))
            return diagnostics_.push_back(errorAbout(material, "has choices of its own"));
        Link link(arena, *snapshot_, materials_[material], options_.link);
        ir::ModuleWriter writer(arena);
        if (!runPasses(link, writer)) {
            for (Diagnostic& diagnostic : link.diagnostics) {
                diagnostic.notes.push_back({fmt::format("in {}", nameOf(material))});
                diagnostics_.push_back(std::move(diagnostic));
            }
            return;
        }
        noteMacroReaders(link);
        const std::vector<Fact> facts = factsOf(link);
        const auto agrees = [&](const Group& group) {
            return std::ranges::all_of(facts, [&](const Fact& fact) {
                const auto known = group.facts.find(fact.subject);
                if (known == group.facts.end() || known->second.value == fact.value) return true;
                if (reasons_[material].message.empty()) {
                    reasons_[material] =
                        errorAbout(material, fmt::format("cannot share a program with {}: it differs in {}",
                                                         nameOf(known->second.material),
                                                         fmt::format(fmt::runtime(fact.difference), fact.name)));
                }
                return false;
            });
        };
        const auto found = std::ranges::find_if(groups_, agrees);
        Group& group = found == groups_.end() ? groups_.emplace_back() : *found;
        group.members.push_back(material);
        for (const Fact& fact : facts) group.facts.try_emplace(fact.subject, Known{fact.value, material});
    }

    void noteMacroReaders(const Link& link) {
        for (const NodeMixin* entry : link.entries) {
            const Node& node = *entry->node;
            for (size_t i = 0; entry->position == 0 && node.source && i < node.mixins.size(); ++i) {
                if (!noted_.insert(node.mixins[i]->resolved).second) continue;
                std::unordered_set<const CompiledMixin*> seen;
                for (std::vector<const CompiledMixin*> open{node.mixins[i]}; !open.empty();) {
                    const CompiledMixin& mixin = *open.back();
                    open.pop_back();
                    if (!seen.insert(&mixin).second) continue;
                    open.insert(open.end(), mixin.bases.begin(), mixin.bases.end());
                    for (const ir::MacroRead& macro : mixin.fragment->macros)
                        readers_.emplace(node.source->mixins[i].name, macro.name);
                }
            }
        }
    }

    Result<Family> linkTogether(std::span<const size_t> members) const {
        std::vector<const Composition*> compositions;
        for (const size_t member : members) compositions.push_back(&materials_[member]);
        Result<Family> family =
            linkFamily(*snapshot_, mergeMaterials(compositions, readers_, options_.from), options_.link);
        for (size_t i = 0; family && i < members.size(); ++i)
            if (Result<Selection> selection = family->select(*compositions[i]); !selection)
                return {.diagnostics = std::move(selection.diagnostics)};
        return family;
    }

    /// Adds as many of the candidates as will link with the members so far.
    void absorb(Attempt& attempt, std::span<const size_t> candidates) {
        std::vector<size_t> members = attempt.members;
        members.insert(members.end(), candidates.begin(), candidates.end());
        Result<Family> family = linkTogether(members);
        const auto isBadOption = [](const Diagnostic& found) { return found.code == codes::kBadSelector; };
        if (family) {
            attempt.family = std::move(family.value);
            attempt.members = std::move(members);
            attempt.diagnostics = std::move(family.diagnostics);
        } else if (members.size() == 1 || std::ranges::any_of(family.diagnostics, isBadOption)) {
            attempt = {.diagnostics = std::move(family.diagnostics)};
        } else if (candidates.size() > 1) {
            absorb(attempt, candidates.first(candidates.size() / 2));
            if (attempt.family) absorb(attempt, candidates.subspan(candidates.size() / 2));
        } else {
            attempt.refused.push_back(candidates[0]);
            if (!reasons_[candidates[0]].message.empty()) return;
            const Diagnostic& cause = *std::ranges::find(family.diagnostics, Severity::Error, &Diagnostic::severity);
            reasons_[candidates[0]] =
                errorAbout(candidates[0], "cannot share a program with the others: " + cause.message);
            reasons_[candidates[0]].notes.push_back({"the conflict is here", cause.location});
        }
    }

    std::shared_ptr<const ir::FragmentSnapshot> snapshot_;
    std::span<const Composition> materials_;
    const FamilyOptions& options_;
    std::vector<Group> groups_;
    MacroReaders readers_;
    std::unordered_set<const ir::ResolvedFragment*> noted_;
    Diagnostics reasons_;  // By material.
    Diagnostics diagnostics_;
};

}  // namespace

}  // namespace mixer

Result<std::vector<FamilyMembers>> sortIntoFamilies(const FragmentSource& source,
                                                    std::span<const Composition> materials,
                                                    const FamilyOptions& options) {
    return ir::withStack(ir::kCompilerStackBytes,
                         [&] { return mixer::MaterialSorter(source, materials, options).sort(); });
}

Result<Family> makeFamily(const FragmentSource& source, std::span<const Composition> materials,
                          const FamilyOptions& options) {
    if (materials.empty())
        return {.diagnostics = {makeError(mixer::codes::kNotInFamily, "a family needs at least one material")}};
    mixer::MaterialSorter sorter(source, materials, options);
    Result<std::vector<FamilyMembers>> sorted = ir::withStack(ir::kCompilerStackBytes, [&] { return sorter.sort(); });
    if (!sorted) return {.diagnostics = std::move(sorted.diagnostics)};
    if (sorted->size() == 1) return {sorted->front().family, std::move(sorted.diagnostics)};
    Diagnostics errors;
    for (size_t material = 0; material < materials.size(); ++material)
        if (!std::ranges::binary_search(sorted->front().materials, material))
            errors.push_back(sorter.reasonFor(material));
    return {.diagnostics = std::move(errors)};
}

}  // namespace spvmix
