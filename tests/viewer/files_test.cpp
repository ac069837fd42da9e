// The user's own pictures and meshes.
#include <cmath>
#include <cstring>

#include "tests/viewer/easel.h"

namespace spvmix::test {
namespace {

using runtime::Depth;

constexpr std::string_view kMap = "Texture2D Map, RoughnessMap; SamplerState S;";
constexpr std::array<const char*, 6> kFaceColours{"FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF"};

Float4 faceColour(size_t face) {
    const auto channel = [&](size_t i) { return kFaceColours[face][2 * i] == 'F' ? 1.0F : 0.0F; };
    return {channel(0), channel(1), channel(2), 1};
}

/// One grey pixel of 0x8040, in a block that is not compressed. stb checks no checksum.
std::string sixteenBitPng() {
    using namespace std::string_literals;
    return "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\0\1\0\0\0\1\x10\0\0\0\0crc."
           "\0\0\0\x0EIDAT\x78\x01\x01\x03\0\xFC\xFF\0\x80\x40"
           "sum.crc.\0\0\0\0IENDcrc."s;
}

template <class T>
std::string bytesOf(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

constexpr std::string_view kAttributes = R"(shader Test {
    float4x4 WorldViewProjection; int Which;
    stream float4 Position : POSITION; stream float3 Normal : NORMAL; stream float4 Tangent : TANGENT;
    stream float2 Uv : TEXCOORD0; stream float3 Paint : COLOR; stream bool IsFront : SV_IsFrontFace;
    stream float4 Clip : SV_Position; stream float4 Target : SV_Target0;
    void VSMain() { streams.Clip = mul(streams.Position, WorldViewProjection); }
    void PSMain() {
        float3 shown[6] = {streams.Normal, streams.Tangent.xyz, cross(streams.Normal, streams.Tangent.xyz) * streams.Tangent.w,
                           float3(streams.Uv > 0.5, 1), streams.Paint, (float3)streams.IsFront};
        streams.Target = float4(shown[Which] * 0.4 + 0.6, 1); } };)";

struct MeshEasel : Easel {
    MeshEasel() { show("Test.sdsl", kAttributes); }

    /// A component of -1, 0 or 1 is shown as 33, 99 or FF.
    std::string attribute(int which, uint32_t x = 8, uint32_t y = 8) {
        settings.values = {{"Which", std::to_string(which)}};
        return hexAt(draw(), x, y);
    }
};

}  // namespace

TEST_CASE_FIXTURE(Easel, "a colour comes out as it went in, from each format, with and without sRGB") {
    showPixels(kMap, "Map.Sample(S, streams.Uv)");
    for (const bool isLinear : {false, true}) {
        settings.isLinear = isLinear;
        for (const char* name : {"map.png", "map.TGA", "map.jpg"}) {
            settings.values = {{"Map", save(name, filled(8, 8, {0.2F, 0.6F, 0.8F, 1}))}};
            const Float4 colour = draw().at(0);
            const float tolerance = std::string_view(name).ends_with("jpg") ? 2.5F : 0.5F;
            for (const auto& [channel, expected] : {std::pair(0, 51.0F), {1, 153.0F}, {2, 204.0F}})
                CHECK_MESSAGE(std::abs(colour[channel] * 255 - expected) < tolerance, name);
        }
        settings.values = {{"Map", write("deep.png", sixteenBitPng())}};
        CHECK(centre() == "808080");
    }
}

TEST_CASE_FIXTURE(Easel, "16 bits and HDR values are kept, and data is never decoded") {
    showPixels(kMap, "(RoughnessMap.Load(0) * 65535 - 0x8000) / 255");
    settings.values = {{"RoughnessMap", write("deep.png", sixteenBitPng())}};
    CHECK(centre() == "404040");

    settings.isLinear = true;
    CHECK(draw(true).at(0)[0] == doctest::Approx(64 / 255.0).epsilon(0.002));
    showPixels(kMap, "float4(Map.Load(0).r, RoughnessMap.Load(0).r, 0, 1)");
    const std::string grey = save("grey.png", filled(1, 1, {0.4F, 0.4F, 0.4F, 1}));
    const auto check = [&](const std::string& map, const std::string& roughness, float red, float green) {
        settings.values = {{"Test.Map", map}, {"RoughnessMap", roughness}};
        const Float4 colour = draw(true).at(0);
        CHECK(colour[0] == doctest::Approx(red).epsilon(0.002));
        CHECK(colour[1] == doctest::Approx(green).epsilon(0.002));
    };
    check(grey, grey, 0.1329F, 0.4F);
    check("data:" + grey, "colour:" + grey, 0.4F, 0.1329F);
    check(save("sun.hdr", filled(16, 2, {40, 1, 1, 1}, Depth::Float)), grey, 40, 0.4F);

    for (const char* key : {"A.NormalMap", "A.AOMap", "A.flow_map", "A.Depth", "A.DataTexture"})
        CHECK(mipsFor(key) == Mips::Linear);
    for (const char* key : {"Metal.Map", "A.MetalColor", "A.Flowers", "A.Uniform", "A.Chaos"})
        CHECK(mipsFor(key) == Mips::Srgb);
}

