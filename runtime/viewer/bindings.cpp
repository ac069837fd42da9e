#include "runtime/viewer/bindings.h"

#include <algorithm>

#include "runtime/parameters/packing.h"
#include "runtime/program/compared_textures.h"
#include "runtime/program/pipeline.h"
#include "runtime/viewer/loop_guard.h"
#include "runtime/viewer/values_file.h"
#include "runtime/viewer/wrapper.h"
#include "runtime/vulkan/formats.h"
#include "support/os/files.h"

namespace spvmix::viewer {
namespace {

using runtime::require;
using runtime::TextureForm;

constexpr uint32_t kMapSide = 512;

void append(Diagnostics& all, const Diagnostics& more) {
    all.insert(all.end(), more.begin(), more.end());
}

TextureForm formOf(const Resource& resource, const TextureParameter& parameter, std::optional<Mips> said,
                   bool isLinear) {
    const Mips mips = said.value_or(findAttribute(parameter.attributes, "Color") ? Mips::Srgb : mipsFor(resource.key));
    return {resource.shape, resource.isLayered, mips, isLinear && mips == Mips::Srgb};
}

/// Inputs are numbered in Stride's effects, and otherwise follow each other.
size_t variantOf(const Resource& resource, size_t count) {
    const char last = resource.name.back();
    return last >= '0' && last <= '9' ? static_cast<size_t>(last - '0') : count;
}

bool isOutputImage(const Resource& resource) {
    return resource.kind == ResourceKind::Image && resource.shape == TextureShape::Plane && !resource.isMultisampled;
}

}  // namespace

bool isEnvironment(const Resource& resource) {
    return resource.kind == ResourceKind::Texture &&
           (resource.shape == TextureShape::Cube || resource.key.find("Environment") != std::string_view::npos);
}

Texture TextureMaps::get(const std::string& file, const TextureForm& form) {
    auto found = programs_.find({file, form.mips});
    if (found == programs_.end()) {
        const TextureProgram program = require(
            scheduler_.add({.file = file}, {.width = kMapSide, .height = kMapSide, .rate = 0, .mips = form.mips}));
        require(program.diagnostics());
        found = programs_.emplace(std::pair(file, form.mips), program).first;
    }
    return form.decodesSrgb ? found->second.srgbTexture() : found->second.texture();
}

void TextureMaps::tick(float time) {
    // A program that declares these has them as uniforms of its own. One that does not, or not so, refuses them.
    for (auto& [name, program] : programs_) {
        program.set("iTime", time);
        program.set("iResolution", Float2{kMapSide, kMapSide});
        program.set("iResolution", Float3{kMapSide, kMapSide, 1});
    }
    require(scheduler_.tick(time));
}

Bindings::Bindings(const Supplies& supplies, const Plan& plan, std::span<const Pipeline> pipelines,
                   const Settings& settings, Diagnostics& diagnostics)
    : device_(supplies.device),
      technique_(plan.technique),
      isSolidImage_(!plan.hasCamera && wantsSolid(settings)),
      size_{settings.scene.width, settings.scene.height},
      parameters_(plan),
      programs_(pipelines.begin(), pipelines.end()),
      loopFlag_(require(Buffer::create(device_, std::array<std::byte, 2 * sizeof(uint32_t)>{}))) {
    // SkSL works on colours as they are encoded.
    const bool isLinear = settings.isLinear && technique_ != Technique::Picture;
    for (const NamedText& value : settings.values) append(diagnostics, parameters_.set(value, isLinear));
    for (NumberParameter& parameter : parameters_.numbers) {
        if (parameter.origin != Origin::Nowhere || parameter.rows == 1) continue;
        for (size_t i = 0; i < std::min(parameter.rows, parameter.columns); ++i)
            parameter.numbers[i * parameter.columns + i] = 1;
        parameter.origin = Origin::Viewer;
    }
    for (LiveProgram& program : programs_) {
        Parameters& target = program.parameters();
        for (const NumberParameter& parameter : parameters_.numbers) {
            if (parameter.origin != Origin::Nowhere && target.has(parameter.key))
                append(diagnostics, target.setText(parameter.key, toText(parameter)));
        }
        for (const auto& [key, text] : parameters_.others) {
            // One pass of several may lack the buffer.
            if (programs_.size() == 1 || target.has(key)) append(diagnostics, target.setText(key, text));
        }
        bindResources(supplies, plan, settings, program, diagnostics);
    }
    followsClock_ = !supplies.maps.isEmpty();
    follow(settings.scene);
}

void Bindings::bindResources(const Supplies& supplies, const Plan& plan, const Settings& settings, LiveProgram& program,
                             Diagnostics& diagnostics) {
    const std::span<const Resource> resources = program.pipeline().program().reflection().resources;
    const std::vector<bool> isCompared = runtime::findComparedTextures(program.pipeline().program());
    const bool isLinear = settings.isLinear && technique_ != Technique::Picture;
    Parameters& target = program.parameters();
    size_t testPictures = 0;
    for (size_t index = 0; index < resources.size(); ++index) {
        const Resource& resource = resources[index];
        if (resource.key == kLoopFlagKey) require(target.set(resource.key, loopFlag_));
        const auto isGiven = [&](const NamedText& other) { return other.name.starts_with(resource.key); };
        // This fits only Stride's kind of list, and any other stays empty.
        if (runtime::PreviewDefaults::isLightList(resource) && std::ranges::none_of(parameters_.others, isGiven))
            target.set(resource.key, supplies.defaults.clusteredLight);
        const auto parameter = std::ranges::find(parameters_.textures, resource.key, &TextureParameter::key);
        if (parameter == parameters_.textures.end() || resource.kind != ResourceKind::Texture) continue;

        const auto bind = [&](const std::optional<Texture>& texture, uint32_t element) {
            if (!texture) return;
            append(diagnostics, target.set(resource.key, *texture, element));
            textureSizes_.emplace(resource.name, texture->description().size);
            parameter->origin = std::max(parameter->origin, Origin::Viewer);
        };
        for (const auto& given : parameter->files) {
            const FileList list(given.second);
            const TextureForm form = formOf(resource, *parameter, list.mips, isLinear);
            append(diagnostics, runtime::attempt([&] {
                       const bool isProgram = list.files.size() == 1 && hasExtension(list.files[0], ".sksl");
                       bind(isProgram ? supplies.maps.get(list.files[0], form)
                                      : supplies.assets.texture(list.files, form, diagnostics),
                            given.first);
                   }));
        }
        const bool takesPictures =
            resource.element.scalar == Scalar::Float && !resource.isMultisampled && !isCompared[index];
        if (!parameter->files.empty() || !takesPictures || !parameter->isUsed) continue;
        const TextureForm form = formOf(resource, *parameter, std::nullopt, isLinear);
        if (isEnvironment(resource) && !settings.environment.empty()) {
            bind(supplies.assets.texture(FileList(settings.environment).files, form, diagnostics), 0);
        } else if (runtime::PreviewDefaults::isNormalMap(resource) && resource.shape == TextureShape::Plane &&
                   !resource.isLayered) {
            bind(supplies.defaults.flatNormals, 0);
        } else if (plan.takesTestPictures || resource.shape == TextureShape::Cube) {
            bind(supplies.assets.testTexture(size_, variantOf(resource, testPictures++), form, diagnostics), 0);
        }
    }
}

void Bindings::renewImages() {
    output_.reset();
    for (LiveProgram& program : programs_) {
        for (const Resource& resource : program.pipeline().program().reflection().resources) {
            if (!isOutputImage(resource)) continue;
            const Texture image = require(Texture::create(device_, {.format = runtime::formatFor(resource).vulkan,
                                                                    .size = {size_.width, size_.height, 1},
                                                                    .isLayered = resource.isLayered,
                                                                    .usage = VK_IMAGE_USAGE_STORAGE_BIT}));
            require(program.parameters().set(resource.key, image));
            if (!output_) output_ = image;
        }
    }
}

void Bindings::supply(std::string_view key, const Value& value) {
    NumberParameter* parameter = parameters_.findNumbers(key);
    if (!parameter) return;
    if (parameter->origin == Origin::Declaration && !(technique_ == Technique::Picture && key == "uSize")) return;
    // A colour is only offered so that it is not black.
    parameter->followsScene = !parameter->isColour || parameter->key != parameter->root;
    if (parameter->origin == Origin::User) return;
    bool fits = true;
    for (LiveProgram& program : programs_)
        if (program.parameters().has(key)) fits = fits && program.parameters().set(key, value).empty();
    if (!fits) return;
    parameter->origin = Origin::Viewer;
    if (value.scalar == Scalar::Float)
        std::copy_n(static_cast<const float*>(value.data), parameter->numbers.size(), parameter->numbers.begin());
    if (value.scalar == Scalar::Int)
        std::copy_n(static_cast<const int32_t*>(value.data), parameter->numbers.size(), parameter->numbers.begin());
}

void Bindings::supplyMember(const BufferMember& member, const Reflection& reflection, const PreviewScene& scene) {
    const auto sizeOf = [&](std::string_view texture) {
        const auto found = textureSizes_.find(texture);
        const VkExtent3D size = found == textureSizes_.end() ? VkExtent3D{size_.width, size_.height, 1} : found->second;
        return Float2{static_cast<float>(size.width), static_cast<float>(size.height)};
    };
    constexpr std::string_view kTexelSize = "TexelSize";
    if (member.name.ends_with(kTexelSize)) {
        std::string_view texture = member.name.substr(0, member.name.size() - kTexelSize.size());
        if (texture.ends_with('_')) texture.remove_suffix(1);
        const auto [width, height] =
            sizeOf(texture.empty() && !textureSizes_.empty() ? textureSizes_.begin()->first : texture);
        supply(member.key, Float2{1 / width, 1 / height});
        supply(member.key, Float4{1 / width, 1 / height, width, height});
    }
    // An image is stretched over an SkSL program, whatever its own size.
    const Float2 view{static_cast<float>(size_.width), static_cast<float>(size_.height)};
    if (member.name == "uSize" || member.name == "iImageResolution") supply(member.key, view);
    if (member.name == "iImageResolution") supply(member.key, Float3{view[0], view[1], 1});
    if (member.name == "MatrixTransform" && isSolidImage_) supply(member.key, runtime::viewProjectionOf(scene));
    if (const EntryPoint* compute = runtime::findStage(reflection, Stage::Compute);
        compute && member.name == "ThreadGroupCountGlobal") {
        const auto groups = [](uint32_t size, uint32_t group) {
            return static_cast<int32_t>((size + group - 1) / group);
        };
        supply(member.key, std::array{groups(size_.width, compute->workgroupSize[0]),
                                      groups(size_.height, compute->workgroupSize[1]), 1});
    }
    if (const NumberParameter* clock = runtime::isClock(member) ? parameters_.findNumbers(member.key) : nullptr)
        followsClock_ = followsClock_ || (clock->isUsed && clock->origin == Origin::Viewer);
}

void Bindings::follow(const PreviewScene& scene) {
    for (LiveProgram& program : programs_) {
        const Reflection& reflection = program.pipeline().program().reflection();
        runtime::offerValues(reflection, scene, [&](std::string_view key, const Value& value) { supply(key, value); });
        runtime::forEachMember(reflection,
                               [&](const BufferMember& member) { supplyMember(member, reflection, scene); });
    }
}

bool Bindings::takeLoopFlag() {
    return std::exchange(loopFlag_.bytes()[0], std::byte{}) != std::byte{};
}

}  // namespace spvmix::viewer
