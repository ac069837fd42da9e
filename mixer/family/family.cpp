#include <fmt/core.h>

#include "ir/spirv/module_writer.h"
#include "mixer/choices/choices.h"
#include "mixer/family/link_family.h"
#include "mixer/family/match.h"
#include "mixer/state/codes.h"
#include "mixer/state/names.h"
#include "mixer/state/passes.h"
#include "support/diagnostics.h"

namespace spvmix {

/// Conditions are ids in `tests`.
struct Family::Content {
    /// A key that ends with a node's path.
    struct Key {
        std::string text;
        size_t stemSize = 0;
        uint32_t isPresent = 0;
    };

    /// A node comes after its parent, and an element of an array directly after the one before it.
    struct Place {
        uint32_t parent = 0;
        std::string slot;
        bool isArray = false;
        uint32_t element = 0;
        uint32_t exists = 1;
        std::vector<Key> keys;
    };

    Content(Composition named, Program linked) : composition(std::move(named)), program(std::move(linked)) {}

    Composition composition;
    Program program;
    std::vector<Selector> selectors = selectorsOf(composition);
    mixer::Pattern pattern{composition, selectors};
    ir::Hash pass = mixer::hashOfPass(composition.pass.get());
    std::vector<mixer::Conditions::Test> tests;
    uint32_t links = 1;
    std::vector<Place> places;
};

namespace mixer {

namespace {

void describePlaces(Link& link, Family::Content& content) {
    Choices& choices = *link.choices;
    for (const ChoiceNode& node : choices.nodes) {
        if (node.isRoot()) {
            content.places.emplace_back();
        } else {
            content.places.push_back(
                {node.holder->node->number, node.slot->name.text, node.slot->isArray, node.element, node.exists.id});
        }
    }
    for (NodeMixin* entry : link.entries) {
        if (entry->node->isRoot() || !entry->variables) continue;
        const size_t pathSize = pathOf(*entry->node, link.arena).size();
        for (const LinkedVariable* variable : std::span(entry->variables, entry->fragment->variables.size())) {
            if (!variable || variable->key.empty() || variable->declaration->heap != ir::Heap::None) continue;
            content.places[entry->node->number].keys.push_back(
                {std::string(variable->key), variable->key.size() - pathSize, overlayOf(*entry).ownMembers.id});
        }
    }
    content.links = choices.valid().id;
    content.tests = choices.conditions.tests();
}

std::vector<KeyMapping> mapKeys(const Family::Content& content, std::span<const uint32_t> values) {
    const std::vector<Family::Content::Place>& places = content.places;
    struct OwnPlace {
        bool exists = true;
        bool hasMoved = false;
        uint32_t element = 0;
    };
    std::vector<OwnPlace> own(places.size());
    std::vector<KeyMapping> keys;
    std::string path;
    for (uint32_t at = 1; at < places.size(); ++at) {
        const Family::Content::Place& place = places[at];
        own[at].exists = own[place.parent].exists && isSelected(content.tests, place.exists, values);
        own[at].element = place.element == 0 ? 0 : own[at - 1].element + (own[at - 1].exists ? 1 : 0);
        own[at].hasMoved = own[place.parent].hasMoved || own[at].element != place.element;
        if (!own[at].exists || !own[at].hasMoved || place.keys.empty()) continue;

        path.clear();
        for (uint32_t step = at; step != 0; step = places[step].parent) {
            path.append(".").append(places[step].slot);
            if (places[step].isArray) path.append("[").append(std::to_string(own[step].element)).append("]");
        }
        for (const Family::Content::Key& key : place.keys)
            if (isSelected(content.tests, key.isPresent, values))
                keys.push_back({key.text.substr(0, key.stemSize) + path, key.text});
    }
    // Several parameters may share a key.
    std::ranges::sort(keys, {}, &KeyMapping::inFamily);
    keys.erase(std::unique(keys.begin(), keys.end(), [](auto& a, auto& b) { return a.inFamily == b.inFamily; }),
               keys.end());
    return keys;
}

}  // namespace

ir::Hash hashOfPass(const PassInfo* pass) {
    if (!pass) return 0;
    ir::Hash hash = ir::combine(ir::hashBytes(pass->templateName), ir::hashBytes(pass->name));
    for (const NamedText& entry : pass->state.entries())
        hash = ir::combine(hash, ir::hashBytes(entry.name), ir::hashBytes(entry.value));
    return hash;
}

Result<Family> linkFamily(const ir::FragmentSnapshot& snapshot, const Composition& composition,
                          const LinkOptions& options) {
    ir::Arena arena;
    Link link(arena, snapshot, composition, options);
    ir::ModuleWriter writer(arena);
    if (!runPasses(link, writer)) return {.diagnostics = std::move(link.diagnostics)};
    const auto content = std::make_shared<Family::Content>(nameChoices(composition), makeProgram(link, writer));
    if (link.choices) describePlaces(link, *content);
    return {Family(content), std::move(link.diagnostics)};
}

}  // namespace mixer

Result<Family> Family::link(const FragmentSource& source, const Composition& composition, const LinkOptions& options) {
    return ir::withStack(ir::kCompilerStackBytes,
                         [&] { return mixer::linkFamily(*source.snapshot(), composition, options); });
}

const Composition& Family::composition() const {
    return content_->composition;
}

const Program& Family::program() const {
    return content_->program;
}

std::span<const Selector> Family::selectors() const {
    return content_->selectors;
}

Result<Selection> Family::select(const Composition& material) const {
    const auto refuse = [&](std::string message) -> Result<Selection> {
        const Composition::Origin origin = material.mixins.empty() ? nullptr : material.mixins[0].origin;
        return {.diagnostics = {
                    makeError(mixer::codes::kNotInFamily, std::move(message), origin ? *origin : SourceLocation{})}};
    };
    Result<std::vector<uint32_t>> values = content_->pattern.match(material);
    if (!values) return {.diagnostics = std::move(values.diagnostics)};
    if (mixer::hashOfPass(material.pass.get()) != content_->pass)
        return refuse("the family is for another pass, or another render state");
    if (!mixer::isSelected(content_->tests, content_->links, *values))
        return refuse("the family has all parts of this material, but they do not link together");

    Selection selection{.keys = mixer::mapKeys(*content_, *values), .storage = content_};
    selection.values.reserve(values->size());
    for (size_t i = 0; i < values->size(); ++i) selection.values.push_back({content_->selectors[i].key, (*values)[i]});
    return {std::move(selection)};
}

}  // namespace spvmix
