#include "runtime/viewer/parameter_list.h"

#include <algorithm>

#include "runtime/parameters/literal.h"
#include "runtime/parameters/packing.h"
#include "runtime/preview/image.h"
#include "runtime/program/pipeline.h"
#include "support/ascii.h"
#include "support/suggest.h"

namespace spvmix::viewer {
namespace {

using runtime::fail;

// Of one array or struct. The rest can still be set, but get no control and no identity matrix.
constexpr size_t kMostParts = 1024;

/// One number stands for every component of a vector, and a colour without alpha is opaque.
void complete(std::vector<double>& numbers, const NumberParameter& parameter) {
    const bool isSpread = numbers.size() == 1 && parameter.rows == 1;
    const bool lacksAlpha = parameter.isColour && numbers.size() == 3;
    numbers.resize(size_t{parameter.rows} * parameter.columns, isSpread ? numbers[0] : lacksAlpha ? 1 : 0);
}

/// The type that a path such as "[2].Colour" leads to.
std::optional<ValueType> typeAt(ValueType type, std::string_view path) {
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
        path.remove_prefix(step.size());
        if (step.starts_with('[') != !type.dimensions.empty()) return std::nullopt;
        if (step.starts_with('[')) {
            type = runtime::elementOf(type);
            continue;
        }
        const auto field = std::ranges::find(type.fields(), step.substr(1), &StructField::name);
        if (field == type.fields().end()) return std::nullopt;
        type = field->type;
    }
    return type;
}

/// Whether the key has `name` as some of its parts in a row.
bool hasParts(std::string_view key, std::string_view name) {
    return fmt::format(".{}.", key).find(fmt::format(".{}.", name)) != std::string::npos;
}

}  // namespace

Attributes attributesOf(std::span<const Attribute> attributes) {
    Attributes copies;
    for (const Attribute& attribute : attributes)
        copies.push_back({std::string(attribute.name), {attribute.arguments.begin(), attribute.arguments.end()}});
    return copies;
}

