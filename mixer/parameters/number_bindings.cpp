// Numbers go to those that ask first: the host's layout, the source's requests, then what the previous link had. The
// rest take the lowest free ones in merged order, so a renamed binding lands where the old one was.
#include <algorithm>
#include "mixer/parameters/groups.h"
#include "mixer/parameters/host_fit.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

class BindingNumberer {
public:
    explicit BindingNumberer(Link& link) : link_(link), previous_(link.options.previous) {}

    void number() {
        if (link_.host) hostRequests_ = applyHostBindings(link_);
        if (link_.errorCount) return;
        if (link_.plainFile) {
            grantRequests();
        } else {
            chooseBindings();
        }
        if (hasHeaps_) numberHeaps();
        if (!link_.specialisationConstants.empty()) numberConstants();
    }

private:
    static bool isHeap(const Descriptor& descriptor) {
        return descriptor.resource && descriptor.resource->declaration->heap != ir::Heap::None;
    }

    void chooseBindings() {
        if (link_.options.setPerGroup) chooseSets();
        for (const Descriptor& descriptor : link_.descriptors) {
            const ir::RequestedBinding& requested = requestOf(descriptor);
            if (namesSet(requested)) descriptor.binding().set = requested.set;
            hasHeaps_ |= isHeap(descriptor);
            if (requested.binding == ir::kNone) continue;
            claim(descriptor, requested.binding);
            if (requested.isShared) share(descriptor, requested.binding);
        }
        if (previous_)
            for (const Descriptor& descriptor : link_.descriptors) keepPrevious(descriptor);

        ir::HashTable<uint32_t> lowestFree(link_.arena, 8);
        for (const Descriptor& descriptor : link_.descriptors) {
            uint32_t& next = lowestFree[ir::combine(0, descriptor.binding().set)];
            while (descriptor.binding().number == ir::kNone && !isHeap(descriptor)) claim(descriptor, next++);
        }
    }

    /// Gives a descriptor the number that it asks for, if the one that has it shares it too and can.
    void share(const Descriptor& descriptor, uint32_t number) {
        const Descriptor*& owner = sharers_[ir::combine(descriptor.binding().set, number)];
        if (descriptor.binding().number == number) {
            owner = &descriptor;
        } else if (owner && canAlias(*owner, descriptor)) {
            descriptor.binding().number = number;
        }
    }

    /// A texture and a sampler make one combined descriptor. Arrays without a size may be views of one table.
    static bool canAlias(const Descriptor& a, const Descriptor& b) {
        if (!a.resource || !b.resource) return false;
        const auto kindOf = [](const ir::Type& type) {
            return (type.is(ir::TypeKind::Array) ? type.element() : type).traits().kind;
        };
        const auto isUnsized = [](const ir::Type& type) { return type.is(ir::TypeKind::Array) && type.count() == 0; };
        const ir::Type& first = a.resource->type();
        const ir::Type& second = b.resource->type();
        const ResourceKind low = std::min(kindOf(first), kindOf(second));
        const ResourceKind high = std::max(kindOf(first), kindOf(second));
        return (low == ResourceKind::Sampler && high == ResourceKind::Texture) ||
               (isUnsized(first) && isUnsized(second));
    }

    /// As in DXC, the heaps that are used take the lowest free bindings: resources, then samplers, then counters.
    void numberHeaps() {
        if (link_.plainFile) {
            const auto reserve = [&](const ir::RequestedBinding& requested) {
                isTaken_[ir::combine(requested.set, requested.binding)] = true;
            };
            for (const ir::ParameterGroup& block : link_.plainFile->fragment->blocks) reserve(block.requested);
            for (const ir::Variable& variable : link_.plainFile->fragment->variables)
                if (variable.kind == ir::VariableKind::Resource) reserve(variable.requested);
        }
        ir::HashTable<const Binding*> views(link_.arena, 16);
        for (const ir::Heap heap : {ir::Heap::Resources, ir::Heap::Samplers, ir::Heap::Counters}) {
            for (const Descriptor& descriptor : link_.descriptors) {
                if (!descriptor.resource || descriptor.resource->declaration->heap != heap) continue;
                const ir::RequestedBinding& requested = requestOf(descriptor);
                const Binding*& first = views[ir::combine(
                    static_cast<ir::Hash>(heap), requested.isShared ? 0 : ir::hashBytes(descriptor.resource->key))];
                if (first) descriptor.binding() = *first;
                first = &descriptor.binding();
                for (uint32_t next = 0; first->number == ir::kNone; ++next) claim(descriptor, next);
            }
        }
    }

    /// A plain HLSL file's ids stand even if two are equal.
    void numberConstants() {
        ir::HashTable<bool> isTaken(link_.arena, 16);
        const auto take = [&](uint32_t id) { return !std::exchange(isTaken[ir::combine(0, id)], true); };
        for (LinkedVariable* constant : link_.specialisationConstants) {
            const uint32_t id = constant->declaration->requested.binding;
            if (id != ir::kNone && (take(id) || link_.plainFile)) constant->binding.number = id;
        }
        uint32_t next = 0;
        for (LinkedVariable* constant : link_.specialisationConstants) {
            for (; constant->binding.number == ir::kNone; ++next)
                if (take(next)) constant->binding.number = next;
        }
    }

    const ir::RequestedBinding& requestOf(const Descriptor& descriptor) const {
        if (!link_.host) return mixer::requestOf(descriptor);
        return hostRequests_[static_cast<size_t>(&descriptor - link_.descriptors.data())];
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
            hasHeaps_ |= isHeap(descriptor);
            if (requested.isShared || isHeap(descriptor)) continue;
            const Descriptor* rival = std::exchange(owners[ir::combine(requested.set, requested.binding)], &descriptor);
            if (!rival || canAlias(*rival, descriptor)) continue;
            reportError(link_, codes::kBindingConflict, siteOf(descriptor),
                        fmt::format("'{}' and '{}' both have binding {} of set {}; change a register or a shift",
                                    nameOf(*rival), nameOf(descriptor), requested.binding, requested.set),
                        {{fmt::format("'{}' is declared here", nameOf(*rival)), locate(link_, siteOf(*rival))}});
        }
    }

    std::string_view groupName(const Descriptor& descriptor) const {
        return descriptor.buffer ? descriptor.buffer->name : groupIn(link_, *descriptor.resource);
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

        if (link_.host) {
            for (const HostGroup& group : link_.options.hostLayout->groups)
                if (group.set) isSetTaken[ir::combine(0, *group.set)] = true;
        }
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
        if (binding.number != ir::kNone || (link_.host && link_.host->reserves({binding.set, number}))) return;
        if (!std::exchange(isTaken_[ir::combine(binding.set, number)], true)) binding.number = number;
    }

    Link& link_;
    const Reflection* previous_;
    std::span<const ir::RequestedBinding> hostRequests_;  // Parallel to the descriptors.
    ir::HashTable<bool> isTaken_{link_.arena, 64};
    ir::HashTable<const Descriptor*> sharers_{link_.arena, 2};  // By set and binding.
    bool hasHeaps_ = false;
};

}  // namespace

void numberBindings(Link& link) {
    BindingNumberer(link).number();
}

}  // namespace spvmix::mixer
