// Runs the example of docs/runtime.md.
#include "runtime_guide.inc"
#include "tests/drawing/strip.h"

namespace spvmix::test {

TEST_CASE("the guide's loop draws each object with its own matrix and the view's values") {
    Strip strip;
    LiveProgram material =
        programOf("cbuffer PerView { float Time; } cbuffer PerDraw { [Link(\"Transform.World\")] float4x4 World; }",
                  "Time + World[3][1]");
    const ParameterScope view(device(), "PerView"), draw(device(), "PerDraw");
    requireNoErrors(view.parameters().set("Test.Time", 10.0F));
    std::vector<::Object> objects(4, {&material});
    for (size_t i = 0; i < objects.size(); ++i) objects[i].world[3][1] = static_cast<float>(i);
    CHECK(strip.draw([&](Recorder& recorder) {
        drawAll(recorder.frame, view, draw, objects, [&] { recorder.draw(); });
    }) == Row{10, 11, 12, 13});
}

}  // namespace spvmix::test
