// What an engine in another language needs: its own files and memory, what a link used, watching, and builds.
#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <future>
#include <map>

#include "tests/capi/handle.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

/// A shader `Test` that draws one number.
std::string shaderDrawing(std::string_view value, std::string_view bases = "") {
    return fmt::format(
        "shader Test {} {{ stream float4 Colour : SV_Target0; void PSMain() {{ streams.Colour = {}; }} }}", bases,
        value);
}

double numberDrawnBy(const spvmix_program* program) {
    static const Program kLikeIt = link(shaderDrawing("0"));
    const Program copy(wordsOf(program), kLikeIt.reflection(), nullptr);
    checkValid(copy);
    return draw(copy).at(0);
}

/// The files of a host. An empty one cannot be read.
struct HostFiles {
    std::map<std::string, std::string> files;
    std::map<std::string, int> timesAsked;
    int timesReleased = 0;

    spvmix_library_options options() {
        return {.struct_size = sizeof(spvmix_library_options),
                .threads = 1,
                .read_source = [](void* host, const char* name,
                                  spvmix_source_reply* reply) { static_cast<HostFiles*>(host)->answer(name, reply); },
                .context = this,
                .release = [](void* host) { ++static_cast<HostFiles*>(host)->timesReleased; }};
    }

    CLibrary open() {
        const spvmix_library_options given = options();
        CLibrary library;
        ok(spvmix_library_create, &given, library.out());
        return library;
    }

    void answer(const char* name, spvmix_source_reply* reply) {
        ++timesAsked[name];
        const auto found = files.find(name);
        if (found == files.end()) return;
        if (found->second.empty()) {
            spvmix_source_reply_fail(reply, "it is locked");
        } else {
            spvmix_source_reply_set(reply, found->second.data(), found->second.size());
        }
    }
};

std::string errorsOfLink(const spvmix_library* library, const char* root) {
    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    CProgram program;
    CDiagnostics diagnostics;
    REQUIRE(spvmix_mixer_link(mixer, compositionOf(root), nullptr, program.out(), diagnostics.out()) ==
            SPVMIX_BAD_INPUT);
    return diagnostics->text;
}

TEST_CASE("a callback gives shaders, includes and effects, and is asked again only by a refresh") {
    HostFiles host{{{"Test.sdsl", "#include \"parts/Two.h\"\n" + shaderDrawing("TWO + Get()", ": Base")},
                    {"parts/Two.h", "#include \"One.h\"\n#define TWO (2 * ONE)\n"},
                    {"parts/One.h", "#define ONE 1\n"},
                    {"Base.sdsl", "shader Base { float Get() { return 10; } }"},
                    {"Look.sdfx", "effect Look { mixin Test; }"}}};
    CLibrary library = host.open();
    CComposition root;
    ok(spvmix_library_load, library, "Look", nullptr, root.out());
    CHECK(numberDrawnBy(linkWith(library, root)) == 12);

    host.files["Base.sdsl"] = "shader Base { float Get() { return 20; } }";
    CHECK(numberDrawnBy(linkWith(library, root)) == 12);
    spvmix_bool changed = 0;
    ok(spvmix_library_refresh, library, "Base.sdsl", &changed);
    CHECK(changed == 1);
    CHECK(numberDrawnBy(linkWith(library, root)) == 22);
    CHECK(host.timesAsked["Base.sdsl"] == 2);
    CHECK(host.timesAsked["Test.sdsl"] == 1);

    host.files["parts/One.h"] = "#define ONE 3\n";
    ok(spvmix_library_refresh, library, nullptr, &changed);
    CHECK(numberDrawnBy(linkWith(library, root)) == 26);
    ok(spvmix_library_refresh, library, nullptr, &changed);
    CHECK(changed == 0);

    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    library.out();
    CHECK(host.timesReleased == 0);
    mixer.out();
    CHECK(host.timesReleased == 1);
}

TEST_CASE("a file that the callback lacks or cannot read is an error until a refresh") {
    HostFiles host;
    const CLibrary library = host.open();
    CHECK(errorsOfLink(library, "Test").find("[unknown-shader]") != std::string::npos);
    host.files["Test.sdsl"] = "";
    ok(spvmix_library_refresh, library, "Test.sdsl", nullptr);
    CHECK(errorsOfLink(library, "Test").starts_with("Test.sdsl: error: the host cannot read the file: it is locked"));
    host.files["Test.sdsl"] = shaderDrawing("4");
    ok(spvmix_library_refresh, library, "Test.sdsl", nullptr);
    CHECK(numberDrawnBy(linkWith(library, compositionOf("Test"))) == 4);

    HostFiles refused;
    spvmix_library_options options = refused.options();
    options.layout = 99;
    CLibrary none;
    CHECK(spvmix_library_create(&options, none.out(), nullptr) == SPVMIX_INVALID_ARGUMENT);
    CHECK(refused.timesReleased == 1);
}

