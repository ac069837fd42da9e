// The intrinsics that correct tessellation factors, by the rules of the hull shader's partitioning.
#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

/// Stands for the mean, where GLSL.std.450's `FMin` and `FMax` stand for themselves.
constexpr uint32_t kMean = 0;

/// What the shader's own hull method states, or else the latest base's. Nothing, after an error, unless that is one.
std::optional<uint32_t> partitioningOf(const Invocation& call) {
    const Interface& own = call.lowerer.scope().interface();
    std::vector<const Interface*> shaders;
    for (const Ancestor& ancestor : own.ancestors) shaders.push_back(ancestor.interface);
    shaders.push_back(&own);
    uint32_t found = 0;
    for (; found == 0 && !shaders.empty(); shaders.pop_back()) {
        for (const ir::MethodDetails& method : shaders.back()->declarations.methodDetails) {
            const uint32_t stated = method.attributes.partitioning;
            if (stated != 0 && found != 0 && stated != found) {
                call.reject("cannot tell how to round, as hull shaders here differ in their 'partitioning'");
                return std::nullopt;
            }
            if (stated != 0) found = stated;
        }
    }
    if (found == 0) call.reject("needs a 'partitioning' attribute in this shader or one of its bases");
    return found == 0 ? std::nullopt : std::optional(found);
}

struct Factors {
    Emitter& code;
    uint32_t partitioning;

    bool isOdd() const { return partitioning == spv::ExecutionModeSpacingFractionalOdd; }

    RValue apply(uint32_t operation, const RValue& a, const RValue& b) const {
        return code.extended(operation, a.type, {a.id, b.id});
    }
    /// A NaN becomes the bound.
    RValue atLeast(const RValue& value, double bound) const {
        const RValue lowest = code.number(value.type, bound);
        return code.select(code.binary(ast::Op::Greater, value, lowest), value, lowest);
    }
    RValue atMost(const RValue& value, double bound) const {
        return apply(GLSLstd450FMin, value, code.number(value.type, bound));
    }
    RValue clamped(const RValue& value) const {
        const bool isEven = partitioning == spv::ExecutionModeSpacingFractionalEven;
        return atMost(atLeast(value, isEven ? 2 : 1), isOdd() ? 63 : 64);
    }
    RValue rounded(const RValue& value) const {
        if (partitioning != spv::ExecutionModeSpacingEqual) return value;
        return code.extended(GLSLstd450Ceil, value.type, {value.id});
    }

    /// One result for each of `groups` equal runs of the edges.
    RValue reduce(const RValue& edges, uint32_t groups, uint32_t operation) const {
        const uint32_t each = edges.type.count() / groups;
        std::vector<RValue> results;
        for (uint32_t first = 0; first < edges.type.count(); first += each) {
            RValue result = code.part(edges, first);
            for (uint32_t i = 1; i < each; ++i) {
                const RValue edge = code.part(edges, first + i);
                result = operation == kMean ? code.add(result, edge) : apply(operation, result, edge);
            }
            if (operation == kMean) result = code.binary(ast::Op::Divide, result, code.number(result.type, each));
            results.push_back(result);
        }
        return code.construct(floatType(groups), results);
    }

    /// Below 3, odd partitioning would collapse the inside, so such a factor is replaced by one of at most 3.
    RValue replaceSmall(const RValue& inside, const RValue& replacement) const {
        return code.select(code.binary(ast::Op::Less, inside, code.number(inside.type, 3)),
                           code.convert(atMost(replacement, 3), inside.type), inside);
    }
};

template <uint32_t edgeCount, uint32_t axes>
RValue processFactors(Invocation& call) {
    const RValue raw = call.argument(0, floatType(edgeCount));
    const RValue scale = call.argument(1, floatType(axes));
    const std::optional<uint32_t> partitioning = raw && scale ? partitioningOf(call) : std::nullopt;
    if (!partitioning) return {};
    Emitter& code = call.code;
    const Factors factors{code, *partitioning};
    const uint32_t operation = call.intrinsic.codes.floating;
    const RValue edges = factors.atLeast(raw, 1);
    RValue inside = factors.clamped(
        code.multiply(factors.reduce(edges, axes, operation), factors.atMost(factors.atLeast(scale, 0), 1)));
    if (factors.isOdd()) {
        inside =
            factors.replaceSmall(inside, factors.reduce(edges, axes, operation == GLSLstd450FMax ? operation : kMean));
        if (axes == 2) inside = factors.replaceSmall(inside, factors.reduce(inside, 1, GLSLstd450FMax));
    }
    inside = code.convert(inside, floatType(edgeCount - 2));
    return Invocation::nothing(call.output(2, factors.rounded(factors.clamped(raw))) &&
                               call.output(3, factors.rounded(inside)) && call.output(4, inside));
}

RValue processIsoline(Invocation& call) {
    const RValue detail = call.argument(0, floatType());
    const RValue density = call.argument(1, floatType());
    const std::optional<uint32_t> partitioning = detail && density ? partitioningOf(call) : std::nullopt;
    if (!partitioning) return {};
    const Factors along{call.code, *partitioning};
    // The tessellator always makes a whole number of lines.
    const Factors across{call.code, spv::ExecutionModeSpacingEqual};
    return Invocation::nothing(call.output(2, along.rounded(along.clamped(detail))) &&
                               call.output(3, across.rounded(across.clamped(density))));
}

template <uint32_t edgeCount, uint32_t axes>
constexpr Intrinsic processor(std::string_view name, uint32_t operation) {
    return {name, 5, 5, processFactors<edgeCount, axes>, Domain::Float, {operation}, 0b11100};
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"ProcessIsolineTessFactors", 4, 4, processIsoline, Domain::Float, {}, 0b1100},
    processor<3, 1>("ProcessTriTessFactorsAvg", kMean),
    processor<3, 1>("ProcessTriTessFactorsMax", GLSLstd450FMax),
    processor<3, 1>("ProcessTriTessFactorsMin", GLSLstd450FMin),
    processor<4, 1>("ProcessQuadTessFactorsAvg", kMean),
    processor<4, 1>("ProcessQuadTessFactorsMax", GLSLstd450FMax),
    processor<4, 1>("ProcessQuadTessFactorsMin", GLSLstd450FMin),
    processor<4, 2>("Process2DQuadTessFactorsAvg", kMean),
    processor<4, 2>("Process2DQuadTessFactorsMax", GLSLstd450FMax),
    processor<4, 2>("Process2DQuadTessFactorsMin", GLSLstd450FMin),
});

}  // namespace

Intrinsics tessellationIntrinsics() {
    return kIntrinsics;
}

}  // namespace spvmix::frontend::sema
