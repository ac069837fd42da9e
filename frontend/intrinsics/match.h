// How an intrinsic states its signature: it takes the arguments of one call in order, each as the type that it wants.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontend/types/conversions.h"

namespace spvmix::frontend::intrinsics {

/// The scalars that an intrinsic works on. Its arguments are converted to the nearest.
enum class Domain : uint8_t {
    Float32,
    Float,     // Of 16 or 32 bits.
    Floating,  // Of any size.
    Number,    // Anything but `bool`.
    Integer,
    Any,
};

/// What the checker knows of an argument, or of the object of a method.
struct ArgumentFacts : Argument {
    bool isNonNegativeLiteral = false;

    ir::Storage storage = ir::Storage::None;
    Type image;  // If it is a texel.
    /// Of the object, the type in `Load<T>`. A function gets it as an object that has nothing else.
    std::optional<Type> typeArgument;
    bool followsDxc = false;  // Likewise only of the object.
    Type stream;              // The stream's type, if it is a stream or a swizzle of one.
};

enum class Passing : uint8_t {
    In,
    Out,
    InOut,  // The place itself is changed.
    AsIs,   // A resource, or a place that is only read.
};

struct Parameter {
    Type type;
    Passing passing = Passing::In;
    int32_t offsetLimit = 0;  // Of a texel offset: its constant values lie in [-limit, limit).
    bool mustBeConstant = false;
};

struct Signature {
    enum class Fault : uint8_t { WrongArguments, Unsupported };

    std::vector<Parameter> parameters;
    Type result;
    std::string problem;  // Follows the intrinsic's name in a message. Empty if the call fits.
    Fault fault = Fault::WrongArguments;
};

class Match {
public:
    Match(Domain domain, const ArgumentFacts& objectFacts, std::span<const ArgumentFacts> argumentFacts)
        : object(objectFacts), arguments(argumentFacts), domain_(domain) {}

    size_t remaining() const { return arguments.size() - signature.parameters.size(); }
    const ArgumentFacts& next() const { return arguments[signature.parameters.size()]; }

    // Each of these takes the next arguments, and returns their type.

    Type take(const Type& type, Passing passing = Passing::In);
    /// Takes one argument in its own shape, with a scalar of the domain.
    Type takeNumeric() { return take(numericType(1)); }
    /// Takes `count` arguments as one type.
    Type takeEach(size_t count, const Type& type);
    /// Takes `count` arguments as the type of the domain at which they meet.
    Type takeUnified(size_t count) { return takeEach(count, numericType(count)); }
    Type takeOutput(const Type& type) { return take(type, Passing::Out); }

    /// The type of an argument among the next `count`, where a literal takes the size of the others.
    Type typeAmong(size_t position, size_t count) const;
    /// The type of the domain at which the next `count` arguments meet.
    Type numericType(size_t count);
    /// Keeps the first problem only. Matching may go on.
    void reject(std::string problem, Signature::Fault fault = Signature::Fault::WrongArguments);

    const ArgumentFacts& object;
    std::span<const ArgumentFacts> arguments;
    Signature signature;

private:
    Domain domain_;
};

// Signatures that many intrinsics share.

/// All arguments and the result have one type.
inline Type unified(Match& match) {
    return match.takeUnified(match.remaining());
}

/// All arguments have one type, and the result has its shape.
template <Scalar result>
Type unifiedGiving(Match& match) {
    return unified(match).withScalar(result);
}

inline Type noArguments(Match&) {
    return {};
}

template <Scalar result>
Type noArgumentsGiving(Match&) {
    return Type::scalar(result);
}

}  // namespace spvmix::frontend::intrinsics
