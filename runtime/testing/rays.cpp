#include "runtime/testing/rays.h"

#include <bit>

#include "runtime/failure.h"

namespace spvmix::runtime {
namespace {

std::vector<Float3> readPoints(const Literal& field, uint32_t count) {
    const ArrayDimension dimension{count, sizeof(Float3)};
    std::vector<Float3> points(count);
    for (const Leaf& leaf : readLeaves(field, {.columns = 3, .dimensions = {&dimension, 1}})) {
        for (size_t i = 0; i < leaf.numbers.size(); ++i)
            points[leaf.offset / sizeof(Float3)][i] = static_cast<float>(leaf.numbers[i].value_or(0));
    }
    return points;
}

RayInstance readInstance(const Literal& item) {
    RayInstance instance;
    for (const Literal& field : item.asList()) {
        if (field.name == "triangle" || field.name == "box") {
            instance.corners = readPoints(field, field.name == "box" ? 2 : 3);
        } else if (field.name == "move") {
            instance.position = readPoints(field, 1).front();
        } else if (field.name == "id") {
            instance.id = readCount(field.word);
        } else if (field.name == "group") {
            instance.hitGroup = readCount(field.word);
        } else if (field.name == "opaque") {
            instance.isOpaque = readNumber(field.word, Scalar::Bool) != 0;
        } else {
            fail(codes::kInvalidCase,
                 "an item of a scene takes 'triangle', 'box', 'move', 'id', 'group' and 'opaque', not '{}'",
                 field.name);
        }
    }
    if (instance.corners.empty()) fail(codes::kInvalidCase, "an item of a scene needs a 'triangle' or a 'box'");
    return instance;
}

}  // namespace

RayScene makeScene(const Device& device, const Literal* content) {
    std::vector<RayInstance> instances;
    for (const Literal& item : content ? content->asList() : std::span<const Literal>())
        instances.push_back(readInstance(item));
    return require(RayScene::create(device, instances));
}

std::vector<HitGroup> takeHitGroups(CaseHeader& header) {
    std::vector<HitGroup> groups;
    const std::optional<std::string> text = header.take("hitgroups");
    if (!text) return groups;
    const Literal list = parseLiteral(*text);
    for (const Literal& item : list.asList()) {
        HitGroup& group = groups.emplace_back();
        for (const Literal& field : item.asList()) {
            if (field.name == "closesthit") {
                group.closestHit = field.word;
            } else if (field.name == "anyhit") {
                group.anyHit = field.word;
            } else if (field.name == "intersection") {
                group.intersection = field.word;
            } else {
                fail(codes::kInvalidCase, "a hit group takes 'closesthit', 'anyhit' and 'intersection', not '{}'",
                     field.name);
            }
        }
    }
    return groups;
}

ShaderRecords takeRecords(CaseHeader& header) {
    ShaderRecords records;
    for (const auto& [name, value] : header.takeAll("record")) {
        const Literal list = parseLiteral(value);
        for (const Literal& item : list.asList()) {
            const bool isFloat = item.word.find('.') != std::string::npos;
            const double number = readNumber(item.word, isFloat ? Scalar::Float : Scalar::UInt).value_or(0);
            records[name].push_back(isFloat ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                            : static_cast<uint32_t>(number));
        }
    }
    return records;
}

}  // namespace spvmix::runtime
