// The C++ client and live programs, against the real server as it comes and goes.
#include <spvmix/preview.h>
#include <spvmix/server_reloader.h>

#include <future>

#include "tests/server/fixture.h"
#include "tests/support/reports.h"

namespace spvmix::test {
namespace {

using Kind = ServerEvent::Kind;

const ClientOptions kOptions{.connectTimeout = kPatience, .retryInterval = std::chrono::milliseconds(5)};

class Events {
public:
    auto sink() {
        return [this](const ServerEvent& event) {
            const std::lock_guard lock(mutex_);
            events_.push_back(event);
        };
    }

    ServerEvent expect(Kind kind) {
        await([&] {
            const std::lock_guard lock(mutex_);
            return !events_.empty();
        });
        const std::lock_guard lock(mutex_);
        ServerEvent event = std::move(events_.front());
        events_.pop_front();
        INFO(toText(event.diagnostics));
        REQUIRE(event.kind == kind);
        return event;
    }

private:
    std::mutex mutex_;
    std::deque<ServerEvent> events_;
};

ProgramRequest drawable(const char* input) {
    return {.input = input, .supplyVertexStage = true};
}

}  // namespace

TEST_CASE("base64 has the standard's digits and padding") {
    const std::pair<std::string, std::string> cases[] = {
        {"", ""}, {"a", "YQ=="}, {"ab", "YWI="}, {"\xfb\xff\xfe", "+//+"}};
    for (const auto& [bytes, text] : cases) {
        CHECK(toBase64(std::as_bytes(std::span(bytes))) == text);
        CHECK(fromBase64(text).value_or("none") == bytes);
    }
    CHECK(!fromBase64("a*cd"));
}

TEST_CASE_FIXTURE(Project, "client: calls wait for a server, and say when there is none") {
    CompileClient impatient(socket(), {}, {.connectTimeout = std::chrono::milliseconds(20)});
    CHECK(firstCodeOf(impatient.link(drawable("Plain")).diagnostics) == "no-server");

    write("shaders/Scaled.sdsl", pixelShader("Scaled", "Level() * SCALE + OFFSET"));
    write("shaders/Look.sdfx", "effect Look { using params K; mixin Scaled; mixin macro K.SCALE; }");
    write("shaders/Broken.sdsl", pixelShader("Broken", "oops"));
    CompileClient client(socket(), {}, kOptions);
    const auto linkScaled = [&](int scale) {
        return client.link({.composition = "Look",
                            .macros = {{"OFFSET", "100"}},
                            .parameters = fmt::format("{{\n\"K.SCALE\": {} }}", scale),
                            .supplyVertexStage = true});
    };
    std::vector<std::future<Result<Program>>> links(4);
    for (int scale = 0; scale < 4; ++scale) links[scale] = std::async(std::launch::async, linkScaled, scale);
    const Server server(*this);
    for (int scale = 0; scale < 4; ++scale) {
        const Program program = valueOf(links[scale].get());
        checkValid(program);
        CHECK(draw(program)[0] == 100 + scale);
    }

    CHECK(client.compile("Plain.sdsl").empty());
    CHECK(has(toText(client.compile("Broken.sdsl")), "Broken.sdsl:1:"));
    CHECK(firstCodeOf(client.subscribe(drawable("Broken")).diagnostics) == "undeclared-name");
    CHECK(firstCodeOf(client.link({.input = "Plain", .parameters = "{"}).diagnostics) == "request-refused");
    CHECK(firstCodeOf(client.link({.input = std::string(size_t{2} << 20, 'x')}).diagnostics) == "request-refused");
    CHECK(client.link(drawable("Plain")));
}

TEST_CASE_FIXTURE(Project, "client: it reconnects, and catches up on all of its programs or none") {
    write("shaders/Other.sdsl", pixelShader("Other", "Level() + 10"));
    Events events;
    CompileClient client(socket(), events.sink(), kOptions);
    std::optional<Server> server(std::in_place, *this);
    const SubscribedProgram plain = valueOf(client.subscribe(drawable("Plain")));
    const SubscribedProgram other = valueOf(client.subscribe(drawable("Other")));
    events.expect(Kind::Ready);

    const auto restart = [&](const auto& edit) {
        server.reset();
        events.expect(Kind::Disconnected);
        edit();
        server.emplace(*this);
        events.expect(Kind::Ready);
    };
    restart([] {});
    restart([&] {
        save("shaders/Base.sdsl", baseShader("Gain + 2", "float Gain;"));
        save("shaders/Other.sdsl", pixelShader("Other", "oops"));
    });
    CHECK(firstCodeOf(events.expect(Kind::Failed).diagnostics) == "undeclared-name");

    save("shaders/Other.sdsl", pixelShader("Other", "Level() + 20"));
    ServerEvent event = events.expect(Kind::Changed);
    REQUIRE(event.programs.size() == 2);
    CHECK(event.programs[0].id == plain.id);
    CHECK(has(event.programs[0].transition.summary, "added"));
    CHECK(draw(event.programs[0].program)[0] == 2);
    CHECK(draw(event.programs[1].program)[0] == 22);

    client.unsubscribe(plain.id);
    restart([&] { save("shaders/Base.sdsl", baseShader("3")); });
    event = events.expect(Kind::Changed);
    REQUIRE(event.programs.size() == 1);
    CHECK(event.programs[0].id == other.id);
    CHECK(draw(event.programs[0].program)[0] == 23);
}

TEST_CASE_FIXTURE(Project, "build: the client hears of variants, and fetches them") {
    write("shaders/Lit.sdsl", "// $variants N={1,2}\n" + pixelShader("Lit", "Level() * N"));
    const Server server(*this, "shaders");
    Events events;
    CompileClient client(socket(), events.sink(), kOptions);
    events.expect(Kind::Ready);
    save("shaders/Base.sdsl", baseShader("Gain", "float Gain;"));
    const ServerEvent event = events.expect(Kind::Changed);
    REQUIRE(event.variants.size() == 2);
    const ServerEvent::ChangedVariant& second = event.variants[1];
    CHECK(second.key == "N=2");
    CHECK(second.kind == VariantChange::Kind::Changed);
    CHECK(has(second.transition, "added"));
    const Program program = valueOf(client.variant(second.shader, second.stage, second.key));
    checkValid(program);
    CHECK(has(toJson(program.reflection()), "Gain"));
}

TEST_CASE_FIXTURE(Project, "live programs: their pixels follow the server, and survive errors and its absence") {
    const Preview preview = valueOf(Preview::create(device()));
    const auto redOf = [&](LiveProgram& program) {
        return static_cast<int>(valueOf(preview.render(program, {.width = 2, .height = 2})).pixels[0]);
    };
    ServerReloader reloader(device(), socket(), kOptions);
    write("shaders/Base.sdsl", baseShader("Gain / 255", "float Gain = 10;"));
    write("shaders/Twice.sdsl", pixelShader("Twice", "Gain * 2 / 255"));
    std::optional<Server> server(std::in_place, *this);
    const auto plain = valueOf(reloader.add(drawable("Plain"), preview.pipelineState()));
    auto twice = valueOf(reloader.add(drawable("Twice"), preview.pipelineState()));
    CHECK(redOf(*plain) == 10);
    requireNoErrors(plain->parameters().set("Base.Gain", 30.0F));

    // The value that the host set outlives a change of layout.
    save("shaders/Base.sdsl", baseShader("(Gain + Lift) / 255", "float Lift = 5; float Gain = 20;"));
    awaitReport(reloader);
    CHECK(redOf(*plain) == 30);
    ReloadReport report = nextReport(reloader);
    REQUIRE(report.swaps.size() == 2);
    CHECK(!report.swaps[0].transition.summary.empty());
    CHECK(redOf(*plain) == 35);
    CHECK(redOf(*twice) == 40);

    save("shaders/Base.sdsl", baseShader("70.0 / 255"));
    CHECK(firstCodeOf(nextReport(reloader).diagnostics) == "undeclared-name");
    CHECK(redOf(*plain) == 35);

    // A program that the host has dropped no longer holds the other back.
    report = {};
    twice.reset();
    save("shaders/Base.sdsl", baseShader("80.0 / 255"));
    while (redOf(*plain) != 80) nextReport(reloader);

    server.reset();
    CHECK(firstCodeOf(nextReport(reloader).diagnostics) == "no-server");
    save("shaders/Base.sdsl", baseShader("90.0 / 255"));
    CHECK(redOf(*plain) == 80);
    server.emplace(*this);
    CHECK(nextReport(reloader).swaps.size() == 1);
    CHECK(redOf(*plain) == 90);
    checkNoMessages();
}

TEST_CASE_FIXTURE(Project, "live programs: one that the device refuses holds back only its own change") {
    const Preview preview = valueOf(Preview::create(device()));
    const auto writing = [](const char* name, const char* type, const char* value) {
        return fmt::format("shader {} {{ stream {} C : SV_Target0; void PSMain() {{ streams.C = {}; }} }};", name, type,
                           value);
    };
    const auto base = [](const char* type, const char* level) {
        return fmt::format("shader Base {{ typedef {} Texel; float Level() {{ return {}; }} }};", type, level);
    };
    write("shaders/Base.sdsl", base("float4", "1"));
    write("shaders/Fussy.sdsl", writing("Fussy : Base", "Texel", "1"));
    write("shaders/Apart.sdsl", writing("Apart", "float4", "1"));
    const Server server(*this);
    ServerReloader reloader(device(), socket(), kOptions);
    std::vector<std::shared_ptr<LiveProgram>> programs;
    for (const char* name : {"Plain", "Fussy", "Apart"})
        programs.push_back(valueOf(reloader.add(drawable(name), preview.pipelineState())));
    const auto reportOf = [&](const char* file, const std::string& text) {
        save(file, text);
        return nextReport(reloader);
    };

    ReloadReport report = reportOf("shaders/Base.sdsl", base("uint4", "0"));
    CHECK(firstCodeOf(report.diagnostics) == "pipeline-mismatch");
    CHECK(report.swaps.empty());
    report = reportOf("shaders/Apart.sdsl", writing("Apart", "float4", "0"));
    REQUIRE(report.swaps.size() == 1);
    CHECK(report.swaps[0].program == programs[2]);
    CHECK(reportOf("shaders/Fussy.sdsl", writing("Fussy : Base", "float4", "0")).swaps.size() == 2);
    CHECK(valueOf(preview.render(*programs[0], {.width = 2, .height = 2})).pixels[0] == 0);
    checkNoMessages();
}

TEST_CASE_FIXTURE(Project, "client: a reloader asks for the forms that its device can run") {
    write("shaders/Old.sdsl", R"(shader Old {
        RWTexture2D<float4> Image; stream float2 Uv : TEXCOORD0; stream float4 Colour : SV_Target0;
        void PSMain() { clip(streams.Uv.x); streams.Colour = Image[uint2(0, 0)] + ddx(streams.Uv.x); } };)");
    const VkPhysicalDeviceFeatures features{.fragmentStoresAndAtomics = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pEnabledFeatures = &features};
    const Device lent = valueOf(Device::adopt(device().handles(), &info));
    const Server server(*this);
    ServerReloader reloader(lent, socket(), kOptions);
    const auto program = valueOf(reloader.add(drawable("Old"), valueOf(Preview::create(device())).pipelineState()));
    const Reflection& reflection = program->pipeline().program().reflection();
    CHECK(reflection.resources[0].format != 0);
    CHECK(reflection.extensions.empty());
    checkNoMessages();
}

}  // namespace spvmix::test
