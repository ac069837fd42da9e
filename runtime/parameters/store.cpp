// Checks and remembers what the host sets, and applies it again to each new program.
#include "runtime/parameters/store.h"

#include <algorithm>

namespace spvmix::runtime {
namespace {

// An array of resources that the program does not have yet cannot bound the index.
constexpr uint32_t kMostElements = 1U << 20;

template <class T>
void copyNumbers(const Value& value, std::vector<double>& numbers) {
    const T* first = static_cast<const T*>(value.data);
    numbers.assign(first, first + value.count * value.rows * value.columns);
}

void copyNumbers(const Value& value, std::vector<double>& numbers) {
    switch (value.scalar) {
        case Scalar::Bool: copyNumbers<bool>(value, numbers); break;
        case Scalar::Int: copyNumbers<int32_t>(value, numbers); break;
        case Scalar::UInt: copyNumbers<uint32_t>(value, numbers); break;
        case Scalar::Float: copyNumbers<float>(value, numbers); break;
        case Scalar::Double: copyNumbers<double>(value, numbers); break;
    }
}

ValueShape shapeOf(const Value& value) {
    return {value.scalar, value.rows, value.columns, value.isArray, value.count};
}

[[noreturn]] void refuse(std::string_view key, std::string_view type, std::string_view given) {
    fail(codes::kParameterType, "'{}' is a '{}', but was given a '{}'", key, type, given);
}

// The swap itself has happened, so nothing that goes wrong with one value is an error.
void warnOf(Diagnostics faults, Diagnostics& warnings) {
    for (Diagnostic& fault : faults) warnings.emplace_back(std::move(fault)).severity = Severity::Warning;
}

bool isWithin(std::string_view key, std::string_view root) {
    return key.starts_with(root) && (key.size() == root.size() || key[root.size()] == '[' || key[root.size()] == '.');
}

}  // namespace

ParameterHandle ParameterStore::handle(std::string_view key) {
    if (const auto found = handles_.find(key); found != handles_.end()) return found->second;
    resolve(slots_.emplace_back(Slot{std::string(key)}));
    return handles_.emplace(key, ParameterHandle{countOf(slots_) - 1}).first->second;
}

ParameterStore::Slot& ParameterStore::slotOf(ParameterHandle handle) {
    const auto index = static_cast<size_t>(handle);
    if (index >= slots_.size()) fail(codes::kUnknownKey, "the handle belongs to other parameters");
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
    return {
        diagnostic(Severity::Warning, codes::kUnknownKey, fmt::format("the program has no parameter '{}'", slot.key))};
}

Diagnostics ParameterStore::commitValue(Slot& slot, const ValueShape& shape) {
    slot.given.shape = shape;
    slot.given.text.reset();
    for (const Place& place : slot.places) bound_.write(place, slot.given.numbers);
    return commit(slot);
}

Diagnostics ParameterStore::set(ParameterHandle handle, const Value& value) {
    Slot& slot = slotOf(handle);
    const ValueShape shape = shapeOf(value);
    checkValue(slot, shape);
    copyNumbers(value, slot.given.numbers);
    return commitValue(slot, shape);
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
        slot.given.numbers.assign(componentCount(leaf.type), 0);
        for (size_t i = 0; i < leaf.numbers.size(); ++i) slot.given.numbers[i] = leaf.numbers[i].value_or(0);
        commitValue(slot, shape);
    }
    return {};
}

Diagnostics ParameterStore::set(ParameterHandle handle, GivenResource given, uint32_t element) {
    Slot& slot = slotOf(handle);
    if (slot.resources.empty() && !slot.places.empty()) refuse(slot.key, typeOf(slot), describe(given));
    uint32_t count = kMostElements;
    for (const uint32_t index : slot.resources) {
        const Resource& resource = bound_.resource(index);
        if (!fits(given, resource)) refuse(slot.key, describe(resource), describe(given));
        if (resource.samplerState && bound_.pipeline().hasImmutableSamplers) {
            fail(codes::kParameterType, "the sampler '{}' has an inline state, which cannot be changed", slot.key);
        }
        count = std::min(count, resource.count);
    }
    if (element >= count) fail(codes::kParameterType, "'{}' has no element {}", slot.key, element);
    for (const uint32_t index : slot.resources) apply(index, element, given);
    if (element >= slot.given.resources.size()) slot.given.resources.resize(element + 1);
    slot.given.resources[element] = std::move(given);
    return commit(slot);
}

void ParameterStore::suggest(std::string_view key, const Value& value) {
    const Slot& slot = slotOf(handle(key));
    if (slot.given.order != 0) return;
    std::vector<double> numbers;
    copyNumbers(value, numbers);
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

void ParameterStore::applyAgain(Slot& slot, Diagnostics& warnings) {
    const auto warn = [&](const std::string& given) {
        warnings.push_back(
            diagnostic(Severity::Warning, codes::kParameterType,
                       fmt::format("'{}' is now a '{}', so its '{}' is set aside", slot.key, typeOf(slot), given)));
    };
    for (const Place& place : slot.places) {
        if (slot.given.numbers.empty()) break;
        if (fits(slot.given.shape, place.type)) {
            bound_.write(place, slot.given.numbers);
        } else {
            warn(describe(slot.given.shape));
        }
    }
    for (const uint32_t index : slot.resources) {
        const Resource& resource = bound_.resource(index);
        for (uint32_t element = 0; element < std::min(resource.count, countOf(slot.given.resources)); ++element) {
            GivenResource& given = slot.given.resources[element];
            if (std::holds_alternative<std::monostate>(given.object)) continue;
            if (fits(given, resource)) {
                apply(index, element, given);
            } else {
                warn(describe(given));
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

Diagnostics ParameterStore::swap(std::shared_ptr<const PipelineObject> pipeline, const Renames& renames) {
    const BoundValues old = std::exchange(bound_, BoundValues(std::move(pipeline)));
    inherit(renames);
    std::vector<Slot*> ordered;
    for (Slot& slot : slots_) {
        resolve(slot);
        if (slot.given.order != 0) ordered.push_back(&slot);
    }
    std::stable_sort(ordered.begin(), ordered.end(),
                     [](const Slot* a, const Slot* b) { return a->given.order < b->given.order; });
    Diagnostics warnings;
    for (Slot* slot : ordered) {
        warnOf(attempt([&] { applyAgain(*slot, warnings); }), warnings);
    }
    readWaitingText(warnings);
    bound_.reuse(old, renames);
    return warnings;
}

}  // namespace spvmix::runtime
