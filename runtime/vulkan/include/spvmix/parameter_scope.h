// Parameters that are set once and serve many programs, such as those of a view, a frame or a table of textures.
#pragma once

#include <spvmix/parameters.h>

#include <memory>

namespace spvmix {

namespace runtime {
class ScopeState;
}

/// A shared reference to the values and resources of one group. Give it to Frame::use. It serves each program that has
/// the group, whichever members that program keeps and wherever they lie, and so it outlasts hot swaps.
///
/// Several threads may bind with one scope at once, but not while one of them uses its parameters.
class ParameterScope {
public:
    /// For the `cbuffer` and `rgroup` of this name. They must have a descriptor set to themselves, as `setPerGroup`
    /// gives them, or be the push constants.
    ParameterScope(const Device& device, std::string_view group);
    /// For a whole descriptor set, whatever groups it holds.
    ParameterScope(const Device& device, uint32_t set);

    /// A scope cannot know all its programs, so a value of the wrong type is no error here. It is kept for programs
    /// that it fits, and `set` or the first bind warns of one that it does not.
    Parameters& parameters() const;

    /// For spvmix's own use.
    const std::shared_ptr<runtime::ScopeState>& state() const { return state_; }

private:
    std::shared_ptr<runtime::ScopeState> state_;
};

}  // namespace spvmix
