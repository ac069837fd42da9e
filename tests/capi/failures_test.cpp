// Bad input and wrong calls: each gives a status, a reason and no result.
#include <algorithm>
#include <cstddef>

#include "tests/capi/handle.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

constexpr std::string_view kWhite =
    "shader Test { stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = 1; } }";

template <class Function, class... Arguments>
void refuses(spvmix_status expected, std::string_view mention, Function function, Arguments&&... arguments) {
    CDiagnostics diagnostics;
    CHECK(function(arguments..., diagnostics.out()) == expected);
    REQUIRE(diagnostics);
    CHECK_MESSAGE(std::string_view(diagnostics->text).find(mention) != std::string::npos,
                  std::string(diagnostics->text));
    CHECK(function(arguments..., nullptr) == expected);
}

/// Calls each function with all arguments zero.
template <class... Parameters, class... Others>
void refusesZeros(spvmix_status (*function)(Parameters...), Others... others) {
    CHECK(function(Parameters{}...) == SPVMIX_INVALID_ARGUMENT);
    if constexpr (sizeof...(others) > 0) refusesZeros(others...);
}

TEST_CASE("an error in a source has its place, its code and its notes") {
    const CLibrary library = libraryWith(
        "shader Test { float Thickness; stream float4 Colour : SV_Target0;\n"
        "  float Thickness; void PSMain() { streams.Colour = 1; } }");
    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    CDiagnostics diagnostics;
    const CProgram stale = linkWith(libraryWith(kWhite), compositionOf("Test"));
    spvmix_program* program = stale;
    REQUIRE(spvmix_mixer_link(mixer, compositionOf("Test"), nullptr, &program, diagnostics.out()) == SPVMIX_BAD_INPUT);
    CHECK(!program);
    REQUIRE(diagnostics->count == 1);
    const spvmix_diagnostic& error = *diagnostics->items[0];
    CHECK(error.severity == SPVMIX_SEVERITY_ERROR);
    CHECK(std::string(error.code) == "redefinition");
    CHECK(std::string(error.location->file) == "Test.sdsl");
    CHECK(error.location->line == 2);
    CHECK(std::string(error.location->line_text).substr(error.location->column - 1, error.location->length) ==
          "Thickness");
    REQUIRE(error.note_count > 0);
    CHECK(std::string(error.notes[0]->message) == "the first declaration is here");
    CHECK(std::string(diagnostics->json).find("\"redefinition\"") != std::string::npos);
}

TEST_CASE("a message that is cut short ends with a whole character") {
    std::string euros;
    for (int i = 0; i < 400; ++i) euros += "\xE2\x82\xAC";
    for (const std::string& line : {"#error " + euros, "#warning " + euros, "#include \"" + euros + "\""}) {
        CMixer mixer;
        ok(spvmix_library_create_mixer, libraryWith(line + "\n" + std::string(kWhite)), mixer.out());
        CProgram program;
        CDiagnostics diagnostics;
        spvmix_mixer_link(mixer, compositionOf("Test"), &kDrawable, program.out(), diagnostics.out());
        REQUIRE(diagnostics);
        const std::string message = diagnostics->items[0]->message;
        CHECK(std::count(message.begin(), message.end(), '\xE2') == 166);
        CHECK(std::count(message.begin(), message.end(), '\xAC') == 166);
    }
}

TEST_CASE("a call that succeeds gives its warnings, or null") {
    CMixer mixer;
    ok(spvmix_library_create_mixer, libraryWith(kWhite), mixer.out());
    const CComposition root = compositionOf("Test");
    CProgram program;
    CDiagnostics diagnostics;
    CHECK(spvmix_mixer_link(mixer, root, nullptr, program.out(), diagnostics.out()) == SPVMIX_OK);
    CHECK(!diagnostics);
    ok(spvmix_composition_compose, root, "misspelt", root);
    CHECK(spvmix_mixer_link(mixer, root, nullptr, program.out(), diagnostics.out()) == SPVMIX_OK);
    REQUIRE(diagnostics);
    CHECK(diagnostics->items[0]->severity == SPVMIX_SEVERITY_WARNING);
}

TEST_CASE("bad files and texts are bad input") {
    const TemporaryFolder folder;
    const std::string faulty = folder.write("Faulty.sdsl", "shader Faulty { float F() { return Missing; } }");
    const char* fence[] = {SPVMIX_SOURCE_DIR "/samples"};
    const spvmix_library_options confined{.struct_size = sizeof confined, .confined_to = fence, .confined_to_count = 1};
    CComposition composition;
    CParameters parameters;
    CPack pack;
    CMixer mixer;
    refuses(SPVMIX_BAD_INPUT, "brick.json:1", spvmix_composition_parse, "{", "brick.json", composition.out());
    refuses(SPVMIX_BAD_INPUT, "knobs.json:1", spvmix_effect_parameters_parse, "[", "knobs.json", parameters.out());
    refuses(SPVMIX_BAD_INPUT, "invalid-pack", spvmix_pack_from_bytes, nullptr, 0, nullptr, pack.out());
    refuses(SPVMIX_BAD_INPUT, "invalid-pack", spvmix_pack_open, faulty.c_str(), pack.out());
    refuses(SPVMIX_BAD_INPUT, "unreadable-fragments", spvmix_mixer_open, folder.path().c_str(), mixer.out());
    refuses(SPVMIX_BAD_INPUT, "'Missing'", spvmix_library_check, libraryWith(""), faulty.c_str(), nullptr);
    refuses(SPVMIX_BAD_INPUT, "cannot-read", spvmix_library_check, libraryWith("", "Test.sdsl", &confined),
            faulty.c_str(), nullptr);
}

