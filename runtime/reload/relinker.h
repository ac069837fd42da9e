// Decides what an edit does to a set of programs. One caller at a time runs it.
#pragma once

#include "runtime/program/compile_queue.h"
#include "runtime/reload/instances.h"
#include "runtime/reload/swaps.h"

namespace spvmix::runtime {

/// One live program, as the relinker sees it.
struct Tracked : Swappable {
    ProgramSource source;
    std::string instanceKey;
    tools::LatestLink linked;
};

using TrackedList = std::vector<std::shared_ptr<Tracked>>;

class Relinker {
public:
    Relinker(Device device, ShaderLibrary& library, BuilderOptions options)
        : device_(std::move(device)), library_(library), queue_(std::move(options)) {}

    /// Links from the library as it is now, which from then on searches a source file first. Any thread may call this
    /// and the next. A program is linked to have the bindings of its other instances, or else those of `previous`.
    Result<Program> link(const ProgramSource& source, const std::string& instanceKey, const Reflection* previous) const;
    /// Gives the pipeline of a new program: one that is ready, or one that will be.
    Result<Pipeline> createPipeline(const Program& program, const PipelineState& state, const std::string& instanceKey,
                                    uint64_t renderPassIdentity, bool waits);

    /// Links `programs` again, and touches those that come out differently.
    void relink(const TrackedList& programs);
    /// Touches the program, which leaves whatever it was held with.
    void change(Tracked& program, ProgramSource source);
    /// A batch of what may now be swapped in, if anything; then one of what was touched and is held back, if anything.
    std::vector<Batch> settle(const TrackedList& programs);

private:
    Pipeline findOrStart(const Program& program, const PipelineState& state, const std::string& instanceKey,
                         const StartOptions& options);
    void touch(Tracked& program);

    Device device_;
    ShaderLibrary& library_;
    tools::ChangeTracker tracker_;
    NewestPipelines newest_;
    CompileQueue queue_;
};

}  // namespace spvmix::runtime
