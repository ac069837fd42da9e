#include <cstdlib>

#include "tests/families/library.h"

namespace spvmix::test {
namespace {

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: only the chosen stage overrides run, in the chosen order") {
    CHECK(checkAll(layers("{'oneOf': ['Hoists<1>', 'Hoists<2>']}, {'oneOf': ['Hoists<1>', 'Replaces', null]}")) == 6);
    CHECK(checkAll(layers("{'oneOf': ['Cloned', null]}, {'oneOf': ['Cloned', 'Shared']}")) == 4);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: only the chosen initialisers and discards run") {
    CHECK(checkAll(layers("{'oneOf': ['Counts<1>', 'Discards', null]}, {'oneOf': ['Waits<2>', null]}")) == 6);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: a stream that only another selection takes still starts at zero") {
    CHECK(checkAll(layers("{'oneOf': ['Sometimes', null]}, {'oneOf': ['Moves', null]}, 'Reads'")) == 4);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: an index counts the elements that are there") {
    CHECK(checkAll(
              layers("{'mixins': ['First'], 'compose': {'parts': [{'oneOf': ['Plain<1>', null]}, 'Plain<2>']}}")) == 2);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: calls of different selections make no cycle") {
    CHECK(checkAll(layers("{'oneOf': ['ShadeLights', 'LightShades', null]}")) == 3);
    CHECK(checkAll(layers("{'oneOf': ['ShadeLights', null]}, {'oneOf': ['LightShades', null]}")) == 3);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: they nest, share selectors, and bring slots and macros") {
    CHECK(checkAll(parse(R"({'mixins': ['Root'], 'compose': {
        'last': {'key': 'Kind', 'oneOf': [null, {'oneOf': ['Plain<1>', {'mixins': ['Scaled'], 'macros': {'SCALE': 5}}]}]},
        'layers': [{'mixins': ['Group', {'key': 'Kind', 'oneOf': [{'compose': {'parts': ['Plain<3>']}}, null]}],
                    'compose': {'parts': ['Plain<4>', 'Scaled']}}]}})")) == 3);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: a later choice can settle a shared selector") {
    const Composition shared = layers(
        "{'key': 'K', 'oneOf': ['Cloned', 'Cloned', null]}, {'key': 'K', 'oneOf': ['Plain<1>', 'Plain<2>', 'Reads']}");
    CHECK(checkAll(shared) == 3);
    CHECK(firstError(valueOf(link(shared)).select(layers("'Cloned', 'Reads'"))).starts_with("not-in-family"));
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: each alternative is in the module once") {
    const Family family = valueOf(link(layers("{'oneOf': ['Hoists<1>', 'Plain<1>']}, {'oneOf': ['Hoists<1>', null]}")));
    const std::span<const std::byte> bytes = std::as_bytes(family.program().words());
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (const char* name : {"Hoists.Shade", "Plain.Apply", "Root.PSMain"}) {
        CHECK(text.find(name) != std::string_view::npos);
        CHECK(text.find(name) == text.rfind(name));
    }
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: a selector can be a constant, a stream or a row of a buffer") {
    CHECK(checkAll(layers("{'from': 'constant', 'oneOf': ['Hoists<1>', 'Counts<2>', null]}")) == 3);

    const auto ownPixel = [&](const std::string& list) { return draw(valueOf(link(layers(list))).program()); };
    const auto withTable = [&](const std::string& list) { return valueOf(link(layers(list).mix("Table"))).program(); };
    const Program byStream = withTable("{'from': 'Material', 'oneOf': ['Plain<1>', 'Hoists<2>']}");
    CHECK(draw(byStream, "stream.MATERIAL=0") == ownPixel("'Plain<1>'"));
    CHECK(draw(byStream, "stream.MATERIAL=1") == ownPixel("'Hoists<2>'"));
    const Program byRow = withTable(
        "{'from': 'Pick', 'oneOf': ['Plain<1>', 'Hoists<2>']}, {'from': 'Pick', 'oneOf': [null, 'Waits<3>', "
        "'Cloned']}");
    checkValid(byRow);
    const std::string rows = "buffer.Rows=((0, 2), (1, 1)), ";
    CHECK(draw(byRow, rows + "stream.MATERIAL=0") == ownPixel("'Plain<1>', 'Cloned'"));
    CHECK(draw(byRow, rows + "stream.MATERIAL=1") == ownPixel("'Hoists<2>', 'Waits<3>'"));
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: they reach through a geometry stage") {
    library.setSource("Relay.sdsl", R"(shader Relay : Root {
        [maxvertexcount(3)] void GSMain(triangle Input corners[3], inout TriangleStream<Output> strip) {
            for (int i = 0; i < 3; ++i) { streams = corners[i]; streams.Early += 2; Deform(); strip.Append(streams); }
        } };)");
    CHECK(checkAll(layers("{'oneOf': ['Hoists<1>', 'Attribute', null]}, {'oneOf': ['Reads', null]}").mix("Relay")) ==
          6);
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: one hit shader serves many materials") {
    library.setSource("Hits.sdsl", R"(shader Hits : Root {
        struct Payload { uint Hash; };
        StructuredBuffer<uint> Kinds;
        uint Kind() { return Kinds[InstanceID()]; }
        [shader("closesthit")] void Hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
            streams.Early = 1; PSMain(); payload.Hash = streams.Pixel.x;
        }
        [shader("anyhit")] void Test(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
            streams.Early = 1; PSMain();
        } };)");
    const Composition hits =
        layers("{'from': 'Kind', 'oneOf': ['Hoists<1>', 'Discards', 'Waits<2>', null]}").mix("Hits");
    const Program program = valueOf(ShaderMixer(library).link(hits));
    checkValid(program);
    REQUIRE(program.reflection().resources.size() == 1);
    CHECK(program.reflection().resources[0].stages == (maskOf(Stage::ClosestHit) | maskOf(Stage::AnyHit)));
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: what no selection can use is an error, and a faulty selection a warning") {
    const Result<Family> never = link(layers("{'oneOf': ['Plain<1>', 'Abstract']}"));
    CHECK(firstError(never).starts_with("abstract-call"));
    CHECK(has(toText(never.diagnostics), "'Choice.layers[0]' is 1"));

    const Result<Family> some = link(layers("{'mixins': ['Abstract', {'oneOf': ['Supplies', null]}]}"));
    REQUIRE(some);
    CHECK(has(toText(some.diagnostics), "[faulty-selection]"));
    CHECK(checkAllSelections(library, *some) == 1);
    CHECK(has(toText(link(layers("{'oneOf': ['Plain<1>', 'Typo']}")).diagnostics), "test.json:1:"));
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: what a pipeline can have only one way is refused") {
    const auto errorOf = [&](const std::string& list) { return firstError(link(layers(list).mix("Table"))); };
    CHECK(errorOf("{'oneOf': ['WritesDepth', null]}") == "choice-conflict: only some selections write 'SV_Depth'");
    CHECK(errorOf("{'oneOf': ['Flat', 'Smooth']}") ==
          "choice-conflict: the selections interpolate 'LEVEL' differently");
    CHECK(errorOf("{'oneOf': ['Scaled', {'mixins': ['Scaled'], 'macros': {'SCALE': 2}}]}")
              .starts_with("choice-conflict"));
    CHECK(has(firstError(link(parse("{'oneOf': ['Threads<1>', 'Threads<2>']}"))), "attributes of 'CSMain' differ"));
    CHECK(errorOf("{'from': 'Nowhere', 'oneOf': ['Cloned', null]}").starts_with("bad-selector"));
    CHECK(has(errorOf("{'from': 'Circular', 'oneOf': ['Moves', null]}"), "itself depends"));
    CHECK(errorOf("{'key': 'K', 'oneOf': ['Cloned', null]}, {'key': 'K', 'oneOf': ['Reads']}")
              .starts_with("bad-selector"));
}

