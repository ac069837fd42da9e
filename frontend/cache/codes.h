// The diagnostic codes of finding, loading and instantiating shaders.
#pragma once

namespace spvmix::frontend::codes {

// A file does not exist or cannot be read.
inline constexpr const char* kCannotRead = "cannot-read";
// No file declares a shader of that name.
inline constexpr const char* kUnknownShader = "unknown-shader";
// Several files declare the shader, and none is named after it.
inline constexpr const char* kAmbiguousShader = "ambiguous-shader";
// One file declares two shaders of one name.
inline constexpr const char* kDuplicateShader = "duplicate-shader";
// A source file given as the input has no surface, effect or shader named like it.
inline constexpr const char* kNoRoot = "no-root";
// A shader is given too many or too few generic arguments.
inline constexpr const char* kGenericArgumentCount = "generic-argument-count";
// A generic argument is not a value of its parameter's type.
inline constexpr const char* kBadGenericArgument = "bad-generic-argument";
// A shader is among its own bases.
inline constexpr const char* kInheritanceCycle = "inheritance-cycle";
// A chain of bases is longer than the limit.
inline constexpr const char* kInheritanceTooDeep = "inheritance-too-deep";
// Generic shaders derive from ever more instantiations.
inline constexpr const char* kTooManyInstantiations = "too-many-instantiations";

}  // namespace spvmix::frontend::codes
