// The public face of one texture program.
#include <cmath>
#include <unordered_set>

#include "runtime/textures/program_state.h"

namespace spvmix::runtime {
namespace {

void standFor(TextureObject& standIn, const TextureRef& image, uint64_t revision) {
    standIn.current = image;
    standIn.description = image->description;
    standIn.view = image->view;
    standIn.layout = image->layout;
    standIn.revision = revision;
}

/// Whether `texture` is the picture of `program`, or is computed from it.
bool dependsOn(const TextureRef& texture, const TextureProgramState& program) {
    std::unordered_set<const TextureProgramState*> seen;
    for (std::vector<TextureRef> pending{texture}; !pending.empty();) {
        const std::shared_ptr<TextureProgramState> maker = pending.back()->program.lock();
        pending.pop_back();
        if (maker.get() == &program) return true;
        if (!maker || !seen.insert(maker.get()).second) continue;
        pending.insert(pending.end(), maker->inputs.textures().begin(), maker->inputs.textures().end());
    }
    return false;
}

template <class MakeInput>
Diagnostics setInput(TextureProgramState& program, std::string_view name, MakeInput makeInput) {
    Result<Diagnostics> warnings = attemptResult([&] { return program.inputs.set(name, makeInput()); });
    if (!warnings) return std::move(warnings.diagnostics);
    program.markChanged();
    return std::move(*warnings);
}

}  // namespace

void TextureProgramState::show(TextureTargetRef picture, uint64_t revision) {
    shown = std::move(picture);
    standFor(*linear, shown->linear, revision);
    standFor(*srgb, shown->srgb, revision);
}

void TextureProgramState::markChanged() {
    hasChanged = true;
    if (std::exchange(isStopped, false)) diagnostics.clear();
}

void TextureProgramState::stop(const Diagnostics& errors) {
    isStopped = true;
    diagnostics = errors;
}

void checkRate(double rate) {
    if (!std::isfinite(rate) || rate < 0) fail(codes::kInvalidValue, "a rate is 0 or more a second, not {}", rate);
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Texture TextureProgram::texture() const {
    return Texture(state_->linear);
}

Texture TextureProgram::srgbTexture() const {
    return Texture(state_->srgb);
}

const Diagnostics& TextureProgram::diagnostics() const {
    return state_->diagnostics;
}

Diagnostics TextureProgram::set(std::string_view name, const Value& value) {
    return setInput(*state_, name, [&] { return GivenNumbers{shapeOf(value), numbersOf(value)}; });
}

Diagnostics TextureProgram::set(std::string_view name, const Colour& colour) {
    return setInput(*state_, name, [&] {
        return GivenNumbers{{.columns = 4}, {colour.red, colour.green, colour.blue, colour.alpha}, true};
    });
}

Diagnostics TextureProgram::setText(std::string_view name, std::string_view text) {
    Diagnostics report = setInput(*state_, name, [&] { return parseLiteral(text); });
    for (Diagnostic& each : report) {
        if (each.code == codes::kInvalidValue) each.message = fmt::format("cannot set '{}': {}", name, each.message);
    }
    return report;
}

Diagnostics TextureProgram::setTexture(std::string_view name, const Texture& texture) {
    return setInput(*state_, name, [&] {
        if (dependsOn(texture.state(), *state_)) {
            fail(codes::kTextureCycle, "'{}' would form a cycle: its texture is computed from this program's", name);
        }
        return texture.state();
    });
}

Diagnostics TextureProgram::setTexture(std::string_view name, const TextureProgram& program) {
    return setTexture(name, program.texture());
}

void TextureProgram::unset(std::string_view name) {
    state_->inputs.unset(name);
    state_->markChanged();
}

const TextureOptions& TextureProgram::options() const {
    return state_->options;
}

Diagnostics TextureProgram::setSize(uint32_t width, uint32_t height) {
    TextureOptions& options = state_->options;
    if (width == options.width && height == options.height) return {};
    return attempt([&] {
        state_->canvas = state_->texturePass->createCanvas({width, height}, options.mips);
        options.width = width;
        options.height = height;
        state_->markChanged();
    });
}

Diagnostics TextureProgram::setRate(double rate) {
    return attempt([&] {
        checkRate(rate);
        state_->options.rate = rate;
    });
}

uint64_t TextureProgram::evaluations() const {
    return state_->linear->revision;
}

std::chrono::duration<double, std::milli> TextureProgram::lastCost() const {
    return state_->timer->last();
}

}  // namespace spvmix
