// A host's layout, checked and indexed for one link.
#pragma once

#include <spvmix/host_layout.h>

#include "mixer/parameters/groups.h"

namespace spvmix::mixer {

using HostGroup = HostLayout::Group;

/// What the layout lists under one key: a member or a resource.
struct HostPlace {
    const HostGroup* group = nullptr;
    const HostLayout::Member* member = nullptr;
    const HostLayout::Resource* resource = nullptr;
    uint32_t end = 0;  // Of a member's room: where the next starts, or the buffer ends.
};

inline bool isFixed(const HostGroup& group) {
    return !group.members.empty() || !group.resources.empty();
}

/// A note that points to a part of the layout.
Note noteAt(const Composition::Origin& origin, std::string message);

class HostPlaces {
public:
    /// Reports what the layout gets wrong by itself.
    explicit HostPlaces(Link& link);

    /// Each of these gives null if the layout has none.
    const HostGroup* group(std::string_view name) const { return groups_.find(ir::hashBytes(name)); }
    const HostPlace* place(std::string_view key) const { return places_.find(ir::hashBytes(key)); }
    /// A group of that set: one that is not fixed, if there is any.
    const HostGroup* ownerOf(uint32_t set) const { return sets_.find(ir::combine(0, set)); }
    /// Whether the layout gives the binding to something, even if this program lacks that.
    bool reserves(Binding binding) const { return bindings_.find(ir::combine(binding.set, binding.number)); }

    /// The group of a uniform or resource: the one that lists its key, or else the one that it is declared in.
    const HostGroup* groupFor(const LinkedVariable& parameter) const;

private:
    void add(const HostGroup& group);
    void addMembers(const HostGroup& group);
    void addPlace(const std::string& key, const Composition::Origin& origin, const HostPlace& place);
    void reserve(uint32_t binding, const Composition::Origin& origin, const HostPlace& place);
    void refuse(const Composition::Origin& origin, std::string message);

    Link& link_;
    ir::HashTable<const HostGroup*> groups_{link_.arena, 16};
    ir::HashTable<const HostGroup*> sets_{link_.arena, 16};
    ir::HashTable<const HostPlace*> places_{link_.arena, 64};
    ir::HashTable<const HostPlace*> bindings_{link_.arena, 32};
    const HostGroup* pushConstants_ = nullptr;
};

/// The name of a resource's group, which a host's layout may have changed.
inline std::string_view groupIn(const Link& link, const LinkedVariable& resource) {
    const HostGroup* group = link.host ? link.host->groupFor(resource) : nullptr;
    return group ? std::string_view(group->name) : groupOf(resource);
}

}  // namespace spvmix::mixer
