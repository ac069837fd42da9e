// Random inheritance graphs and compositions must do on Vulkan what a plain interpreter of the rules says.
// SPVMIX_MODEL_SEEDS=N runs N seeds, and SPVMIX_MODEL_FIRST_SEED=S starts at S.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "tests/model/generator.h"
#include "tests/model/interpreter.h"
#include "tests/model/spelling.h"
#include "tests/support/support.h"

namespace model {
namespace {

uint32_t setting(const char* variable, uint32_t otherwise) {
    const char* text = std::getenv(variable);
    return text ? uint32_t(std::stoul(text)) : otherwise;
}

/// Of ten seeds, eight look for a program that draws, one for an error, and one for a case that the rules leave open.
std::pair<Graph, Outcome> search(uint32_t seed) {
    using enum Outcome::Verdict;
    const Outcome::Verdict wanted = seed % 10 == 8 ? Fails : seed % 10 == 9 ? Undefined : Draws;
    std::mt19937 random(seed);
    while (true) {
        Graph graph = generate(random);
        Outcome outcome = interpret(graph);
        if (outcome.verdict == wanted && (wanted != Draws || outcome.calls >= 10))
            return {std::move(graph), std::move(outcome)};
    }
}

std::string joined(const std::vector<std::string>& words) {
    return fmt::format("{}", fmt::join(words, " "));
}

/// Each function below returns what differs from the model, or nothing.
std::string compareInterface(const spvmix::Reflection& reflection, const Outcome& expected) {
    std::vector<std::string> keys;
    for (const spvmix::ConstantBuffer& buffer : reflection.constantBuffers)
        for (const spvmix::BufferMember& member : buffer.members) keys.emplace_back(member.key);
    if (keys != expected.keys) return fmt::format("keys [{}], not [{}]", joined(keys), joined(expected.keys));

    std::vector<std::string> attributes;
    for (const spvmix::Varying& input : reflection.vertexInputs)
        if (input.semantic != "POSITION0") attributes.emplace_back(input.semantic);
    std::sort(attributes.begin(), attributes.end());
    if (attributes == expected.attributes) return {};
    return fmt::format("attributes [{}], not [{}]", joined(attributes), joined(expected.attributes));
}

std::string comparePixel(const spvmix::Program& program, const Outcome& expected) {
    std::string inputs;
    for (const std::string& key : std::set(expected.keys.begin(), expected.keys.end()))
        inputs += fmt::format("uniform.{}={}, ", key, inputValue(key));
    for (const std::string& semantic : expected.attributes)
        inputs += fmt::format("stream.{}={}, ", semantic, inputValue(semantic));
    const std::vector<double> pixel = spvmix::test::draw(program, inputs);
    if (pixel[0] == expected.vertexHash && pixel[1] == expected.pixelHash) return {};
    return fmt::format("hashes ({}, {}), not ({}, {}), given {}", pixel[0], pixel[1], expected.vertexHash,
                       expected.pixelHash, inputs);
}

std::string compare(const spvmix::Result<spvmix::Program>& linked, const Outcome& expected) {
    if (expected.verdict == Outcome::Verdict::Undefined) return {};
    if (expected.verdict == Outcome::Verdict::Fails) return linked ? "it links, although " + expected.reason : "";
    if (!linked) {
        spvmix::Diagnostics errors = linked.diagnostics;
        std::erase_if(errors, [](auto& one) { return one.severity != spvmix::Severity::Error; });
        return toText(errors);
    }
    const std::string difference = compareInterface(linked->reflection(), expected);
    return difference.empty() ? comparePixel(*linked, expected) : difference;
}

TEST_CASE("random compositions do what the model of the rules says") {
    const uint32_t first = setting("SPVMIX_MODEL_FIRST_SEED", 0);
    const uint32_t count = setting("SPVMIX_MODEL_SEEDS", 100);
    for (uint32_t seed = first; seed < first + count; ++seed) {
        const auto [graph, expected] = search(seed);
        const std::string source = toSdsl(graph);
        const spvmix::Composition root = toComposition(graph.root);
        const std::string input = fmt::format("seed {}\n{}{}", seed, source, toJson(root));
        INFO(input);
        const std::string difference = compare(spvmix::test::tryLink(source, root), expected);
        if (!difference.empty()) FAIL_CHECK("seed ", seed, ": ", difference);
    }
}

}  // namespace
}  // namespace model
