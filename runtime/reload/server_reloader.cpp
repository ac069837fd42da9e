// Pipelines are made on the client's event thread, so `update` only swaps them.
#include <spvmix/server_reloader.h>

#include <map>
#include <mutex>

#include "runtime/program/device_check.h"
#include "runtime/program/pipeline.h"
#include "runtime/reload/batch_queue.h"
#include "runtime/vulkan/device_state.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace spvmix {

using namespace runtime;

class ServerReloader::State {
public:
    State(Device device, std::string socket, const ClientOptions& options)
        : device_(std::move(device)),
          socket_(std::move(socket)),
          client_(
              toPath(socket_), [this](const ServerEvent& event) { onEvent(event); }, options) {}

    Result<std::shared_ptr<LiveProgram>> add(const ProgramRequest& request, const PipelineState& state) {
        // Held throughout, so that no event for the program is handled before the program is known.
        const std::lock_guard lock(programsMutex_);
        const Result<SubscribedProgram> subscribed = subscribeForDevice(request);
        if (!subscribed) return {.diagnostics = subscribed.diagnostics};
        const std::shared_ptr<const uint64_t> renderPass = identifyRenderPass(device_, state);
        const Result<Pipeline> pipeline = attemptResult([&] {
            Pipeline started = startPipeline(device_, subscribed->program, state, {.renderPassIdentity = *renderPass});
            require(started.wait());
            return started;
        });
        if (!pipeline) {
            client_.unsubscribe(subscribed->id);
            return {.diagnostics = pipeline.diagnostics};
        }
        const std::shared_ptr<LiveProgram> live = createLiveProgram(*pipeline, renderPass);
        programs_.emplace(subscribed->id, Swappable{live, state, *renderPass, *pipeline});
        return {live, subscribed.diagnostics};
    }

    BatchQueue& ready() { return ready_; }

private:
    /// As `linkFor` does. The request then stands for every later version of the program.
    Result<SubscribedProgram> subscribeForDevice(ProgramRequest request) {
        const Gpu& gpu = *device_.state()->gpu;
        request.noDemote = request.noDemote || !canDemote(gpu);
        Result<SubscribedProgram> subscribed = client_.subscribe(request);
        if (!subscribed || !needsFixedImageFormats(gpu, subscribed->program.reflection())) return subscribed;
        client_.unsubscribe(subscribed->id);
        request.fixedImageFormats = true;
        return client_.subscribe(request);
    }

    void onEvent(const ServerEvent& event) {
        Batch batch{{.diagnostics = event.diagnostics}};
        if (event.kind == ServerEvent::Kind::Disconnected) {
            batch.report.diagnostics.push_back(
                makeWarning("no-server", "the server has gone; the last good code keeps drawing", {socket_}));
        }
        {
            const std::lock_guard lock(programsMutex_);
            forgetDropped();
            if (event.kind == ServerEvent::Kind::Changed) createPipelines(event, batch);
        }
        if (event.kind == ServerEvent::Kind::Ready && event.diagnostics.empty()) return;
        ready_.push(std::move(batch));
    }

    /// A program that no one draws must not hold back the others on the server.
    void forgetDropped() {
        std::erase_if(programs_, [&](const auto& entry) {
            const bool isDropped = entry.second.live.expired();
            if (isDropped) client_.unsubscribe(entry.first);
            return isDropped;
        });
    }

    void createPipelines(const ServerEvent& event, Batch& batch) {
        for (const ServerEvent::ProgramChange& change : event.programs) {
            const auto found = programs_.find(change.id);
            if (found == programs_.end()) continue;
            Swappable& program = found->second;
            const StartOptions options{.previous = &program.latest, .renderPassIdentity = program.renderPassIdentity};
            program.prepare(
                attemptResult([&] { return startPipeline(device_, change.program, program.state, options); }));
            program.finish();
            Diagnostics& diagnostics = batch.report.diagnostics;
            diagnostics.insert(diagnostics.end(), program.made.diagnostics.begin(), program.made.diagnostics.end());
            batch.report.driverTime += program.driverTime();
        }
        std::vector<tools::PendingChange*> holds;
        holds.reserve(programs_.size());
        for (auto& [id, program] : programs_) holds.push_back(&program.hold);
        tracker_.settle(holds);
        for (auto& [id, program] : programs_) program.handOver(batch);
    }

    const Device device_;
    const std::string socket_;

    std::mutex programsMutex_;
    std::map<uint64_t, Swappable> programs_;
    tools::ChangeTracker tracker_;

    BatchQueue ready_{device_};

    CompileClient client_;  // Last, as its thread uses the rest.
};

ServerReloader::ServerReloader(const Device& device, const std::filesystem::path& socket, const ClientOptions& options)
    : state_(std::make_unique<State>(device, pathText(socket), options)) {}

ServerReloader::~ServerReloader() = default;

Result<std::shared_ptr<LiveProgram>> ServerReloader::add(const ProgramRequest& request, const PipelineState& state) {
    return state_->add(request, state);
}

std::vector<ReloadReport> ServerReloader::update() {
    return state_->ready().update();
}

bool ServerReloader::waitForReport(std::chrono::milliseconds timeout) {
    return state_->ready().waitForReport(timeout);
}

}  // namespace spvmix
