// The wrapper is SDSL. Its streams take the types of any that the composition has for their semantics, so they merge.
#include "runtime/viewer/wrapper.h"

#include <algorithm>

#include "runtime/failure.h"
#include "support/ascii.h"

namespace spvmix::viewer {
namespace {

using runtime::fail;

constexpr std::string_view kCameraSource =
    "shader SpvmixCamera { stage float4x4 WorldViewProjection; stage float4 Eye; };";

/// The streams that a material's root would have written before it calls a mixin, by the names that Stride and the
/// samples use. The mesh's own space is the world.
struct SurfaceStream {
    std::string_view name;
    std::string_view value;
};
constexpr std::string_view kToEye = "float4(normalize(SpvmixCamera.Eye.xyz - previewPosition.xyz), 0)";
constexpr auto kSurfaceStreams = std::to_array<SurfaceStream>({{"WorldPosition", "previewPosition"},
                                                               {"PositionWS", "previewPosition"},
                                                               {"WorldNormal", "previewNormal"},
                                                               {"ShadingNormal", "previewNormal"},
                                                               {"normalWS", "previewNormal"},
                                                               {"meshNormalWS", "previewNormal"},
                                                               {"ToEye", kToEye},
                                                               {"viewWS", kToEye}});

/// Any scalar or vector as a `float4`: one number is grey, and alpha is 1 where there is none.
std::string widened(const std::string& value, uint32_t width) {
    constexpr std::array<std::string_view, 4> kOpenings{"float4((float3)", "float4((float2)", "float4((float3)",
                                                        "((float4)"};
    constexpr std::array<std::string_view, 4> kEndings{", 1)", ", 0, 1)", ", 1)", ")"};
    return fmt::format("{}{}{}", kOpenings.at(width - 1), value, kEndings.at(width - 1));
}

bool canCall(const Outline::Method& method) {
    const auto isFloats = [](const std::string& type) {
        return type == "float" || type == "float2" || type == "float3" || type == "float4";
    };
    return method.width > 0 && !method.hasOutputs && method.parameters.size() <= 1 &&
           std::ranges::all_of(method.parameters, isFloats);
}

bool isUsualValueMethod(const Outline::Method& method) {
    return canCall(method) && (method.name == "Compute" || method.name == "Value" || method.name == "Shading");
}

template <class T, class Matches>
const T* findLast(const std::vector<T>& items, Matches matches) {
    const auto found = std::find_if(items.rbegin(), items.rend(), matches);
    return found == items.rend() ? nullptr : &*found;
}

template <class T, class IsFit>
const T& findNamed(const std::vector<T>& items, const std::string& name, IsFit isFit, std::string_view message) {
    if (const T* found = findLast(items, [&](const T& item) { return item.name == name && isFit(item); }))
        return *found;
    std::vector<std::string> names;
    for (const T& item : items)
        if (isFit(item)) names.push_back(item.name);
    Diagnostic error = makeError(runtime::codes::kNothingToShow, fmt::format("'{}' is {}", name, message));
    suggestClosest(error, name, names);
    throw runtime::Failure({std::move(error)});
}

const Outline::Method* chooseMethod(const Settings& settings, const Outline& outline, const Composition& root) {
    if (!settings.method.empty()) {
        return &findNamed(outline.methods, settings.method, canCall,
                          "no method that returns numbers and takes at most one float or vector");
    }
    if (root.pass || outline.isPlainHlsl || outline.stages > (maskOf(Stage::Fragment) | maskOf(Stage::Vertex)))
        return nullptr;
    const Outline::Method* usual = findLast(outline.methods, isUsualValueMethod);
    if ((outline.stages & maskOf(Stage::Fragment)) != 0) {
        // Stride's mixins often inherit entry points that do nothing.
        const auto isDrawnTo = [](const Outline::Stream& stream) {
            return stream.stages != 0 && lowerCase(stream.semantic).starts_with("sv_target");
        };
        return std::ranges::any_of(outline.streams, isDrawnTo) ? nullptr : usual;
    }
    if (const Outline::Method* method = usual ? usual : findLast(outline.methods, canCall)) return method;
    if (!settings.stream.empty()) return nullptr;
    fail(runtime::codes::kNothingToShow,
         "'{}' has no 'PSMain' or 'CSMain', and no method whose result could be shown; draw a material that uses it",
         settings.input);
}

class WrapperWriter {
public:
    explicit WrapperWriter(const Outline& outline) : outline_(outline) {}

    void showMethod(const Outline::Method& method) {
        inherit(method.owner);
        pixel_ += fmt::format("        float4 previewPosition = float4({}.xyz, 1);\n", read("POSITION", "float4", 4));
        pixel_ +=
            fmt::format("        float4 previewNormal = float4(normalize({}.xyz), 0);\n", read("NORMAL", "float3", 3));
        for (const Outline::Stream& stream : outline_.streams) {
            const auto known = std::ranges::find(kSurfaceStreams, stream.name, &SurfaceStream::name);
            if (known == kSurfaceStreams.end() || !stream.isInRoot || stream.width < 3) continue;
            inherit(stream.owner);
            pixel_ += fmt::format("        streams.{} = ({}){};\n", stream.name, stream.type, known->value);
            hasSurface_ = true;
        }
        // One number or two are texture coordinates, and more are a position.
        std::string argument;
        if (!method.parameters.empty()) {
            const std::string& type = method.parameters[0];
            const bool isPosition = type == "float3" || type == "float4";
            argument = fmt::format("({}){}", type, isPosition ? "previewPosition" : read("TEXCOORD0", "float2", 2));
        }
        writeColour(widened(fmt::format("{}({})", method.name, argument), method.width));
    }

