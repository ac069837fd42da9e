#include "mixer/parameters/host_fit.h"

#include <algorithm>
#include <tuple>

#include "ir/types/resource_kinds.h"
#include "mixer/parameters/groups.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

/// How a parameter differs from the layout, as the rest of a sentence that starts with its key.
struct Misfit {
    std::string fault;
    Composition::Origin origin;
};
using MaybeMisfit = std::optional<Misfit>;

void reportMisfit(Link& link, const LinkedVariable& parameter, std::string_view subject, const Misfit& misfit) {
    std::vector<Note> notes;
    if (misfit.origin) notes.push_back(noteAt(misfit.origin, "the host's layout says so here"));
    reportError(link, codes::kHostLayout, parameter.site(), fmt::format("'{}'{}", subject, misfit.fault),
                std::move(notes));
}

ir::Type withoutArrays(ir::Type type) {
    while (type.is(ir::TypeKind::Array)) type = type.element();
    return type;
}

/// `value` has the type as it lies in the buffer.
MaybeMisfit compareValue(const ir::Type& logical, const ir::Field& value, const HostLayout::Member& wanted) {
    const auto differs = [&](const std::string& ours, const std::string& theirs) {
        return Misfit{fmt::format(" {}, but the host's {}", ours, theirs), wanted.origin};
    };
    if (const std::string type = logical.text(); type != wanted.type)
        return differs(fmt::format("is a '{}'", type), fmt::format("is a '{}'", wanted.type));
    const ir::Type element = withoutArrays(logical);
    if (element.is(ir::TypeKind::Matrix) && value.rowMajor != wanted.rowMajor) {
        const auto orderOf = [](bool rowMajor) { return rowMajor ? "is row-major" : "is column-major"; };
        return differs(orderOf(value.rowMajor), orderOf(wanted.rowMajor));
    }
    if (wanted.stride != 0 && logical.is(ir::TypeKind::Array) && value.type.stride() != wanted.stride)
        return differs(fmt::format("has a stride of {}", value.type.stride()), fmt::format("has {}", wanted.stride));
    if (wanted.fields.empty()) return std::nullopt;

    const ir::Type laidOut = withoutArrays(value.type);
    for (size_t i = 0; i < element.fields().size(); ++i) {
        const ir::Field& field = laidOut.fields()[i];
        const auto listed = std::find_if(wanted.fields.begin(), wanted.fields.end(),
                                         [&](const HostLayout::Member& each) { return each.key == field.name; });
        MaybeMisfit misfit;
        if (listed == wanted.fields.end()) {
            misfit = {" the host does not list", wanted.origin};
        } else if (listed->offset != field.offset) {
            misfit = {fmt::format(" is at offset {}, but the host's is at {}", field.offset, listed->offset),
                      listed->origin};
        } else {
            misfit = compareValue(element.fields()[i].type, field, *listed);
        }
        if (misfit) return Misfit{fmt::format(" has a field '{}' that{}", field.name, misfit->fault), misfit->origin};
    }
    return std::nullopt;
}

MaybeMisfit compareMember(const Link& link, const LinkedVariable& uniform, const HostPlace& place) {
    const ir::Variable& declared = *uniform.declaration;
    const HostLayout::Member& wanted = *place.member;
    const ir::Field value{.type = declared.layout.type, .rowMajor = declared.rowMajor};
    if (MaybeMisfit misfit = compareValue(declared.type, value, wanted)) return misfit;
    const uint32_t allowed = ir::placeMember(wanted.offset, declared.layout, rulesFor(link, blockOf(uniform)));
    if (allowed != wanted.offset) {
        return Misfit{
            fmt::format(" cannot start at the host's offset {}: in the layout '{}', the next place for a '{}' "
                        "is {}",
                        wanted.offset, nameOf(link.layout), wanted.type, allowed),
            wanted.origin};
    }
    // Vulkan lets no other member into the padding of an array or struct.
    const uint32_t needed = place.end == place.group->size ? declared.layout.size : declared.layout.extent;
    if (needed <= place.end - wanted.offset) return std::nullopt;
    return Misfit{fmt::format(" takes {} bytes, but the host leaves it {} at offset {} of '{}'", needed,
                              place.end - wanted.offset, wanted.offset, place.group->name),
                  wanted.origin};
}

MaybeMisfit compareResource(const ir::Variable& declared, const HostLayout::Resource& wanted) {
    // A heap is seen as many types.
    if (declared.heap != ir::Heap::None) return std::nullopt;
    const ResourceKind kind = withoutArrays(declared.type).traits().kind;
    if (kind != wanted.kind) {
        return Misfit{
            fmt::format(" is a '{}', but the host's is a '{}'", ir::nameOfKind(kind), ir::nameOfKind(wanted.kind)),
            wanted.origin};
    }
    const uint32_t count = declared.type.is(ir::TypeKind::Array) ? declared.type.count() : 1;
    if (wanted.count == 0 || count <= wanted.count) return std::nullopt;
    return Misfit{fmt::format(" has {} elements, but the host's has {}", count, wanted.count), wanted.origin};
}