TEST_CASE("a link lists its shaders, their includes and the types of empty slots, with hashes") {
    HostFiles host{{{"Test.sdsl", shaderDrawing("Sum()", ": Base")},
                    {"Base.sdsl", R"(shader Base { compose Term Terms[];
                        float Sum() { float sum = 0; foreach (var term in Terms) sum += term.Value(); return sum; } })"},
                    {"Term.sdsl", "#include \"Zero.h\"\nshader Term : Root { }"},
                    {"Root.sdsl", "shader Root { float Value() { return 0; } }"},
                    {"Zero.h", "#define ZERO 0\n"},
                    {"Unused.sdsl", "shader Unused { }"}}};
    const CLibrary library = host.open();
    const spvmix_link_options options{.struct_size = sizeof options, .list_sources = 1};
    const CProgram program = linkWith(library, compositionOf("Test"), &options);
    const std::span sources(spvmix_program_sources(program), spvmix_program_source_count(program));
    std::string listed;
    for (const spvmix_source* source : sources) {
        listed += fmt::format("{}:{} ", source->file, source->shader);
        CHECK(source->hash == spvmix_library_source_hash(library, source->file));
    }
    REQUIRE(listed == "Base.sdsl:Base Root.sdsl:Root Term.sdsl:Term Test.sdsl:Test Zero.h: ");

    host.files["Zero.h"] = "#define ZERO 0.0\n";
    ok(spvmix_library_refresh, library, nullptr, nullptr);
    CHECK(sources.back()->hash != spvmix_library_source_hash(library, "Zero.h"));
    CHECK(spvmix_library_source_hash(library, "Missing.h") == 0);
    CHECK(spvmix_program_source_count(linkWith(library, compositionOf("Test"))) == 0);
}

constexpr std::string_view kByPlatform = R"(
#ifdef STRIDE_GRAPHICS_API_VULKAN
#define VALUE 1
#else
#define VALUE 2
#endif
)";

TEST_CASE("a predefined macro can be undefined, also in JSON, and a stored fragment remembers it") {
    const std::string source = std::string(kByPlatform) + shaderDrawing("VALUE");
    const CLibrary library = libraryWith(source);
    CComposition root = compositionOf("Test");
    CHECK(numberDrawnBy(linkWith(library, root)) == 1);
    ok(spvmix_composition_undefine, root, "STRIDE_GRAPHICS_API_VULKAN");
    CHECK(numberDrawnBy(linkWith(library, root)) == 2);
    CHECK(numberDrawnBy(linkWith(library, compositionOf("Test"))) == 1);

    CText json;
    ok(spvmix_composition_to_json, root, json.out());
    CHECK(std::string(json).find(R"("STRIDE_GRAPHICS_API_VULKAN": null)") != std::string::npos);
    const TemporaryFolder folder;
    folder.write("Test.sdsl", source);
    const std::string input = folder.write("other.json", std::string(json));
    const char* inputs[] = {input.c_str()};
    const char* folders[] = {folder.path().c_str()};
    const spvmix_library_options sources{
        .struct_size = sizeof sources, .search_paths = folders, .search_path_count = 1};
    const spvmix_build_options build{
        .struct_size = sizeof build, .inputs = inputs, .input_count = 1, .library = &sources, .store_fragments = 1};
    CPack pack;
    ok(spvmix_pack_build, &build, pack.out());
    CMixer mixer;
    ok(spvmix_pack_create_mixer, pack, mixer.out());
    CProgram program;
    ok(spvmix_mixer_link, mixer, root, &kDrawable, program.out());
    CHECK(numberDrawnBy(program) == 2);
    CHECK(spvmix_mixer_link(mixer, compositionOf("Test"), &kDrawable, program.out(), nullptr) == SPVMIX_BAD_INPUT);
}

