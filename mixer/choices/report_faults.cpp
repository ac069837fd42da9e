// The passes only note which selections have a fault. The message comes from an ordinary link of one of them.
#include "ir/spirv/module_writer.h"
#include "mixer/choices/steps.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

/// The errors of one selection of the set, each with a note that says which it is.
Diagnostics errorsOfExample(Link& link, Condition selections) {
    const Choices& choices = *link.choices;
    const std::vector<uint32_t> example = choices.conditions.example(selections, choices.selectors.size());
    std::vector<SelectorValue> values;
    std::string text;
    for (size_t i = 0; i < example.size(); ++i) {
        values.push_back({choices.selectors[i].key, std::min(example[i], choices.selectors[i].count - 1)});
        if (example[i] != 0) text += fmt::format("'{}' is {}, ", values[i].key, values[i].value);
    }
    const Composition composition = resolveChoices(choices.composition, values);
    LinkOptions options = link.options;
    options.pairing = nullptr;
    Link own(link.arena, link.snapshot, composition, options);
    own.needsCompiler = link.needsCompiler;
    ir::ModuleWriter writer(link.arena);
    runPasses(own, writer);
    std::erase_if(own.diagnostics, [](const Diagnostic& found) { return found.severity != Severity::Error; });
    for (Diagnostic& error : own.diagnostics)
        error.notes.push_back({text.empty()
                                   ? "in the selection in which every selector is 0"
                                   : fmt::format("in the selection in which {}and any other selector 0", text)});
    return std::move(own.diagnostics);
}

/// The selections that show why the link must fail, if it must.
Condition findHopeless(const Choices& choices) {
    if (!choices.valid()) return kAlways;
    for (const LinkedSelector& selector : choices.selectors)
        for (const auto& alternative : selector.picked)
            if (alternative.when && !(alternative.when - choices.faults)) return alternative.when;
    return kNever;
}

}  // namespace

bool reportFaults(Link& link) {
    const Choices& choices = *link.choices;
    const Condition hopeless = findHopeless(choices);
    const bool fails = hopeless || choices.conditions.isExhausted();
    if (!fails && !choices.faults) return true;

    Diagnostics errors =
        errorsOfExample(link, hopeless && !choices.conditions.isExhausted() ? hopeless : choices.faults);
    if (fails && errors.empty()) {
        errors.push_back(makeError(codes::kLinkLimit,
                                   "the choices depend on each other in too many ways, or make too much code",
                                   locate(link, *link.root, choices.selectors[0].origin)));
    }
    if (fails) {
        for (Diagnostic& error : errors) report(link, std::move(error));
    } else if (!errors.empty()) {
        report(link, makeWarning(codes::kFaultySelection,
                                 "some selections do not link, and what they draw is undefined: " + errors[0].message,
                                 errors[0].location, errors[0].notes));
    }
    return !fails;
}

}  // namespace spvmix::mixer