MaybeMisfit findHostMisfit(const Link& link, const LinkedVariable& parameter) {
    const HostGroup* group = link.host->groupFor(parameter);
    if (!group) return std::nullopt;
    const bool isUniform = parameter.is(ir::VariableKind::Uniform);
    const ir::ParameterGroup* block = blockOf(parameter);
    if (isUniform && block && block->isPushConstant && !group->isPushConstant) {
        return Misfit{fmt::format(" is declared as a push constant, but the host's '{}' is a buffer", group->name),
                      group->origin};
    }
    const HostPlace* place = link.host->place(parameter.key);
    if (!place) {
        if (!isFixed(*group) || (!isUniform && !group->set)) return std::nullopt;
        return Misfit{fmt::format(" is not among the {} that the host lists for '{}'",
                                  isUniform ? "members" : "resources", group->name),
                      group->origin};
    }
    if (place->member && isUniform) return compareMember(link, parameter, *place);
    if (place->resource && !isUniform) return compareResource(*parameter.declaration, *place->resource);
    return Misfit{fmt::format(" is a '{}', but the host lists it among the {} of '{}'", parameter.type().text(),
                              isUniform ? "resources" : "members", group->name),
                  isUniform ? place->resource->origin : place->member->origin};
}

/// Uniforms that have one key become one member.
void placeListedMembers(const Link& link, LinkedBuffer& buffer) {
    for (LinkedVariable* member : buffer.members) member->offset = link.host->place(member->key)->member->offset;
    std::sort(buffer.members.begin(), buffer.members.end(), [](const LinkedVariable* a, const LinkedVariable* b) {
        return std::tie(a->offset, a->order) < std::tie(b->offset, b->order);
    });
    uint32_t count = 0;
    for (LinkedVariable* member : buffer.members) {
        if (count == 0 || buffer.members[count - 1]->offset != member->offset) buffer.members[count++] = member;
        member->member = count - 1;
    }
    buffer.members = buffer.members.first(count);
}

class HostBinder {
public:
    explicit HostBinder(Link& link) : link_(link), host_(*link.host) {
        while (host_.ownerOf(spareSet_)) ++spareSet_;
    }

    ir::RequestedBinding apply(const Descriptor& descriptor) {
        ir::RequestedBinding request = requestOf(descriptor);
        const HostGroup* group =
            descriptor.buffer ? descriptor.buffer->hostGroup : host_.groupFor(*descriptor.resource);
        if (group && group->set) {
            if (namesSet(request) && request.set != *group->set) {
                refuse(descriptor, {fmt::format(" asks for set {}, but the host puts '{}' in set {}", request.set,
                                                group->name, *group->set),
                                    group->origin});
            }
            request.set = *group->set;
            if (const std::optional<uint32_t> binding = listedBinding(descriptor, *group)) {
                descriptor.binding() = {request.set, *binding};
                return {request.set, *binding, true, true};
            }
        } else if (!namesSet(request)) {
            if (link_.options.setPerGroup && !link_.plainFile) return request;
            request.set = spareSet_;
        } else if (const HostGroup* owner = host_.ownerOf(request.set); owner && isFixed(*owner)) {
            refuse(descriptor,
                   {fmt::format(" asks for set {}, which holds only what the host lists", request.set), owner->origin});
            return request;
        }
        // A mixin's request is a wish, but a plain HLSL file has no other binding to fall back on.
        if (link_.plainFile && host_.reserves({request.set, request.binding})) {
            refuse(descriptor, {fmt::format(" has binding {} of set {}, which the host gives to something else",
                                            request.binding, request.set),
                                host_.ownerOf(request.set)->origin});
        }
        request.namesSetZero = true;
        return request;
    }

private:
    std::optional<uint32_t> listedBinding(const Descriptor& descriptor, const HostGroup& group) const {
        if (descriptor.buffer) return group.bufferBinding();
        const HostPlace* place = host_.place(descriptor.resource->key);
        return place ? std::optional(place->resource->binding) : std::nullopt;
    }

    void refuse(const Descriptor& descriptor, const Misfit& misfit) {
        if (descriptor.resource) return reportMisfit(link_, *descriptor.resource, descriptor.resource->key, misfit);
        reportMisfit(link_, *descriptor.buffer->members.front(), descriptor.buffer->name, misfit);
    }

    Link& link_;
    const HostPlaces& host_;
    uint32_t spareSet_ = 0;  // The lowest that the layout does not name.
};

}  // namespace

bool fitsHost(Link& link, const LinkedVariable& parameter) {
    const MaybeMisfit misfit = findHostMisfit(link, parameter);
    if (misfit && parameter.usedIn) reportMisfit(link, parameter, parameter.key, *misfit);
    return !misfit;
}

void settleHostBuffer(Link& link, LinkedBuffer& buffer) {
    const HostGroup& group = *buffer.hostGroup;
    if (!group.members.empty()) placeListedMembers(link, buffer);
    if (group.size == 0) return;
    buffer.size = group.size;
    for (const LinkedVariable* member : buffer.members) {
        const uint64_t end = uint64_t{member->offset} + member->declaration->layout.size;
        if (end <= group.size) continue;
        return reportMisfit(
            link, *member, member->key,
            {fmt::format(" ends at byte {}, but the host's '{}' has {}", end, group.name, group.size), group.origin});
    }
}

std::span<ir::RequestedBinding> applyHostBindings(Link& link) {
    HostBinder binder(link);
    ir::ArenaVector<ir::RequestedBinding> requests(link.arena, link.descriptors.size());
    for (const Descriptor& descriptor : link.descriptors) requests.push(binder.apply(descriptor));
    return requests.span();
}

}  // namespace spvmix::mixer
