// Stands in for an engine: each draw of a frame fills one pixel of a row, and several frames are in flight.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/parameter_scope.h>
#include <spvmix/reloader.h>

#include "tests/drawing/scene/spy.h"
#include "tests/support/reports.h"
#include "tests/support/support.h"

namespace spvmix::test {

using Row = std::vector<float>;

/// One command buffer of a frame.
class Recorder {
public:
    Recorder(Frame& into, uint32_t firstPixel) : frame(into), next_(firstPixel) {}

    /// Draws the next pixel with whatever is bound.
    void draw();
    /// Binds first. Any diagnostic fails the test.
    void draw(LiveProgram& program);

    Frame& frame;

private:
    uint32_t next_;
};

class Strip {
public:
    using Record = std::function<void(Recorder&)>;
    static constexpr size_t kFramesInFlight = 3;
    static constexpr VkFormat kFormat = VK_FORMAT_R32_SFLOAT;

    explicit Strip(const Device& device = test::device());
    ~Strip();
    Strip(const Strip&) = delete;
    Strip& operator=(const Strip&) = delete;

    static PipelineState state() { return {.colourTargets = {{kFormat}}}; }

    /// Submits a frame without waiting for it. Its first pixels are checked when its slot comes round again.
    void submit(const Record& record, Row expected);
    /// The same, with a secondary command buffer and a thread for each part. The parts have equal shares of `expected`.
    void submitParts(std::span<const Record> parts, Row expected);
    /// Waits for the frame, and returns the pixels that were drawn.
    Row draw(const Record& record);
    Row draw(LiveProgram& program);

private:
    struct Part;
    struct Slot;

    Slot& begin(bool hasParts);
    void end(Slot& slot, Row expected);
    static Row finish(Slot& slot);

    Device device_;
    std::vector<std::unique_ptr<Slot>> slots_;
    size_t next_ = 0;
};

/// The shader `name` with these members, which covers its viewport with the expression `value`.
std::string shaderOf(std::string_view members, std::string_view value, std::string_view name = "Test");
Program linkGroups(std::string_view members, std::string_view value);
/// Links with a set for each group.
LiveProgram programOf(std::string_view members, std::string_view value, const PipelineState& state = Strip::state(),
                      const Device& on = device());

/// A texture of one texel.
Texture texelOf(float value, const Device& on = device());
Buffer bufferOf(const Row& values);

/// The suite's device, as a host would lend it, with a table of functions of its own.
Device lentDevice(const HostServices& services = {});

/// The message of the only diagnostic.
std::string onlyMessage(const Diagnostics& diagnostics);

/// How often this thread has called `operator new`.
size_t allocationCount();

}  // namespace spvmix::test

template <>
struct doctest::StringMaker<spvmix::test::Row> {
    static String convert(const spvmix::test::Row& row) {
        std::string text;
        for (const float value : row) text += fmt::format("{} ", value);
        return text.c_str();
    }
};
