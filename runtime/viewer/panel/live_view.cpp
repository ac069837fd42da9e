// The window's loop: it hands the user's changes to the drawing thread, and shows what comes back.
#include <imgui.h>

#include <algorithm>

#include "runtime/preview/image_file.h"
#include "runtime/viewer/panel/gui.h"
#include "runtime/viewer/panel/panel.h"
#include "runtime/viewer/renderer.h"
#include "runtime/viewer/values_file.h"
#include "support/os/files.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace spvmix::viewer {
namespace {

constexpr uint32_t kPanelWidth = 320;
constexpr uint32_t kLeastPictureWidth = 128;

/// A name in the working folder that no file has yet.
std::string freeName(std::string_view input, std::string_view extension) {
    const std::string_view stem = stemOf(input.substr(0, input.find('<')));
    std::string name = fmt::format("{}{}", stem, extension);
    for (uint32_t number = 2; isFile(name) || isFolder(name); ++number)
        name = fmt::format("{}-{}{}", stem, number, extension);
    return name;
}

class LiveView {
public:
    LiveView(ShaderLibrary& library, const Settings& settings, const WindowOptions& options)
        : options_(options),
          settings_(settings),
          valuesFile_(options.valuesFile),
          window_(settings.input + " - spvmix",
                  settings.scene.width + (settings.scene.width >= kLeastPictureWidth ? kPanelWidth : 0),
                  settings.scene.height, options.validation),
          gui_(window_),
          panel_(library, settings_),
          thread_(library, settings, options.validation) {}

    WindowOutcome run() {
        options_.say(fmt::format("showing '{}' on {}; drag to orbit, scroll to zoom, F1 for the panel, Escape to close",
                                 settings_.input, window_.device().name()));
        const Diagnostics fatal = runtime::attempt([&] {
            for (uint32_t frames = 0; (options_.frames == 0 || frames < options_.frames) && runFrame();)
                frames += picture_ || !errors_.empty() ? 1 : 0;
        });
        report(fatal);
        // With a count of frames nobody is watching, so the exit code must tell of errors.
        return {fatal.empty() && isValid_ && (options_.frames == 0 || errors_.empty()), !thread_.stop()};
    }

private:
    void report(const Diagnostics& diagnostics) {
        if (diagnostics.empty()) return;
        isValid_ =
            isValid_ && std::ranges::count(diagnostics, runtime::codes::kValidationMessage, &Diagnostic::code) == 0;
        options_.report(diagnostics);
    }

    /// Returns whether there is anything new to show.
    bool takeProgress() {
        Progress progress = thread_.takeProgress();
        for (const auto& [diagnostics, line] : progress.reports) {
            report(diagnostics);
            if (!line.empty()) options_.say(line);
        }
        const bool isNew = progress.picture || progress.controls || !progress.reports.empty() ||
                           progress.activity != activity_ || progress.errors.size() != errors_.size();
        if (progress.picture) gui_.setPicture(picture_.emplace(std::move(*progress.picture)));
        if (progress.controls) newControls_ = std::move(progress.controls);
        // A field that is being typed in would lose its text.
        if (newControls_ && !ImGui::GetIO().WantTextInput) {
            panel_.controls = std::move(*newControls_);
            newControls_.reset();
        }
        errors_ = std::move(progress.errors);
        activity_ = progress.activity;
        return isNew;
    }

    void save(const std::string& path, std::string_view bytes) {
        PendingFile file;
        std::error_code error = file.write(path, bytes);
        if (!error) error = file.commit();
        panel_.status =
            error ? fmt::format("cannot save '{}': {}", path, error.message()) : fmt::format("saved '{}'", path);
        options_.say(panel_.status);
    }

    /// Returns the work that the user has asked for.
    Work showGui(const runtime::WindowInput& input, float left) {
        gui_.beginFrame(input, std::exchange(sinceShown_, 0));
        gui_.addPicture(left);
        const Requests requests = left > 0 ? panel_.show(left) : Requests();
        showMessages(errors_, activity_, left);
        gui_.present();
        report(takeValidationErrors(window_.device()));
        if (requests.savesPicture && picture_)
            save(freeName(settings_.input, ".png"), encodeImage(*picture_, runtime::ImageFileFormat::Png));
        if (requests.savesValues) {
            if (valuesFile_.empty()) valuesFile_ = freeName(settings_.input, ".values");
            save(valuesFile_, toValuesFile(settings_, valuesFile_));
        }
        return requests.work;
    }

