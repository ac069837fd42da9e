#include "tests/families/library.h"

namespace spvmix::test {
namespace {

struct Materials : ChoiceLibrary {
    static std::vector<Composition> withLayers(std::initializer_list<std::string> lists) {
        std::vector<Composition> materials;
        for (const std::string& list : lists) materials.push_back(layers(list));
        return materials;
    }
    Family familyOf(std::initializer_list<std::string> lists) const {
        return valueOf(makeFamily(library, withLayers(lists)));
    }
    static size_t layerCount(const Family& family) { return family.composition().slots.at(0).elements.size(); }
};

TEST_CASE_FIXTURE(Materials, "families: a missing layer does not double those after it, and their keys are mapped") {
    const Family family = familyOf({"'Cloned', 'Plain<1>', 'Reads'", "'Cloned', 'Hoists<1>', 'Plain<2>', 'Reads'"});
    CHECK(layerCount(family) == 4);
    CHECK(family.selectors().size() == 2);
    CHECK(checkAllSelections(library, family) == 4);
    const Selection selection = valueOf(family.select(layers("'Cloned', 'Plain<2>', 'Reads'")));
    REQUIRE(selection.keys.size() == 1);
    CHECK(selection.keys[0].own == "Part.Amount.layers[1]");
    CHECK(selection.keys[0].inFamily == "Part.Amount.layers[2]");
}

TEST_CASE_FIXTURE(Materials, "families: arrays get the fewest elements that hold every order") {
    CHECK(layerCount(familyOf({"'Cloned', 'Reads'", "'Moves', 'Reads'"})) == 2);
    CHECK(layerCount(familyOf({"'Cloned', 'Reads'", "'Moves', 'Reads'", "'Moves', 'Cloned', 'Reads'"})) == 3);
    CHECK(layerCount(familyOf({"'Cloned', 'Moves'", "'Moves', 'Reads'", "'Reads', 'Cloned'"})) == 4);
    CHECK(layerCount(familyOf({"'Plain<1>', 'Reads', 'Plain<2>'", "'Reads', 'Plain<2>'", ""})) == 3);
}

TEST_CASE_FIXTURE(Materials, "families: any materials are selections of their family") {
    constexpr std::array kParts{"Plain<1>", "Plain<2>", "Hoists<1>", "Cloned", "Reads", "Group"};
    for (uint32_t seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        const auto part = [&] { return Composition(kParts.at(random() % kParts.size())); };
        std::vector<Composition> materials(2 + random() % 5, Composition("Root"));
        for (Composition& material : materials) {
            if (random() % 3 == 0) material.mix(part().mixins[0].text());
            if (random() % 3 == 0) material.compose("last", part());
            if (random() % 3 == 0) material.define("UNREAD");
            for (auto count = random() % 5; count > 0; --count)
                material.append("layers", random() % 4 == 0 ? part().mix("Group").append("parts", part()) : part());
        }
        INFO("seed ", seed);
        const Family family = valueOf(makeFamily(library, materials));
        for (const Composition& material : materials) CHECK(checkMaterial(library, family, material, seed < 2));
    }
}

TEST_CASE_FIXTURE(Materials, "families: a macro stays with the mixin that it comes with") {
    const std::vector<Composition> materials{layers("'Cloned'"), layers("'Reads'"),
                                             layers("{'mixins': ['Reads', 'Scaled'], 'macros': {'SCALE': 3}}")};
    CHECK(checkAllSelections(library, valueOf(makeFamily(library, materials))) == 4);
}

TEST_CASE_FIXTURE(Materials, "families: a material that is not covered is told which part is lacking") {
    const Family family = familyOf({"'Cloned', {'mixins': ['Group'], 'compose': {'parts': ['Plain<1>']}}", "'Cloned'"});
    const auto lack = [&](const Composition& material) { return firstError(family.select(material)); };
    CHECK(lack(layers("'Cloned', {'mixins': ['Group'], 'compose': {'parts': ['Plain<2>']}}")) ==
          "not-in-family: the family lacks 'Plain<2>', which is in 'parts[0].layers[1]'");
    CHECK(lack(layers("'Cloned', 'Plain<1>'")) == "not-in-family: the family lacks 'Plain<1>' in 'layers[1]'");
    CHECK(has(lack(layers("'Cloned'").define("X")), "these macros"));
    CHECK(has(lack(layers("'Cloned'").compose("last", "Cloned")), "slot 'last'"));
}

TEST_CASE_FIXTURE(Materials, "families: materials that cannot share a program are named, or sorted apart") {
    std::vector<Composition> materials = withLayers({"'AsFloat', 'Scaled', 'Flat'", "'AsUint', 'Scaled'",
                                                     "'WritesDepth'", "'Reads', 'Scaled'", "'Smooth'", "'Cloned'"});
    for (const size_t scaled : {1U, 3U, 4U}) materials[scaled].define("SCALE", "2");
    materials.emplace_back("Threads<1>");
    const std::string text = toText(makeFamily(library, materials).diagnostics);
    INFO(text);
    CHECK(has(text, "material 1 cannot share a program with material 0: it differs in the type of 'Key'"));
    CHECK(has(text, "material 2 cannot share a program with material 0: it differs in the outputs of its pixel stage"));
    CHECK(has(text, "material 3 cannot share a program with material 0: it differs in the macros that 'Scaled' reads"));
    CHECK(has(text, "material 4 cannot share a program with the others: the alternatives need 'Scaled'"));
    CHECK(!has(text, "material 5"));
    CHECK(has(text, "material 6 cannot share a program with material 0: it differs in having a vertex stage"));

    std::vector<std::vector<size_t>> sorted;
    for (const FamilyMembers& found : valueOf(sortIntoFamilies(library, materials))) sorted.push_back(found.materials);
    CHECK(sorted == std::vector<std::vector<size_t>>{{0, 5}, {1, 3, 4}, {2}, {6}});
    CHECK(firstError(sortIntoFamilies(library, withLayers({"'Reads'", "'Abstract'"}))).starts_with("abstract-call"));
}

}  // namespace
}  // namespace spvmix::test
