// Decides what an edit does to a set of programs. It has no threads: one caller at a time runs it.
#pragma once

#include <spvmix/reloader.h>
#include <spvmix/shader_mixer.h>

namespace spvmix::runtime {

/// One live program, as the relinker sees it.
struct Tracked {
    std::weak_ptr<LiveProgram> live;
    ProgramSource source;
    PipelineState state;
    Pipeline latest;         ///< The last good one, which the render thread may not have swapped in yet.
    Result<Program> linked;  ///< What the sources gave when last tried.
    uint64_t heldWith = 0;   ///< Programs that one edit touched, and that an error holds back, share a number.
    bool isAtFault = false;  ///< Whether such an error is this program's own.
};

using TrackedList = std::vector<std::shared_ptr<Tracked>>;

/// What `update` applies in one step.
struct Batch {
    struct Entry {
        std::shared_ptr<Tracked> program;  ///< Of which `update` reads only `live`, which never changes.
        Pipeline pipeline;
        Transition transition;
    };

    ReloadReport report;
    std::vector<Entry> entries;
};

class Relinker {
public:
    Relinker(Device device, ShaderLibrary& library) : device_(std::move(device)), library_(library), mixer_(library) {}

    /// Any thread may call this one.
    Result<Program> link(const ProgramSource& source, const Reflection* previous) const;

    /// Links `programs` again. Nothing comes of it if they all end as they did before.
    std::optional<Batch> relink(const TrackedList& programs);
    Batch change(const std::shared_ptr<Tracked>& program, ProgramSource source);
    /// Lets go of the programs that were held back by one that has since been dropped or changed.
    std::vector<Batch> release(const TrackedList& programs);

private:
    std::vector<Result<Program>> linkTogether(const TrackedList& programs) const;
    Batch build(const TrackedList& group);
    void createPipelines(const TrackedList& group, Batch& batch) const;

    Device device_;
    ShaderLibrary& library_;
    ShaderMixer mixer_;
    uint64_t nextHold_ = 1;
};

}  // namespace spvmix::runtime
