// A pack of a whole library, from which a game composes what no build has seen.
#include <doctest/doctest.h>
#include <spvmix/pack.h>

#include <filesystem>

#include "tests/variants/project.h"

namespace spvmix::test {
namespace {

class LibraryProject : public Project {
public:
    LibraryProject() {
        write("lib/Term.sdsl", "shader Term { float Value() { return 1; } };");
        write("lib/Fixed.sdsl", "shader Fixed<int N> : Term { override float Value() { return N; } };");
        write("lib/terms/Several.sdsl", R"(
            shader Keyed<LinkType Key> : Term { [Link("Key")] float X = 20; override float Value() { return X; } };
            shader Chain : Term { compose Chain next; };)");
        write("lib/Foggy.sdsl",
              "shader Foggy : Term { override float Value() {\n#if FOG\nreturn 300;\n#endif\nreturn 400; } };");
        write("lib/Root.sdsl", drawing("Root",
                                       "float4(a.Value(), b.Value(), c.Value(), d.Value()); } compose Term a; "
                                       "compose Term b; compose Term c; compose Fixed<9> d; void Unused() { return"));
        write("lib/editor/Broken.sdsl", "shader Broken : Nothing {};");
        list(R"("exclude": ["lib/editor"], "instantiations": ["Fixed<5>", "Fixed<5>"], "variants": "FOG")");
    }

    void list(const std::string& keys) const {
        write("game.json", "{\"shaders\": [{\"library\": \"lib\",\n" + keys + "}]}");
    }

    static Result<Program> compose(const BuildResult& built, const Composition& composition) {
        const auto fragments = valueOf(loadFragments(built.pack.value()));
        Result<Program> program = ShaderMixer(*fragments).link(composition);
        if (program) checkValid(*program);
        return program;
    }
};

}  // namespace

TEST_CASE("library: a game composes its mixins with any keys, and the listed arguments and macros") {
    const LibraryProject project;
    const BuildResult built = project.build("game.json");
    CHECK(built.pack->variantCount() == 0);
    Composition material =
        Composition("Root").compose("a", "Fixed<5>").compose("b", "Keyed<My.Key>").compose("c", "Foggy");
    CHECK(draw(valueOf(project.compose(built, material)), "defaults=true") == std::vector<double>{5, 20, 400, 9});
    CHECK(draw(valueOf(project.compose(built, material.define("FOG"))), "defaults=true") ==
          std::vector<double>{5, 20, 300, 9});
    CHECK(has(project.compose(built, material.compose("a", "Fixed<6>")).diagnostics.at(0).message, "'Fixed<6>'"));
}

TEST_CASE("library: only what an edit touches is compiled again, and the bytes are those of a clean build") {
    LibraryProject project;
    CHECK(project.build("game.json").compiledCount == 12);
    CHECK(project.build("game.json").compiledCount == 0);
    project.write("lib/New.sdsl", "shader Generic<int N> : Term {};");
    CHECK(project.build("game.json").compiledCount == 2);
    project.write("lib/New.sdsl", "shader New : Term { override float Value() { return 7; } };");
    std::filesystem::remove(project.at("lib/Foggy.sdsl"));
    const BuildResult built = project.build("game.json");
    CHECK(built.compiledCount == 2);
    CHECK(draw(valueOf(project.compose(built, Composition("Root").compose("a", "New")))) ==
          std::vector<double>{7, 1, 1, 9});
    CHECK(!project.compose(built, Composition("Root").compose("a", "Foggy")));

    project.options.output = "clean.pack";
    project.build("game.json");
    CHECK((project.read("clean.pack") == project.read("out.pack")));
}

TEST_CASE("library: a mixin that an earlier search folder hides is not stored") {
    const LibraryProject project;
    project.write("mine/Foggy.sdsl", "shader Foggy : Term { override float Value() { return 8; } };");
    project.write("game.json",
                  R"({"searchPaths": ["mine", "lib"], "shaders": [{"library": "lib", "exclude": ["lib/editor"]}]})");
    const BuildResult built = project.build("game.json");
    CHECK(draw(valueOf(project.compose(built, Composition("Root").compose("a", "Foggy")))).at(0) == 8);
}

TEST_CASE("library: faults are reported where they are") {
    const LibraryProject project;
    project.list(R"("name": "all")");
    CHECK(project.refusal("game.json").location.file.ends_with("Broken.sdsl"));
    for (const char* keys :
         {R"("exclude": ["lib/editor"], "instantiations": ["Fixd<5>"])",
          R"("exclude": ["lib/editor"], "instantiations": ["Fixed<5, 6>"])", R"("exclude": ["lib/editr"])"}) {
        project.list(keys);
        const SourceLocation place = project.refusal("game.json").location;
        CHECK(place.file.ends_with("game.json"));
        CHECK(place.line == 2);
    }
    project.write("game.json", R"({"shaders": [{"library": "absent"}]})");
    CHECK(project.refusal("game.json").message == "there is no such folder");
}

}  // namespace spvmix::test
