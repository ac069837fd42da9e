// A block of the source is kept whole if any member is used; anything outside a block is kept if it is used itself.
// Kept `cbuffer` blocks of one name become one buffer, their members following each other in merged order.
#include "mixer/parameters/groups.h"
#include "mixer/parameters/host_fit.h"
#include "mixer/state/limits.h"
#include "mixer/state/names.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

constexpr uint32_t kRegisterBytes = 16;

struct GrowingBuffer {
    LinkedBuffer buffer;
    ir::ArenaVector<LinkedVariable*> members;
    uint32_t descriptor = ir::kNone;
    uint32_t end = 0;                      // The first free byte.
    uint32_t blockStart = 0;               // What `packoffset` counts from.
    const NodeMixin* openEntry = nullptr;  // With `openBlock`: where the last member was declared.
    const ir::ParameterGroup* openBlock = nullptr;
};

class ParameterCollector {
public:
    explicit ParameterCollector(Link& link) : link_(link), arena_(link.arena) {}

    void collect() {
        if (!link_.entries.span().empty()) link_.layout = link_.entries[0]->fragment->layout;
        if (link_.options.hostLayout && !placeHost()) return;
        if (link_.policy.keepsMaterialBuffers) keepMaterialBuffers();
        for (NodeMixin* entry : link_.entries) {
            if (entry->fragment->layout != link_.layout) return refuseLayout(*entry, *link_.entries[0]);
            if (entry->usesParameters) collect(*entry);
        }
        for (GrowingBuffer* growing : buffers_) {
            growing->buffer.members = growing->members.span();
            growing->buffer.size = ir::roundUp(growing->end, kRegisterBytes);
            if (growing->buffer.hostGroup) settleHostBuffer(link_, growing->buffer);
        }
        for (const Descriptor& descriptor : descriptors_)
            if (descriptor.buffer || descriptor.resource) link_.descriptors.push(descriptor);
    }

private:
    bool placeHost() {
        const uint32_t errorsBefore = link_.errorCount;
        link_.host = new (arena_.uninitialised<HostPlaces>(1)) HostPlaces(link_);
        return link_.errorCount == errorsBefore;
    }

    void refuseLayout(const NodeMixin& entry, const NodeMixin& first) {
        reportError(
            link_, codes::kMixedLayouts, {&entry, entry.fragment->location},
            fmt::format("'{}' was compiled with the layout '{}', but '{}' with '{}'", entry.fragment->self().name.text,
                        nameOf(entry.fragment->layout), first.fragment->self().name.text, nameOf(link_.layout)));
    }

    /// A material's buffer is kept whole if any of it is used, so that it has one layout in all passes.
    void keepMaterialBuffers() {
        const auto forEachUniform = [&](const auto& visit) {
            for (NodeMixin* entry : link_.entries) {
                for (uint32_t index = 0; index < entry->fragment->variables.size(); ++index) {
                    const ir::Variable& declared = entry->fragment->variables[index];
                    if (declared.kind != ir::VariableKind::Uniform || !entry->has(declared.isStage)) continue;
                    const uint32_t buffer = ir::materialBufferOf(*entry->fragment, declared);
                    if (buffer != ir::kNone) visit(*entry, index, buffer);
                }
            }
        };
        forEachUniform([&](NodeMixin& entry, uint32_t index, uint32_t buffer) {
            if (entry.usesParameters && isUsed(entry, index)) keepsWhole_[buffer] = true;
        });
        forEachUniform([&](NodeMixin& entry, uint32_t, uint32_t buffer) {
            if (keepsWhole_[buffer] && !std::exchange(entry.usesParameters, true))
                entry.usedBlocks = arena_.array<bool>(entry.fragment->blocks.size()).data();
        });
    }

    bool isUsed(NodeMixin& entry, uint32_t index) {
        const uint32_t block = entry.fragment->variables[index].block;
        const LinkedVariable* reached = link_.variableCell(entry, index);
        return block != ir::kNone ? entry.usedBlocks[block] : reached && reached->usedIn;
    }

    bool isKeptForLayout(const ir::Fragment& fragment, const ir::Variable& uniform) const {
        const uint32_t buffer = ir::materialBufferOf(fragment, uniform);
        return buffer != ir::kNone && keepsWhole_[buffer];
    }

    void collect(NodeMixin& entry) {
        const ir::Fragment& fragment = *entry.fragment;
        for (uint32_t index = 0; index < fragment.variables.size(); ++index) {
            const ir::Variable& declared = fragment.variables[index];
            const bool isUniform = declared.kind == ir::VariableKind::Uniform;
            const bool isConstant = declared.kind == ir::VariableKind::SpecialisationConstant;
            if ((!isUniform && !isConstant && declared.kind != ir::VariableKind::Resource) ||
                !entry.has(declared.isStage))
                continue;
            const ir::ParameterGroup* block = declared.block == ir::kNone ? nullptr : &fragment.blocks[declared.block];
            if (!isUsed(entry, index) && !(isUniform && isKeptForLayout(fragment, declared))) continue;

            LinkedVariable& variable = link_.variable(entry, index);
            giveKey(variable);
            if (link_.host && !isConstant && !fitsHost(link_, variable)) continue;
            if (isUniform) {
                addMember(variable, block);
            } else if (isConstant) {
                link_.specialisationConstants.push(&variable);
            } else {
                descriptors_.push({.resource = &variable});
            }
        }
    }

