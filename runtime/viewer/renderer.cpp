#include "runtime/viewer/renderer.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "runtime/parameters/packing.h"
#include "runtime/preview/image_file.h"
#include "runtime/program/pipeline.h"
#include "runtime/viewer/wrapper.h"
#include "runtime/vulkan/formats.h"
#include "support/os/files.h"

namespace spvmix::viewer {
namespace {

using runtime::Depth;
using runtime::Image;
using runtime::require;

/// One channel is grey, and integers count to 255.
Image readBack(const Device& device, const Texture& texture) {
    const TextureDescription& description = texture.description();
    std::vector<std::byte> texels = require(texture.read(device));
    const bool hasBytes =
        description.format == VK_FORMAT_R8G8B8A8_UNORM || description.format == VK_FORMAT_R8G8B8A8_SRGB;
    Image image(description.size.width, description.size.height, hasBytes ? Depth::Byte : Depth::Float);
    if (hasBytes) {
        image.texels = std::move(texels);
        return image;
    }
    const runtime::Format& format = *runtime::findFormat(description.format);
    const double scale = format.scalar() == Scalar::Float ? 1 : 1.0 / 255;
    for (size_t i = 0; i < image.count(); ++i) {
        Float4 colour{0, 0, 0, 1};
        for (uint32_t channel = 0; channel < format.channels; ++channel)
            colour[channel] = static_cast<float>(format.decode(&texels[i * format.texelSize], channel) * scale);
        if (format.channels == 1) colour[1] = colour[2] = colour[0];
        image.put(i, colour);
    }
    return image;
}

ReloadReport::Swap describeSwap(const Reflection& before, const Reflection& after) {
    ReloadReport::Swap swap{.transition = compare(before, after),
                            .changedState = before.pass && after.pass && before.pass->state != after.pass->state};
    for (const EntryPoint& entry : after.entryPoints) {
        const EntryPoint* old = runtime::findStage(before, entry.stage);
        if (!old || old->hash != entry.hash) swap.changedStages |= maskOf(entry.stage);
    }
    return swap;
}

void addNames(std::string& line, std::string_view heading, const std::vector<std::string>& names) {
    constexpr size_t kMostNames = 12;
    if (names.empty()) return;
    line += fmt::format("{}{} ", line.empty() ? "" : "; ", heading);
    for (size_t i = 0; i < std::min(names.size(), kMostNames); ++i) line += (i == 0 ? "" : ", ") + names[i];
    if (names.size() > kMostNames) line += fmt::format(" and {} more", names.size() - kMostNames);
}

bool lacks(const runtime::DeviceMesh& mesh, const Varying& input) {
    const std::vector<VertexAttribute> attributes = runtime::meshAttributes();
    return std::ranges::count(attributes, input.semantic, &VertexAttribute::semantic) == 0 ||
           runtime::wideFormat(input.type.scalar).scalar() != Scalar::Float ||
           (input.semantic.starts_with("TEXCOORD") && !mesh.hasCoordinates);
}

}  // namespace

Renderer::Renderer(const Device& device, ShaderLibrary& library, bool keepsFloats)
    : device_(device), library_(library), keepsFloats_(keepsFloats), assets_(device), defaults_(device) {}

PipelineState Renderer::stateFor(Technique technique, bool isLinear) const {
    if (technique == Technique::Compute) return {};
    const VkFormat format = keepsFloats_ ? VK_FORMAT_R16G16B16A16_SFLOAT
                            : isLinear   ? VK_FORMAT_R8G8B8A8_SRGB
                                         : VK_FORMAT_R8G8B8A8_UNORM;
    PipelineState state = runtime::previewPipelineState(device_, format);
    if (technique == Technique::Picture) {
        state.colourTargets = {{}};
        state.samples = VK_SAMPLE_COUNT_1_BIT;
    }
    return state;
}

ReloadReport Renderer::build(const Settings& settings, const std::function<void()>& beforeDriver) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    Plan plan = makePlan(device_, library_, settings);
    ReloadReport report{.diagnostics = plan.warnings, .ourTime = Clock::now() - start};
    if (beforeDriver) beforeDriver();

    const PipelineState state = stateFor(plan.technique, settings.isLinear);
    const bool hasSameState = plan.technique == plan_.technique && settings.isLinear == isLinear_;
    std::vector<Pipeline> pipelines;
    for (const Program& program : plan.programs) {
        const Pipeline* previous = pipelines.size() < pipelines_.size() ? &pipelines_[pipelines.size()] : nullptr;
        pipelines.push_back(require(Pipeline::create(device_, program, state, hasSameState ? previous : nullptr)));
        if (previous) report.swaps.push_back(describeSwap(previous->program().reflection(), program.reflection()));
    }
    report.driverTime = Clock::now() - start - report.ourTime;
    bindings_.reset();
    maps_ = std::make_unique<TextureMaps>(device_, library_);
    plan_ = std::move(plan);
    state_ = state;
    isLinear_ = settings.isLinear;
    pipelines_ = std::move(pipelines);
    return report;
}

