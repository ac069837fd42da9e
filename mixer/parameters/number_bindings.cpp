// Numbers go to those that ask first: the source's requests, then what the previous link had. The rest take the
// lowest free ones in merged order, so a renamed binding lands where the old one was.
#include "mixer/parameters/groups.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

class BindingNumberer {
public:
    explicit BindingNumberer(Link& link) : link_(link), previous_(link.options.previous) {}

    void number() {
        if (link_.plainFile) return grantRequests();
        if (link_.options.setPerGroup) chooseSets();
        for (const Descriptor& descriptor : link_.descriptors) {
            const ir::RequestedBinding& requested = requestOf(descriptor);
            if (requested.binding == ir::kNone) continue;
            if (requested.set || !link_.options.setPerGroup) descriptor.binding().set = requested.set;
            claim(descriptor, requested.binding);
        }
        if (previous_)
            for (const Descriptor& descriptor : link_.descriptors) keepPrevious(descriptor);

        ir::HashTable<uint32_t> lowestFree(link_.arena, 8);
        for (const Descriptor& descriptor : link_.descriptors) {
            uint32_t& next = lowestFree[ir::combine(0, descriptor.binding().set)];
            while (descriptor.binding().number == ir::kNone) claim(descriptor, next++);
        }
    }

private:
    struct Group {
        std::string_view name;
        uint32_t set = ir::kNone;
    };

    static const ir::RequestedBinding& requestOf(const Descriptor& descriptor) {
        return descriptor.buffer ? descriptor.buffer->requested : descriptor.resource->declaration->requested;
    }

    static std::string_view nameOf(const Descriptor& descriptor) {
        return descriptor.buffer ? descriptor.buffer->name
                                 : std::string_view(descriptor.resource->declaration->name.text);
    }

    Site siteOf(const Descriptor& descriptor) const {
        if (descriptor.resource) return descriptor.resource->site();
        return {link_.plainFile, blockOf(*descriptor.buffer->members.front())->location};
    }

    // A plain HLSL file has settled every binding, and its host relies on them.
    void grantRequests() {
        ir::HashTable<const Descriptor*> owners(link_.arena, 64);
        for (const Descriptor& descriptor : link_.descriptors) {
            const ir::RequestedBinding& requested = requestOf(descriptor);
            descriptor.binding() = {requested.set, requested.binding};
            const Descriptor* rival = std::exchange(owners[ir::combine(requested.set, requested.binding)], &descriptor);
            if (!rival) continue;
            reportError(link_, codes::kBindingConflict, siteOf(descriptor),
                        fmt::format("'{}' and '{}' both have binding {} of set {}; change a register or a shift",
                                    nameOf(*rival), nameOf(descriptor), requested.binding, requested.set),
                        {{fmt::format("'{}' is declared here", nameOf(*rival)), locate(link_, siteOf(*rival))}});
        }
    }

    static std::string_view groupName(const Descriptor& descriptor) {
        return descriptor.buffer ? descriptor.buffer->name : groupOf(*descriptor.resource);
    }

    void chooseSets() {
        ir::ArenaVector<Group> groups(link_.arena);
        const auto find = [&](std::string_view name) {
            return std::find_if(groups.begin(), groups.end(), [&](const Group& group) { return group.name == name; });
        };
        const auto take = [&](Group& group, uint32_t set) {
            const auto isTaken = [&](const Group& other) { return other.set == set; };
            if (group.set == ir::kNone && std::none_of(groups.begin(), groups.end(), isTaken)) group.set = set;
        };
        for (const Descriptor& descriptor : link_.descriptors)
            if (find(groupName(descriptor)) == groups.end()) groups.push({groupName(descriptor)});
        for (Group& group : previous_ ? groups.span() : std::span<Group>()) {
            for (const ConstantBuffer& buffer : previous_->constantBuffers)
                if (buffer.name == group.name) take(group, buffer.set);
            for (const Resource& resource : previous_->resources)
                if (resource.group == group.name) take(group, resource.set);
        }
        for (Group& group : groups)
            for (uint32_t set = 0; group.set == ir::kNone; ++set) take(group, set);
        for (const Descriptor& descriptor : link_.descriptors)
            descriptor.binding().set = find(groupName(descriptor))->set;
    }

    void keepPrevious(const Descriptor& descriptor) {
        const uint32_t set = descriptor.binding().set;
        if (descriptor.buffer) {
            for (const ConstantBuffer& before : previous_->constantBuffers)
                if (before.set == set && before.name == descriptor.buffer->name) claim(descriptor, before.binding);
        } else {
            for (const Resource& before : previous_->resources)
                if (before.set == set && before.key == descriptor.resource->key) claim(descriptor, before.binding);
        }
    }

    // Does nothing if the descriptor has a number, or the number has a descriptor.
    void claim(const Descriptor& descriptor, uint32_t number) {
        Binding& binding = descriptor.binding();
        if (binding.number != ir::kNone) return;
        if (!std::exchange(isTaken_[ir::combine(binding.set, number)], true)) binding.number = number;
    }

    Link& link_;
    const Reflection* previous_;
    ir::HashTable<bool> isTaken_{link_.arena, 64};
};

}  // namespace

void numberBindings(Link& link) {
    BindingNumberer(link).number();
}

}  // namespace spvmix::mixer
