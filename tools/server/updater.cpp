#include "tools/server/updater.h"

#include <fmt/core.h>
#include <spvmix/transition.h>

#include <algorithm>
#include <array>

#include "ir/reflection/same_program.h"
#include "support/errors.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {
namespace {

// Sources that never stop changing must still get a result.
constexpr int kMaxAttempts = 4;

Json describeProgram(const Subscription& subscription, const Program& program) {
    const ShaderInterface before =
        subscription.announced ? interfaceOf(subscription.announced->reflection()) : ShaderInterface();
    return {{"subscription", subscription.id},
            {"transition", Json::parse(toJson(compare(before, interfaceOf(program.reflection()))))},
            {"program", programToJson(program, subscription.request.isPacked)}};
}

bool differ(const std::optional<Pack>& a, const std::optional<Pack>& b) {
    return a && b ? !hasSameVariants(*a, *b) : a.has_value() != b.has_value();
}

}  // namespace

Updater::Updater(const ServerOptions& options, ServedSources& sources, Subscribers& subscribers)
    : options_(options),
      sources_(sources),
      subscribers_(subscribers),
      build_(options.build, isStopping_),
      watcher_(
          sources.library(), [this](const WatchEvent& event) { onEdit(event); }, options.debounce),
      thread_([this] { run(); }) {}

Updater::~Updater() {
    isStopping_ = true;
    wake();
    thread_.join();
}

void Updater::wake() {
    const std::lock_guard lock(mutex_);
    isDue_ = true;
    signal_.notify_one();
}

void Updater::onEdit(const WatchEvent& event) {
    if (!event.diagnostics.empty()) options_.log("some edits will go unnoticed", event.diagnostics);
    const auto isOutput = [&](const std::filesystem::path& path) { return build_.isOutput(path); };
    if (event.hasChanged || !std::all_of(event.paths.begin(), event.paths.end(), isOutput)) wake();
}

void Updater::run() {
    becomeReady();
    while (true) {
        {
            std::unique_lock lock(mutex_);
            signal_.wait(lock, [&] { return isDue_ || isStopping_; });
            if (isStopping_) return;
            isDue_ = false;
        }
        Diagnostics failure;
        guard(failure, [&] { update(); });
        if (!failure.empty()) options_.log("a change was lost", failure);
    }
}

Built Updater::build() {
    Built result = build_.update();
    if (options_.build.inputs.empty()) return result;
    std::vector<std::filesystem::path> folders = result.folders;
    folders.insert(folders.end(), options_.build.library.confinedTo.begin(), options_.build.library.confinedTo.end());
    std::error_code error;
    for (const std::filesystem::path& file : result.files) {
        if (std::filesystem::is_symlink(file, error)) folders.push_back(file);
    }
    watcher_.watchAlso(folders);
    return result;
}

void Updater::becomeReady() {
    Built result;
    guard(result.diagnostics, [&] { result = build(); });
    lastSources_.emplace(sources_.library());
    const size_t count = result.pack ? result.variantCount : 0;
    const std::string line = hasErrors(result.diagnostics)
                                 ? "ready, but the build failed"
                                 : fmt::format("ready: {} variants, {} compiled", count, result.compiledCount);
    reviewBuild(result);
    tracker_.settle(std::array{&buildHold_});
    const ServerStatus serverStatus{true, 0, std::move(result.pack), count, result.compiledCount, result.diagnostics};
    publish({serverStatus, "ready", result.diagnostics}, line);
}

Updater::Attempt Updater::attempt() {
    Attempt result{LibrarySnapshot(sources_.library()), subscribers_.subscriptions()};
    SnapshotLinker linker(result.sources);
    for (const auto& subscription : result.subscriptions) {
        const std::optional<Program>& before = subscription->announced;
        result.programs.push_back(
            sources_.link(linker, subscription->request, before ? &before->reflection() : nullptr));
    }
    result.build = build();
    watcher_.update();
    return result;
}

