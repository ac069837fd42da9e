// Validates a program, gives it a case's inputs, runs it and compares.
#include "runtime/testing/run_case.h"

#include <spvmix/validate.h>

#include <algorithm>

#include "runtime/parameters/store.h"
#include "runtime/testing/contents.h"
#include "runtime/testing/quad_draw.h"
#include "runtime/testing/resources.h"

namespace spvmix::runtime {
namespace {

void setMember(Parameters& parameters, std::string_view name, const Literal& value,
               std::span<const ConstantBuffer> buffers) {
    std::vector<std::string_view> keys;
    for (const ConstantBuffer& buffer : buffers) {
        for (const BufferMember& member : buffer.members) keys.push_back(member.key);
    }
    const auto key = matchKey(name, keys);
    if (!key) refuseName(name, "member", keys);
    require(parameters.state().set(*key, value));
}

Buffer makeWords(const Device& device, const Literal& literal) {
    std::vector<uint32_t> words;
    words.reserve(literal.asList().size());
    for (const Literal& word : literal.asList())
        words.push_back(static_cast<uint32_t>(readNumber(word.word, Scalar::UInt).value_or(0)));
    return require(Buffer::create(device, std::as_bytes(std::span(words))));
}

/// Returns the buffers whose addresses it has set.
std::vector<Buffer> setUniforms(const Device& device, const Reflection& reflection, CaseHeader& header,
                                Parameters& parameters) {
    if (readNumber(header.take("defaults").value_or("false"), Scalar::Bool) == 0) parameters.state().bound().zero();
    std::vector<ConstantBuffer> buffers(reflection.constantBuffers.begin(), reflection.constantBuffers.end());
    if (reflection.pushConstants) buffers.push_back(*reflection.pushConstants);
    std::vector<std::string_view> names;
    names.reserve(buffers.size());
    for (const ConstantBuffer& buffer : buffers) names.push_back(buffer.name);

    for (const auto& [name, value] : header.takeAll("cbuffer")) {
        const size_t index = std::find(names.begin(), names.end(), name) - names.begin();
        if (index == names.size()) refuseName(name, "constant buffer", names);
        const Literal members = parseLiteral(value);
        for (const Literal& member : members.asList()) {
            if (member.name.empty()) fail(codes::kInvalidCase, "'cbuffer.{}' takes '(member=value, ...)'", name);
            setMember(parameters, member.name, member, {&buffers[index], 1});
        }
    }
    for (const auto& [name, value] : header.takeAll("uniform"))
        setMember(parameters, name, parseLiteral(value), buffers);
    std::vector<Buffer> addressed;
    for (const auto& [name, value] : header.takeAll("address")) {
        const Buffer& buffer = addressed.emplace_back(makeWords(device, parseLiteral(value)));
        setMember(parameters, name, parseLiteral(std::to_string(buffer.address())), buffers);
    }
    return addressed;
}

PipelineState withConstants(PipelineState state, const Reflection& reflection, CaseHeader& header) {
    std::vector<std::string_view> keys;
    keys.reserve(reflection.specialisationConstants.size());
    for (const SpecialisationConstant& constant : reflection.specialisationConstants) keys.push_back(constant.key);
    for (const auto& [name, value] : header.takeAll("constant")) {
        const auto key = matchKey(name, keys);
        if (!key) refuseName(name, "specialisation constant", keys);
        const size_t index = std::find(keys.begin(), keys.end(), *key) - keys.begin();
        state.constants[std::string(*key)] =
            readNumber(value, reflection.specialisationConstants[index].scalar).value_or(0);
    }
    return state;
}

/// The state that a draw and a dispatch have in common.
struct Run {
    Run(const Device& device, const Program& linked, const PipelineState& state, CaseHeader& header)
        : comparison(header),
          resources(linked.reflection(), header),
          program(require(Pipeline::create(device, linked, withConstants(state, linked.reflection(), header)))) {
        addressed = setUniforms(device, linked.reflection(), header, program.parameters());
        resources.bind(device, program);
    }

    CaseResult finish(const Device& device) {
        resources.compare(device, comparison);
        requireNoMessages(device);
        const std::string differences = comparison.differences();
        return {.passed = differences.empty(), .message = differences, .valuesCompared = comparison.count()};
    }