Diagnostics Renderer::apply(const Settings& settings) {
    Diagnostics diagnostics;
    if (settings.scene.width != settings_.scene.width || settings.scene.height != settings_.scene.height)
        targets_.clear();
    settings_ = settings;
    settings_.isLinear = isLinear_;
    bindings_ = std::make_unique<Bindings>(Supplies{device_, assets_, *maps_, defaults_}, plan_, pipelines_, settings_,
                                           diagnostics);

    PreviewShape shape = settings.scene.shape;
    mesh_ = shape == PreviewShape::Automatic && !settings.mesh.empty() ? assets_.mesh(settings.mesh, diagnostics)
                                                                       : std::nullopt;
    if (shape == PreviewShape::Automatic) shape = plan_.hasCamera ? PreviewShape::Sphere : PreviewShape::Quad;
    if (!mesh_) mesh_ = assets_.shape(shape, diagnostics);
    quad_ = assets_.shape(PreviewShape::Quad, diagnostics);
    assets_.dropUnused();

    const auto takesEnvironment = [](const Program& program) {
        return std::ranges::any_of(program.reflection().resources, isEnvironment);
    };
    if (!settings.environment.empty() && std::ranges::none_of(plan_.programs, takesEnvironment)) {
        diagnostics.push_back(makeWarning(runtime::codes::kUnknownKey,
                                          "the program has no cube map for the environment; the sample mixin "
                                          "'EnvironmentSky' lights a material with one"));
    }
    return diagnostics;
}

Image Renderer::drawPrograms(std::span<LiveProgram> programs, const PipelineState& state, const Float4& background,
                             const std::function<void(Frame&, const Reflection&)>& drawOne) {
    const VkExtent2D size{settings_.scene.width, settings_.scene.height};
    const runtime::RenderTarget& target =
        targets_.try_emplace({state.colourTargets[0].format, state.samples}, device_, state, size).first->second;
    Diagnostics errors;
    require(device_.submit([&](Frame& frame) {
        runtime::beginUpright(device_, frame, target, background);
        for (size_t i = 0; i < programs.size() && errors.empty(); ++i) {
            errors = programs[i].bind(frame);
            if (errors.empty()) drawOne(frame, programs[i].pipeline().program().reflection());
        }
        target.end(frame);
    }));
    require(errors);
    return readBack(device_, target.colour(0));
}

Image Renderer::dispatch(Bindings& bindings) {
    const std::optional<Texture>& output = bindings.output();
    if (!output)
        runtime::fail(runtime::codes::kNothingToShow, "the compute shader writes no 'RWTexture2D' that could be shown");
    LiveProgram& program = bindings.programs()[0];
    const std::array<uint32_t, 3> group = program.pipeline().program().reflection().entryPoints[0].workgroupSize;
    const VkExtent3D size = output->description().size;
    Diagnostics errors;
    require(device_.submit([&](Frame& frame) {
        errors = program.bind(frame);
        if (!errors.empty()) return;
        device_.state()->gpu->vkCmdDispatch(frame.commands(), (size.width + group[0] - 1) / group[0],
                                            (size.height + group[1] - 1) / group[1], 1);
    }));
    require(errors);
    Image image = readBack(device_, *output);
    for (size_t i = 0; i < image.count(); ++i) {
        Float4 colour = image.at(i);
        colour[3] = 1;
        image.put(i, isLinear_ && !keepsFloats_ ? runtime::encodeSrgb(colour) : colour);
    }
    return withDepth(std::move(image), keepsFloats_ ? Depth::Float : Depth::Byte);
}

Image Renderer::showOnMesh(Image image, const PreviewScene& scene) {
    const PipelineState state = stateFor(Technique::Mesh, false);
    if (!display_) display_ = require(Pipeline::create(device_, runtime::linkDisplay(true), state));
    LiveProgram program(*display_);
    require(program.parameters().set("Display.Picture", runtime::makeTexture(device_, {std::move(image)}, {})));
    require(program.parameters().set("Display.WorldViewProjection", runtime::viewProjectionOf(scene)));
    return drawPrograms({&program, 1}, state, scene.background,
                        [&](Frame& frame, const Reflection&) { mesh_.value().draw(device_, frame); });
}

