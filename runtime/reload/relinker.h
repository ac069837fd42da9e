// Decides what an edit does to a set of programs. It has no threads: one caller at a time runs it.
#pragma once

#include <spvmix/shader_mixer.h>

#include "runtime/reload/swaps.h"

namespace spvmix::runtime {

/// One live program, as the relinker sees it.
struct Tracked : Swappable {
    ProgramSource source;
    Result<Program> linked;  ///< What the sources gave when last tried.
};

using TrackedList = std::vector<std::shared_ptr<Tracked>>;

class Relinker {
public:
    Relinker(Device device, ShaderLibrary& library) : device_(std::move(device)), library_(library), mixer_(library) {}

    /// Any thread may call this one.
    Result<Program> link(const ProgramSource& source, const Reflection* previous) const;

    /// Links `programs` again, and touches those that come out differently.
    void relink(const TrackedList& programs);
    /// Touches the program, which leaves whatever it was held with.
    void change(Tracked& program, ProgramSource source);
    /// A batch of what may now be swapped in, if anything; then one of what was touched and is held back, if anything.
    std::vector<Batch> settle(const TrackedList& programs);

private:
    std::vector<Result<Program>> linkTogether(const TrackedList& programs) const;
    void touch(Tracked& program) const;

    Device device_;
    ShaderLibrary& library_;
    ShaderMixer mixer_;
    uint64_t lastGroup_ = 0;
};

}  // namespace spvmix::runtime