TEST_CASE_FIXTURE(Easel, "the output's format follows its extension") {
    showPixels("", "float4(4, 0.2, 0.2, 1)");
    ShaderLibrary library;
    const auto render = [&](const std::string& name) {
        return valueOf(viewer::render(library, settings, name, true)).bytes;
    };
    CHECK(render("out.JPG").starts_with("\xFF\xD8\xFF"));
    CHECK(render("-").starts_with("\x89PNG"));
    CHECK(hexAt(runtime::readImage(write("out.tga", render("out.tga"))), 0, 0) == "FF3333");
    CHECK(runtime::readImage(write("out.hdr", render("out.hdr"))).at(0)[0] == 4);
    CHECK(!viewer::isPicturePath("out.exr"));
}

TEST_CASE_FIXTURE(Easel, "each layout of a cube map has its faces in the right places") {
    showPixels(
        "TextureCube Sky; SamplerState S;"
        "static const float3 Ways[6] = {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};",
        "Sky.SampleLevel(S, Ways[(int)(streams.Uv.x * 6)], 0)");
    settings.scene.width = 6;
    const auto check = [&] {
        const Image image = draw();
        for (uint32_t face = 0; face < 6; ++face) CHECK(hexAt(image, face, 0) == kFaceColours[face]);
    };
    const auto paint = [](uint32_t width, uint32_t height, auto faceAt) {
        Image image(width, height, Depth::Byte);
        for (uint32_t i = 0; i < width * height; ++i) image.put(i, faceColour(faceAt(i % width, i / width)));
        return image;
    };
    const std::array<Image, 4> layouts{paint(6, 1, [](size_t x, size_t) { return x; }),
                                       paint(1, 6, [](size_t, size_t y) { return y; }),
                                       paint(4, 3,
                                             [](size_t x, size_t y) {
                                                 return y == 0 ? 2 : y == 2 ? 3 : std::array{1, 4, 0, 5}[x];
                                             }),
                                       paint(64, 32, [](size_t x, size_t y) {
                                           return y < 8 ? 2 : y >= 24 ? 3 : std::array{4, 1, 5, 0, 4}[(x + 8) / 16];
                                       })};
    for (const Image& layout : layouts) {
        settings.environment = save("sky.png", layout);
        check();
    }
    std::string files;
    for (size_t face = 0; face < 6; ++face)
        files += (face == 0 ? "" : ",") + save(fmt::format("{}.png", face), filled(2, 2, faceColour(face)));
    settings.values = {{"Sky", files}};
    check();
    settings.values = {{"Sky", save("odd.png", filled(5, 1, {}))}};
    CHECK(has(errors(), "a cube map is a 2:1 panorama"));
}

TEST_CASE_FIXTURE(Easel, "several files make an array or a volume, and one fills an element") {
    showPixels("Texture2DArray Layers; Texture3D Slices; Texture2D Maps[2];",
               "float4(Layers.Load(int4(0, 0, 1, 0)).r, Slices.Load(int4(0, 0, 1, 0)).g, Maps[1].Load(0).b, 1)");
    const std::string black = save("0.png", filled(2, 2, {})),
                      colour = save("1.tga", filled(2, 2, {0.2F, 0.4F, 0.6F, 1}));
    settings.values = {{"Layers", black + "," + colour}, {"Slices", black + "," + colour}, {"Maps[1]", colour}};
    CHECK(centre() == "336699");
    settings.values = {{"Layers", black + "," + save("2.png", filled(3, 2, {}))}};
    CHECK(has(errors(), "must have one size"));
    settings.values = {{"Layers", write("sky.exr", "v/1")}};
    CHECK(has(errors(), "PNG, JPEG, TGA or HDR"));
}

