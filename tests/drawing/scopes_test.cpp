// Parameters that many programs share.
#include "tests/drawing/strip.h"

namespace spvmix::test {
namespace {

Row drawWith(Strip& strip, const ParameterScope& scope, std::initializer_list<LiveProgram*> programs) {
    return strip.draw([&](Recorder& recorder) {
        recorder.frame.use(scope);
        for (LiveProgram* program : programs) recorder.draw(*program);
    });
}

Diagnostics bindWith(const ParameterScope& scope, LiveProgram& program) {
    Diagnostics report;
    requireNoErrors(device().submit([&](Frame& frame) {
        frame.use(scope);
        report = program.bind(frame);
    }));
    return report;
}

}  // namespace

TEST_CASE("a scope serves programs that lay its group out differently, and a frame forgets it") {
    Strip strip;
    const ParameterScope view(device(), "View");
    CHECK(view.parameters().set("Test.Time", 2.0F).empty());
    CHECK(view.parameters().setText("Test.Eye", "(0, 30, 0)").empty());
    CHECK(view.parameters().set("Test.Sky", texelOf(400)).empty());
    LiveProgram one = programOf("cbuffer View { float Time; float Gain = 5000; }", "Time + Gain");
    LiveProgram other =
        programOf("float Own = 1; cbuffer View { float3 Eye; float Time; } rgroup View { Texture2D<float> Sky; }",
                  "Own * Time + Eye.y + Sky.Load(0)");
    CHECK(drawWith(strip, view, {&one, &other}) == Row{5002, 432});
    CHECK(view.parameters().has("Test.Gain"));
    CHECK(view.parameters().set("Test.Time", 3.0F).empty());
    CHECK(drawWith(strip, view, {&other, &one}) == Row{433, 5003});
    CHECK(strip.draw(other) == Row{1});
    CHECK(onlyMessage(view.parameters().set("Test.Tiem", 3.0F)) ==
          "no program of the scope has had a parameter 'Test.Tiem' so far");
}

TEST_CASE("a scope's values and handles survive a swap that moves, renames or retypes them") {
    Strip strip;
    const ParameterScope view(device(), "View");
    const ParameterHandle time = view.parameters().handle("Test.Time");
    LiveProgram program =
        programOf("cbuffer View { float Time; } rgroup View { Texture2D<float> Sky; }", "Time + Sky.Load(0)");
    const auto swapTo = [&](const char* members, const char* value) {
        CHECK(program.swap(programOf(members, value).pipeline()).empty());
    };
    requireNoErrors(view.parameters().set(time, 2.0F));
    requireNoErrors(view.parameters().set("Test.Sky", texelOf(10)));
    CHECK(drawWith(strip, view, {&program}) == Row{12});

    swapTo("cbuffer View { float4 Pad; float Time; } rgroup View { Texture2D<float> Heaven; }",
           "Time * Heaven.Load(0)");
    CHECK(drawWith(strip, view, {&program}) == Row{20});
    requireNoErrors(view.parameters().set(time, 3.0F));
    CHECK(drawWith(strip, view, {&program}) == Row{30});

    swapTo("cbuffer View { int Time = 7; }", "Time");
    const Diagnostics report = bindWith(view, program);
    CHECK(!hasErrors(report));
    CHECK(onlyMessage(report) == "'Test.Time' is now a 'int', so its 'float' is set aside");
    CHECK(drawWith(strip, view, {&program}) == Row{7});
    CHECK(onlyMessage(view.parameters().set(time, 4.0F)) == "'Test.Time' is a 'int', but was given a 'float'");
    CHECK(drawWith(strip, view, {&program}) == Row{7});

    swapTo("cbuffer View { float2 Pad; float Time; }", "Time");
    CHECK(drawWith(strip, view, {&program}) == Row{4});
}

TEST_CASE("the last of many sets reaches every layout, and one that comes later") {
    Strip strip;
    const ParameterScope view(device(), "View");
    const auto programWith = [](const std::string& start) {
        return programOf("cbuffer View { " + start + " float4x4 M; int2 N; }", "M[1][2] + 10 * N.y");
    };
    LiveProgram columns = programWith(""), rows = programWith("float Pad; row_major"),
                later = programWith("float4 Pad[2];");
    CHECK(drawWith(strip, view, {&columns, &rows}) == Row{0, 0});
    for (int i = 1; i <= 3; ++i) {
        Float4x4 matrix{};
        matrix[1][2] = static_cast<float>(i);
        CHECK(view.parameters().set("Test.M", matrix).empty());
        CHECK(view.parameters().set("Test.N", std::array{0, -i}).empty());
    }
    CHECK(drawWith(strip, view, {&columns, &rows, &later}) == Row{-27, -27, -27});
}

TEST_CASE("a group that shares its set is refused, and a scope for the set serves it") {
    Strip strip;
    const Program linked = link(shaderOf("cbuffer View { float Time; } float Own;", "Time + Own"));
    LiveProgram program(valueOf(Pipeline::create(device(), linked, Strip::state())));
    CHECK(onlyMessage(bindWith(ParameterScope(device(), "View"), program)) ==
          "the scope's group 'View' shares set 0 with 'Globals'; link with 'setPerGroup', or make a scope for the set");
    const ParameterScope whole(device(), 0U);
    requireNoErrors(whole.parameters().set("Test.Time", 1.0F));
    requireNoErrors(whole.parameters().set("Test.Own", 2.0F));
    CHECK(drawWith(strip, whole, {&program}) == Row{3});
}

TEST_CASE("what one program writes to a buffer that a scope provides, another reads") {
    Strip strip;
    const ParameterScope scope(device(), "Shared");
    const Program filler = link(
        "shader Test { rgroup Shared { RWStructuredBuffer<float> List; } "
        "[numthreads(1, 1, 1)] void CSMain() { List[1] = List[0] + 1; } };");
    LiveProgram writer(valueOf(Pipeline::create(device(), filler)));
    LiveProgram reader = programOf("rgroup Shared { StructuredBuffer<float> List; }", "List[1]");
    requireNoErrors(scope.parameters().set("Test.List[0]", 4.0F));
    requireNoErrors(device().submit([&](Frame& frame) {
        frame.use(scope);
        requireNoErrors(writer.bind(frame));
        functionsOf(device()).vkCmdDispatch(frame.commands(), 1, 1, 1);
    }));
    CHECK(drawWith(strip, scope, {&reader}) == Row{5});
}

TEST_CASE("one table serves every program, and a changed entry is one write to each copy") {
    Strip strip;
    const std::string table = "rgroup Table { Texture2D<float> Maps[100]; }";
    LiveProgram one = programOf(table, "Maps[7].Load(0)");
    LiveProgram other = programOf("float Bias = 0.5;" + table, "Maps[7].Load(0) + Maps[99].Load(0) + Bias");
    const ParameterScope scope(device(), "Table");
    requireNoErrors(scope.parameters().set("Test.Maps", texelOf(1000), 99));
    const CommandSpy spy(device(), /*forwards=*/true);
    const auto writesOfFrame = [&](float value) {
        strip.submit(
            [&](Recorder& recorder) {
                recorder.frame.use(scope);
                recorder.draw(one);
                recorder.draw(other);
            },
            {value, value + 1000.5F});
        return CommandSpy::take().descriptorWrites;
    };
    CHECK(writesOfFrame(1) == 100 + 1);
    CHECK(writesOfFrame(1) == 0);

    // Frames in flight keep what they were recorded with, so at first each takes a copy.
    std::weak_ptr<const runtime::TextureObject> replaced;
    for (int i = 2; i < 12; ++i) {
        const Texture map = texelOf(static_cast<float>(i));
        if (i == 8) replaced = map.state();
        requireNoErrors(scope.parameters().set("Test.Maps", map, 7));
        CHECK(writesOfFrame(static_cast<float>(i)) == (i < 4 ? 100 : 1));
    }
    CHECK(replaced.expired());
}

TEST_CASE("a table without a size takes many entries, of textures and of buffers") {
    if (!device().has("runtimeDescriptorArray")) {
        MESSAGE("not run, as the device lacks 'runtimeDescriptorArray'");
        return;
    }
    Strip strip;
    PipelineState state = Strip::state();
    state.unsizedArrayLength = 5000;
    LiveProgram program =
        programOf("int Index; rgroup Table { Texture2D<float> Maps[]; StructuredBuffer<float> Lists[]; }",
                  "Maps[Index].Load(0) + Lists[Index][0]", state);
    const ParameterScope scope(device(), "Table");
    requireNoErrors(scope.parameters().set("Test.Maps", texelOf(20), 4999));
    requireNoErrors(scope.parameters().set("Test.Lists", bufferOf({3}), 4999));
    CHECK(drawWith(strip, scope, {&program}) == Row{1});
    requireNoErrors(program.parameters().set("Test.Index", 4999));
    CHECK(drawWith(strip, scope, {&program}) == Row{23});
}

}  // namespace spvmix::test
