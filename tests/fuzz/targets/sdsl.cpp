// SDSL with its blocks, templates and surfaces, or plain HLSL if it has such an entry point, from text to a valid
// module.
#include <spvmix/surface.h>

#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

bool linksEveryPass(ShaderLibrary& library, const std::string& surface) {
    const Result<ShaderDescription> description = library.describe(surface);
    if (!isAccepted(description)) return false;
    bool areLinked = true;
    for (const ShaderDescription::Pass& pass : description->passes) areLinked &= links(library, {pass.composition});
    return areLinked;
}

bool runSdsl(std::string_view input) {
    LibraryOptions options = confinedOptions();
    // Any edit may change the length, so the options get their turns too.
    options.debugInfo = input.size() % 5 == 0;
    if (input.size() % 7 == 0) options.layout = BufferLayout::Scalar;
    ShaderLibrary library(options);

    if (mentions(input, {"MainVS", "MainPS", "MainCS"})) {
        library.setSource("Fuzz.hlsl", input);
        return links(library, library.load("Fuzz.hlsl"));
    }
    library.setSource("Fuzz.sdsl", input);
    checkDiagnostics(library.check("Fuzz.sdsl"));
    bool isLinked = false;
    for (const std::string& name : namesAfter("surface ", input)) isLinked |= linksEveryPass(library, name);
    Inputs roots = namesAfter("effect ", input);
    if (roots.empty()) roots = namesAfter("shader ", input);
    for (const std::string& name : roots) isLinked |= links(library, library.load(name));
    return isLinked;
}

Inputs sdslSeeds() {
    Inputs seeds;
    for (const std::string& text : textsWith({"shader ", "surface ", "MainVS", "MainPS", "MainCS"})) {
        if (mentions(text, {"{"}) && !mentions(text, {" main("})) seeds.push_back(withoutHeader(text));
    }
    return seeds;
}

}  // namespace

const Target kSdsl = {"sdsl", runSdsl, sdslSeeds, mutateText};

}  // namespace spvmix::fuzz