TEST_CASE_FIXTURE(MeshEasel, "an OBJ mesh is framed, and gets the normals and tangents that it lacks") {
    const std::string corners = "v 1000 0 5 1 0 0\r\nv 1020 0 5 1 0 0\r\nv 1020 20 5 1 0 0\r\nv 1000 20 5 1 0 0\r\n";
    settings.mesh = write(
        "quad.OBJ", "\xEF\xBB\xBF" + corners +
                        "mtllib gone.mtl\r\nusemtl a\r\nvt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\nf 1/1 2/2 3/3 4/4\r\n");
    CHECK(attribute(0) == "9999FF");
    CHECK(attribute(0, 4, 4) == "9999FF");
    CHECK(attribute(0, 2, 8) == "000000");
    CHECK(attribute(1) == "FF9999");
    CHECK(attribute(2) == "99FF99");
    CHECK(attribute(3, 12, 4) == "FF99FF");
    CHECK(attribute(4) == "FF9999");
    CHECK(attribute(5) == "FFFFFF");
    CHECK(remark == "");

    settings.mesh = write("mirrored.obj", corners + "vt 1 0\nvt 0 0\nvt 0 1\nvt 1 1\nf -4/1 -3/2 -2/3 -1/4\n");
    CHECK(attribute(1) == "339999");
    CHECK(attribute(2) == "99FF99");
    settings.mesh = write("bare.obj", corners + "vn 0 2 0\nf 1//1 2//1 3//1 4//1\n");
    CHECK(attribute(0) == "99FF99");
    CHECK(remark == "attributes that the mesh lacks: TEXCOORD0");
}

TEST_CASE_FIXTURE(MeshEasel, "a glTF scene is drawn with its transforms, from a text or a binary file") {
    // A strip that faces +X. One node turns it to face +Z, and its parent mirrors it.
    const std::string buffer = bytesOf<float>({0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0}) +
                               bytesOf<uint16_t>({0, 65535, 65535, 65535, 0, 0, 65535, 0}) +
                               bytesOf<uint8_t>({0, 1, 2, 3});
    const auto json = [](std::string_view uri) {
        return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "images": [{"uri": "gone.png"}],
            "nodes": [{"children": [1], "scale": [-3, 3, 3], "translation": [50, 0, 0]},
                      {"mesh": 0, "rotation": [0, -0.70710678, 0, 0.70710678]}],
            "meshes": [{"primitives": [{"mode": 5, "indices": 2, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"},
                {"bufferView": 0, "byteOffset": 64, "componentType": 5121, "count": 4, "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": 68}], "buffers": [{)" +
               std::string(uri) + R"("byteLength": 68}]})";
    };
    std::string text = json("");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto length = static_cast<uint32_t>(text.size());
    const std::string binary = "glTF" + bytesOf<uint32_t>({2, length + 96, length, 0x4E4F534A}) + text +
                               bytesOf<uint32_t>({68, 0x4E4942}) + buffer;
    write("models/quad data.bin", buffer);
    for (const std::string& file :
         {write("models/quad.gltf", json(R"("uri": "quad%20data.bin", )")), write("quad.glb", binary)}) {
        settings.mesh = file;
        CHECK(attribute(0) == "9999FF");
        CHECK(attribute(1) == "339999");
        CHECK(attribute(2) == "99FF99");
        CHECK(attribute(3, 4, 12) == "FFFFFF");
        CHECK(attribute(5) == "FFFFFF");
    }
    settings.mesh = write("model.fbx", "Kaydara");
    CHECK(has(errors(), "OBJ or glTF"));
}

TEST_CASE_FIXTURE(Easel, "a texture is read again when it changes, and the last good one stays meanwhile") {
    showPixels(kMap, "Map.Load(0)");
    settings.values = {{"Test.Map", save("map.tga", filled(1, 1, {1, 0, 0, 1}))}};
    ShaderLibrary library;
    viewer::Renderer renderer(device(), library, false);
    renderer.build(settings);
    requireNoErrors(renderer.apply(settings));
    CHECK(!renderer.assets().hasChangedFile());

    write("map.tga", "half");
    CHECK(renderer.assets().hasChangedFile());
    CHECK(hasErrors(renderer.apply(settings)));
    CHECK(hexAt(renderer.draw(settings.scene), 0, 0) == "FF0000");
    save("map.tga", filled(1, 1, {0, 1, 0, 1}));
    requireNoErrors(renderer.apply(settings));
    CHECK(hexAt(renderer.draw(settings.scene), 0, 0) == "00FF00");
}

}  // namespace spvmix::test
