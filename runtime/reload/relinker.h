// Decides what an edit does to a set of programs. It has no threads: one caller at a time runs it.
#pragma once

#include "runtime/reload/swaps.h"

namespace spvmix::runtime {

/// One live program, as the relinker sees it.
struct Tracked : Swappable {
    ProgramSource source;
    tools::LatestLink linked;
};

using TrackedList = std::vector<std::shared_ptr<Tracked>>;

class Relinker {
public:
    Relinker(Device device, ShaderLibrary& library) : device_(std::move(device)), library_(library) {}

    /// Links from the library as it is now, which from then on searches a source file first. Any thread may call this.
    Result<Program> link(const ProgramSource& source, const Reflection* previous) const;

    /// Links `programs` again, and touches those that come out differently.
    void relink(const TrackedList& programs);
    /// Touches the program, which leaves whatever it was held with.
    void change(Tracked& program, ProgramSource source);
    /// A batch of what may now be swapped in, if anything; then one of what was touched and is held back, if anything.
    std::vector<Batch> settle(const TrackedList& programs);

private:
    void touch(Tracked& program) const;

    Device device_;
    ShaderLibrary& library_;
    tools::ChangeTracker tracker_;
};

}  // namespace spvmix::runtime