    Work followScene(runtime::WindowInput input, const PreviewScene& before, uint32_t left, bool isTyping) {
        PreviewScene& scene = settings_.scene;
        if (ImGui::GetIO().WantCaptureMouse) {
            input.isButtonDown = false;
            input.scrolled = 0;
        }
        if (isTyping) input.pressedKeys.clear();
        camera_.follow(input, scene);
        if (input.width > left && input.height > 0) {
            scene.width = input.width - left;
            scene.height = input.height;
        }
        if (!panel_.isPaused) scene.time += static_cast<float>(input.elapsed);
        if (scene.shape != before.shape) return Work::Build;
        if (scene.width != before.width || scene.height != before.height) return Work::Apply;
        const bool hasMoved =
            scene.yaw != before.yaw || scene.pitch != before.pitch || scene.distance != before.distance;
        const bool isAnimated = panel_.controls.followsClock && !panel_.isPaused && input.width > 0;
        return hasMoved || isAnimated ? Work::Draw : Work::None;
    }

    bool runFrame() {
        // ImGui takes a few frames to settle after a change. When nothing changes, a frame now and then repairs what
        // another window has covered.
        constexpr int kFramesToSettle = 3;
        constexpr double kIdlePeriod = 0.25;
        const runtime::WindowInput input = window_.poll();
        const bool isTyping = ImGui::GetIO().WantTextInput;
        const auto isPressed = [&](int key) { return !isTyping && std::ranges::count(input.pressedKeys, key) != 0; };
        if (input.isClosing || isPressed(GLFW_KEY_ESCAPE)) return false;
        if (isPressed(GLFW_KEY_F1)) showsPanel_ = !showsPanel_;
        if (isPressed(GLFW_KEY_SPACE)) panel_.isPaused = !panel_.isPaused;

        const bool hasInput = input.cursor != last_.cursor || input.isButtonDown || input.scrolled != 0 ||
                              !input.pressedKeys.empty() || !input.typed.empty() || input.width != last_.width ||
                              input.height != last_.height;
        if (takeProgress() || hasInput) framesToShow_ = kFramesToSettle;
        last_ = input;
        sinceShown_ += input.elapsed;

        const auto panelWidth = static_cast<uint32_t>(kPanelWidth * window_.contentScale());
        const uint32_t left = showsPanel_ && input.width >= panelWidth + kLeastPictureWidth ? panelWidth : 0;
        const PreviewScene before = settings_.scene;
        Work work = Work::None;
        if (framesToShow_ > 0 || sinceShown_ > kIdlePeriod) work = showGui(input, static_cast<float>(left));
        framesToShow_ = std::max(framesToShow_ - 1, 0);
        work = std::max(work, followScene(input, before, left, isTyping));
        if (work > Work::Draw) newControls_.reset();
        if (work != Work::None) thread_.request(settings_, work);
        return true;
    }

    const WindowOptions& options_;
    Settings settings_;
    std::string valuesFile_;
    runtime::Window window_;
    Gui gui_;
    Panel panel_;
    DrawingThread thread_;
    runtime::CameraControl camera_;

    std::optional<runtime::Image> picture_;
    std::optional<Controls> newControls_;
    Diagnostics errors_;
    std::string_view activity_;
    runtime::WindowInput last_;
    double sinceShown_ = 0;
    int framesToShow_ = 0;
    bool showsPanel_ = true;
    bool isValid_ = true;
};

}  // namespace

WindowOutcome view(ShaderLibrary& library, const Settings& settings, const WindowOptions& options) {
    WindowOutcome outcome;
    const Diagnostics errors = runtime::attempt([&] { outcome = LiveView(library, settings, options).run(); });
    if (!errors.empty()) options.report(errors);
    return outcome;
}

}  // namespace spvmix::viewer
