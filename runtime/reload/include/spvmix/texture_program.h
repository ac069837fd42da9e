// Textures that are computed on the device by small programs, and the scheduler that keeps them up to date.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/parameters.h>

#include <chrono>

namespace spvmix {

class Reloader;
class ShaderLibrary;

namespace runtime {
class Scheduler;
struct TextureProgramState;
}  // namespace runtime

/// What a texture program is made from: the first of these that is not empty.
struct TextureSource {
    /// SkSL, or SDSL if `file` ends in ".sdsl". `file` is then only its name in diagnostics.
    std::string text;
    /// An ".sksl" file, or any other input of ShaderLibrary::load.
    std::string file;
    /// Mixins whose `PSMain` writes a straight colour to `SV_Target0`.
    Composition composition;
};

/// What a texture program costs: pixels, times evaluations a second.
struct TextureOptions {
    uint32_t width = 256;
    uint32_t height = 256;
    double rate = 30;  ///< Evaluations a second. 0 is every tick.
    Mips mips = Mips::None;
};

/// A colour with straight alpha. It fits a `float4`, and without its alpha a `float3`.
struct Colour {
    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 1;
};

/// A shared reference to a program and its texture. The program ends with the last one, and its picture stays.
///
/// Every `set` makes it due at the next tick, or returns an error and changes nothing. A name that the program lacks
/// gets one warning. What was never set is zero, or its declared default; `uSize` and `uTime` are filled in.
class TextureProgram {
public:
    /// The picture: eight bits a channel with straight alpha, and transparent until the first evaluation. Parameters
    /// that are given it follow a resize. It is in the general layout.
    Texture texture() const;
    /// The texture's bytes, decoded from sRGB when they are sampled. For base colour and emissive maps.
    Texture srgbTexture() const;

    /// The compiler's errors and warnings, or the failure that stopped the program until its next change.
    const Diagnostics& diagnostics() const;

    /// The shape must be the declared one, an array's length included. A `bool` also fits an `int`.
    Diagnostics set(std::string_view name, const Value& value);
    /// Sets a colour. Its numbers are passed as they are.
    Diagnostics set(std::string_view name, const Colour& colour);
    /// Reads `text` as Parameters::setText does.
    Diagnostics setText(std::string_view name, std::string_view text);
    /// Sets an input texture. If it is a program's texture, that program is evaluated before this one. A cycle is an
    /// error.
    Diagnostics setTexture(std::string_view name, const Texture& texture);
    /// Sets an input to the `texture()` of another program.
    Diagnostics setTexture(std::string_view name, const TextureProgram& program);
    /// Forgets a value or texture.
    void unset(std::string_view name);

    /// The options, with the size and rate last set.
    const TextureOptions& options() const;
    /// The texture keeps its old size and picture until the next tick.
    Diagnostics setSize(uint32_t width, uint32_t height);
    /// Evaluations a second. 0 is every tick.
    Diagnostics setRate(double rate);

    /// How many evaluations have been recorded.
    uint64_t evaluations() const;
    /// The device's time for the last evaluation whose Frame has been begun again or destroyed. Zero until then, and
    /// on a queue without timestamps.
    std::chrono::duration<double, std::milli> lastCost() const;

    /// For spvmix's own use.
    const std::shared_ptr<runtime::TextureProgramState>& state() const { return state_; }

private:
    friend class TextureScheduler;
    explicit TextureProgram(std::shared_ptr<runtime::TextureProgramState> state) : state_(std::move(state)) {}
    std::shared_ptr<runtime::TextureProgramState> state_;
};

/// Makes texture programs and evaluates them. It and its programs are for one thread at a time, and no other thread
/// may use their textures during a tick.
class TextureScheduler {
public:
    /// Makes a scheduler for programs that need no other sources.
    explicit TextureScheduler(const Device& device);
    /// Takes files and mixins from `library`. With a `reloader` of that library, programs made from them follow
    /// edits. Both must outlive the scheduler.
    TextureScheduler(const Device& device, ShaderLibrary& library, Reloader* reloader = nullptr);
    ~TextureScheduler();
    TextureScheduler(TextureScheduler&&) noexcept;
    TextureScheduler& operator=(TextureScheduler&&) noexcept;

    /// Programs of one source share a pipeline. This fails only if there can be no such texture: a source with errors
    /// gives a program that stays transparent, with the errors in TextureProgram::diagnostics.
    Result<TextureProgram> add(const TextureSource& source, const TextureOptions& options = {});

    /// Records the programs that are due at the time `seconds`, each after those that it reads, with their barriers.
    /// Call it after Frame::begin and outside a render pass. Returns what newly went wrong; the frame stays usable.
    Diagnostics tick(Frame& frame, double seconds);
    /// Evaluates the programs that are due in one submission of its own, which it waits for. It submits nothing if no
    /// program is due.
    Diagnostics tick(double seconds);

private:
    std::unique_ptr<runtime::Scheduler> scheduler_;
};

}  // namespace spvmix
