// Pipelines are made on the client's event thread, so `update` only swaps them.
#include <spvmix/server_reloader.h>

#include <condition_variable>
#include <map>

#include "runtime/program/pipeline.h"
#include "tools/codes.h"
#include "tools/server/holds.h"

namespace spvmix {

using Clock = std::chrono::steady_clock;

class ServerReloader::State {
public:
    State(Device device, std::string socket, const ClientOptions& options)
        : device_(std::move(device)),
          socket_(std::move(socket)),
          client_(
              socket_, [this](const ServerEvent& event) { onEvent(event); }, options) {}

    Result<std::shared_ptr<LiveProgram>> add(const ProgramRequest& request, const PipelineState& state) {
        // Held throughout, so that no event for the program is handled before the program is known.
        const std::lock_guard lock(programsMutex_);
        const Result<SubscribedProgram> subscribed = client_.subscribe(request);
        if (!subscribed) return {.diagnostics = subscribed.diagnostics};
        const Result<Pipeline> pipeline = Pipeline::create(device_, subscribed->program, state);
        if (!pipeline) {
            client_.unsubscribe(subscribed->id);
            return {.diagnostics = pipeline.diagnostics};
        }
        auto live = std::make_shared<LiveProgram>(*pipeline);
        programs_.emplace(subscribed->id, Tracked{live, state, *pipeline});
        return {live, subscribed.diagnostics};
    }

    std::vector<ReloadReport> update() {
        std::unique_lock lock(readyMutex_);
        std::vector<Batch> batches = std::exchange(ready_, {});
        lock.unlock();
        std::vector<ReloadReport> reports;
        for (Batch& batch : batches) {
            const Clock::time_point start = Clock::now();
            ReloadReport& report = reports.emplace_back(std::move(batch.report));
            for (Entry& entry : batch.entries) {
                const std::shared_ptr<LiveProgram> live = entry.live.lock();
                if (!live) continue;
                for (Diagnostic& warning : live->swap(entry.pipeline)) report.diagnostics.push_back(std::move(warning));
                report.swaps.push_back({live, std::move(entry.transition), entry.pipeline.state()->changedStages,
                                        entry.pipeline.state()->changedState});
            }
            report.swapTime = Clock::now() - start;
        }
        return reports;
    }

    bool waitForReport(std::chrono::milliseconds timeout) {
        std::unique_lock lock(readyMutex_);
        return signal_.wait_for(lock, timeout, [&] { return !ready_.empty(); });
    }

private:
    struct Tracked {
        std::weak_ptr<LiveProgram> live;
        PipelineState state;
        Pipeline latest;               // The last good one, which may not be swapped in yet.
        std::optional<Pipeline> made;  // It waits while the driver refuses another of the same change.
        tools::Hold hold;
    };

    struct Entry {
        std::weak_ptr<LiveProgram> live;
        Pipeline pipeline;
        Transition transition;
    };

    struct Batch {
        ReloadReport report;
        std::vector<Entry> entries;
    };

    void onEvent(const ServerEvent& event) {
        Batch batch{{.diagnostics = event.diagnostics}};
        if (event.kind == ServerEvent::Kind::Disconnected) {
            batch.report.diagnostics.push_back({Severity::Warning,
                                                std::string(tools::codes::kNoServer),
                                                "the server has gone; the last good code keeps drawing",
                                                {socket_}});
        }
        {
            const std::lock_guard lock(programsMutex_);
            forgetDropped();
            if (event.kind == ServerEvent::Kind::Changed) createPipelines(event, batch);
        }
        if (event.kind == ServerEvent::Kind::Ready && event.diagnostics.empty()) return;
        const std::lock_guard lock(readyMutex_);
        ready_.push_back(std::move(batch));
        signal_.notify_all();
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
            Tracked& program = found->second;
            const Result<Pipeline> pipeline = Pipeline::create(device_, change.program, program.state, &program.latest);
            Diagnostics& diagnostics = batch.report.diagnostics;
            diagnostics.insert(diagnostics.end(), pipeline.diagnostics.begin(), pipeline.diagnostics.end());
            if (pipeline) batch.report.driverTime += pipeline->state()->driverTime;
            program.made = pipeline.value;
            program.hold.isTouched = true;
            program.hold.isAtFault = !pipeline;
        }
        std::vector<tools::Hold*> holds;
        holds.reserve(programs_.size());
        for (auto& [id, program] : programs_) holds.push_back(&program.hold);
        tools::regroup(holds, ++lastGroup_);
        for (auto& [id, program] : programs_) {
            program.hold.isTouched = false;
            if (!program.made || program.hold.group != 0) continue;
            const Reflection& before = program.latest.program().reflection();
            batch.entries.push_back(
                {program.live, *program.made, compare(before, program.made->program().reflection())});
            program.latest = *std::exchange(program.made, std::nullopt);
        }
    }

    const Device device_;
    const std::string socket_;

    std::mutex programsMutex_;
    std::map<uint64_t, Tracked> programs_;
    uint64_t lastGroup_ = 0;

    std::mutex readyMutex_;
    std::condition_variable signal_;
    std::vector<Batch> ready_;

    CompileClient client_;  // Last, as its thread uses the rest.
};

ServerReloader::ServerReloader(const Device& device, const std::filesystem::path& socket, const ClientOptions& options)
    : state_(std::make_unique<State>(device, socket.string(), options)) {}

ServerReloader::~ServerReloader() = default;

Result<std::shared_ptr<LiveProgram>> ServerReloader::add(const ProgramRequest& request, const PipelineState& state) {
    return state_->add(request, state);
}

std::vector<ReloadReport> ServerReloader::update() {
    return state_->update();
}

bool ServerReloader::waitForReport(std::chrono::milliseconds timeout) {
    return state_->waitForReport(timeout);
}

}  // namespace spvmix
