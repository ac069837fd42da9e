#include "mixer/explain/explain_choices.h"

#include <fmt/core.h>

#include "mixer/choices/choices.h"
#include "mixer/explain/facts.h"

namespace spvmix::mixer {

namespace {

std::string summaryOf(const Composition& alternative) {
    std::string text;
    const auto add = [&](const std::string& part) { text.append(text.empty() ? "" : ", ").append(part); };
    for (const Composition::Mixin& mixin : alternative.mixins)
        add(mixin.choice ? fmt::format("what '{}' picks", mixin.choice->key) : mixin.text());
    for (const Composition::Slot& slot : alternative.slots) add("slot " + slot.name);
    for (const Composition::Macro& macro : alternative.macros) add("#define " + macro.name);
    return text.empty() ? "nothing" : text;
}

}  // namespace

std::string explainChoices(Link& link) {
    if (!link.choices) return {};
    std::string text = "\nChoices: the other sections show all alternatives together\n";
    std::unordered_map<const Choice*, bool> isShown;
    for (ChoiceNode& node : link.choices->nodes) {
        for (const auto& listed : node.listed) {
            const Choice* choice = listed.value->choice.get();
            if (!choice || std::exchange(isShown[choice], true)) continue;
            const std::string source = choice->from.empty()                    ? "a uniform"
                                       : choice->from == Choice::kFromConstant ? "a specialisation constant"
                                                                               : "from " + choice->from;
            text += fmt::format("  {} ({}), in {}\n", choice->key, source, labelOf(link, node));
            for (size_t i = 0; i < choice->alternatives.size(); ++i)
                text += fmt::format("    {}: {}\n", i, summaryOf(choice->alternatives[i]));
        }
    }
    return text;
}

}  // namespace spvmix::mixer