void Updater::update() {
    // The build reads the disk by itself. If an edit came meanwhile, it has checked other sources than were linked.
    Attempt last = attempt();
    for (int count = 1;; ++count) {
        if (isStopping_) return;
        sources_.library().refresh();
        if (last.sources.hasSameSources(LibrarySnapshot(sources_.library())) && !last.build.isOvertaken) break;
        if (count == kMaxAttempts) {
            wake();
            break;
        }
        last = attempt();
    }
    const bool wasEdited = !lastSources_->hasSameSources(last.sources);
    lastSources_ = last.sources;

    const std::shared_ptr<const ServerStatus> before = subscribers_.serverStatus();
    Notification next{*before};
    next.serverStatus.compiledCount = build_.compiledCount();
    const std::vector<PendingChange*> holds = review(last, next);
    const auto heldCount = [&] {
        return std::count_if(holds.begin(), holds.end(), [](const PendingChange* hold) { return hold->isHeld(); });
    };
    const auto heldBefore = heldCount();
    tracker_.settle(holds);
    const bool hasFailed =
        std::any_of(holds.begin(), holds.end(), [&](const PendingChange* hold) { return tracker_.isNewlyHeld(*hold); });
    const bool isBroken = hasErrors(next.serverStatus.diagnostics);

    const size_t programCount = addPrograms(last, next);
    Json variants = Json::array();
    if (!buildHold_.isHeld()) {
        variants = describeChanges(before->pack, last.build.pack);
        next.serverStatus.pack = std::move(last.build.pack);
        next.serverStatus.variantCount = last.build.variantCount;
        appendNew(next.diagnostics, last.build.diagnostics);
    }
    // The end of an error is news, even if the code is as it was before.
    const bool isMended = isBroken ? !hasFailed && heldCount() < heldBefore : hasErrors(before->diagnostics);
    const bool isNews = programCount + variants.size() > 0 || isMended;
    if (isNews) {
        next.method = "changed";
        next.variants = variants;
        ++next.serverStatus.generation;
    }
    Notification failure{next.serverStatus, "failed", next.serverStatus.diagnostics};
    publish(std::move(next), fmt::format("changed: {} pack entries, {} programs", variants.size(), programCount));
    if (hasFailed || (isBroken && wasEdited && !isNews)) publish(std::move(failure), "failed: the change is held back");
}

void Updater::reviewBuild(const Built& result) {
    buildHold_.isAtFault = hasErrors(result.diagnostics);
    buildHold_.isTouched =
        std::exchange(lastBuildFailure_, result.failure) != result.failure || differ(lastPack_, result.pack);
    lastPack_ = result.pack;
}

/// Notes what the attempt changed and what failed, and returns the holds of all that can hold others back.
std::vector<PendingChange*> Updater::review(const Attempt& attempt, Notification& notification) {
    reviewBuild(attempt.build);
    std::vector<PendingChange*> holds{&buildHold_};
    Diagnostics& diagnostics = notification.serverStatus.diagnostics = attempt.build.diagnostics;
    for (size_t i = 0; i < attempt.programs.size(); ++i) {
        Subscription& subscription = *attempt.subscriptions[i];
        const Result<Program>& program = attempt.programs[i];
        const bool isTouched = subscription.linked.replace(program);
        if (subscription.announced || program) {
            subscription.hold.isTouched = isTouched;
            subscription.hold.isAtFault = !program;
            holds.push_back(&subscription.hold);
            appendNew(diagnostics, program.diagnostics);
        } else if (isTouched) {
            appendNew(notification.ownFailures[subscription.client], program.diagnostics);
        }
    }
    return holds;
}

size_t Updater::addPrograms(const Attempt& attempt, Notification& notification) const {
    size_t count = 0;
    for (size_t i = 0; i < attempt.programs.size(); ++i) {
        Subscription& subscription = *attempt.subscriptions[i];
        const Result<Program>& program = attempt.programs[i];
        if (!program || subscription.hold.isHeld()) continue;
        appendNew(notification.diagnostics, program.diagnostics);
        if (subscription.announced && ir::isSame(*subscription.announced, *program)) continue;
        notification.programs[subscription.client].push_back(describeProgram(subscription, *program));
        subscription.announced = *program;
        ++count;
    }
    return count;
}

void Updater::publish(Notification notification, const std::string& logLine) {
    if (isStopping_) return;  // A cancelled build is no fault of the sources.
    const Diagnostics diagnostics = notification.diagnostics;
    const bool isNews = !notification.method.empty();
    subscribers_.announce(std::move(notification));
    if (isNews) options_.log(logLine, diagnostics);
}

}  // namespace spvmix::tools
