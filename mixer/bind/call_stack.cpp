#include "mixer/bind/call_stack.h"

#include "mixer/state/report.h"

namespace spvmix::mixer {

std::vector<Note> CallStack::describe(Link& link, const LinkedFunction* outermost) const {
    constexpr size_t kMaxNotes = 10;
    std::vector<Note> notes;
    for (size_t i = calls_.size() - 1; i > 0 && calls_[i].callee != outermost && notes.size() < kMaxNotes; --i) {
        notes.push_back(
            {fmt::format("'{}' is called from '{}'", calls_[i].callee->code->name, calls_[i - 1].callee->code->name),
             locate(link, siteOf(i))});
    }
    return notes;
}

}  // namespace spvmix::mixer
