// Checks and remembers what the host sets.
#include "runtime/parameters/store.h"

#include <algorithm>
#include <cstring>

#include "ir/types/constant.h"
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

/// Not zero. It takes the four bytes that lie side by side in a Value.
constexpr uint32_t codeOfShape(Scalar scalar, uint8_t rows, uint8_t columns, bool isArray) {
    return static_cast<uint32_t>(scalar) | uint32_t{rows} << 8 | uint32_t{columns} << 16 | uint32_t{isArray} << 24;
}

void writeWords(std::byte* place, ComponentStrides strides, const uint32_t* words, uint32_t rows, uint32_t columns) {
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column)
            std::memcpy(place + row * strides.row + column * strides.column, words++, sizeof *words);
    }
}

bool standsForConstantBuffer(const GivenResource& given, uint32_t element) {
    return element == 0 && std::holds_alternative<BufferRef>(given.object);
}

}  // namespace

void warnOf(Diagnostics faults, Diagnostics& warnings) {
    for (Diagnostic& fault : faults) warnings.emplace_back(std::move(fault)).severity = Severity::Warning;
}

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

ParameterStore::ParameterStore(std::shared_ptr<const PipelineObject> pipeline) {
    targets_.push_front({BoundValues(std::move(pipeline))});
}

ParameterHandle ParameterStore::handle(std::string_view key) {
    if (const auto found = handles_.find(key); found != handles_.end()) return found->second;
    const ParameterHandle made{ir::hashBytes(key) << 32 | slots_.size()};
    const Slot& slot = slots_.emplace_back(Slot{.handle = made, .key = std::string(key)});
    for (Target& target : targets_) target.matches.push_back(resolve(target, slot));
    handles_.emplace(key, made);
    return made;
}

bool ParameterStore::has(std::string_view key) const {
    return std::ranges::any_of(targets_, [&](const Target& target) {
        return !target.bound.findValues(key).empty() || !target.bound.findResources(key).empty();
    });
}

ParameterStore::Slot& ParameterStore::slotOf(ParameterHandle handle) {
    const auto index = static_cast<uint32_t>(handle);
    if (index >= slots_.size() || slots_[index].handle != handle)
        fail(codes::kUnknownKey, "the handle belongs to other parameters");
    return slots_[index];
}

ParameterStore::Match ParameterStore::resolve(const Target& target, const Slot& slot) {
    Match match{target.bound.findValues(slot.key), target.bound.findResources(slot.key)};
    if (match.resources.empty()) match.constantBuffer = target.bound.findConstantBuffer(slot.key);
    return match;
}

std::string ParameterStore::typeOf(const Target& target, const Slot& slot) {
    const Match& match = target.matches[slot.index()];
    return match.resources.empty() ? toText(match.places[0].type) : describe(target.bound.resource(match.resources[0]));
}

// A program's store fails with `check`. A scope's passes over the target, and says so once.
template <class Check>
Diagnostics ParameterStore::checkTargets(Slot& slot, Check check) {
    Diagnostics warnings;
    for (Target& target : targets_) {
        Diagnostics faults = attempt([&] { check(target); });
        if (!isScope_) require(faults);
        target.matches[slot.index()].takesValue = faults.empty();
        if (!faults.empty() && !target.signature.expired() && !std::exchange(slot.wasRefused, true))
            warnOf(std::move(faults), warnings);
    }
    return warnings;
}

// Programs may keep an array of a scope at different lengths, and each takes what it has room for.
Diagnostics ParameterStore::checkValue(Slot& slot, const ValueShape& shape) {
    return checkTargets(slot, [&](const Target& target) {
        const Match& match = target.matches[slot.index()];
        const bool allFit = std::ranges::all_of(match.places, [&](const Place& place) {
            return fits(shape, place.type) && (isScope_ || shape.count <= elementCount(place.type));
        });
        if (!allFit || (match.places.empty() && !match.resources.empty()))
            refuse(slot.key, typeOf(target, slot), describe(shape));
    });
}