TEST_CASE("null is refused or ignored everywhere") {
    refusesZeros(
        spvmix_composition_create, spvmix_composition_parse, spvmix_composition_clone, spvmix_composition_mix,
        spvmix_composition_compose, spvmix_composition_append, spvmix_composition_define, spvmix_composition_to_json,
        spvmix_effect_parameters_create, spvmix_effect_parameters_parse, spvmix_effect_parameters_set_bool,
        spvmix_effect_parameters_set_int, spvmix_effect_parameters_set_float, spvmix_effect_parameters_set_string,
        spvmix_effect_parameters_set_composition, spvmix_effect_parameters_set_compositions,
        spvmix_effect_parameters_set_parsed, spvmix_library_create, spvmix_library_create_mixer,
        spvmix_library_set_source, spvmix_library_remove_source, spvmix_library_refresh, spvmix_library_load,
        spvmix_library_expand_effects, spvmix_library_describe, spvmix_library_check, spvmix_mixer_open,
        spvmix_mixer_link, spvmix_mixer_explain, spvmix_program_reflection_json, spvmix_pack_open,
        spvmix_pack_from_bytes, spvmix_pack_describe, spvmix_pack_create_mixer, spvmix_pack_find, spvmix_pack_variant,
        spvmix_variant_create_program, spvmix_transition_create, spvmix_translation_create);
    CHECK(!spvmix_program_words(nullptr));
    CHECK(!spvmix_program_reflection(nullptr));
    CHECK(!spvmix_pack_target(nullptr));
    CHECK(spvmix_program_word_count(nullptr) + spvmix_pack_variant_count(nullptr) == 0);

    CLibrary library = libraryWith(kWhite);
    CProgram program;
    refuses(SPVMIX_INVALID_ARGUMENT, "'mixer'", spvmix_mixer_link, nullptr, compositionOf("Test"), nullptr,
            program.out());
    refuses(SPVMIX_INVALID_ARGUMENT, "'slot'", spvmix_composition_append, compositionOf("A"), nullptr,
            compositionOf("B"));
    refuses(SPVMIX_INVALID_ARGUMENT, "'bytes'", spvmix_library_set_source, library, "A.sdsl", nullptr, 1);
    const char* none[] = {nullptr};
    spvmix_library_options options{.struct_size = sizeof options, .search_path_count = 1};
    refuses(SPVMIX_INVALID_ARGUMENT, "'search_paths'", spvmix_library_create, &options, library.out());
    options.search_paths = none;
    refuses(SPVMIX_INVALID_ARGUMENT, "'search_paths'", spvmix_library_create, &options, library.out());
}

TEST_CASE("options may come from an older or a newer header") {
    struct {
        spvmix_library_options known;
        uint64_t added;
    } newer{{.struct_size = sizeof newer, .layout = SPVMIX_LAYOUT_SCALAR}};
    const auto layout = [&] {
        const CProgram program = linkWith(libraryWith(kWhite, "Test.sdsl", &newer.known), compositionOf("Test"));
        return spvmix_program_reflection(program)->layout;
    };
    CHECK(layout() == SPVMIX_LAYOUT_SCALAR);

    CLibrary library;
    newer.added = 1;
    refuses(SPVMIX_INVALID_ARGUMENT, "does not know", spvmix_library_create, &newer.known, library.out());
    newer.known.struct_size = offsetof(spvmix_library_options, layout);
    CHECK(layout() == SPVMIX_LAYOUT_DIRECT3D);
    newer.known.struct_size = 0;
    refuses(SPVMIX_INVALID_ARGUMENT, "'struct_size'", spvmix_library_create, &newer.known, library.out());
    newer.known = {.struct_size = sizeof newer.known, .layout = 256};
    refuses(SPVMIX_INVALID_ARGUMENT, "'layout'", spvmix_library_create, &newer.known, library.out());
}

TEST_CASE("the version and the statuses have names") {
    CHECK(std::string(spvmix_version()) == SPVMIX_VERSION);
    CHECK(std::string(spvmix_status_name(SPVMIX_NOT_FOUND)) == "not found");
    CHECK(std::string(spvmix_status_name(99)) == "unknown status");
}

}  // namespace
}  // namespace spvmix::test
