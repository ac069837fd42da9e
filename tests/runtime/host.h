// Stands in for an engine: draws one pixel a frame, with several frames in flight, and reads each back.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/reloader.h>

#include "runtime/vulkan/render_target.h"
#include "tests/support/reports.h"
#include "tests/support/support.h"

template <>
struct doctest::StringMaker<spvmix::Float4> {
    static String convert(const spvmix::Float4& v) {
        return fmt::format("({}, {}, {}, {})", v[0], v[1], v[2], v[3]).c_str();
    }
};

namespace spvmix::test {

class Host {
public:
    static constexpr size_t kFramesInFlight = 3;
    static constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;

    explicit Host(const Device& device = test::device());
    ~Host();
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    /// The mesh is one triangle over the target, with positions and texture coordinates.
    static PipelineState state();
    Pipeline pipeline(std::string_view source, const Pipeline* previous = nullptr) const;

    /// Submits a frame without waiting for it. Its pixel is checked when its slot comes round again.
    /// `before` records what goes ahead of the render pass.
    void submit(LiveProgram& program, const Float4& expected, const std::function<void(Frame&)>& before = {});
    Float4 draw(LiveProgram& program);
    /// `begin` must call Frame::begin, and `bind` bind a program.
    Float4 draw(const std::function<void(Frame&, VkCommandBuffer)>& begin, const std::function<void(Frame&)>& bind);

private:
    struct Slot {
        explicit Slot(const Device& device);
        Frame frame;
        runtime::RenderTarget target;
        Buffer pixel;
        runtime::Submission submission;
        std::optional<Float4> expected;
    };

    Slot& record(const std::function<void(Frame&, VkCommandBuffer)>& begin, const std::function<void(Frame&)>& bind);
    static Float4 finish(Slot& slot);

    Device device_;
    Buffer vertices_;
    Buffer indices_;
    std::vector<std::unique_ptr<Slot>> slots_;
    size_t next_ = 0;
};

/// The shader `name` with these members, whose pixel is the expression `colour`.
std::string pixelShader(std::string_view members, std::string_view colour, std::string_view name = "Test");

/// A texture of one texel.
Texture solid(const Float4& colour, VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT);

inline Float4 all(float value) {
    return {value, value, value, value};
}

inline std::string messageOf(const Diagnostics& diagnostics) {
    return diagnostics.size() == 1 ? diagnostics[0].message : fmt::format("{} diagnostics", diagnostics.size());
}

}  // namespace spvmix::test
