// The panel beside the picture, and the messages over it.
#pragma once

#include "runtime/viewer/panel/drawing_thread.h"

namespace spvmix::viewer {

/// What the user asked for in one frame.
struct Requests {
    Work work = Work::None;
    bool savesPicture = false;
    bool savesValues = false;
};

class Panel {
public:
    /// It edits `settings`.
    Panel(const ShaderLibrary& library, Settings& settings)
        : library_(library), settings_(settings), first_(settings) {}

    Requests show(float width);

    Controls controls;
    bool isPaused = false;
    std::string status;  ///< Such as where the last file was saved.

private:
    void ask(Work work) { requests_.work = std::max(requests_.work, work); }
    void setValue(const std::string& key, const std::string& text);
    void showScene();
    void showKeywords();
    void showSlot(Outline::Slot& slot);
    void showParameters(bool areSupplied);
    void showTexture(TextureParameter& texture);

    const ShaderLibrary& library_;
    Settings& settings_;
    const Settings first_;
    Requests requests_;
    std::vector<std::string> slotChoices_;  ///< Those of the list that is open.
};

/// Shows errors, and what the drawing thread is busy with, over the picture, which starts at `left`.
void showMessages(const Diagnostics& errors, std::string_view activity, float left);

}  // namespace spvmix::viewer
