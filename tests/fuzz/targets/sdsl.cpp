// SDSL with its blocks, templates and surfaces, or plain HLSL if it has such an entry point, from text to a valid
// module.
#include <spvmix/surface.h>

#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

/// An endless one takes half a minute under the sanitizers to reach its limit. Loops are for the target `effects`.
bool hasLoopInEffect(std::string_view source) {
    for (size_t at = source.find("effect "); at != std::string_view::npos; at = source.find("effect ", at + 1)) {
        const std::string_view effect = source.substr(at, source.find("shader ", at) - at);
        if (mentions(effect, {"for(", "for (", "while"})) return true;
    }
    return false;
}

std::unique_ptr<ShaderLibrary> libraryFor(std::string_view input) {
    if (mentions(input, {"use Lit", "use Unlit"})) {
        // A fork, so that the sample templates are compiled once.
        static const ShaderLibrary samples(sampleOptions());
        return samples.fork();
    }
    LibraryOptions options = confinedOptions();
    // Any edit may change the length, so the options get their turns too.
    options.debugInfo = input.size() % 5 == 0;
    if (input.size() % 7 == 0) options.layout = BufferLayout::Scalar;
    return std::make_unique<ShaderLibrary>(options);
}

bool linksRoot(const ShaderLibrary& library, const Result<Composition>& root, std::string_view input) {
    return input.size() % 3 == 0 ? linksAndStores(library, root) : links(library, root);
}

bool linksSurfaces(ShaderLibrary& library, std::string_view input) {
    for (const std::string& name : namesAfter("block ", input)) isAccepted(library.describeBlock(name));
    for (const std::string& name : namesAfter("template ", input)) isAccepted(library.describeTemplate(name));
    bool isLinked = false;
    for (const std::string& name : namesAfter("surface ", input)) {
        const Result<ShaderDescription> description = library.describe(name);
        if (!isAccepted(description)) continue;
        for (const ShaderDescription::Pass& pass : description->passes)
            isLinked |= linksRoot(library, {pass.composition}, input);
    }
    return isLinked;
}

bool runSdsl(std::string_view input) {
    if (hasLoopInEffect(input)) return false;
    const std::unique_ptr<ShaderLibrary> library = libraryFor(input);
    if (mentions(input, {"MainVS", "MainPS", "MainCS"})) {
        library->setSource("Fuzz.hlsl", input);
        return linksRoot(*library, library->load("Fuzz.hlsl"), input);
    }
    library->setSource("Fuzz.sdsl", input);
    checkDiagnostics(library->check("Fuzz.sdsl"));
    bool isLinked = linksSurfaces(*library, input);
    Inputs roots = namesAfter("effect ", input);
    if (roots.empty()) roots = namesAfter("shader ", input);
    for (const std::string& name : roots) isLinked |= linksRoot(*library, library->load(name), input);
    return isLinked;
}

Inputs sdslSeeds() {
    // The tests of surfaces build on the first example of docs/templates.md, but for its own surface.
    const std::string example = textsWith({"\ntemplate Flat\n{\n    setting bool AlphaClipping"}).at(0);
    const std::string flat = example.substr(0, example.find("surface "));

    Inputs seeds;
    for (const std::string& text : textsWith({"shader ", "surface ", "MainVS", "MainPS", "MainCS"})) {
        if (!mentions(text, {"{"}) || mentions(text, {" main("}) || hasLoopInEffect(text)) continue;
        const bool needsFlat = mentions(text, {"use Flat", "Place;"}) && !mentions(text, {"block Place"});
        seeds.push_back((needsFlat ? flat : "") + withoutHeader(text));
    }
    return seeds;
}

}  // namespace

const Target kSdsl = {"sdsl", runSdsl, sdslSeeds, mutateText};

}  // namespace spvmix::fuzz