    Comparison comparison;
    CaseResources resources;
    LiveProgram program;
    std::vector<Buffer> addressed;
};

CaseResult runDraw(const Device& device, const Program& program, CaseHeader& header) {
    const QuadDraw draw(device, program.reflection(), header);
    Run run(device, program, draw.state(), header);
    header.requireAllTaken();
    if (!draw.expectsAnything() && !run.resources.expectsContent())
        fail(codes::kInvalidCase, "the case expects nothing");
    requireNoMessages(device);
    std::vector<double> pixel = draw.run(device, run.program, run.comparison);
    CaseResult result = run.finish(device);
    result.pixel = std::move(pixel);
    return result;
}

CaseResult runDispatch(const Device& device, const Program& program, CaseHeader& header) {
    const Gpu& gpu = *device.state()->gpu;
    Run run(device, program, {.immutableSamplers = false}, header);
    const bool compares = run.resources.expectsContent();
    const auto groups = readTriple(parseLiteral(header.take("groups").value_or(compares ? "1" : "32, 32")), 1);
    for (size_t axis = 0; axis < groups.size(); ++axis) {
        const uint32_t most = gpu.properties.limits.maxComputeWorkGroupCount[axis];
        if (groups[axis] > most) fail(codes::kDeviceLimit, "the device dispatches at most {} groups each way", most);
    }
    // Stride's compute tests state a pixel, though nothing is drawn.
    const bool hasPixel = header.take("ExpectedResult").has_value();
    header.requireAllTaken();
    if (!compares && !hasPixel) fail(codes::kInvalidCase, "the case expects nothing");
    requireNoMessages(device);
    require(device.submit([&](Frame& frame) {
        require(run.program.bind(frame));
        gpu.vkCmdDispatch(frame.commands(), groups[0], groups[1], groups[2]);
    }));
    CaseResult result = run.finish(device);
    if (!compares) result.message = "validated and dispatched, but no value was compared";
    return result;
}

CaseResult runRays(const Device& device, const Program& program, CaseHeader& header) {
    const PipelineState state{.immutableSamplers = false, .hitGroups = takeHitGroups(header)};
    Run run(device, program, state, header);
    const auto size = readTriple(parseLiteral(header.take("size").value_or("1")), 1);
    const ShaderRecords records = takeRecords(header);
    header.requireAllTaken();
    if (!run.resources.expectsContent()) fail(codes::kInvalidCase, "the case expects nothing");
    requireNoMessages(device);
    require(traceRays(device, run.program, state, size, records));
    return run.finish(device);
}

/// Empty unless the program needs one of the features that many devices lack, and this one does.
std::string_view findMissingStageFeature(const Gpu& gpu, const Reflection& reflection) {
    for (const std::string_view name :
         {"meshShader", "taskShader", "rayQuery", "rayTracingPipeline", "rayTraversalPrimitiveCulling",
          "fragmentShaderBarycentric", "geometryStreams", "runtimeDescriptorArray", "shaderImageInt64Atomics",
          "shaderResourceResidency", "computeDerivativeGroupQuads", "computeDerivativeGroupLinear",
          "VK_KHR_fragment_shading_rate"}) {
        const auto needed = name.starts_with("VK_") ? reflection.extensions : reflection.features;
        if (std::find(needed.begin(), needed.end(), name) != needed.end() && !gpu.has(name)) return name;
    }
    return {};
}

}  // namespace

void requireNoMessages(const Device& device) {
    std::string text;
    for (const std::string& message : device.takeMessages()) text += "\n" + message;
    if (!text.empty()) fail(codes::kVulkanFailure, "the validation layer says:{}", text);
}

CaseResult runOnDevice(const Device& device, const Program& program, CaseHeader& header) {
    require(validate(program));
    if (const std::string_view feature = findMissingStageFeature(*device.state()->gpu, program.reflection());
        !feature.empty())
        return {
            .passed = true, .message = fmt::format("skipped, as the device lacks '{}'", feature), .isSkipped = true};
    try {
        if (findStage(program.reflection(), Stage::RayGeneration)) return runRays(device, program, header);
        return findStage(program.reflection(), Stage::Compute) ? runDispatch(device, program, header)
                                                               : runDraw(device, program, header);
    } catch (const Failure&) {
        device.takeMessages();  // They must not fail the next case too.
        throw;
    }
}

CaseResult failedWith(const Diagnostics& diagnostics) {
    const bool isPlain =
        diagnostics.size() == 1 && diagnostics[0].location.file.empty() && diagnostics[0].notes.empty();
    std::string text = isPlain ? diagnostics[0].message : toText(diagnostics);
    if (text.ends_with('\n')) text.pop_back();
    return {.message = std::move(text)};
}

}  // namespace spvmix::runtime

namespace spvmix {

CaseResult runCase(const Device& device, const Program& program, std::string_view header) {
    const Result<CaseResult> result = runtime::attemptResult([&] {
        runtime::CaseHeader parsed(header);
        return runtime::runOnDevice(device, program, parsed);
    });
    return result ? *result : runtime::failedWith(result.diagnostics);
}

}  // namespace spvmix
