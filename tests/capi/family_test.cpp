#include "tests/capi/handle.h"
#include "tests/families/library.h"

namespace spvmix::test {
namespace {

using CFamily = Handle<spvmix_family, spvmix_family_destroy>;

CComposition cLayers(const std::string& list) {
    CComposition composition;
    ok(spvmix_composition_parse, toJson(ChoiceLibrary::layers(list)).c_str(), nullptr, composition.out());
    return composition;
}

TEST_CASE("the C API makes families, sorts materials and selects") {
    CMixer mixer;
    ok(spvmix_library_create_mixer, libraryWith(kChoiceShaders), mixer.out());
    const CComposition both = cLayers("'Cloned', 'Plain<1>'"), depth = cLayers("'WritesDepth'"),
                       one = cLayers("'Plain<1>'");
    const std::array<const spvmix_composition*, 3> materials{both, one, depth};
    std::array<uint32_t, 3> numbers{};
    ok(spvmix_mixer_sort_into_families, mixer, materials.data(), materials.size(), nullptr, numbers.data());
    CHECK(numbers == std::array<uint32_t, 3>{0, 0, 1});

    CFamily made, family;
    CHECK(spvmix_mixer_make_family(mixer, materials.data(), 3, nullptr, nullptr, made.out(), nullptr) ==
          SPVMIX_BAD_INPUT);
    CHECK(spvmix_mixer_make_family(mixer, nullptr, 3, nullptr, nullptr, made.out(), nullptr) ==
          SPVMIX_INVALID_ARGUMENT);
    ok(spvmix_mixer_make_family, mixer, materials.data(), size_t{2}, nullptr, nullptr, made.out());
    CComposition composition;
    ok(spvmix_family_composition, made, composition.out());
    ok(spvmix_mixer_link_family, mixer, composition, nullptr, family.out());
    CProgram program;
    ok(spvmix_family_program, family, program.out());
    CText json;
    ok(spvmix_program_reflection_json, program, json.out());
    CHECK(has(static_cast<char*>(json), "Choice.layers[0]"));

    Handle<spvmix_selection, spvmix_selection_destroy> selection;
    CHECK(spvmix_family_select(family, depth, selection.out(), nullptr) == SPVMIX_BAD_INPUT);
    ok(spvmix_family_select, family, one, selection.out());
    family.out();
    REQUIRE(selection->value_count == 1);
    CHECK(std::string(selection->values[0]->key) == "Choice.layers[0]");
    CHECK(selection->values[0]->value == 1);
    REQUIRE(selection->key_count == 1);
    CHECK(std::string(selection->keys[0]->own) == "Part.Amount.layers[0]");
    CHECK(std::string(selection->keys[0]->in_family) == "Part.Amount.layers[1]");
}

TEST_CASE("a family of the C API lists the sources of all its alternatives") {
    CMixer mixer;
    ok(spvmix_library_create_mixer, libraryWith(kChoiceShaders), mixer.out());
    const auto shadersOf = [](const CFamily& family) {
        CProgram program;
        ok(spvmix_family_program, family, program.out());
        std::string listed;
        for (size_t i = 0; i < spvmix_program_source_count(program); ++i)
            listed.append(spvmix_program_sources(program)[i]->shader).append(" ");
        return listed;
    };
    const CComposition cloned = cLayers("'Cloned'"), plain = cLayers("'Plain<1>'");
    const std::array<const spvmix_composition*, 2> materials{cloned, plain};
    const spvmix_link_options options{.struct_size = sizeof options, .list_sources = 1};
    CFamily family;
    ok(spvmix_mixer_make_family, mixer, materials.data(), materials.size(), nullptr, &options, family.out());
    CHECK(shadersOf(family) == "Cloned Part Plain Root Trace ");

    CComposition composition;
    ok(spvmix_family_composition, family, composition.out());
    ok(spvmix_mixer_link_family, mixer, composition, &options, family.out());
    CHECK(shadersOf(family) == "Cloned Part Plain Root Trace ");
    ok(spvmix_mixer_link_family, mixer, composition, nullptr, family.out());
    CHECK(shadersOf(family).empty());

    CProgram program;
    ok(spvmix_mixer_link, mixer, composition, &options, program.out());
    CHECK(spvmix_program_source_count(program) == 5);
}

}  // namespace
}  // namespace spvmix::test
