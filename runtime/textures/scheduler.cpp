// Decides which texture programs are due, and records them in the order of their dependencies.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_set>

#include "runtime/textures/program_state.h"
#include "runtime/textures/texture_compiler.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {
namespace {

using ProgramRef = std::shared_ptr<TextureProgramState>;
using ProgramSet = std::unordered_set<const TextureProgramState*>;

uint64_t sumOfRevisions(const TextureProgramState& program) {
    uint64_t sum = 0;
    for (const TextureRef& texture : program.inputs.textures()) sum += texture->revision;
    return sum;
}

bool readsAny(const TextureProgramState& program, const ProgramSet& others) {
    return std::ranges::any_of(program.inputs.textures(), [&](const TextureRef& texture) {
        return others.contains(texture->program.lock().get());
    });
}

// Periods lie on a fixed grid, so a late tick neither shifts the phase nor is made up for.
bool isInNewPeriod(const TextureProgramState& program, double seconds) {
    const auto period = [&](double time) { return std::floor(time * program.options.rate + program.phase); };
    return program.options.rate == 0 || period(seconds) != period(program.lastTime);
}

/// Sorts programs so that each comes after those that it reads.
std::vector<ProgramRef> inDependencyOrder(const std::vector<ProgramRef>& programs) {
    ProgramSet unvisited;
    for (const ProgramRef& program : programs) unvisited.insert(program.get());
    std::vector<ProgramRef> ordered;
    std::vector<std::pair<ProgramRef, size_t>> path;  // With the number of inputs that have been followed.
    const auto visit = [&](const ProgramRef& program) {
        if (unvisited.erase(program.get()) != 0) path.emplace_back(program, 0);
    };
    for (const ProgramRef& root : programs) {
        for (visit(root); !path.empty();) {
            auto& [program, followed] = path.back();
            if (followed < program->inputs.textures().size()) {
                visit(program->inputs.textures()[followed++]->program.lock());
            } else {
                ordered.push_back(std::move(program));
                path.pop_back();
            }
        }
    }
    return ordered;
}

// A change goes down a chain at once. A picture that merely moved on waits for the reader's own rate.
std::vector<ProgramRef> findDue(const std::vector<ProgramRef>& programs, double seconds) {
    ProgramSet changed, due;
    std::vector<ProgramRef> ordered;
    for (const ProgramRef& program : inDependencyOrder(programs)) {
        if (!program->code || program->isStopped) continue;
        if (program->hasChanged || readsAny(*program, changed)) {
            changed.insert(program.get());
        } else {
            const bool isStale = program->inputs.readsClock() || readsAny(*program, due) ||
                                 sumOfRevisions(*program) != program->inputRevisions;
            if (!isStale || !isInNewPeriod(*program, seconds)) continue;
        }
        due.insert(program.get());
        ordered.push_back(program);
    }
    return ordered;
}

// Draws one program. All that can fail comes before its target is touched.
void evaluate(TextureProgramState& program, FrameState& frame, double seconds) {
    checkPaints(program.inputs.pipeline()->program().reflection());
    program.inputs.bind(frame, program.canvas->linear->description.size, seconds);
    program.timer->time(frame, [&] { program.texturePass->paint(frame, program.canvas); });
    // Earlier frames may hold the old view in the host's own descriptors, which keep nothing alive.
    if (program.shown != program.canvas) frame.kept.push_back(program.shown);
    program.show(program.canvas, program.linear->revision + 1);
    program.hasChanged = false;
    program.lastTime = seconds;
    program.inputRevisions = sumOfRevisions(program);
}

void appendTo(Diagnostics& all, const Diagnostics& more) {
    all.insert(all.end(), more.begin(), more.end());
}

void recordAll(const std::vector<ProgramRef>& due, FrameState& frame, double seconds, Diagnostics& report) {
    // Canvases and inputs may have been made since the frame began.
    recordUploads(frame);
    for (const ProgramRef& program : due) {
        const Diagnostics errors = attempt([&] { evaluate(*program, frame, seconds); });
        if (!errors.empty()) program->stop(errors);
        appendTo(report, errors);
    }
}

}  // namespace

class Scheduler {
public:
    Scheduler(const Device& device, ShaderLibrary* library, Reloader* reloader)
        : device_(device), compiler_(device, library, reloader) {}

    ProgramRef add(const TextureSource& source, const TextureOptions& options) {
        checkRate(options.rate);
        if (!texturePass_) texturePass_ = std::make_shared<TexturePass>(device_);
        // Steps of the golden ratio spread any run of consecutive programs evenly.
        const double phase = std::fmod(static_cast<double>(++addedCount_) * std::numbers::phi, 1);
        auto program = std::make_shared<TextureProgramState>(
            TextureProgramState{texturePass_, source, options, phase, TextureInputs(texturePass_->blank()),
                                std::make_shared<GpuTimer>(device_.state()->gpu)});
        program->canvas = texturePass_->createCanvas({options.width, options.height}, options.mips);
        program->linear->program = program->srgb->program = program;
        program->show(program->canvas, 0);
        compile(*program);
        if (program->code) program->inputs.setPipeline(program->code->pipeline());
        programs_.push_back(program);
        return program;
    }

