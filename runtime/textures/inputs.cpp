// Checks a texture program's inputs against its declarations, and writes them to its parameters.
#include "runtime/textures/inputs.h"

#include <algorithm>

#include "runtime/program/compared_textures.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {
namespace {

bool isFilledIn(const BufferMember& member, std::string_view name, uint8_t columns) {
    return member.name == name && fits({.scalar = member.type.scalar, .columns = columns}, member.type);
}

bool suits(const GivenNumbers& given, const ValueType& type) {
    ValueShape shape = given.shape;
    if (shape.scalar == Scalar::Bool && type.scalar == Scalar::Int) shape.scalar = Scalar::Int;
    if (given.isColour && type.columns == 3) shape.columns = 3;
    return fits(shape, type) && shape.count == elementCount(type);
}

bool overlap(const std::vector<Place>& some, const std::vector<Place>& others) {
    return std::ranges::find_first_of(some, others, [](const Place& a, const Place& b) {
               return a.block == b.block && a.offset == b.offset;
           }) != some.end();
}

}  // namespace

Diagnostics TextureInputs::setPipeline(const Pipeline& pipeline) {
    pipeline_ = pipeline;
    return applyAll();
}

BoundValues TextureInputs::foresee(const Pipeline& pipeline) const {
    TextureInputs trial(blank_);
    trial.settings_ = settings_;
    trial.setPipeline(pipeline);
    return std::move(trial.store_->bound());
}

// From nothing, which is also how one input is forgotten.
Diagnostics TextureInputs::applyAll() {
    const Program& program = pipeline_->program();
    store_.emplace(pipeline_->state());
    sizes_.clear();
    times_.clear();
    forEachMember(program.reflection(), [&](const BufferMember& member) {
        const auto addPlaces = [&](std::vector<Place>& places) {
            std::ranges::copy(store_->bound().findValues(member.key), std::back_inserter(places));
        };
        if (isFilledIn(member, "uSize", 2)) addPlaces(sizes_);
        if (isFilledIn(member, "uTime", 1)) addPlaces(times_);
    });
    const std::vector<bool> isCompared = findComparedTextures(program);
    for (size_t i = 0; i < isCompared.size(); ++i) {
        if (!isCompared[i]) store_->suggest(program.reflection().resources[i].key, GivenResource{blank_});
    }
    Diagnostics warnings;
    for (const Setting& setting : settings_) {
        for (Diagnostic& fault : attempt([&] { apply(setting); })) {
            fault.severity = Severity::Warning;
            fault.message += ", which is set aside";
            warnings.push_back(std::move(fault));
        }
    }
    return warnings;
}

// A key is taken as it is. Otherwise the name is that of a declaration, and may go on into an array or struct.
std::string TextureInputs::keyFor(std::string_view name) const {
    const std::string_view declared = name.substr(0, name.find_first_of(".["));
    std::set<std::string_view> keys;
    const auto consider = [&](const auto& parameter) {
        if (parameter.name == declared || parameter.key == declared) keys.insert(parameter.key);
    };
    const Reflection& reflection = pipeline_->program().reflection();
    forEachMember(reflection, [&](const BufferMember& member) { consider(member); });
    for (const Resource& resource : reflection.resources) consider(resource);
    if (keys.empty() || keys.contains(declared)) return std::string(name);
    if (keys.size() > 1)
        fail(codes::kUnknownKey, "'{}' could be '{}' or '{}'", declared, *keys.begin(), *keys.rbegin());
    return fmt::format("{}{}", *keys.begin(), name.substr(declared.size()));
}

void TextureInputs::applyNumbers(std::string_view name, const std::string& key, const GivenNumbers& given) {
    const std::vector<Place> places = store_->bound().findValues(key);
    for (const Place& place : places) {
        if (suits(given, place.type)) continue;
        fail(codes::kParameterType, "'{}' is a '{}', but was given a '{}'", name, toText(place.type),
             given.isColour ? "Colour" : describe(given.shape));
    }
    for (const Place& place : places) store_->bound().write(place, given.numbers);
}

bool TextureInputs::apply(const Setting& setting) {
    const BoundValues& bound = store_->bound();
    const bool isKey = !bound.findValues(setting.name).empty() || !bound.findResources(setting.name).empty();
    const std::string key = isKey ? setting.name : keyFor(setting.name);
    const std::vector<Place> places = bound.findValues(key);
    const std::vector<uint32_t> resources = bound.findResources(key);
    if (places.empty() && resources.empty()) return false;
    if (overlap(places, sizes_) || overlap(places, times_)) {
        fail(codes::kParameterType, "'{}' is filled in, but was given a value", setting.name);
    }
    if (const auto* texture = std::get_if<TextureRef>(&setting.input)) {
        store_->set(store_->handle(key), GivenResource{*texture}, 0);
    } else if (const auto* literal = std::get_if<Literal>(&setting.input)) {
        store_->set(key, *literal);
    } else if (places.empty()) {
        fail(codes::kParameterType, "'{}' is a '{}', but was given a '{}'", setting.name,
             describe(bound.resource(resources[0])), describe(std::get<GivenNumbers>(setting.input).shape));
    } else {
        applyNumbers(setting.name, key, std::get<GivenNumbers>(setting.input));
    }
    return true;
}

Diagnostics TextureInputs::set(std::string_view name, Input input) {
    Setting setting{std::string(name), std::move(input)};
    const bool isUnknown = store_ && !apply(setting);
    std::erase_if(settings_, [&](const Setting& old) { return old.name == name; });
    settings_.push_back(std::move(setting));
    listTextures();
    if (!isUnknown || !notedNames_.emplace(name).second) return {};
    return {makeWarning(codes::kUnknownKey, fmt::format("the program reads no '{}'", name))};
}

void TextureInputs::unset(std::string_view name) {
    // An ambiguous name can only have been set on other code, and then stands for itself.
    const auto resolved = [&](std::string_view given) {
        if (!pipeline_) return std::string(given);
        return attemptResult([&] { return keyFor(given); }).value.value_or(std::string(given));
    };
    const std::string key = resolved(name);
    std::erase_if(settings_, [&](const Setting& setting) { return isWithin(resolved(setting.name), key); });
    listTextures();
    if (pipeline_) applyAll();
}

void TextureInputs::listTextures() {
    textures_.clear();
    for (const Setting& setting : settings_) {
        if (const auto* texture = std::get_if<TextureRef>(&setting.input)) textures_.push_back(*texture);
    }
}

void TextureInputs::bind(FrameState& frame, VkExtent3D size, double seconds) {
    const std::array sides{static_cast<double>(size.width), static_cast<double>(size.height)};
    for (const Place& place : sizes_) store_->bound().write(place, sides);
    for (const Place& place : times_) store_->bound().write(place, {&seconds, 1});
    store_->bound().bind(frame);
}

}  // namespace spvmix::runtime
