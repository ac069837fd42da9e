// The preview window. GLFW is opened at run time, so that the command starts quickly, and on machines with no desktop.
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
    X(glfwCreateWindow) X(glfwCreateWindowSurface) X(glfwGetCursorPos) X(glfwGetError) X(glfwGetFramebufferSize) \
    X(glfwGetKey) X(glfwGetMouseButton) X(glfwGetRequiredInstanceExtensions) X(glfwGetTime) \
    X(glfwGetWindowUserPointer) X(glfwInit) X(glfwPollEvents) X(glfwSetInputMode) X(glfwSetScrollCallback) \
    X(glfwSetWindowUserPointer) X(glfwTerminate) X(glfwWaitEventsTimeout) X(glfwWindowHint) X(glfwWindowShouldClose)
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

GLFWwindow* createWindow(const std::string& title, const PreviewScene& scene) {
    glfw().glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfw().glfwCreateWindow(static_cast<int>(scene.width), static_cast<int>(scene.height),
                                                 title.c_str(), nullptr, nullptr);
    if (!window) refuse();
    // A key that is pressed and released within one frame still counts.
    glfw().glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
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

class WindowState {
public:
    WindowState(const std::string& title, const PreviewScene& scene, bool validation)
        : window_(createWindow(title, scene)),
          device_(createDevice(validation)),
          swapchain_(device_, createSurface(device_, window_)) {
        glfw().glfwSetWindowUserPointer(window_, &scrolled_);
        glfw().glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double steps) {
            *static_cast<double*>(glfw().glfwGetWindowUserPointer(window)) += steps;
        });
    }

    const Device& device() const { return device_; }

    bool poll(PreviewScene& scene) {
        constexpr double kFrameTime = 1.0 / 60;
        glfw().glfwPollEvents();
        for (double left = 0; (left = lastFrame_ + kFrameTime - glfw().glfwGetTime()) > 0;) {
            glfw().glfwWaitEventsTimeout(left);
        }
        const double now = glfw().glfwGetTime();
        scene.time += static_cast<float>(now - std::exchange(lastFrame_, now));
        int width = 0, height = 0;
        glfw().glfwGetFramebufferSize(window_, &width, &height);
        scene.width = static_cast<uint32_t>(width);
        scene.height = static_cast<uint32_t>(height);
        orbit(scene);
        if (isPressed(GLFW_KEY_1)) scene.shape = PreviewShape::Sphere;
        if (isPressed(GLFW_KEY_2)) scene.shape = PreviewShape::Cube;
        if (isPressed(GLFW_KEY_3)) scene.shape = PreviewShape::Quad;
        return !glfw().glfwWindowShouldClose(window_) && !isPressed(GLFW_KEY_ESCAPE);
    }

    void show(const PreviewState& preview, LiveProgram& program, const PreviewScene& scene) {
        if (scene.width == 0 || scene.height == 0) return;  // Minimised.
        if (!target_ || target_->size().width != scene.width || target_->size().height != scene.height) {
            target_.emplace(device_, preview.pipelineState, VkExtent2D{scene.width, scene.height});
        }
        const RenderTarget& target = *target_;
        const bool isSrgb = target.colour(0).description().format == VK_FORMAT_R8G8B8A8_SRGB;
        Diagnostics errors;
        swapchain_.present(target.size(), isSrgb, [&](Frame& frame) -> const Texture& {
            errors = preview.draw(frame, target, program, scene);
            return target.colour(0);
        });
        require(errors);
    }

private:
    bool isPressed(int key) const { return glfw().glfwGetKey(window_, key) == GLFW_PRESS; }

    void orbit(PreviewScene& scene) {
        constexpr double kDegreesPerPixel = 0.4;
        double x = 0, y = 0;
        glfw().glfwGetCursorPos(window_, &x, &y);
        const bool isDown = glfw().glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
        if (std::exchange(wasDown_, isDown) && isDown) {
            scene.yaw -= static_cast<float>((x - cursorX_) * kDegreesPerPixel);
            scene.pitch =
                std::clamp(scene.pitch + static_cast<float>((y - cursorY_) * kDegreesPerPixel), -90.0F, 90.0F);
        }
        cursorX_ = x;
        cursorY_ = y;
        const auto zoom = static_cast<float>(std::pow(0.9, std::exchange(scrolled_, 0)));
        scene.distance = std::clamp(scene.distance * zoom, 1.3F, 50.0F);
    }

    GlfwSession session_;
    GLFWwindow* window_;
    Device device_;
    Swapchain swapchain_;
    std::optional<RenderTarget> target_;
    double lastFrame_ = 0;
    double scrolled_ = 0;
    double cursorX_ = 0;
    double cursorY_ = 0;
    bool wasDown_ = false;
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