Image Renderer::draw(const PreviewScene& scene) {
    const runtime::Gpu& gpu = *device_.state()->gpu;
    bindings_->follow(scene);
    bindings_->renewImages();
    maps_->tick(scene.time);
    const auto drawOne = [&](Frame& frame, const Reflection& reflection) {
        if (runtime::findStage(reflection, Stage::Mesh)) return gpu.vkCmdDrawMeshTasksEXT(frame.commands(), 1, 1, 1);
        if (plan_.technique == Technique::Mesh) return mesh_.value().draw(device_, frame);
        if (plan_.technique == Technique::Picture) return quad_.value().draw(device_, frame);
        // Whatever attributes it reads besides come from the mesh, as far as that has vertices.
        const VkDescriptorBufferInfo& range = mesh_.value().vertices.state()->range;
        const auto available = static_cast<uint32_t>(mesh_.value().vertices.bytes().size() / sizeof(runtime::Vertex));
        gpu.vkCmdBindVertexBuffers(frame.commands(), 0, 1, &range.buffer, &range.offset);
        gpu.vkCmdDraw(
            frame.commands(),
            reflection.vertexInputs.empty() ? settings_.vertexCount : std::min(settings_.vertexCount, available), 1, 0,
            0);
    };
    // The background is given as it should look.
    const Float4 background = plan_.technique == Technique::Picture ? Float4{}
                              : isLinear_                           ? runtime::decodeSrgb(scene.background)
                                                                    : scene.background;
    Image image = plan_.technique == Technique::Compute
                      ? dispatch(*bindings_)
                      : drawPrograms(bindings_->programs(), state_, background, drawOne);
    if (bindings_->takeLoopFlag()) {
        runtime::fail(runtime::codes::kLoopCutShort,
                      "lavapipe cut a loop short, so the picture would be wrong: it allows all the loops of one pixel, "
                      "vertex or thread 65,535 passes together");
    }
    const bool isFlat = plan_.technique == Technique::Compute || plan_.technique == Technique::Picture;
    const bool isOnMesh = settings_.scene.shape != PreviewShape::Automatic || !settings_.mesh.empty();
    return isFlat && isOnMesh ? showOnMesh(std::move(image), scene) : std::move(image);
}

std::string Renderer::remark() const {
    if (!bindings_ || !mesh_) return {};
    // An array or struct counts only if nothing in it has a value.
    std::vector<std::string> zero, white, empty, missing;
    std::set<std::string_view> settled;
    const ParameterList& parameters = bindings_->parameters();
    for (const NumberParameter& parameter : parameters.numbers)
        if (parameter.origin != Origin::Nowhere || !parameter.isUsed) settled.insert(parameter.root);
    for (const NumberParameter& parameter : parameters.numbers)
        if (settled.insert(parameter.root).second) zero.push_back(parameter.root);
    for (const TextureParameter& texture : parameters.textures)
        if (texture.isUsed && texture.origin == Origin::Nowhere) white.push_back(texture.key);
    for (const Outline::Slot& slot : plan_.slots)
        if (slot.content.empty() && (!slot.isElement || slot.path.ends_with("[0]")))
            empty.push_back(slot.path.substr(0, slot.path.size() - (slot.isElement ? 3 : 0)));
    for (const Program& program : plan_.programs) {
        for (const Varying& input : program.reflection().vertexInputs)
            if (lacks(*mesh_, input) && std::ranges::count(missing, input.semantic) == 0)
                missing.emplace_back(input.semantic);
        for (const Resource& resource : program.reflection().resources) {
            const auto isGiven = [&](const NamedText& other) { return other.name.starts_with(resource.key); };
            const bool isRead =
                !resource.isWritable && (runtime::holdsBytes(resource) || resource.kind == ResourceKind::TexelBuffer);
            if (isRead && plan_.usedKeys.contains(resource.key) && !runtime::PreviewDefaults::isLightList(resource) &&
                std::ranges::none_of(parameters.others, isGiven) && settled.insert(resource.key).second)
                zero.emplace_back(resource.key);
        }
    }
    std::string line;
    addNames(line, "parameters that are zero:", zero);
    addNames(line, "textures that are white:", white);
    addNames(line, "slots that are empty:", empty);
    addNames(line, "attributes that the mesh lacks:", missing);
    return line;
}

Diagnostics takeValidationErrors(const Device& device) {
    Diagnostics errors;
    for (std::string& message : device.takeMessages())
        errors.push_back(makeError(runtime::codes::kValidationMessage, std::move(message)));
    return errors;
}

bool isPicturePath(std::string_view path) {
    return runtime::imageFormatOf(path) || fileNameOf(path).find('.') == std::string_view::npos;
}

Result<Rendered> render(ShaderLibrary& library, const Settings& settings, std::string_view outputPath,
                        bool validation) {
    const runtime::ImageFileFormat format = runtime::imageFormatOf(outputPath).value_or(runtime::ImageFileFormat::Png);
    Diagnostics diagnostics;
    Result<Rendered> result = runtime::attemptResult([&] {
        // A mistake in the input is worth knowing of even on a machine that cannot draw.
        require(library.load(settings.input, settings.load));
        const Device device = require(Device::create({.validation = validation}));
        Renderer renderer(device, library, format == runtime::ImageFileFormat::Hdr);
        diagnostics = renderer.build(settings).diagnostics;
        const Diagnostics faults = renderer.apply(settings);
        require(faults);
        diagnostics.insert(diagnostics.end(), faults.begin(), faults.end());
        Image image = renderer.draw(settings.scene);
        require(takeValidationErrors(device));
        return Rendered{encodeImage(std::move(image), format), renderer.remark(), renderer.assets().files()};
    });
    result.diagnostics.insert(result.diagnostics.begin(), diagnostics.begin(), diagnostics.end());
    return result;
}

}  // namespace spvmix::viewer
