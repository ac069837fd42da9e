// When texture programs run, on a clock that the tests control.
#include "runtime/textures/program_state.h"
#include "tests/runtime/textures/fixture.h"

namespace spvmix::test {
namespace {

constexpr int kTicksPerSecond = 60;

void runFor(Textures& textures, int seconds) {
    for (int tick = 1; tick <= seconds * kTicksPerSecond; ++tick) textures.tick(double(tick) / kTicksPerSecond);
}

}  // namespace

TEST_CASE_FIXTURE(Textures, "a texture program runs at its rate") {
    const TextureProgram usual = add(clockProgram());
    const TextureProgram slow = add(clockProgram(), {1, 1, 7});
    const TextureProgram always = add(clockProgram(), {1, 1, 0});
    const TextureProgram tooFast = add(clockProgram(), {1, 1, 1000});
    tick(0);
    runFor(*this, 1);
    CHECK(usual.evaluations() == 1 + 30);
    CHECK(slow.evaluations() == 1 + 7);
    CHECK(always.evaluations() == 1 + kTicksPerSecond);
    CHECK(tooFast.evaluations() == 1 + kTicksPerSecond);
    CHECK(pixelOf(always)[0] == 10);
}

TEST_CASE_FIXTURE(Textures, "a jump of the clock costs one evaluation, either way") {
    TextureProgram program = add(clockProgram());
    tick(0);
    tick(20);
    tick(20);
    CHECK(program.evaluations() == 2);
    CHECK(pixelOf(program)[0] == 200);
    tick(3);
    CHECK(pixelOf(program)[0] == 30);
    CHECK(program.setRate(0).empty());
    tick(3);
    CHECK(program.evaluations() == 4);
}

TEST_CASE_FIXTURE(Textures, "programs made together share a pipeline, but not a phase") {
    std::vector<TextureProgram> wall;
    while (wall.size() < 20) wall.push_back(add(clockProgram(), {1, 1, 6}));
    const auto total = [&] {
        uint64_t sum = 0;
        for (const TextureProgram& screen : wall) sum += screen.evaluations();
        return sum;
    };
    tick(0);
    CHECK(total() == 20);
    for (int frame = 1; frame <= 10; ++frame) {
        const uint64_t before = total();
        tick(double(frame) / kTicksPerSecond);
        CHECK(total() - before <= 3);
    }
    const auto pipelineOf = [](const TextureProgram& program) { return program.state()->inputs.pipeline()->handle(); };
    for (const TextureProgram& screen : wall) {
        CHECK(screen.evaluations() == 2);
        CHECK(pipelineOf(screen) == pipelineOf(wall[0]));
    }
    CHECK(pipelineOf(add(brightener())) != pipelineOf(wall[0]));
}

TEST_CASE_FIXTURE(Textures, "a program that does not read the clock runs once") {
    const TextureProgram without = add(sksl("", "1, 2, 3"), {1, 1, 0});
    const TextureProgram unread = add(sksl("uniform float uTime; uniform float level;", "level"), {1, 1, 0});
    runFor(*this, 1);
    CHECK(without.evaluations() == 1);
    CHECK(unread.evaluations() == 1);
}

TEST_CASE_FIXTURE(Textures, "any change makes a program due at the next tick, whatever its rate") {
    TextureProgram program =
        add(sksl("uniform float level; uniform shader image;", "level, image.eval(frag).gb"), {1, 1, 0.001});
    const Texture texture = program.texture();
    CHECK(texture.revision() == 0);
    CHECK(pixelOf(program) == Bytes{0, 0, 0, 0});
    const std::vector<std::function<void()>> changes{[] {},
                                                     [&] { program.set("level", 5.0F); },
                                                     [&] { program.setText("level", "6"); },
                                                     [&] { program.setTexture("image", solid(all(1))); },
                                                     [&] { program.unset("level"); },
                                                     [&] { program.setSize(2, 2); }};
    for (size_t i = 0; i < changes.size(); ++i) {
        changes[i]();
        CHECK(texture.revision() == i);
        tick();
        tick();
        CHECK(texture.revision() == i + 1);
        CHECK(program.srgbTexture().revision() == i + 1);
    }
    CHECK(program.texture().state() == texture.state());
}

TEST_CASE_FIXTURE(Textures, "a program reports its cost once its frame has finished") {
    const TextureProgram program = add(clockProgram(), {64, 64});
    CHECK(program.lastCost().count() == 0);
    const auto start = std::chrono::steady_clock::now();
    tick();
    CHECK(program.lastCost().count() > 0);
    CHECK(program.lastCost() <= std::chrono::steady_clock::now() - start);
}

TEST_CASE_FIXTURE(Textures, "a chain is evaluated in the order of its dependencies") {
    TextureProgram last = add(brightener(), {1, 1, 0.001});
    TextureProgram middle = add(brightener(), {1, 1, 0.001});
    TextureProgram first = add(sksl("uniform float level;", "level, 0, 0"));
    CHECK(last.setTexture("image", middle).empty());
    CHECK(middle.setTexture("image", first.texture()).empty());
    CHECK(evaluate(last) == Bytes{2, 0, 0, 255});
    CHECK(first.set("level", 40.0F).empty());
    CHECK(evaluate(last) == Bytes{42, 0, 0, 255});
    CHECK(first.setSize(3, 3).empty());
    CHECK(first.set("level", 50.0F).empty());
    CHECK(evaluate(last) == Bytes{52, 0, 0, 255});
    tick();
    CHECK(last.evaluations() == 3);
}

TEST_CASE_FIXTURE(Textures, "a program follows a moving input at its own rate") {
    TextureProgram always = add(brightener(), {1, 1, 0});
    TextureProgram slow = add(brightener(), {1, 1, 4});
    std::optional<TextureProgram> clock = add(clockProgram(), {1, 1, 20});
    CHECK(always.setTexture("image", *clock).empty());
    CHECK(slow.setTexture("image", *clock).empty());
    tick(0);
    runFor(*this, 1);
    CHECK(always.evaluations() == 1 + 20);
    CHECK(slow.evaluations() == 1 + 4);

    const int red = pixelOf(*clock)[0];
    clock.reset();
    tick(2);
    CHECK(pixelOf(always)[0] == red + 1);
    CHECK(pixelOf(slow)[0] == red + 1);
}

TEST_CASE_FIXTURE(Textures, "a cycle is refused, and a diamond is not") {
    TextureProgram top = add(brightener()), left = add(brightener()), right = add(brightener());
    TextureProgram bottom =
        add(sksl("uniform shader a; uniform shader b;", "(a.eval(frag) + b.eval(frag)).rgb * 255.0"));
    CHECK(bottom.setTexture("a", left).empty());
    CHECK(bottom.setTexture("b", right).empty());
    CHECK(left.setTexture("image", top).empty());
    CHECK(right.setTexture("image", top).empty());
    for (const Texture& texture : {top.texture(), left.srgbTexture(), bottom.texture()}) {
        const Diagnostics refusal = top.setTexture("image", texture);
        REQUIRE(hasErrors(refusal));
        CHECK(refusal[0].code == "texture-cycle");
    }
    CHECK(evaluate(bottom) == Bytes{4, 0, 0, 255});
    CHECK(top.evaluations() == 1);

    left.unset("image");
    CHECK(top.setTexture("image", left).empty());
    CHECK(evaluate(bottom) == Bytes{1 + 3, 0, 0, 255});
    CHECK(pixelOf(top)[0] == 2);
}

}  // namespace spvmix::test
