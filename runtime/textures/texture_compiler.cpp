// Text and followed sources are known by what they are. Others are known by what they link to, since the host may
// have edited them in between.
#include "runtime/textures/texture_compiler.h"

#include <spvmix/device_link.h>
#include <spvmix/shader_mixer.h>

#include "runtime/textures/texture_pass.h"

namespace spvmix::runtime {
namespace {

template <class T>
T requireNoting(Result<T> result, Diagnostics& warnings) {
    if (result) warnings.insert(warnings.end(), result.diagnostics.begin(), result.diagnostics.end());
    return require(std::move(result));
}

Program linkTexture(const Device& device, ShaderLibrary& library, const std::string& file,
                    const Composition& composition, Diagnostics& warnings) {
    const Composition root =
        requireNoting(file.empty() ? library.expandEffects(composition) : library.load(file), warnings);
    return requireNoting(linkFor(device, ShaderMixer(library), root, {.supplyVertexStage = true}), warnings);
}

/// The library tells the language by the extension.
std::string fileOfText(const std::string& name) {
    if (name.ends_with(".sksl") || name.ends_with(".sdsl")) return name;
    return (name.empty() ? "Program" : name) + ".sksl";
}

std::string identityOf(const Program& program) {
    const std::span<const uint32_t> words = program.words();
    return std::string(reinterpret_cast<const char*>(words.data()), words.size_bytes()) + toJson(program.reflection());
}

}  // namespace

TextureCompiler::TextureCompiler(Device device, ShaderLibrary* library, Reloader* reloader)
    : device_(std::move(device)),
      ownLibrary_(library ? nullptr : std::make_unique<ShaderLibrary>()),
      library_(library ? *library : *ownLibrary_),
      reloader_(reloader) {}

TextureCompiler::Code TextureCompiler::createCode(const Program& program, const PipelineState& state) const {
    checkPaints(program.reflection());
    return std::make_shared<LiveProgram>(require(Pipeline::create(device_, program, state)));
}

Result<TextureCompiler::Code> TextureCompiler::compile(const TextureSource& source, const PipelineState& state) {
    Diagnostics warnings;
    const auto fromText = [&] {
        const std::string file = fileOfText(source.file);
        const std::unique_ptr<ShaderLibrary> library = library_.fork();
        library->setSource(file, source.text);
        return createCode(linkTexture(device_, *library, file, {}, warnings), state);
    };
    const auto fromReloader = [&] {
        const ProgramSource followed{
            .input = source.file, .composition = source.composition, .supplyVertexStage = true};
        Code code = requireNoting(reloader_->add(followed, state), warnings);
        checkPaints(code->pipeline().program().reflection());
        return code;
    };
    Result<Code> code = attemptResult([&] {
        const std::string key = fmt::format("{}:{}:{}", source.file.size(), source.text.size(), source.file);
        if (!source.text.empty()) return codes_.get(key + source.text, fromText);
        if (reloader_) return codes_.get(key + toJson(source.composition), fromReloader);
        // No one else can tell our own library that a file has changed.
        if (ownLibrary_) ownLibrary_->refresh();
        // In a fork, or the file would hide the host's shader of the same name.
        const Program program = linkTexture(device_, *library_.fork(), source.file, source.composition, warnings);
        return codes_.get(identityOf(program), [&] { return createCode(program, state); });
    });
    code.diagnostics.insert(code.diagnostics.begin(), warnings.begin(), warnings.end());
    return code;
}

}  // namespace spvmix::runtime
