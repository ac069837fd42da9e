// Decides what an edit does to a set of programs, for the reloaders and the server.
//
// A link costs microseconds, so an edit links every program from one snapshot, and touches those that come out
// differently. That is exact for bases, includes, effects and missing files alike, with no dependency graph to keep
// right. An error then holds back the programs that the same edit touched, and no others.
#pragma once

#include <spvmix/library_snapshot.h>
#include <spvmix/shader_mixer.h>

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>

namespace spvmix::tools {

/// Loads and links any number of programs from one snapshot. A source file is searched first only by the programs that
/// are made from it. One thread at a time may use it.
class SnapshotLinker {
public:
    using LinkStep = std::function<Result<Program>(const ShaderMixer&, const Composition&)>;

    explicit SnapshotLinker(const LibrarySnapshot& sources) : sources_(sources), current_(sources) {}

    /// Loads `input`, or `composition` if `input` is empty, and has `step` link it. The result has the diagnostics of
    /// both.
    Result<Program> link(const std::string& input, const Composition& composition, const LoadOptions& loadOptions,
                         const LinkStep& step);

private:
    LibrarySnapshot sources_;
    std::map<std::string, LibrarySnapshot> sourcesByInput_;
    LibrarySnapshot current_;
    ShaderMixer mixer_{current_};  // It serves all links, to keep its scratch memory.
};

/// The outcome of a program's latest link.
class LatestLink {
public:
    explicit LatestLink(Result<Program> first) : outcome_(std::move(first)) {}

    const Result<Program>& outcome() const { return outcome_; }
    /// Takes a newer outcome. Returns whether its code, its reflection or its errors differ from the one before.
    bool replace(Result<Program> outcome);

private:
    Result<Program> outcome_;
};

/// The state of one program, or of the server's build, between an edit and the release of its change.
struct PendingChange {
    uint64_t group = 0;      // Changes that must be released together share a number. 0 if this one is not held back.
    bool isTouched = false;  // The latest edit changed it.
    bool isAtFault = false;

    bool isHeld() const { return group != 0; }
};

/// Holds changes back while one that came with them is at fault.
class ChangeTracker {
public:
    /// Ends an edit. The changes that it touched form a new group, along with all that were held with one of them. Then
    /// each group without a fault is released.
    void settle(std::span<PendingChange* const> changes);

    /// Whether the latest `settle` put this change into a new group that is held back.
    bool isNewlyHeld(const PendingChange& change) const { return change.isHeld() && change.group == lastGroup_; }

private:
    uint64_t lastGroup_ = 0;
};

}  // namespace spvmix::tools
