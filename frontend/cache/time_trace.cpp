// The recording of phases, and its two summaries.
#include <spvmix/time_trace.h>

#include "support/json/printing.h"

namespace spvmix {
namespace {

double microseconds(TimeTrace::Clock::duration duration) {
    return std::chrono::duration<double, std::micro>(duration).count();
}

}  // namespace

TimeTrace::Span::Span(TimeTrace* trace, std::string_view phase, std::string_view subject)
    : trace_(trace), phase_(phase), subject_(subject), start_(trace ? Clock::now() : Clock::time_point()) {}

TimeTrace::Span::~Span() {
    if (!trace_) return;
    const Clock::time_point end = Clock::now();
    const std::lock_guard lock(trace_->mutex_);
    trace_->events_.push_back({std::string(phase_), std::string(subject_), std::this_thread::get_id(), start_, end});
}

std::string TimeTrace::toJson() const {
    const std::lock_guard lock(mutex_);
    std::map<std::thread::id, size_t> threadNumbers;
    const auto describe = [&](const Event& event) {
        return nlohmann::ordered_json{
            {"name", event.phase},
            {"ph", "X"},
            {"pid", 1},
            {"tid", threadNumbers.emplace(event.thread, threadNumbers.size() + 1).first->second},
            {"ts", microseconds(event.start - origin_)},
            {"dur", microseconds(event.end - event.start)},
            {"args", {{"of", event.subject}}}};
    };
    return ir::printed({{"displayTimeUnit", "ms"}, {"traceEvents", ir::listOf(events_, describe)}});
}

std::map<std::string, double> TimeTrace::millisecondsByPhase() const {
    const std::lock_guard lock(mutex_);
    std::map<std::string, double> totals;
    std::map<std::thread::id, std::vector<const Event*>> outermost;
    for (const Event& event : events_) {
        std::vector<const Event*>& earlier = outermost[event.thread];
        Clock::duration own = event.end - event.start;
        for (; !earlier.empty() && earlier.back()->start >= event.start; earlier.pop_back()) {
            own -= earlier.back()->end - earlier.back()->start;
        }
        earlier.push_back(&event);
        totals[event.phase] += microseconds(own) / 1000;
    }
    return totals;
}

}  // namespace spvmix
