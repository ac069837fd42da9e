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
            if (namesSet(requested)) descriptor.binding().set = requested.set;
            if (requested.binding != ir::kNone) claim(descriptor, requested.binding);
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

    // A group takes the first set that a member names, or else the one that it had, or else the lowest that is free.
    void chooseSets() {
        ir::HashTable<uint32_t*> setsByGroup(link_.arena, 16);
        ir::HashTable<bool> isSetTaken(link_.arena, 16);
        const auto setOf = [&](const Descriptor& descriptor) -> uint32_t& {
            uint32_t*& set = setsByGroup[ir::hashBytes(groupName(descriptor))];
            if (!set) set = link_.arena.make(ir::kNone);
            return *set;
        };
        const auto offer = [&](uint32_t* chosen, uint32_t set) {
            if (chosen && *chosen == ir::kNone && !std::exchange(isSetTaken[ir::combine(0, set)], true)) *chosen = set;
        };

        for (const Descriptor& descriptor : link_.descriptors) {
            uint32_t& set = setOf(descriptor);
            const ir::RequestedBinding& requested = requestOf(descriptor);
            if (!namesSet(requested)) continue;
            isSetTaken[ir::combine(0, requested.set)] = true;
            if (set == ir::kNone) set = requested.set;
        }
        if (previous_) {
            for (const ConstantBuffer& buffer : previous_->constantBuffers)
                offer(setsByGroup.find(ir::hashBytes(buffer.name)), buffer.set);
            for (const Resource& resource : previous_->resources)
                offer(setsByGroup.find(ir::hashBytes(resource.group)), resource.set);
        }
        uint32_t next = 0;
        for (const Descriptor& descriptor : link_.descriptors) {
            uint32_t& set = setOf(descriptor);
            while (set == ir::kNone) offer(&set, next++);
            descriptor.binding().set = set;
        }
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
