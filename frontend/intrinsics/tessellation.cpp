// The intrinsics that correct tessellation factors, by the rules of the hull shader's partitioning.
#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

/// Stands for the mean, where GLSL.std.450's `FMin` and `FMax` stand for themselves.
constexpr uint32_t kMean = 0;

/// The hidden last argument: a `Spacing` execution mode.
uint32_t partitioningOf(const Invocation& call) {
    return static_cast<uint32_t>(call.code.constantOf(call.arguments.back().term.id).lane(0));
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
Type matchFactors(Match& match) {
    match.take(floatType(edgeCount));
    match.take(floatType(axes));
    match.takeOutput(floatType(edgeCount));
    match.takeOutput(match.takeOutput(floatType(edgeCount - 2)));
    return {};
}

template <uint32_t edgeCount, uint32_t axes>
RValue processFactors(Invocation& call) {
    const RValue& raw = call[0];
    const RValue& scale = call[1];
    Emitter& code = call.code;
    const Factors factors{code, partitioningOf(call)};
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
    call.output(2, factors.rounded(factors.clamped(raw)));
    call.output(3, factors.rounded(inside));
    call.output(4, inside);
    return {};
}

Type matchIsoline(Match& match) {
    match.takeOutput(match.takeOutput(match.takeEach(2, floatType())));
    return {};
}

RValue processIsoline(Invocation& call) {
    const Factors along{call.code, partitioningOf(call)};
    // The tessellator always makes a whole number of lines.
    const Factors across{call.code, spv::ExecutionModeSpacingEqual};
    call.output(2, along.rounded(along.clamped(call[0])));
    call.output(3, across.rounded(across.clamped(call[1])));
    return {};
}

constexpr auto kPartitioning = HiddenArgument::Partitioning;

template <uint32_t edgeCount, uint32_t axes>
constexpr Intrinsic processor(std::string_view name, uint32_t operation) {
    return {name,
            5,
            5,
            matchFactors<edgeCount, axes>,
            processFactors<edgeCount, axes>,
            Domain::Float,
            {operation},
            Effect::Some,
            kPartitioning};
}

constexpr auto kTessellationIntrinsics = std::to_array<Intrinsic>({
    {"ProcessIsolineTessFactors", 4, 4, matchIsoline, processIsoline, Domain::Float, {}, Effect::Some, kPartitioning},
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

Family tessellationIntrinsics() {
    return kTessellationIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