TEST_CASE("one stage of a plain HLSL file is linked alone") {
    const CLibrary library = libraryWith(
        "float4 MainVS(float4 at : POSITION) : SV_Position { return at; } float4 MainPS() : SV_Target { return 1; }",
        "Both.hlsl");
    CComposition root;
    ok(spvmix_library_load, library, "Both.hlsl", nullptr, root.out());
    CMixer mixer;
    ok(spvmix_library_create_mixer, library, mixer.out());
    uint32_t stages = 0;
    ok(spvmix_mixer_stages, mixer, root, &stages);
    CHECK(stages == (1U << SPVMIX_STAGE_VERTEX | 1U << SPVMIX_STAGE_FRAGMENT));

    spvmix_link_options options{.struct_size = sizeof options, .only_stage = 1U << SPVMIX_STAGE_FRAGMENT};
    CProgram program = linkWith(library, root, &options);
    REQUIRE(spvmix_program_reflection(program)->entry_point_count == 1);
    CHECK(std::string(spvmix_program_reflection(program)->entry_points[0]->name) == "MainPS");
    options.only_stage = stages;
    CHECK(spvmix_mixer_link(mixer, root, &options, program.out(), nullptr) == SPVMIX_INVALID_ARGUMENT);
}

TEST_CASE("a watcher refreshes its library") {
    const TemporaryFolder folder;
    folder.write("Test.sdsl", shaderDrawing("1"));
    const char* folders[] = {folder.path().c_str()};
    const spvmix_library_options options{
        .struct_size = sizeof options, .search_paths = folders, .search_path_count = 1};
    CLibrary library;
    ok(spvmix_library_create, &options, library.out());
    CHECK(numberDrawnBy(linkWith(library, compositionOf("Test"))) == 1);

    struct Listener {
        std::atomic<bool> hasHeard = false;
        std::promise<void> heard;
    } listener;
    std::future<void> heard = listener.heard.get_future();
    const auto onEdit = [](void* context, spvmix_bool changed, const spvmix_diagnostics*) {
        auto& self = *static_cast<Listener*>(context);
        if (changed && !self.hasHeard.exchange(true)) self.heard.set_value();
    };
    // The edit is whole before the watcher starts, which must still notice it.
    folder.write("Test.sdsl", shaderDrawing("2"));
    CWatcher watcher;
    ok(spvmix_watcher_create, library, onEdit, nullptr, &listener, watcher.out());
    spvmix_watcher_update(watcher);
    REQUIRE(heard.wait_for(std::chrono::minutes(2)) == std::future_status::ready);
    CHECK(numberDrawnBy(linkWith(library, compositionOf("Test"))) == 2);
}

TEST_CASE("a pack is built with progress, and opens from the host's memory without a copy") {
    const TemporaryFolder folder;
    const std::string source = folder.write("Test.sdsl", "// $variants A={1,2,3}\n" + shaderDrawing("A"));
    const std::string path = folder.path() + "/game.pack";
    const char* inputs[] = {source.c_str()};
    size_t compiled = 0;
    spvmix_build_options build{.struct_size = sizeof build,
                               .inputs = inputs,
                               .input_count = 1,
                               .output = path.c_str(),
                               .progress = [](void*, size_t, size_t) -> spvmix_bool { return 0; },
                               .context = &compiled};
    CPack pack;
    CHECK(spvmix_pack_build(&build, pack.out(), nullptr) == SPVMIX_BAD_INPUT);
    build.progress = [](void* count, size_t done, size_t) -> spvmix_bool {
        *static_cast<size_t*>(count) = done;
        return 1;
    };
    ok(spvmix_pack_build, &build, pack.out());
    CHECK(compiled == 3);

    const std::string bytes = readFile(path);
    int timesReleased = 0;
    const auto release = [](void* count) { ++*static_cast<int*>(count); };
    ok(spvmix_pack_from_memory, bytes.data(), bytes.size(), "asset", release, &timesReleased, pack.out());
    CVariant variant;
    ok(spvmix_pack_variant, pack, 2, variant.out());
    pack.out();
    CHECK(std::string(variant->key) == "A=3");
    CHECK(static_cast<const char*>(variant->code) > bytes.data());
    CHECK(static_cast<const char*>(variant->code) < bytes.data() + bytes.size());
    CHECK(timesReleased == 0);
    variant.out();
    CHECK(timesReleased == 1);

    const std::string shifted = " " + bytes;
    CDiagnostics diagnostics;
    CHECK(spvmix_pack_from_memory(shifted.data() + 1, bytes.size(), nullptr, release, &timesReleased, pack.out(),
                                  diagnostics.out()) == SPVMIX_BAD_INPUT);
    CHECK(std::string(diagnostics->text).find("multiple of 4") != std::string::npos);
    CHECK(timesReleased == 2);
}

}  // namespace
}  // namespace spvmix::test
