#include "runtime/viewer/panel/gui.h"

#include <imgui.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <algorithm>
#include <cstring>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace spvmix::viewer {
namespace {

using runtime::require;

constexpr std::string_view kGuiSource = R"(
shader Gui
{
    float2 Size;
    bool HasChequerboard;
    Texture2D Picture;
    SamplerState Nearest { Filter = MIN_MAG_MIP_POINT; };

    stream float2 Position : POSITION;
    stream float2 Uv : TEXCOORD0;
    stream float4 Colour : COLOR0;
    stream float4 Clip : SV_Position;
    stream float4 Target : SV_Target0;

    void VSMain() { streams.Clip = float4(streams.Position / Size * 2 - 1, 0, 1); }

    void PSMain()
    {
        float4 colour = streams.Colour * Picture.Sample(Nearest, streams.Uv);
        int2 square = (int2)streams.Clip.xy / 8;
        float3 chequer = (square.x + square.y) % 2 == 0 ? 0.4 : 0.6;
        streams.Target = HasChequerboard ? float4(lerp(chequer, colour.rgb, colour.a), 1) : colour;
    }
};
)";

constexpr std::pair<ImGuiKey, int> kKeys[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                              {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                              {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                              {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                              {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                              {ImGuiKey_Home, GLFW_KEY_HOME},
                                              {ImGuiKey_End, GLFW_KEY_END},
                                              {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                              {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                              {ImGuiKey_Space, GLFW_KEY_SPACE},
                                              {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                              {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                              {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                              {ImGuiKey_A, GLFW_KEY_A},
                                              {ImGuiKey_C, GLFW_KEY_C},
                                              {ImGuiKey_V, GLFW_KEY_V},
                                              {ImGuiKey_X, GLFW_KEY_X},
                                              {ImGuiKey_Y, GLFW_KEY_Y},
                                              {ImGuiKey_Z, GLFW_KEY_Z}};

PipelineState guiState() {
    return {.vertexBindings = {{0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX}},
            .vertexAttributes = {{"POSITION0", VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
                                 {"TEXCOORD0", VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
                                 {"COLOR0", VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}},
            .colourTargets = {{VK_FORMAT_R8G8B8A8_UNORM,
                               {VK_TRUE, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                VK_BLEND_OP_ADD, VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_ADD, 0xF}}}};
}

Program linkGui() {
    ShaderLibrary library;
    library.setSource("Gui.sdsl", kGuiSource);
    return require(ShaderMixer(library).link("Gui"));
}

template <class T>
Buffer toBuffer(const Device& device, const ImVector<T>& items) {
    return require(Buffer::create(device, std::as_bytes(std::span(items.begin(), items.end()))));
}

void drawList(const Device& device, Frame& frame, const ImDrawList& list, VkExtent2D size) {
    if (list.IdxBuffer.empty()) return;
    const runtime::Gpu& gpu = *device.state()->gpu;
    const Buffer vertices = toBuffer(device, list.VtxBuffer), indices = toBuffer(device, list.IdxBuffer);
    frame.state().kept.insert(frame.state().kept.end(), {vertices.state(), indices.state()});
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const auto within = [](float value, uint32_t limit) {
            return static_cast<int32_t>(std::clamp(value, 0.0F, static_cast<float>(limit)));
        };
        const int32_t left = within(command.ClipRect.x, size.width), right = within(command.ClipRect.z, size.width);
        const int32_t top = within(command.ClipRect.y, size.height), bottom = within(command.ClipRect.w, size.height);
        if (left >= right || top >= bottom || hasErrors(static_cast<LiveProgram*>(command.TextureId)->bind(frame)))
            continue;
        const VkRect2D scissor{{left, top}, {static_cast<uint32_t>(right - left), static_cast<uint32_t>(bottom - top)}};
        const VkDescriptorBufferInfo& range = vertices.state()->range;
        gpu.vkCmdSetScissor(frame.commands(), 0, 1, &scissor);
        gpu.vkCmdBindVertexBuffers(frame.commands(), 0, 1, &range.buffer, &range.offset);
        gpu.vkCmdBindIndexBuffer(frame.commands(), indices.handle(), 0,
                                 sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
        gpu.vkCmdDrawIndexed(frame.commands(), command.ElemCount, 1, command.IdxOffset,
                             static_cast<int32_t>(command.VtxOffset), 0);
    }
}

}  // namespace

Gui::Gui(runtime::Window& window)
    : window_(window),
      state_(guiState()),
      pipeline_(require(Pipeline::create(window.device(), linkGui(), state_))),
      widgets_(pipeline_),
      picture_(pipeline_) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ConfigDragClickToInputText = true;
    for (const auto& [key, code] : kKeys) io.KeyMap[key] = code;
    io.ClipboardUserData = &window_;
    io.GetClipboardTextFn = [](void* owner) { return static_cast<runtime::Window*>(owner)->clipboard(); };
    io.SetClipboardTextFn = [](void* owner, const char* text) {
        static_cast<runtime::Window*>(owner)->setClipboard(text);
    };

    constexpr float kFontPixels = 13;
    ImFontConfig font;
    font.SizePixels = kFontPixels * window.contentScale();
    font.OversampleH = 1;
    font.PixelSnapH = true;
    io.Fonts->AddFontDefault(&font);
    ImGui::GetStyle().ScaleAllSizes(window.contentScale());
    // Such lines rely on a filtered texture.
    ImGui::GetStyle().AntiAliasedLinesUseTex = false;
    unsigned char* texels = nullptr;
    int width = 0, height = 0;
    io.Fonts->GetTexDataAsRGBA32(&texels, &width, &height);
    runtime::Image atlas(static_cast<uint32_t>(width), static_cast<uint32_t>(height), runtime::Depth::Byte);
    std::memcpy(atlas.texels.data(), texels, atlas.texels.size());
    require(
        widgets_.parameters().set("Gui.Picture", runtime::makeTexture(window.device(), {atlas}, {.mips = Mips::None})));
    require(picture_.parameters().set("Gui.HasChequerboard", true));
    io.Fonts->SetTexID(&widgets_);
}

Gui::~Gui() {
    ImGui::DestroyContext();
}

void Gui::beginFrame(const runtime::WindowInput& input, double elapsed) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(input.width), static_cast<float>(input.height)};
    io.DeltaTime = std::max(static_cast<float>(elapsed), 1e-4F);
    io.MousePos = {input.cursor[0], input.cursor[1]};
    io.MouseDown[0] = input.isButtonDown;
    io.MouseWheel = input.scrolled;
    io.KeyCtrl = input.hasControl;
    io.KeyShift = input.hasShift;
    // A key is down for the one frame in which it was pressed or repeated.
    for (const int key : std::exchange(heldKeys_, input.pressedKeys)) io.KeysDown[key] = false;
    for (const int key : heldKeys_) io.KeysDown[key] = true;
    for (const uint32_t character : input.typed) io.AddInputCharacter(character);
    ImGui::NewFrame();
}

void Gui::setPicture(const runtime::Image& image) {
    const TextureDescription description{.size = {image.width, image.height, 1}};
    require(picture_.parameters().set("Gui.Picture",
                                      require(Texture::create(window_.device(), description, image.texels))));
    hasPicture_ = true;
}

void Gui::addPicture(float left) {
    if (hasPicture_) ImGui::GetBackgroundDrawList()->AddImage(&picture_, {left, 0}, ImGui::GetIO().DisplaySize);
}

void Gui::present() {
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    const VkExtent2D size{static_cast<uint32_t>(data.DisplaySize.x), static_cast<uint32_t>(data.DisplaySize.y)};
    if (size.width == 0 || size.height == 0) return;
    if (!target_ || target_->size().width != size.width || target_->size().height != size.height)
        target_.emplace(window_.device(), state_, size);
    const runtime::RenderTarget& target = *target_;
    for (LiveProgram* program : {&widgets_, &picture_})
        require(program->parameters().set("Gui.Size", Float2{data.DisplaySize.x, data.DisplaySize.y}));
    window_.present(size, false, [&](Frame& frame) -> const Texture& {
        target.begin(frame, PreviewScene().background);
        for (int i = 0; i < data.CmdListsCount; ++i) drawList(window_.device(), frame, *data.CmdLists[i], size);
        target.end(frame);
        return target.colour(0);
    });
}

}  // namespace spvmix::viewer
