// A scope keeps its values once for each layout that its programs give the group.
#pragma once

#include <spvmix/parameter_scope.h>

#include "runtime/parameters/store.h"
#include "support/hash.h"

namespace spvmix::runtime {

class ScopeState {
public:
    /// It is for `set` if there is one, and otherwise for `group`.
    ScopeState(Device device, std::string_view group, std::optional<uint32_t> set)
        : device_(std::move(device)), group_(group), set_(set) {}
    ScopeState(const ScopeState&) = delete;
    ScopeState& operator=(const ScopeState&) = delete;

    Parameters& parameters() { return parameters_; }
    bool isFor(const ScopeState& other) const { return set_ == other.set_ && group_ == other.group_; }

    /// Whether it stands in for a part of a layout. Fails if the part holds its group among others.
    bool serves(uint32_t number, const LayoutPart& part) const;
    /// Its values in the layout of that part, valid while the pipeline lives. Several threads may call this at once.
    BoundValues* valuesFor(const PipelineObject& pipeline, uint32_t number, const Renames& renames,
                           Diagnostics& warnings);

private:
    Device device_;
    ir::Name group_;
    std::optional<uint32_t> set_;
    std::shared_ptr<SharedValues> shared_ = std::make_shared<SharedValues>();
    ParameterStore store_;
    Parameters parameters_{store_};
};

}  // namespace spvmix::runtime