    /// A counter is named after its buffer, and takes the same link-time parameter for its key.
    static std::string_view endingOf(const ir::Variable& variable) {
        constexpr std::string_view kCounter = ".Counter";
        return variable.key.parameter != ir::kNone && variable.name.text.ends_with(kCounter) ? kCounter : "";
    }

    void giveKey(LinkedVariable& variable) {
        const LinkArgument first = variable.entry->instance->resolve(variable.declaration->key);
        // A heap is the same in every node, and its views differ in type.
        if (variable.declaration->heap != ir::Heap::None) {
            variable.key = first.text;
            return;
        }
        const std::string_view path = pathOf(*variable.entry->node, arena_);
        const std::string_view ending = endingOf(*variable.declaration);
        const bool isWhole = ending.empty() && path.empty();
        variable.key = first.text;
        if (!isWhole) {
            char* const key = arena_.uninitialised<char>(first.text.size() + ending.size() + path.size());
            char* end = key;
            for (const std::string_view part : {first.text, ending, path})
                end = std::copy(part.begin(), part.end(), end);
            variable.key = {key, end};
        }
        const LinkedVariable*& earlier = byKey_[isWhole ? first.hash : ir::hashBytes(variable.key)];
        if (!earlier) earlier = &variable;
        if (earlier->type() == variable.type()) return;
        if (variable.is(ir::VariableKind::Resource) && earlier->type().spirvHash() == variable.type().spirvHash())
            return;
        reportError(
            link_, codes::kKeyConflict, variable.site(),
            fmt::format("key '{}' has type '{}' here, but '{}' elsewhere", variable.key, variable.type().text(),
                        earlier->type().text()),
            {{fmt::format("'{}' has the key first", earlier->declaration->name.text), locate(link_, earlier->site())}});
    }

    GrowingBuffer& bufferFor(const ir::ParameterGroup* block, const HostGroup* hostGroup) {
        bool isPushConstant = block && block->isPushConstant;
        std::string_view name = block ? std::string_view(block->name.text) : "Globals";
        ir::Hash hash = block ? block->name.hash : globalsHash_;
        if (hostGroup) {
            if (hostGroup->name != name) block = nullptr;  // Its request is for another buffer.
            isPushConstant = hostGroup->isPushConstant;
            name = hostGroup->name;
            hash = ir::hashBytes(name);
        }
        // A stage can have only one block of push constants, so all of them merge.
        GrowingBuffer*& growing = byName_[isPushConstant ? 0 : hash];
        if (!growing) {
            growing = arena_.make(GrowingBuffer{{name, isPushConstant}, ir::ArenaVector<LinkedVariable*>(arena_, 32)});
            growing->buffer.hostGroup = hostGroup;
            buffers_.push(growing);
            if (isPushConstant) link_.pushConstants = &growing->buffer;
        }
        growing->buffer.isShaderRecord = block && block->isShaderRecord;
        if (growing->buffer.isShaderRecord) return *growing;
        if (block) mergeRequest(growing->buffer.requested, block->requested);

        // A buffer is bound where its first part is, but `Globals` where its last is.
        if (!isPushConstant && (growing->descriptor == ir::kNone || !block)) {
            if (growing->descriptor != ir::kNone) descriptors_[growing->descriptor] = {};
            growing->descriptor = static_cast<uint32_t>(descriptors_.size());
            descriptors_.push({.buffer = &growing->buffer});
        }
        return *growing;
    }

    void addMember(LinkedVariable& member, const ir::ParameterGroup* block) {
        GrowingBuffer& growing = bufferFor(block, link_.host ? link_.host->groupFor(member) : nullptr);
        const ir::Variable& declared = *member.declaration;
        if (block && (block != growing.openBlock || member.entry != growing.openEntry))
            growing.blockStart = ir::roundUp(growing.end, kRegisterBytes);
        growing.openBlock = block;
        growing.openEntry = member.entry;
        const ir::LayoutRules rules = rulesFor(link_, block);
        member.offset = declared.packOffset == ir::kNone ? ir::placeMember(growing.end, declared.layout, rules)
                                                         : growing.blockStart + declared.packOffset;
        member.buffer = &growing.buffer;
        member.member = static_cast<uint32_t>(growing.members.size());
        growing.members.push(&member);
        const uint64_t end = uint64_t{member.offset} + declared.layout.extent;
        if (end <= kMaxBufferBytes && growing.members.size() <= kMaxStructMembers) {
            growing.end = static_cast<uint32_t>(end);
        } else if (!link_.errorCount) {
            reportError(link_, codes::kLinkLimit, member.site(),
                        fmt::format("constant buffer '{}' grows past {} members or {} bytes", growing.buffer.name,
                                    kMaxStructMembers, kMaxBufferBytes));
        }
    }

    Link& link_;
    ir::Arena& arena_;
    std::array<bool, ir::kMaterialBuffers.size()> keepsWhole_{};
    ir::Hash globalsHash_ = ir::hashBytes("Globals");
    ir::HashTable<const LinkedVariable*> byKey_{arena_, 128};
    ir::HashTable<GrowingBuffer*> byName_{arena_, 16};
    ir::ArenaVector<GrowingBuffer*> buffers_{arena_};
    ir::ArenaVector<Descriptor> descriptors_{arena_, 64};
};

}  // namespace

void collectParameters(Link& link) {
    ParameterCollector(link).collect();
}

}  // namespace spvmix::mixer