void ParameterStore::commit(Slot& slot, bool isBuffer, Diagnostics& warnings) {
    slot.given.order = nextOrder_++;
    slot.given.isInherited = false;
    const auto lacksKey = [&](const Target& target) {
        const Match& match = target.matches[slot.index()];
        return match.places.empty() && match.resources.empty() && !(isBuffer && match.constantBuffer);
    };
    if (targets_.empty() || !std::ranges::all_of(targets_, lacksKey) || std::exchange(slot.wasNoted, true)) return;
    warnings.push_back(makeWarning(
        codes::kUnknownKey, isScope_ ? fmt::format("no program of the scope has had a parameter '{}' so far", slot.key)
                                     : fmt::format("the program has no parameter '{}'", slot.key)));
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

void ParameterStore::commitValue(Slot& slot, size_t size, Diagnostics& warnings) {
    Given& given = slot.given;
    while (!given.writes.empty() && given.writes.back().size <= size) given.writes.pop_back();
    given.writes.push_back({size, nextOrder_});
    given.text.reset();
    for (Target& target : targets_) {
        const Match& match = target.matches[slot.index()];
        if (!match.takesValue) continue;
        for (const Place& place : match.places) target.bound.write(place, std::span(given.numbers).first(size));
    }
    commit(slot, false, warnings);
}

void ParameterStore::planDirect(Slot& slot) {
    const ValueShape& shape = slot.given.shape;
    if (shape.isArray || (shape.scalar != Scalar::Float && shape.scalar != Scalar::Int && shape.scalar != Scalar::UInt))
        return;
    slot.morePlaces.clear();
    for (Target& target : targets_) {
        const Match& match = target.matches[slot.index()];
        if (!match.takesValue) continue;
        for (const Place& place : match.places) {
            const auto [bytes, version] = target.bound.accessDirectly(place.block);
            if (!bytes || place.type.scalar != shape.scalar) return;
            slot.morePlaces.push_back({bytes + place.offset, version, stridesOf(place.type)});
        }
    }
    if (slot.morePlaces.empty()) return;
    slot.firstPlace = slot.morePlaces.back();
    slot.morePlaces.pop_back();
    slot.hasMorePlaces = !slot.morePlaces.empty();
    slot.directShape = codeOfShape(shape.scalar, shape.rows, shape.columns, false);
}

void ParameterStore::endDirect(Slot& slot) {
    slot.directShape = 0;
    if (slot.directOrder == 0) return;
    Given& given = slot.given;
    given.writes[0].order = std::exchange(slot.directOrder, 0);
    for (size_t i = 0; i < given.numbers.size(); ++i)
        given.numbers[i] = ir::laneToNumber(given.shape.scalar, slot.directWords[i]);
}

Diagnostics ParameterStore::set(ParameterHandle handle, const Value& value) {
    Slot& slot = slotOf(handle);
    const ValueShape shape = shapeOf(value);
    Diagnostics warnings = checkValue(slot, shape);
    endDirect(slot);
    copyNumbers(value, beginValue(slot.given, shape));
    commitValue(slot, numberCount(shape), warnings);
    planDirect(slot);
    return warnings;
}

bool ParameterStore::setAgain(ParameterHandle handle, const Value& value) {
    const auto index = static_cast<uint32_t>(handle);
    if (index >= slots_.size()) return false;
    Slot& slot = slots_[index];
    const uint32_t shape = codeOfShape(value.scalar, value.rows, value.columns, value.isArray);
    if (slot.handle != handle || slot.directShape != shape) return false;
    const DirectPlace first = slot.firstPlace;
    if (shape == codeOfShape(Scalar::Float, 4, 4, false) && first.strides.row == 4 && first.strides.column == 16) {
        // The commonest value of a draw. With sizes that it knows, the compiler uses vector instructions.
        std::array<uint32_t, 16> m;
        std::memcpy(m.data(), value.data, sizeof m);
        const std::array columns{m[0], m[4], m[8],  m[12], m[1], m[5], m[9],  m[13],
                                 m[2], m[6], m[10], m[14], m[3], m[7], m[11], m[15]};
        slot.directWords = m;
        std::memcpy(first.start, columns.data(), sizeof columns);
    } else {
        std::memcpy(slot.directWords.data(), value.data, sizeof(uint32_t) * value.rows * value.columns);
        writeWords(first.start, first.strides, slot.directWords.data(), value.rows, value.columns);
    }
    ++*first.version;
    slot.directOrder = nextOrder_++;
    if (!slot.hasMorePlaces) return true;
    for (const DirectPlace& place : slot.morePlaces) {
        writeWords(place.start, place.strides, slot.directWords.data(), value.rows, value.columns);
        ++*place.version;
    }
    return true;
}

Diagnostics ParameterStore::set(std::string_view key, const Literal& literal) {
    Slot& whole = slotOf(handle(key));
    const auto typed =
        std::ranges::find_if(targets_, [&](const Target& each) { return !each.matches[whole.index()].places.empty(); });
    Diagnostics warnings;
    if (typed == targets_.end()) {
        warnings = checkTargets(whole, [&](const Target& target) {
            if (!target.matches[whole.index()].resources.empty()) refuse(key, typeOf(target, whole), "value");
        });
        endDirect(whole);
        whole.given.text = literal;
        commit(whole, false, warnings);
        return warnings;
    }
    for (const Leaf& leaf : readLeaves(literal, typed->matches[whole.index()].places[0].type)) {
        Slot& slot = slotOf(handle(std::string(key) + leaf.path));
        const ValueShape shape{leaf.type.scalar, leaf.type.rows, leaf.type.columns};
        warnOf(checkValue(slot, shape), warnings);
        endDirect(slot);
        const std::span<double> numbers = beginValue(slot.given, shape);
        std::fill(numbers.begin(), numbers.end(), 0);
        for (size_t i = 0; i < leaf.numbers.size(); ++i) numbers[i] = leaf.numbers[i].value_or(0);
        commitValue(slot, numbers.size(), warnings);
    }
    return warnings;
}

void ParameterStore::checkResource(const Target& target, const Slot& slot, const GivenResource& given,
                                   uint32_t element) {
    const Match& match = target.matches[slot.index()];
    if (match.resources.empty() && !match.places.empty()) refuse(slot.key, typeOf(target, slot), describe(given));
    for (const uint32_t index : match.resources) {
        const Resource& resource = target.bound.resource(index);
        if (!fits(given, resource)) refuse(slot.key, describe(resource), describe(given));
        if (resource.samplerState && target.bound.pipeline().hasImmutableSamplers)
            fail(codes::kParameterType, "the sampler '{}' has an inline state, which cannot be changed", slot.key);
        if (element >= target.bound.elementCountOf(index))
            fail(codes::kParameterType, "'{}' has no element {}", slot.key, element);
    }
}

Diagnostics ParameterStore::set(ParameterHandle handle, GivenResource given, uint32_t element) {
    Slot& slot = slotOf(handle);
    if (element >= kMaxElements) fail(codes::kParameterType, "'{}' has no element {}", slot.key, element);
    const bool isBuffer = standsForConstantBuffer(given, element);
    checkedMembers_.clear();
    Diagnostics warnings = checkTargets(slot, [&](const Target& target) {
        const std::optional<uint32_t> block = target.matches[slot.index()].constantBuffer;
        if (!isBuffer || !block) return checkResource(target, slot, given, element);
        checkedMembers_.add(target.bound.constantBuffer(*block), *std::get<BufferRef>(given.object),
                            *target.bound.pipeline().device->gpu);
    });
    for (Target& target : targets_) {
        const Match& match = target.matches[slot.index()];
        if (!match.takesValue) continue;
        for (const uint32_t index : match.resources) apply(target.bound, index, element, given);
        if (!isBuffer || !match.constantBuffer) continue;
        target.bound.replace(*match.constantBuffer, std::get<BufferRef>(given.object));
        for (Slot& each : slots_) endDirect(each);
    }
    if (isBuffer) slot.given.members = checkedMembers_;
    if (element >= slot.given.resources.size()) slot.given.resources.resize(element + 1);
    slot.given.resources[element] = std::move(given);
    slot.given.resourceOrder = nextOrder_;
    commit(slot, isBuffer, warnings);
    return warnings;
}

void ParameterStore::suggest(std::string_view key, const Value& value) {
    const Slot& slot = slotOf(handle(key));
    if (slot.given.order != 0) return;
    const std::vector<double> numbers = numbersOf(value);
    for (Target& target : targets_) {
        for (const Place& place : target.matches[slot.index()].places) {
            if (fits(shapeOf(value), place.type)) target.bound.write(place, numbers);
        }
    }
}

void ParameterStore::suggest(std::string_view key, GivenResource given) {
    const Slot& slot = slotOf(handle(key));
    if (slot.given.order != 0) return;
    for (Target& target : targets_) {
        for (const uint32_t index : target.matches[slot.index()].resources) {
            if (fits(given, target.bound.resource(index))) apply(target.bound, index, 0, given);
        }
    }
}

void ParameterStore::suggestThrough(std::function<void(ParameterStore&)> suggester) {
    suggester_ = std::move(suggester);
    suggester_(*this);
}

void ParameterStore::apply(BoundValues& bound, uint32_t index, uint32_t element, GivenResource& given) {
    const Resource& resource = bound.resource(index);
    if (const auto* texture = std::get_if<TextureRef>(&given.object)) {
        bound.write(index, element, {.texture = *texture});
    } else if (const auto* buffer = std::get_if<BufferRef>(&given.object)) {
        given.elementLayout = elementLayoutOf(resource);
        bound.write(index, element, {.buffer = *buffer});
    } else if (!resource.samplerState || !bound.pipeline().hasImmutableSamplers) {
        const auto& state = std::get<SamplerState>(given.object);
        bound.write(index, element, {.sampler = getSampler(*bound.pipeline().device, state, resource.isComparison)});
    }
}

}  // namespace spvmix::runtime
