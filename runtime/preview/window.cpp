// The preview window. GLFW is opened at run time, so that the command starts quickly, and on machines with no desktop.
#include "runtime/preview/window.h"

#include <algorithm>
#include <cmath>

#include "runtime/preview/preview.h"
#include "runtime/preview/swapchain.h"
#include "runtime/system_library.h"

// After Vulkan's header, which makes it declare its Vulkan functions.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace spvmix::runtime {
namespace {

// clang-format off
#define SPVMIX_GLFW_FUNCTIONS(X) \
    X(glfwCreateWindow) X(glfwCreateWindowSurface) X(glfwGetClipboardString) X(glfwGetCursorPos) X(glfwGetError) \
    X(glfwGetFramebufferSize) X(glfwGetKey) X(glfwGetMouseButton) X(glfwGetRequiredInstanceExtensions) \
    X(glfwGetTime) X(glfwGetWindowContentScale) X(glfwGetWindowSize) X(glfwGetWindowUserPointer) X(glfwInit) \
    X(glfwPollEvents) X(glfwSetCharCallback) X(glfwSetClipboardString) X(glfwSetInputMode) X(glfwSetKeyCallback) \
    X(glfwSetScrollCallback) X(glfwSetWindowUserPointer) X(glfwTerminate) X(glfwWaitEventsTimeout) \
    X(glfwWindowHint) X(glfwWindowShouldClose)
// clang-format on

struct GlfwFunctions {
#define SPVMIX_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    SPVMIX_GLFW_FUNCTIONS(SPVMIX_DECLARE)
#undef SPVMIX_DECLARE
};

const GlfwFunctions& glfw() {
    static const GlfwFunctions functions = [] {
        const SystemLibrary library = SystemLibrary::glfw();
        GlfwFunctions loaded;
#define SPVMIX_LOAD(name)                                     \
    loaded.name = library.find<decltype(loaded.name)>(#name); \
    if (!loaded.name) fail(codes::kNoWindow, "GLFW 3.3 is not installed (Debian's package is 'libglfw3')");
        SPVMIX_GLFW_FUNCTIONS(SPVMIX_LOAD)
#undef SPVMIX_LOAD
        return loaded;
    }();
    return functions;
}

[[noreturn]] void refuse() {
    const char* reason = nullptr;
    glfw().glfwGetError(&reason);
    fail(codes::kNoWindow, "cannot open a window: {}", reason ? reason : "GLFW gives no reason");
}

/// Ending it closes the window.
class GlfwSession {
public:
    GlfwSession() : terminate_(glfw().glfwTerminate) {
        if (!glfw().glfwInit()) refuse();
    }
    GlfwSession(const GlfwSession&) = delete;
    GlfwSession& operator=(const GlfwSession&) = delete;
    ~GlfwSession() { terminate_(); }

private:
    void (*terminate_)();
};

WindowInput& eventsOf(GLFWwindow* window) {
    return *static_cast<WindowInput*>(glfw().glfwGetWindowUserPointer(window));
}

GLFWwindow* createWindow(const std::string& title, uint32_t width, uint32_t height, WindowInput& events) {
    glfw().glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window =
        glfw().glfwCreateWindow(static_cast<int>(width), static_cast<int>(height), title.c_str(), nullptr, nullptr);
    if (!window) refuse();
    // A button that is pressed and released within one frame still counts.
    glfw().glfwSetInputMode(window, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);
    glfw().glfwSetWindowUserPointer(window, &events);
    glfw().glfwSetScrollCallback(
        window, [](GLFWwindow* from, double, double steps) { eventsOf(from).scrolled += static_cast<float>(steps); });
    glfw().glfwSetCharCallback(window, [](GLFWwindow* from, unsigned code) { eventsOf(from).typed.push_back(code); });
    glfw().glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int, int action, int modifiers) {
        if (action == GLFW_RELEASE || key < 0) return;
        WindowInput& input = eventsOf(from);
        input.pressedKeys.push_back(key);
        input.hasControl |= (modifiers & GLFW_MOD_CONTROL) != 0;
        input.hasShift |= (modifiers & GLFW_MOD_SHIFT) != 0;
    });
    return window;
}

Device createDevice(bool validation) {
    uint32_t count = 0;
    const char** names = glfw().glfwGetRequiredInstanceExtensions(&count);
    if (!names) refuse();
    return require(Device::create({validation, {names, names + count}, {VK_KHR_SWAPCHAIN_EXTENSION_NAME}}));
}

VkSurfaceKHR createSurface(const Device& device, GLFWwindow* window) {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    check(glfw().glfwCreateWindowSurface(device.handles().instance, window, nullptr, &surface), "draw to the window");
    return surface;
}

}  // namespace

void CameraControl::follow(const WindowInput& input, PreviewScene& scene) {
    constexpr float kDegreesPerPixel = 0.4F;
    if (std::exchange(wasDown_, input.isButtonDown) && input.isButtonDown) {
        scene.yaw -= (input.cursor[0] - cursor_[0]) * kDegreesPerPixel;
        scene.pitch = std::clamp(scene.pitch + (input.cursor[1] - cursor_[1]) * kDegreesPerPixel, -90.0F, 90.0F);
    }
    cursor_ = input.cursor;
    if (input.scrolled != 0) scene.distance = std::clamp(scene.distance * std::pow(0.9F, input.scrolled), 1.3F, 50.0F);
    for (const int key : input.pressedKeys) {
        if (key == GLFW_KEY_1) scene.shape = PreviewShape::Sphere;
        if (key == GLFW_KEY_2) scene.shape = PreviewShape::Cube;
        if (key == GLFW_KEY_3) scene.shape = PreviewShape::Quad;
    }
}

