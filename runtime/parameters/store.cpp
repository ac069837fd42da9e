// Checks and remembers what the host sets, and applies it again to each new program.
#include "runtime/parameters/store.h"

#include <spvmix/transition.h>

#include <algorithm>

#include "runtime/parameters/literal.h"
#include "support/diagnostics.h"
#include "support/hash.h"

namespace spvmix::runtime {
namespace {

// An array of resources that the program does not have yet cannot bound the index.
constexpr uint32_t kMaxElements = 1U << 20;

template <class T>
void copyNumbers(const Value& value, std::span<double> numbers) {
    std::copy_n(static_cast<const T*>(value.data), numbers.size(), numbers.begin());
}

void copyNumbers(const Value& value, std::span<double> numbers) {
    switch (value.scalar) {
        case Scalar::Bool: copyNumbers<bool>(value, numbers); break;
        case Scalar::Int: copyNumbers<int32_t>(value, numbers); break;
        case Scalar::UInt: copyNumbers<uint32_t>(value, numbers); break;
        case Scalar::Float: copyNumbers<float>(value, numbers); break;
        case Scalar::Double: copyNumbers<double>(value, numbers); break;
        case Scalar::Int64: copyNumbers<int64_t>(value, numbers); break;
        case Scalar::UInt64: copyNumbers<uint64_t>(value, numbers); break;
        default: fail(codes::kInvalidValue, "a 16-bit value is given as a 32-bit one");
    }
    if (value.scalar != Scalar::Int64 && value.scalar != Scalar::UInt64) return;
    for (const double number : numbers) requireExactInteger(number);
}

size_t numberCount(const ValueShape& shape) {
    return shape.count * shape.rows * shape.columns;
}

[[noreturn]] void refuse(std::string_view key, std::string_view type, std::string_view given) {
    fail(codes::kParameterType, "'{}' is a '{}', but was given a '{}'", key, type, given);
}

// The swap itself has happened, so nothing that goes wrong with one value is an error.
void warnOf(Diagnostics faults, Diagnostics& warnings) {
    for (Diagnostic& fault : faults) warnings.emplace_back(std::move(fault)).severity = Severity::Warning;
}

Renames renamesBetween(const PipelineObject& before, const PipelineObject& after) {
    Renames renames;
    for (const BindingChange& binding : compare(before.program.reflection(), after.program.reflection()).bindings) {
        // The name of a block is no key: its members have their own.
        if (binding.change != Change::Renamed || binding.kind == BindingKind::UniformBlock) continue;
        renames.emplace(binding.name, binding.oldName);
    }
    return renames;
}

}  // namespace

bool isWithin(std::string_view key, std::string_view root) {
    return key.starts_with(root) && (key.size() == root.size() || key[root.size()] == '[' || key[root.size()] == '.');
}

ValueShape shapeOf(const Value& value) {
    return {value.scalar, value.rows, value.columns, value.isArray, value.count};
}

std::vector<double> numbersOf(const Value& value) {
    std::vector<double> numbers(numberCount(shapeOf(value)));
    copyNumbers(value, numbers);
    return numbers;
}

ParameterHandle ParameterStore::handle(std::string_view key) {
    if (const auto found = handles_.find(key); found != handles_.end()) return found->second;
    const ParameterHandle made{ir::hashBytes(key) << 32 | slots_.size()};
    resolve(slots_.emplace_back(Slot{std::string(key), made}));
    handles_.emplace(key, made);
    return made;
}

ParameterStore::Slot& ParameterStore::slotOf(ParameterHandle handle) {
    const auto index = static_cast<uint32_t>(handle);
    if (index >= slots_.size() || slots_[index].handle != handle)
        fail(codes::kUnknownKey, "the handle belongs to other parameters");
    return slots_[index];
}

void ParameterStore::resolve(Slot& slot) const {
    slot.places = bound_.findValues(slot.key);
    slot.resources = bound_.findResources(slot.key);
}

std::string ParameterStore::typeOf(const Slot& slot) const {
    return slot.resources.empty() ? toText(slot.places[0].type) : describe(bound_.resource(slot.resources[0]));
}

void ParameterStore::checkValue(const Slot& slot, const ValueShape& shape) const {
    const bool allFit = std::all_of(slot.places.begin(), slot.places.end(), [&](const Place& place) {
        return fits(shape, place.type) && shape.count <= elementCount(place.type);
    });
    if (!allFit || (slot.places.empty() && !slot.resources.empty())) refuse(slot.key, typeOf(slot), describe(shape));
}

Diagnostics ParameterStore::commit(Slot& slot) {
    slot.given.order = nextOrder_++;
    slot.given.isInherited = false;
    if (!slot.places.empty() || !slot.resources.empty() || std::exchange(slot.wasNoted, true)) return {};
    return {makeWarning(codes::kUnknownKey, fmt::format("the program has no parameter '{}'", slot.key))};
}

// Returns where the new numbers go. A shorter array leaves the end of a longer one standing.
std::span<double> ParameterStore::beginValue(Given& given, const ValueShape& shape) {
    const ValueShape& old = given.shape;
    if (old.count <= shape.count || !shape.isArray || old.scalar != shape.scalar || old.rows != shape.rows ||
        old.columns != shape.columns || !old.isArray) {
        given.shape = shape;
        given.numbers.resize(numberCount(shape));
        given.writes.clear();
    }
    return std::span(given.numbers).first(numberCount(shape));
}

Diagnostics ParameterStore::commitValue(Slot& slot, size_t size) {
    Given& given = slot.given;
    while (!given.writes.empty() && given.writes.back().size <= size) given.writes.pop_back();
    given.writes.push_back({size, nextOrder_});
    given.text.reset();
    for (const Place& place : slot.places) bound_.write(place, std::span(given.numbers).first(size));
    return commit(slot);
}

Diagnostics ParameterStore::set(ParameterHandle handle, const Value& value) {
    Slot& slot = slotOf(handle);
    const ValueShape shape = shapeOf(value);
    checkValue(slot, shape);
    copyNumbers(value, beginValue(slot.given, shape));
    return commitValue(slot, numberCount(shape));
}

Diagnostics ParameterStore::set(std::string_view key, const Literal& literal) {
    Slot& whole = slotOf(handle(key));
    if (whole.places.empty()) {
        if (!whole.resources.empty()) refuse(key, typeOf(whole), "value");
        whole.given.text = literal;
        return commit(whole);
    }
    for (const Leaf& leaf : readLeaves(literal, whole.places[0].type)) {
        Slot& slot = slotOf(handle(std::string(key) + leaf.path));
        const ValueShape shape{leaf.type.scalar, leaf.type.rows, leaf.type.columns};
        checkValue(slot, shape);
        const std::span<double> numbers = beginValue(slot.given, shape);
        std::fill(numbers.begin(), numbers.end(), 0);
        for (size_t i = 0; i < leaf.numbers.size(); ++i) numbers[i] = leaf.numbers[i].value_or(0);
        commitValue(slot, numbers.size());
    }
    return {};
}

Diagnostics ParameterStore::set(ParameterHandle handle, GivenResource given, uint32_t element) {
    Slot& slot = slotOf(handle);
    if (slot.resources.empty() && !slot.places.empty()) refuse(slot.key, typeOf(slot), describe(given));
    uint32_t count = kMaxElements;
    for (const uint32_t index : slot.resources) {
        const Resource& resource = bound_.resource(index);
        if (!fits(given, resource)) refuse(slot.key, describe(resource), describe(given));
        if (resource.samplerState && bound_.pipeline().hasImmutableSamplers) {
            fail(codes::kParameterType, "the sampler '{}' has an inline state, which cannot be changed", slot.key);
        }
        count = std::min(count, bound_.elementCountOf(index));
    }
    if (element >= count) fail(codes::kParameterType, "'{}' has no element {}", slot.key, element);
    for (const uint32_t index : slot.resources) apply(index, element, given);
    if (element >= slot.given.resources.size()) slot.given.resources.resize(element + 1);
    slot.given.resources[element] = std::move(given);
    slot.given.resourceOrder = nextOrder_;
    return commit(slot);
}

void ParameterStore::suggest(std::string_view key, const Value& value) {
    const Slot& slot = slotOf(handle(key));
    if (slot.given.order != 0) return;
    const std::vector<double> numbers = numbersOf(value);
    for (const Place& place : slot.places) {
        if (fits(shapeOf(value), place.type)) bound_.write(place, numbers);
    }
}

void ParameterStore::suggest(std::string_view key, GivenResource given) {
    const Slot& slot = slotOf(handle(key));
    for (const uint32_t index : slot.resources) {
        if (slot.given.order == 0 && fits(given, bound_.resource(index))) apply(index, 0, given);
    }
}

void ParameterStore::suggestThrough(std::function<void(ParameterStore&)> suggester) {
    suggester_ = std::move(suggester);
    suggester_(*this);
}

void ParameterStore::apply(uint32_t index, uint32_t element, GivenResource& given) {
    const Resource& resource = bound_.resource(index);
    if (const auto* texture = std::get_if<TextureRef>(&given.object)) {
        bound_.write(index, element, {.texture = *texture});
    } else if (const auto* buffer = std::get_if<BufferRef>(&given.object)) {
        given.elementLayout = elementLayoutOf(resource);
        bound_.write(index, element, {.buffer = *buffer});
    } else if (!resource.samplerState || !bound_.pipeline().hasImmutableSamplers) {
        const auto& state = std::get<SamplerState>(given.object);
        bound_.write(index, element, {.sampler = getSampler(*bound_.pipeline().device, state, resource.isComparison)});
    }
}

// What the host has set for the new key itself comes first: switching from one material's map to another's looks
// like a rename too.
void ParameterStore::inherit(const Renames& renames) {
    std::vector<std::pair<std::string, Given>> heirs;
    for (const auto& [newKey, oldKey] : renames) {
        for (const Slot& slot : slots_) {
            if (slot.given.order == 0 || !isWithin(slot.key, oldKey)) continue;
            heirs.emplace_back(newKey + slot.key.substr(oldKey.size()), slot.given);
        }
    }
    for (auto& [key, inherited] : heirs) {
        Given& given = slotOf(handle(key)).given;
        if (given.order != 0 && !given.isInherited) continue;
        given = std::move(inherited);
        given.isInherited = true;
    }
}

Diagnostic ParameterStore::setAside(const Slot& slot, std::string_view given) const {
    return makeWarning(codes::kParameterType,
                       fmt::format("'{}' is now a '{}', so its '{}' is set aside", slot.key, typeOf(slot), given));
}

void ParameterStore::applyNumbersAgain(const Slot& slot, const Write& write, Diagnostics& warnings) {
    for (const Place& place : slot.places) {
        if (fits(slot.given.shape, place.type)) {
            bound_.write(place, std::span(slot.given.numbers).first(write.size));
        } else if (write.size == slot.given.numbers.size()) {
            warnings.push_back(setAside(slot, describe(slot.given.shape)));
        }
    }
}

void ParameterStore::applyResourcesAgain(Slot& slot, Diagnostics& warnings) {
    for (const uint32_t index : slot.resources) {
        const Resource& resource = bound_.resource(index);
        for (uint32_t element = 0; element < std::min(bound_.elementCountOf(index), countOf(slot.given.resources));
             ++element) {
            GivenResource& given = slot.given.resources[element];
            if (std::holds_alternative<std::monostate>(given.object)) continue;
            if (fits(given, resource)) {
                apply(index, element, given);
            } else {
                warnings.push_back(setAside(slot, describe(given)));
            }
        }
    }
}

void ParameterStore::readWaitingText(Diagnostics& warnings) {
    // By index, and with copies, because reading a struct adds slots.
    for (size_t i = 0, count = slots_.size(); i < count; ++i) {
        if (slots_[i].places.empty()) continue;
        const std::optional<Literal> text = std::exchange(slots_[i].given.text, std::nullopt);
        if (text) warnOf(attempt([&] { set(std::string(slots_[i].key), *text); }), warnings);
    }
}

Diagnostics ParameterStore::switchTo(std::shared_ptr<const PipelineObject> pipeline) {
    const Renames renames = renamesBetween(bound_.pipeline(), *pipeline);
    const BoundValues old = std::exchange(bound_, BoundValues(std::move(pipeline)));
    inherit(renames);
    struct Step {
        uint64_t order;
        Slot* slot;
        const Write* write;  // Null for the slot's resources.
    };
    std::vector<Step> steps;
    for (Slot& slot : slots_) {
        resolve(slot);
        for (const Write& write : slot.given.writes) steps.push_back({write.order, &slot, &write});
        if (slot.given.resourceOrder != 0) steps.push_back({slot.given.resourceOrder, &slot, nullptr});
    }
    std::stable_sort(steps.begin(), steps.end(), [](const Step& a, const Step& b) { return a.order < b.order; });
    Diagnostics warnings;
    for (const Step& step : steps) {
        const auto applyAgain = [&] {
            step.write ? applyNumbersAgain(*step.slot, *step.write, warnings)
                       : applyResourcesAgain(*step.slot, warnings);
        };
        warnOf(attempt(applyAgain), warnings);
    }
    readWaitingText(warnings);
    bound_.reuse(old, renames);
    return warnings;
}

void ParameterStore::addFollower(const std::shared_ptr<const Follower>& follower) {
    std::erase_if(followers_, [](const auto& each) { return each.expired(); });
    followers_.push_back(follower);
}

std::vector<BoundValues> ParameterStore::foresee(const Pipeline& pipeline) const {
    std::vector<BoundValues> foreseen;
    for (const auto& each : followers_) {
        if (const std::shared_ptr<const Follower> follower = each.lock()) foreseen.push_back((*follower)(pipeline));
    }
    if (!foreseen.empty()) return foreseen;
    ParameterStore trial = *this;
    trial.switchTo(pipeline.state());
    if (suggester_) suggester_(trial);
    foreseen.push_back(std::move(trial.bound_));
    return foreseen;
}

}  // namespace spvmix::runtime