    void showStream(const Outline::Stream& stream) {
        if (stream.semantic.empty()) inherit(stream.owner);
        const std::string value =
            stream.semantic.empty() ? "streams." + stream.name : declare(stream.semantic, stream.type);
        writeColour(fmt::format("float4({}.rgb, 1)", widened(value, stream.width)));
    }

    void placeVertices(bool isSolid) {
        const std::string position = fmt::format("float4({}.xyz, 1)", read("POSITION", "float4", 4));
        const std::string clip = declare("SV_Position", "float4");
        vertex_ = fmt::format("        {} = {};\n", clip,
                              isSolid ? fmt::format("mul({}, SpvmixCamera.WorldViewProjection)", position) : position);
    }

    bool hasSurface() const { return hasSurface_; }
    bool isEmpty() const { return vertex_.empty() && pixel_.empty(); }

    void mixInto(ShaderLibrary& library, Composition& root) {
        const std::string name = fmt::format("{}Preview", kGeneratedPrefix);
        const std::string methods = entry("VSMain", vertex_, "") + entry("PSMain", "", pixel_);
        std::string generics, bases;
        for (size_t i = 0; i < semantics_.size(); ++i) generics += fmt::format("{}Semantic S{}", i == 0 ? "" : ", ", i);
        for (const std::string& base : bases_) bases += (bases.empty() ? " : " : ", ") + base;
        library.setSource("SpvmixCamera.sdsl", kCameraSource);
        library.setSource(name + ".sdsl",
                          fmt::format("shader {}<{}>{}\n{{\n{}{}}};\n", name, generics, bases, streams_, methods));
        root.mixins.push_back({name, semantics_});
    }

private:
    void inherit(const std::string& mixin) {
        if (std::ranges::count(bases_, mixin) == 0) bases_.push_back(mixin);
    }

    const Outline::Stream* existing(std::string_view semantic) const {
        return findLast(outline_.streams, [&](const Outline::Stream& stream) {
            return stream.width > 0 && (stream.semantic == semantic || (semantic.starts_with("SV_Target") &&
                                                                        (lowerCase(stream.semantic) == "sv_target" ||
                                                                         lowerCase(stream.semantic) == "sv_target0")));
        });
    }

    // Semantics are generic arguments, since those that wire a surface cannot be spelled in source.
    std::string declare(const std::string& semantic, const std::string& type) {
        const size_t index = static_cast<size_t>(std::ranges::find(semantics_, semantic) - semantics_.begin());
        if (index == semantics_.size()) {
            semantics_.push_back(semantic);
            streams_ += fmt::format("    stream {} Preview{} : S{};\n", type, index, index);
        }
        return fmt::format("streams.Preview{}", index);
    }

    std::string read(const std::string& semantic, const std::string& type, uint32_t width) {
        const Outline::Stream* stream = existing(semantic);
        if (stream && stream->width == 2) return fmt::format("float4({}, 0, 1)", declare(semantic, stream->type));
        return widened(declare(semantic, stream ? stream->type : type), stream ? stream->width : width);
    }

    void writeColour(const std::string& colour) {
        const Outline::Stream* target = existing("SV_Target0");
        const std::string type = target ? target->type : "float4";
        pixel_ += fmt::format("        {} = ({}){};\n", declare(target ? target->semantic : "SV_Target0", type), type,
                              colour);
    }

    std::string entry(std::string_view name, const std::string& before, const std::string& after) {
        if (before.empty() && after.empty()) return {};
        const Outline::Method* own =
            findLast(outline_.methods, [&](const Outline::Method& method) { return method.name == name; });
        if (!own) return fmt::format("    void {}()\n    {{\n{}{}    }}\n", name, before, after);
        if (!own->parameters.empty() || own->result != "void")
            fail(runtime::codes::kNothingToShow, "nothing else can be shown, since '{}' has parameters or a result",
                 name);
        inherit(own->owner);
        return fmt::format("    override void {0}()\n    {{\n{1}        base.{0}();\n{2}    }}\n", name, before, after);
    }

    const Outline& outline_;
    std::vector<std::string> bases_;
    std::vector<std::string> semantics_;
    std::string streams_;
    std::string vertex_;
    std::string pixel_;
    bool hasSurface_ = false;
};

}  // namespace

bool canShow(const Outline::Stream& stream) {
    return stream.width > 0 && (stream.isInRoot || !stream.semantic.empty());
}

bool wantsSolid(const Settings& settings) {
    const PreviewShape shape = settings.scene.shape;
    return shape == PreviewShape::Automatic ? !settings.mesh.empty() : shape != PreviewShape::Quad;
}

bool wrap(ShaderLibrary& library, const Settings& settings, const Outline& outline, Composition& root) {
    if (outline.isPlainHlsl || (outline.stages & maskOf(Stage::Compute)) != 0) {
        if (settings.method.empty() && settings.stream.empty()) return false;
        fail(runtime::codes::kNothingToShow, "a method or stream of plain HLSL or of a compute shader cannot be shown");
    }
    WrapperWriter writer(outline);
    const Outline::Method* method = chooseMethod(settings, outline, root);
    if (method) writer.showMethod(*method);
    if (!settings.stream.empty())
        writer.showStream(
            findNamed(outline.streams, settings.stream, canShow, "no stream of numbers that the root can see"));
    const bool isSolid = wantsSolid(settings) || (writer.hasSurface() && settings.scene.shape != PreviewShape::Quad);
    const bool hasOnlyPixels = outline.stages == maskOf(Stage::Fragment);
    if (method || (isSolid && hasOnlyPixels)) writer.placeVertices(isSolid);
    if (writer.isEmpty()) return false;
    writer.mixInto(library, root);
    return true;
}

}  // namespace spvmix::viewer
