#include "runtime/materials/stand_in.h"

#include <deque>
#include <unordered_map>

#include "runtime/program/pipeline.h"

namespace spvmix::runtime {
namespace {

constexpr char kHiddenMark = '~';

class StandIn {
public:
    StandIn(Program family, const Selection& selection, Program own)
        : family_(std::move(family)), own_(std::move(own)) {
        std::unordered_map<std::string_view, std::string_view> moved;
        for (const KeyMapping& key : selection.keys) moved.emplace(key.own, key.inFamily);
        const auto inFamily = [&](std::string_view key) {
            const auto found = moved.find(key);
            return found == moved.end() ? key : found->second;
        };
        forEachMember(own_.reflection(),
                      [&](const BufferMember& member) { ownKeys_[inFamily(member.key)] = member.key; });
        for (const Resource& resource : own_.reflection().resources)
            ownResources_.emplace(inFamily(resource.key), &resource);
        for (const SelectorValue& given : selection.values) selectors_[given.key] = given.value;

        reflection = family_.reflection();
        reflection.pass = own_.reflection().pass;
        reflection.shaders = own_.reflection().shaders;
        for (const ConstantBuffer& buffer : reflection.constantBuffers) buffers_.push_back(rename(buffer));
        reflection.constantBuffers = buffers_;
        if (reflection.pushConstants) reflection.pushConstants = &(pushConstants_ = rename(*reflection.pushConstants));
        for (const Resource& resource : reflection.resources) resources_.emplace_back(resource).key = keyOf(resource);
        reflection.resources = resources_;
    }

    Reflection reflection;

private:
    std::string_view newHiddenKey() {
        return hiddenKeys_.emplace_back(std::to_string(hiddenKeys_.size()).insert(0, 1, kHiddenMark));
    }

    /// Another alternative's sampler may have the same key, and an inline state that would refuse the host's.
    std::string_view keyOf(const Resource& resource) {
        const auto [first, last] = ownResources_.equal_range(resource.key);
        for (auto own = first; own != last; ++own)
            if (!own->second->samplerState == !resource.samplerState) return own->second->key;
        return newHiddenKey();
    }

    ConstantBuffer rename(ConstantBuffer buffer) {
        std::vector<BufferMember>& members = members_.emplace_back();
        for (const BufferMember& member : buffer.members) {
            if (const auto selector = selectors_.find(member.key); selector != selectors_.end()) {
                members.push_back(member);
                members.back().key = newHiddenKey();
                members.back().defaultValue = {&selector->second, 1};
            } else if (const auto own = ownKeys_.find(member.key); own != ownKeys_.end()) {
                members.emplace_back(member).key = own->second;
            }
        }
        buffer.members = members;
        return buffer;
    }

    Program family_;
    Program own_;
    // All three are by the family's keys, and are not looked up after the constructor.
    std::unordered_map<std::string_view, std::string_view> ownKeys_;
    std::unordered_multimap<std::string_view, const Resource*> ownResources_;
    std::unordered_map<std::string_view, double> selectors_;
    std::deque<std::string> hiddenKeys_;
    std::deque<std::vector<BufferMember>> members_;
    std::vector<ConstantBuffer> buffers_;
    ConstantBuffer pushConstants_;
    std::vector<Resource> resources_;
};

}  // namespace

Program makeStandIn(const Program& family, const Selection& selection, const Program& own) {
    const auto standIn = std::make_shared<const StandIn>(family, selection, own);
    return {family.words(), standIn->reflection, standIn};
}

bool isHiddenKey(std::string_view key) {
    return key.starts_with(kHiddenMark);
}

}  // namespace spvmix::runtime