const Outline::Attribute* findAttribute(const Attributes& attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Outline::Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

std::string toText(const NumberParameter& parameter) {
    const std::vector<runtime::Number> numbers(parameter.numbers.begin(), parameter.numbers.end());
    return runtime::printNumbers(numbers, parameter.scalar);
}

ParameterList::ParameterList(const Plan& plan) {
    const auto addRoot = [&](Root root) {
        const bool isNew = std::ranges::count(roots_, root.key, &Root::key) == 0;
        if (isNew) roots_.push_back(std::move(root));
        return isNew;
    };
    for (const Program& program : plan.programs) {
        runtime::forEachMember(program.reflection(), [&](const BufferMember& member) {
            const std::string key(member.key);
            if (!addRoot({key, std::string(member.name), member.type, true})) return;
            const auto slot = plan.slotAttributes.find(key);
            std::span<const double> defaults = member.defaultValue;
            addParts({.key = key,
                      .root = key,
                      .isColour = member.isColour,
                      .isUsed = plan.usedKeys.contains(key),
                      .attributes = slot == plan.slotAttributes.end() ? attributesOf(member.attributes) : slot->second},
                     member.type, defaults, numbers.size() + kMostParts);
        });
        for (const Resource& resource : program.reflection().resources) {
            const std::string key(resource.key);
            if (addRoot({key, std::string(resource.name)}) && resource.kind == ResourceKind::Texture)
                textures.push_back({key, plan.usedKeys.contains(key), attributesOf(resource.attributes)});
        }
    }
}

void ParameterList::addParts(NumberParameter part, const ValueType& type, std::span<const double>& defaults,
                             size_t last) {
    const auto addPart = [&](const std::string& step, const ValueType& partType) {
        NumberParameter inner = part;
        inner.key += step;
        inner.isColour = inner.isColour || step.starts_with(".Colo");
        addParts(std::move(inner), partType, defaults, last);
    };
    if (!type.dimensions.empty()) {
        for (uint32_t i = 0; i < type.dimensions[0].count && numbers.size() < last; ++i)
            addPart(fmt::format("[{}]", i), runtime::elementOf(type));
        return;
    }
    for (const StructField& field : type.fields()) addPart(fmt::format(".{}", field.name), field.type);
    if (!type.structName.empty()) return;

    part.scalar = type.scalar;
    part.rows = type.rows;
    part.columns = type.columns;
    const size_t count = runtime::componentCount(type);
    if (defaults.size() >= count) {
        part.numbers.assign(defaults.begin(), defaults.begin() + static_cast<std::ptrdiff_t>(count));
        part.origin = Origin::Declaration;
        defaults = defaults.subspan(count);
    }
    if (std::optional<std::vector<double>> given = numbersOf(part.attributes, "Default")) {
        part.numbers = std::move(*given);
        part.origin = Origin::Declaration;
    }
    complete(part.numbers, part);
    places_.emplace(part.key, numbers.size());
    numbers.push_back(std::move(part));
}

NumberParameter* ParameterList::findNumbers(std::string_view key) {
    const auto found = places_.find(key);
    return found == places_.end() ? nullptr : &numbers[found->second];
}

// A whole key comes first, then some of a key's parts, then those in any case. Each is tried with the longest start of
// the name first; the rest of the name is a path into an array or struct.
const ParameterList::Root* ParameterList::findRoot(std::string_view name, std::string& path) const {
    for (int looseness = 0; looseness < 3; ++looseness) {
        for (size_t end = name.size(); end != 0 && end != std::string_view::npos;
             end = name.find_last_of(".[", end - 1)) {
            const std::string_view start = name.substr(0, end), rest = name.substr(end);
            std::vector<const Root*> found;
            for (const Root& root : roots_) {
                // A key's first part is its shader, which names no parameter by itself.
                const std::string_view key = start.find('.') == std::string_view::npos
                                                 ? std::string_view(root.key).substr(root.key.find('.') + 1)
                                                 : root.key;
                const bool isMatch = looseness == 0   ? root.key == start
                                     : looseness == 1 ? root.name == start || hasParts(key, start)
                                                      : hasParts(lowerCase(key), lowerCase(start));
                if (isMatch && (root.holdsNumbers ? typeAt(root.type, rest).has_value() : !rest.starts_with('.')))
                    found.push_back(&root);
            }
            if (found.empty()) continue;
            path = rest;
            if (found.size() == 1) return found[0];
            std::string keys;
            for (const Root* root : found) keys += fmt::format("{}'{}'", keys.empty() ? "" : " or ", root->key);
            fail(runtime::codes::kUnknownKey, "'{}' could be {}", start, keys);
        }
    }
    return nullptr;
}

void ParameterList::setNumbers(const Root& root, const std::string& path, std::string_view text, bool isLinear) {
    const runtime::Literal literal = runtime::parseLiteral(text);
    for (const runtime::Leaf& leaf : runtime::readLeaves(literal, typeAt(root.type, path).value_or(root.type))) {
        NumberParameter unlisted{root.key + path + leaf.path, root.key, leaf.type.scalar, leaf.type.rows,
                                 leaf.type.columns};
        NumberParameter* listed = findNumbers(unlisted.key);
        NumberParameter& parameter = listed ? *listed : unlisted;
        parameter.numbers.clear();
        for (const runtime::Number& number : leaf.numbers) parameter.numbers.push_back(number.value_or(0));
        // What is left over at the end of a longer list is not one number for a vector.
        if (!leaf.path.empty()) parameter.numbers.resize(runtime::componentCount(leaf.type));
        complete(parameter.numbers, parameter);
        for (size_t i = 0;
             isLinear && literal.isColour() && leaf.type.scalar == Scalar::Float && i < 3 && i < leaf.type.columns; ++i)
            parameter.numbers[i] = runtime::decodeSrgb({static_cast<float>(parameter.numbers[i])})[0];
        parameter.origin = Origin::User;
        if (!listed) others.push_back({parameter.key, toText(parameter)});
    }
}

Diagnostics ParameterList::set(const NamedText& value, bool isLinear) {
    std::string path;
    const Result<const Root*> root = runtime::attemptResult([&] { return findRoot(value.name, path); });
    if (!root) return root.diagnostics;
    if (!*root) {
        Diagnostic warning =
            makeWarning(runtime::codes::kUnknownKey, fmt::format("the program has no parameter '{}'", value.name));
        std::vector<std::string_view> keys, names;
        for (const Root& each : roots_) {
            keys.push_back(each.key);
            const std::string_view member = std::string_view(each.key).substr(each.key.find('.') + 1);
            names.push_back(member.substr(0, member.find('.')));
        }
        std::string meant = ir::closestName(value.name, keys);
        if (meant.empty()) {
            const std::string member = ir::closestName(value.name.substr(value.name.rfind('.') + 1), names);
            if (!member.empty()) meant = keys[static_cast<size_t>(std::ranges::find(names, member) - names.begin())];
        }
        suggest(warning, value.name, meant);
        return {std::move(warning)};
    }
    Diagnostics errors = runtime::attempt([&] {
        if ((*root)->holdsNumbers) return setNumbers(**root, path, value.value, isLinear);
        const auto texture = std::ranges::find(textures, (*root)->key, &TextureParameter::key);
        if (texture == textures.end()) return others.push_back({(*root)->key + path, value.value});
        if (!path.empty() && !path.ends_with(']'))
            fail(runtime::codes::kInvalidValue, "a texture has no part '{}'", path);
        texture->files[path.empty() ? 0 : runtime::readCount(path.substr(1, path.size() - 2))] = value.value;
        texture->origin = Origin::User;
    });
    for (Diagnostic& error : errors)
        error.message = fmt::format("cannot set '{}': {}", (*root)->key + path, error.message);
    return errors;
}

}  // namespace spvmix::viewer
