// JSON as a composition of the sample mixins, and as the files that may hold one: parameters and manifests.
#include <spvmix/pack.h>

#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"
#include "tools/variants/plan.h"

namespace spvmix::fuzz {
namespace {

void readAsOtherJson(std::string_view input) {
    isAccepted(parseEffectParameters(input, "Fuzz.json"));
    isAccepted(EffectValue::parse(input));
    Diagnostics errors;
    tools::readManifest("Fuzz.json", input, {}, errors);
    checkDiagnostics(errors);
}

bool runComposition(std::string_view input) {
    readAsOtherJson(input);
    const Result<Composition> parsed = parseComposition(input, "Fuzz.json");
    if (!isAccepted(parsed)) return false;
    const std::string json = toJson(*parsed);
    const Result<Composition> again = parseComposition(json);
    promise(again && toJson(*again) == json, "a composition can be written and read back");

    // Kept between inputs, or compiling the samples would take all the time.
    static const ShaderLibrary library(sampleOptions());
    if (!links(library, library.expandEffects(*parsed))) return false;
    promise(isAccepted(ShaderMixer(library).explain(*parsed)), "what links can be explained");
    return true;
}

Inputs compositionSeeds() {
    Inputs seeds = textsWith({"\": "});
    std::erase_if(seeds, [](const std::string& text) { return !text.starts_with('{'); });
    return seeds;
}

}  // namespace

const Target kCompositions = {"compositions", runComposition, compositionSeeds, mutateText};

}  // namespace spvmix::fuzz
