// A file of effects, checked and run with parameters of every kind.
#include <fmt/core.h>

#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

// The names are those that the tests' effects use.
constexpr std::string_view kEffectShaders = R"(
    shader C { float Get() { return 1; } };
    shader D<float X> : C { override float Get() { return X * base.Get(); } };
    shader B<int N> { float Values[N]; };
    shader A {
        compose C s;
        compose C t[];
        stream float4 Colour : SV_Target;
        void PSMain() { streams.Colour = s.Get(); foreach (var each in t) streams.Colour += each.Get(); }
    };)";

constexpr std::string_view kEffectParameters = R"json({
    "P.On": true, "P.Off": false, "P.N": 3, "P.Big": 9223372036854775807, "P.F": 0.5, "P.S": "D<2>", "P.V": [4, 5.5],
    "P.L": ["C", {"mixins": ["C", "D<1>"]}, null, [1, [2]]], "P.Set": {"P.N": -1},
    "P.C": {"mixins": ["A"], "compose": {"s": "C"}, "macros": {"M": "1"}}})json";

bool runEffects(std::string_view input) {
    static const LoadOptions options = {.parameters = *parseEffectParameters(kEffectParameters)};
    ShaderLibrary library(confinedOptions());
    library.setSource("Shaders.sdsl", kEffectShaders);
    library.setSource("Fuzz.sdfx", input);
    checkDiagnostics(library.check("Fuzz.sdfx"));
    bool isRun = false;
    for (const std::string& name : namesAfter("effect ", input)) {
        const Result<Composition> root = library.load(name, options);
        isRun |= static_cast<bool>(root);
        links(library, root);
        for (const std::string& child : namesAfter("child ", input))
            isAccepted(library.load(fmt::format("{}.{}", name, child)));
    }
    return isRun;
}

/// It takes half a minute under the sanitizers to reach the limit of steps, which the tests of effects cover.
bool isPlainlyEndless(std::string_view source) {
    return mentions(source, {"for(;;)", "while (true)", "while(true)"});
}

void mutateEffect(std::string& input, Random& random) {
    std::string changed = input;
    mutateText(changed, random);
    if (!isPlainlyEndless(changed)) input = std::move(changed);
}

Inputs effectSeeds() {
    Inputs seeds;
    for (const std::string& text : textsWith({"mixin ", "params "})) {
        if (mentions(text, {"PSMain", "CSMain"}) || !mentions(text, {";"}) || isPlainlyEndless(text)) continue;
        seeds.push_back(mentions(text, {"effect "}) ? text : "effect Main { using params PKeys;\n" + text + " }");
    }
    return seeds;
}

}  // namespace

const Target kEffects = {"effects", runEffects, effectSeeds, mutateEffect};

}  // namespace spvmix::fuzz
