// Random inheritance graphs, with choices put into their compositions at random.
#include <spvmix/shader_library.h>

#include <cstdlib>

#include "tests/families/selections.h"
#include "tests/model/generator.h"
#include "tests/model/interpreter.h"
#include "tests/model/spelling.h"

namespace model {
namespace {

using spvmix::Composition;

/// The first alternative of each choice is what was there, so at least one selection links.
struct ChoiceAdder {
    const Graph& graph;
    std::mt19937& random;

    bool chance(uint32_t percent) { return random() % 100 < percent; }

    Composition anyMixin() {
        const size_t index = random() % (graph.shaders.size() - 1);
        const Shader& shader = graph.shaders[index];
        return toComposition({{{index, shader.takesValue ? "1" : "", shader.takesKey ? "Keys.Key0" : ""}}});
    }

    void addTo(Composition& node, size_t firstOptional) {
        for (Composition::Slot& slot : node.slots) {
            const std::vector<Composition> before = slot.elements;
            for (Composition& element : slot.elements) {
                addTo(element, 1);
                if (chance(25)) element = spvmix::oneOf({{element, chance(60) ? Composition() : before.front()}});
            }
        }
        for (size_t i = firstOptional; i < node.mixins.size(); ++i) {
            Composition kept;
            kept.mixins = {node.mixins[i]};
            if (chance(30)) node.mixins[i] = spvmix::oneOf({{kept, chance(50) ? Composition() : anyMixin()}}).mixins[0];
        }
        while (chance(firstOptional > 1 ? 60 : 15)) {
            const auto place = node.mixins.begin() + static_cast<ptrdiff_t>(random() % (node.mixins.size() + 1));
            node.mixins.insert(place, spvmix::oneOf({{Composition(), anyMixin(), anyMixin()}}).mixins[0]);
        }
    }
};

TEST_CASE("a selection of a random composition links and draws as its own composition does") {
    const char* setting = std::getenv("SPVMIX_MODEL_SEEDS");
    const uint32_t seeds = setting ? static_cast<uint32_t>(std::stoul(setting)) : 25;
    for (uint32_t seed = 0; seed < seeds; ++seed) {
        std::mt19937 random(seed);
        std::optional<spvmix::Family> family;
        std::optional<spvmix::ShaderLibrary> library;
        std::string input;
        while (!family) {
            const Graph graph = generate(random);
            if (const Outcome outcome = interpret(graph);
                outcome.verdict != Outcome::Verdict::Draws || outcome.calls < 10)
                continue;
            Composition root = toComposition(graph.root);
            ChoiceAdder{graph, random}.addTo(root, root.mixins.size() + 1);
            library.emplace().setSource("Test.sdsl", toSdsl(graph));
            input = fmt::format("seed {}\n{}{}", seed, toSdsl(graph), toJson(root));
            spvmix::Result<spvmix::Family> linked =
                spvmix::Family::link(*library, root, spvmix::test::kWithVertexStage);
            // An added alternative may link in no selection. Then the error is that of an ordinary link.
            if (!linked)
                CHECK_MESSAGE(toText(linked.diagnostics).find("in the selection in which") != std::string::npos, input,
                              toText(linked.diagnostics));
            if (linked && hasChoices(root)) family = std::move(linked.value);
        }
        INFO(input);
        spvmix::test::checkValid(family->program());
        for (int i = 0, drawn = 0; i < 20; ++i)
            if (spvmix::test::checkMaterial(*library, *family, spvmix::test::randomSelection(*family, random),
                                            drawn < 3))
                ++drawn;
    }
}

}  // namespace
}  // namespace model