TEST_CASE_FIXTURE(ChoiceLibrary, "choices: they are written as they were read") {
    const std::string json =
        toJson(layers("{'key': 'K', 'from': 'constant', 'oneOf': [null, {'oneOf': ['A<1>', 'B']}]}"));
    CHECK(has(json, "\"from\": \"constant\""));
    CHECK(toJson(valueOf(parseComposition(json))) == json);
    CHECK(has(firstError(parseComposition(R"({"oneOf": []})")), "one or more alternatives"));
    CHECK(has(firstError(parseComposition(R"({"oneOf": ["A"], "compose": {}})")), "a choice has"));
}

class PartGenerator {
public:
    explicit PartGenerator(uint32_t seed) : random(seed) {}

    Composition root() {
        Composition root("Root");
        if (below(2) == 0) root.mixins.insert(root.mixins.begin() + below(2), choice(2).mixins[0]);
        for (uint32_t count = 2 + below(3); count > 0; --count) root.append("layers", node(0));
        return root.compose("last", node(1));
    }

    std::mt19937 random;

private:
    uint32_t below(uint32_t bound) { return static_cast<uint32_t>(random() % bound); }

    Composition choice(uint32_t depth) {
        Choice made;
        for (uint32_t count = 2 + below(2); count > 0; --count)
            made.alternatives.push_back(below(4) == 0 ? Composition() : node(depth + 1));
        return oneOf(std::move(made));
    }

    Composition node(uint32_t depth) {
        constexpr std::array kParts{"Plain<1>",   "Plain<2>",  "Hoists<1>", "Hoists<2>", "Hoists<3>",   "Replaces",
                                    "Cloned",     "Shared",    "Counts<1>", "Counts<2>", "Waits<3>",    "Reads",
                                    "WritesHalf", "Sometimes", "Moves",     "Attribute", "ShadeLights", "Supplies"};
        if (depth < 2 && below(3) != 0) return choice(depth);
        Composition made(kParts.at(below(kParts.size())));
        if (depth < 2 && below(2) == 0) made.mixins.insert(made.mixins.begin() + below(2), choice(depth).mixins[0]);
        if (depth < 2 && below(3) == 0)
            made.mix(below(2) == 0 ? "Group" : "First").append("parts", node(depth + 1)).append("parts", "Plain<5>");
        return made;
    }
};

// SPVMIX_MODEL_SEEDS=N runs N seeds.
TEST_CASE_FIXTURE(ChoiceLibrary, "choices: random selections of random parts draw what their own programs draw") {
    const char* setting = std::getenv("SPVMIX_MODEL_SEEDS");
    const uint32_t seeds = setting ? static_cast<uint32_t>(std::stoul(setting)) : 12;
    for (uint32_t seed = 0; seed < seeds; ++seed) {
        PartGenerator generator(seed);
        const Composition composition = generator.root();
        const std::string input = fmt::format("seed {}\n{}", seed, toJson(composition));
        INFO(input);
        const Family family = valueOf(link(composition));
        checkValid(family.program());
        for (int i = 0; i < 4; ++i) CHECK(checkMaterial(library, family, randomSelection(family, generator.random)));
    }
}

}  // namespace
}  // namespace spvmix::test
