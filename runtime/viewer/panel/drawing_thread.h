// Links, compiles and draws on a thread and a device of its own, so that the window never waits for the driver.
// Lavapipe makes its code at a program's first draw, on the queue, so a shared device would not do.
#pragma once

#include <memory>
#include <thread>

#include "runtime/preview/image.h"
#include "runtime/viewer/parameter_list.h"

namespace spvmix::viewer {

/// How much must be done again. Each includes those before it.
enum class Work : uint8_t { None, Draw, Apply, Build };

/// What the panel shows of the programs that are being drawn.
struct Controls {
    ParameterList parameters;
    std::vector<Outline::Slot> slots;
    std::vector<std::string> streams;
    std::vector<Keyword> keywords;
    std::string remark;
    bool followsClock = false;
};

/// What has happened since the window last asked.
struct Progress {
    std::optional<runtime::Image> picture;
    std::optional<Controls> controls;                          ///< Only if they reflect the latest request.
    std::vector<std::pair<Diagnostics, std::string>> reports;  ///< Each is printed, and then its line.

    /// These are the present state.
    Diagnostics errors;
    std::string_view activity;  ///< Empty unless it is linking or compiling.
};

class DrawingThread {
public:
    /// Starts to build at once.
    DrawingThread(ShaderLibrary& library, const Settings& settings, bool validation);
    DrawingThread(const DrawingThread&) = delete;
    DrawingThread& operator=(const DrawingThread&) = delete;
    ~DrawingThread();

    void request(const Settings& settings, Work work);
    Progress takeProgress();
    /// Ends the thread. Returns false, and leaves it running, if it is busy for longer than a moment.
    bool stop();

private:
    class Worker;
    std::shared_ptr<Worker> worker_;
    std::thread thread_;
};

}  // namespace spvmix::viewer
