// HLSL's intrinsic functions and the methods of its resources. Each family is a table in a file of its own.
#pragma once

#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::sema {

struct Invocation;

/// The scalars that an intrinsic works on. Its arguments are converted to the nearest.
enum class Domain : uint8_t {
    Float,
    Floating,  // `float` or `double`
    Number,    // Anything but `bool`.
    Integer,
    Any,
};

struct Intrinsic {
    std::string_view name;
    uint8_t fewest = 0;  // Arguments.
    uint8_t most = 0;
    RValue (*lower)(Invocation&) = nullptr;
    Domain domain = Domain::Any;
    Opcodes codes;        // Whatever `lower` needs to know.
    uint8_t outputs = 0;  // A bit for each argument that is needed as a place, mostly to be written.
    bool hasEffect = false;

    bool isPure() const { return !hasEffect && outputs == 0; }
};

/// One call of an intrinsic. The functions that give a Term report what is wrong with an argument.
struct Invocation {
    Lowerer& lowerer;
    Emitter& code;
    const Intrinsic& intrinsic;
    const Value& object;  // Of a method.
    std::span<const Value> arguments;
    Location location;

    /// `problem` follows the intrinsic's name.
    RValue reject(std::string_view problem, codes::Code code = codes::kWrongArguments) const;
    RValue argument(size_t index, const Type& type) const;
    /// In its own shape, with a scalar of the intrinsic's domain.
    RValue numeric(size_t index) const;
    /// The first `count` arguments in one type of the domain. Empty after an error.
    std::vector<RValue> unified(size_t count) const;
    /// Writes an `out` argument.
    bool output(size_t index, const RValue& value) const;

    /// What an intrinsic without a result gives.
    static RValue nothing(bool succeeded = true) { return succeeded ? RValue({}, {}) : RValue(); }
};

const Intrinsic* findIntrinsic(std::string_view name);
const Intrinsic* findMethod(const Value& object, std::string_view name);
/// Empty unless it is one of HLSL's that spvmix leaves out.
std::string_view whyUnsupported(std::string_view name);
void collectIntrinsicNames(std::vector<std::string_view>& names);
void collectMethodNames(const Value& object, std::vector<std::string_view>& names);

RValue callIntrinsic(Lowerer& lowerer, const Intrinsic& intrinsic, const Value& object,
                     std::span<const Value> arguments, Location location);

using Intrinsics = std::span<const Intrinsic>;
Intrinsics mathIntrinsics();
Intrinsics geometryIntrinsics();
Intrinsics bitIntrinsics();
Intrinsics synchronisingIntrinsics();
Intrinsics waveIntrinsics();
Intrinsics interpolationIntrinsics();
Intrinsics tessellationIntrinsics();
Intrinsics samplingMethods();
Intrinsics imageMethods();
Intrinsics bufferMethods(const ir::ResourceTraits& traits);
Intrinsics outputStreamMethods();

/// An operation of `codes` on each component: SPIR-V's own, or one of GLSL.std.450.
RValue coreOperation(Invocation& call);
RValue extendedOperation(Invocation& call);

/// `target` is a scalar in memory or a texel; `first` is the index of the arguments after it.
RValue atomicOperation(Invocation& call, const Value& target, size_t first);

/// `resource[index]`, and the two indices of `mips` and `sample`.
Value indexResource(Lowerer& lowerer, Value resource, const RValue& index, Location location);
/// A texel of the image, still without its coordinate.
Value texelOf(Lowerer& lowerer, const Value& image);
RValue readTexel(Lowerer& lowerer, const Value& texel);
void writeTexel(Lowerer& lowerer, const Value& texel, const RValue& value);
/// The image or sampler itself, as SPIR-V's instructions take it.
RValue loadResource(Lowerer& lowerer, const Value& resource);
/// How many coordinates address a texel within one layer.
uint32_t dimensionsOf(const ir::ResourceTraits& traits);
Value bufferElement(Lowerer& lowerer, Value buffer, Operand index);

}  // namespace spvmix::frontend::sema