struct Window::State {
    State(const std::string& title, uint32_t width, uint32_t height, bool validation)
        : window(createWindow(title, width, height, events)),
          device(createDevice(validation)),
          swapchain(device, createSurface(device, window)) {}

    WindowInput events;  ///< What the callbacks have gathered since the last frame.
    GlfwSession session;
    GLFWwindow* window;
    Device device;
    Swapchain swapchain;
    double lastFrame = glfw().glfwGetTime();
};

Window::Window(const std::string& title, uint32_t width, uint32_t height, bool validation)
    : state_(std::make_unique<State>(title, width, height, validation)) {}

Window::~Window() = default;

const Device& Window::device() const {
    return state_->device;
}

float Window::contentScale() const {
    float scale = 1;
    glfw().glfwGetWindowContentScale(state_->window, &scale, nullptr);
    return std::max(scale, 1.0F);
}

const char* Window::clipboard() const {
    return glfw().glfwGetClipboardString(state_->window);
}

void Window::setClipboard(const char* text) {
    glfw().glfwSetClipboardString(state_->window, text);
}

WindowInput Window::poll() {
    constexpr double kFrameTime = 1.0 / 60;
    GLFWwindow* window = state_->window;
    glfw().glfwPollEvents();
    for (double left = 0; (left = state_->lastFrame + kFrameTime - glfw().glfwGetTime()) > 0;)
        glfw().glfwWaitEventsTimeout(left);
    WindowInput input = std::exchange(state_->events, {});
    const double now = glfw().glfwGetTime();
    input.elapsed = now - std::exchange(state_->lastFrame, now);

    int width = 0, height = 0, units = 0;
    double x = 0, y = 0;
    glfw().glfwGetFramebufferSize(window, &width, &height);
    glfw().glfwGetWindowSize(window, &units, nullptr);
    glfw().glfwGetCursorPos(window, &x, &y);
    const double pixelsPerUnit = units > 0 ? static_cast<double>(width) / units : 1;
    input.width = static_cast<uint32_t>(width);
    input.height = static_cast<uint32_t>(height);
    input.cursor = {static_cast<float>(x * pixelsPerUnit), static_cast<float>(y * pixelsPerUnit)};
    input.isButtonDown = glfw().glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    const auto isHeld = [&](int key) { return glfw().glfwGetKey(window, key) == GLFW_PRESS; };
    input.hasControl |= isHeld(GLFW_KEY_LEFT_CONTROL) || isHeld(GLFW_KEY_RIGHT_CONTROL);
    input.hasShift |= isHeld(GLFW_KEY_LEFT_SHIFT) || isHeld(GLFW_KEY_RIGHT_SHIFT);
    input.isClosing = glfw().glfwWindowShouldClose(window) != 0;
    return input;
}

void Window::present(VkExtent2D size, bool isSrgb, const std::function<const Texture&(Frame&)>& draw) {
    state_->swapchain.present(size, isSrgb, draw);
}

class WindowState {
public:
    WindowState(const std::string& title, const PreviewScene& scene, bool validation)
        : window_(title, scene.width, scene.height, validation) {}

    const Device& device() const { return window_.device(); }

    bool poll(PreviewScene& scene) {
        const WindowInput input = window_.poll();
        scene.time += static_cast<float>(input.elapsed);
        scene.width = input.width;
        scene.height = input.height;
        camera_.follow(input, scene);
        return !input.isClosing && std::ranges::count(input.pressedKeys, GLFW_KEY_ESCAPE) == 0;
    }

    void show(const PreviewState& preview, LiveProgram& program, const PreviewScene& scene) {
        if (scene.width == 0 || scene.height == 0) return;  // Minimised.
        if (!target_ || target_->size().width != scene.width || target_->size().height != scene.height) {
            target_.emplace(device(), preview.pipelineState, VkExtent2D{scene.width, scene.height});
        }
        const RenderTarget& target = *target_;
        Diagnostics errors;
        window_.present(target.size(), preview.isLinear(), [&](Frame& frame) -> const Texture& {
            errors = preview.draw(frame, target, program, scene);
            return target.colour(0);
        });
        require(errors);
    }

private:
    Window window_;
    CameraControl camera_;
    std::optional<RenderTarget> target_;
};

}  // namespace spvmix::runtime

namespace spvmix {

Result<PreviewWindow> PreviewWindow::open(const std::string& title, const PreviewScene& scene, bool validation) {
    return runtime::attemptResult(
        [&] { return PreviewWindow(std::make_shared<runtime::WindowState>(title, scene, validation)); });
}

const Device& PreviewWindow::device() const {
    return state_->device();
}

bool PreviewWindow::poll(PreviewScene& scene) {
    return state_->poll(scene);
}

Diagnostics PreviewWindow::show(const Preview& preview, LiveProgram& program, const PreviewScene& scene) {
    return runtime::attempt([&] { state_->show(preview.state(), program, scene); });
}

}  // namespace spvmix