    Diagnostics tick(FrameState& frame, double seconds) {
        Diagnostics report;
        recordAll(prepare(seconds, report), frame, seconds, report);
        return report;
    }

    Diagnostics tick(double seconds) {
        Diagnostics report;
        const std::vector<ProgramRef> due = prepare(seconds, report);
        if (due.empty()) return report;
        std::vector<std::pair<TextureTargetRef, uint64_t>> before;
        before.reserve(due.size());
        for (const ProgramRef& program : due) before.emplace_back(program->shown, program->linear->revision);
        const Diagnostics errors =
            device_.submit([&](Frame& frame) { recordAll(due, frame.state(), seconds, report); });
        for (size_t i = 0; !errors.empty() && i < due.size(); ++i) {
            due[i]->show(before[i].first, before[i].second);
            due[i]->stop(errors);
        }
        appendTo(report, errors);
        return report;
    }

private:
    void compile(TextureProgramState& program) {
        Result<TextureCompiler::Code> code = compiler_.compile(program.source, texturePass_->pipelineState());
        program.code = code.value.value_or(nullptr);
        program.diagnostics = std::move(code.diagnostics);
        if (!code || !compiler_.follows(program.source)) return;
        program.follower = std::make_shared<ParameterStore::Follower>(
            [&program](const Pipeline& next) { return program.inputs.foresee(next); });
        (*code)->parameters().state().addFollower(program.follower);
    }

    // A reloader follows only what has linked once, so the others are tried again here after each edit.
    void retryFaulty(const std::vector<ProgramRef>& programs, Diagnostics& report) {
        const auto isWaiting = [&](const ProgramRef& each) { return !each->code && compiler_.follows(each->source); };
        if (std::ranges::none_of(programs, isWaiting) || compiler_.version() == triedVersion_.lock()) return;
        for (const ProgramRef& program : programs) {
            if (!isWaiting(program)) continue;
            const std::string before = toText(program->diagnostics);
            compile(*program);
            if (toText(program->diagnostics) != before) appendTo(report, program->diagnostics);
        }
        triedVersion_ = compiler_.version();
    }

    /// Takes in new code, and returns what is due.
    std::vector<ProgramRef> prepare(double seconds, Diagnostics& report) {
        if (!std::isfinite(seconds)) {
            report.push_back(makeError(codes::kInvalidValue, fmt::format("the time is {}", seconds)));
            return {};
        }
        std::erase_if(programs_, [](const auto& program) { return program.expired(); });
        const std::vector<ProgramRef> programs(programs_.begin(), programs_.end());
        retryFaulty(programs, report);
        for (const ProgramRef& program : programs) {
            const Pipeline* inUse = program->inputs.pipeline();
            if (!program->code || (inUse && inUse->state() == program->code->pipeline().state())) continue;
            if (inUse) program->diagnostics.clear();
            appendTo(report, program->inputs.setPipeline(program->code->pipeline()));
            program->markChanged();
        }
        return findDue(programs, seconds);
    }

    Device device_;
    TextureCompiler compiler_;
    std::shared_ptr<const TexturePass> texturePass_;  ///< Made by the first `add`, which can report a failure.
    std::vector<std::weak_ptr<TextureProgramState>> programs_;
    uint64_t addedCount_ = 0;
    std::weak_ptr<const void> triedVersion_;
};

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

TextureScheduler::TextureScheduler(const Device& device)
    : scheduler_(std::make_unique<Scheduler>(device, nullptr, nullptr)) {}

TextureScheduler::TextureScheduler(const Device& device, ShaderLibrary& library, Reloader* reloader)
    : scheduler_(std::make_unique<Scheduler>(device, &library, reloader)) {}

TextureScheduler::~TextureScheduler() = default;
TextureScheduler::TextureScheduler(TextureScheduler&&) noexcept = default;
TextureScheduler& TextureScheduler::operator=(TextureScheduler&&) noexcept = default;

Result<TextureProgram> TextureScheduler::add(const TextureSource& source, const TextureOptions& options) {
    return attemptResult([&] { return TextureProgram(scheduler_->add(source, options)); });
}

Diagnostics TextureScheduler::tick(Frame& frame, double seconds) {
    return scheduler_->tick(frame.state(), seconds);
}

Diagnostics TextureScheduler::tick(double seconds) {
    return scheduler_->tick(seconds);
}

}  // namespace spvmix
