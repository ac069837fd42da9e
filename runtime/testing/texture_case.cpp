// Evaluates the file as a host would, and compares one pixel of its texture.
#include "runtime/testing/texture_case.h"

#include <spvmix/preview.h>
#include <spvmix/validate.h>

#include "runtime/program/pipeline.h"
#include "runtime/testing/comparison.h"
#include "runtime/testing/contents.h"
#include "runtime/testing/run_case.h"

namespace spvmix::runtime {
namespace {

void setTextureInputs(const Device& device, const Reflection& reflection, CaseHeader& header, TextureProgram& program) {
    for (const auto& [name, value] : header.takeAll("uniform")) {
        const Diagnostics report = program.setText(name, value);
        require(report);
        if (report.empty()) continue;
        std::vector<std::string_view> keys;
        forEachMember(reflection, [&](const BufferMember& member) { keys.push_back(member.key); });
        refuseName(name, "uniform", keys);
    }
    std::vector<std::string_view> keys;
    keys.reserve(reflection.resources.size());
    for (const Resource& resource : reflection.resources) keys.push_back(resource.key);
    for (const auto& [name, value] : header.takeAll("texture")) {
        const size_t index = std::find(keys.begin(), keys.end(), name) - keys.begin();
        if (index == keys.size()) refuseName(name, "texture", keys);
        const Literal content = parseLiteral(value);
        require(program.setTexture(name, makeTexture(device, reflection.resources[index], &content, false)));
    }
}

}  // namespace

CaseResult runTextureCase(const Device& device, TextureScheduler& scheduler, const std::string& path,
                          const Program& linked, CaseHeader& header) {
    require(validate(linked));
    const auto size = readTriple(parseLiteral(header.take("size").value_or("1")), 1);
    const auto pixel = readTriple(parseLiteral(header.take("pixel").value_or("0")), 0);
    if (pixel[0] >= size[0] || pixel[1] >= size[1]) fail(codes::kInvalidCase, "the pixel is outside the target");
    const double time = readNumber(header.take("time").value_or("0"), Scalar::Double).value_or(0);
    const std::optional<std::string> expected = header.take("ExpectedResult");
    Comparison comparison(header);

    TextureProgram program = require(scheduler.add({.file = path}, {.width = size[0], .height = size[1]}));
    requireNoMessages(device);
    require(program.diagnostics());
    setTextureInputs(device, linked.reflection(), header, program);
    header.requireAllTaken();
    if (!expected) fail(codes::kInvalidCase, "the case expects nothing");
    require(scheduler.tick(time));
    const Picture picture = require(toPicture(device, program.texture()));
    requireNoMessages(device);

    std::array<uint8_t, 4> actual{};
    std::copy_n(&picture.pixels[(size_t{pixel[1]} * picture.width + pixel[0]) * actual.size()], actual.size(),
                actual.begin());
    comparison.compare(fmt::format("pixel ({}, {})", pixel[0], pixel[1]), readColour(*expected), actual);
    const std::string differences = comparison.differences();
    return {.passed = differences.empty(),
            .message = differences,
            .pixel = {actual.begin(), actual.end()},
            .valuesCompared = comparison.count()};
}

}  // namespace spvmix::runtime
