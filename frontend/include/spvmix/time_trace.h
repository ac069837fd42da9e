// Records how long each phase of compiling takes.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace spvmix {

/// Records how long each phase of compiling takes. Any number of threads may record at once.
class TimeTrace {
public:
    /// The clock that spans are measured with.
    using Clock = std::chrono::steady_clock;

    /// Records its own lifetime, unless `trace` is null. The two texts must outlive it.
    class Span {
    public:
        /// `phase` says what is being done, and `subject` to what.
        Span(TimeTrace* trace, std::string_view phase, std::string_view subject);
        ~Span();
        Span(const Span&) = delete;
        Span& operator=(const Span&) = delete;

    private:
        TimeTrace* trace_;
        std::string_view phase_;
        std::string_view subject_;
        Clock::time_point start_;
    };

    /// Writes the spans in the Trace Event Format, which chrome://tracing and Perfetto open.
    std::string toJson() const;

    /// The time in each phase, less that of the spans inside it, summed over all threads.
    std::map<std::string, double> millisecondsByPhase() const;

private:
    struct Event {
        std::string phase;
        std::string subject;
        std::thread::id thread;
        Clock::time_point start;
        Clock::time_point end;
    };

    Clock::time_point origin_ = Clock::now();
    mutable std::mutex mutex_;
    std::vector<Event> events_;  // In order of ending.
};

}  // namespace spvmix
