// An SkSL program, from text to a valid module.
#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

bool runSksl(std::string_view input) {
    // A fork, so that the built-in shaders are compiled once.
    static const ShaderLibrary shared(confinedOptions());
    const std::unique_ptr<ShaderLibrary> library = shared.fork();
    library->setSource("Fuzz.sksl", input);
    return linksAndStores(*library, library->load("Fuzz.sksl"));
}

Inputs skslSeeds() {
    Inputs seeds;
    for (const std::string& text : textsWith({" main("})) seeds.push_back(withoutHeader(text));
    return seeds;
}

}  // namespace

const Target kSksl = {"sksl", runSksl, skslSeeds, mutateText};

}  // namespace spvmix::fuzz
