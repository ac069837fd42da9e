// Edits to a template reach a live pass, from a watcher and from the compile server.
#include <spvmix/compile_server.h>
#include <spvmix/preview.h>
#include <spvmix/server_reloader.h>

#include "tests/support/reports.h"
#include "tests/surface_tools/project.h"

namespace spvmix::test {
namespace {

struct LiveProject : SurfaceProject {
    int redOf(LiveProgram& program) const {
        return valueOf(preview.render(program, {.width = 2, .height = 2, .background = {0, 0, 0, 1}})).pixels[0];
    }

    /// `program` is the pass `Negative`.
    template <class AnyReloader>
    void checkEdits(AnyReloader& reloader, LiveProgram& program) const {
        const auto edit = [&](std::string_view state) {
            saveTemplate(state);
            return nextReport(reloader);
        };
        CHECK(redOf(program) == 223);
        const ReloadReport culled = edit("Cull = Front;");
        REQUIRE(culled.swaps.size() == 1);
        CHECK(culled.swaps[0].changedStages == 0);
        CHECK(has(toText(culled), "render state changed; no code changed"));
        CHECK(redOf(program) == 0);

        CHECK(hasErrors(edit("Cull = Sideways;").diagnostics));
        CHECK(redOf(program) == 0);
        requireNoErrors(edit("Cull = Back; Blend = SrcColor Zero;").diagnostics);
        CHECK(redOf(program) == doctest::Approx(195).epsilon(0.006));
        checkNoMessages();
    }

    Preview preview = valueOf(Preview::create(device()));
};

}  // namespace

TEST_CASE_FIXTURE(LiveProject, "an edit of the state alone is swapped in") {
    ShaderLibrary library({.searchPaths = {at("shaders")}});
    Reloader reloader(device(), library, {.debounce = std::chrono::milliseconds(2)});
    checkEdits(reloader,
               *valueOf(reloader.add({.input = "Wall", .loadOptions = {.pass = "Negative"}}, preview.pipelineState())));
}

TEST_CASE_FIXTURE(LiveProject, "the server links a pass, and sends an edit of its state") {
    ServerOptions options;
    options.socket = at("s");
    options.build.library.searchPaths = {at("shaders")};
    const std::unique_ptr<CompileServer> server = valueOf(CompileServer::start(std::move(options)));
    ServerReloader reloader(device(), at("s"));
    CHECK(!reloader.add({.input = "Wall", .pass = "Missing"}, preview.pipelineState()));
    checkEdits(reloader, *valueOf(reloader.add({.input = "Wall", .pass = "Negative"}, preview.pipelineState())));
}

}  // namespace spvmix::test
