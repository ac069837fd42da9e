// The diagnostic codes of the effect language.
#pragma once

namespace spvmix::frontend::codes {

// Effect parameters are not valid JSON, or not of the expected shape.
inline constexpr const char* kBadParameters = "bad-parameters";
// An effect uses a value of the wrong kind, such as a number where a shader is needed.
inline constexpr const char* kEffectValue = "effect-value";
// An effect uses a variable that it has not declared.
inline constexpr const char* kEffectUndeclared = "effect-undeclared";
// A statement or expression is not part of the effect language.
inline constexpr const char* kEffectUnsupported = "effect-unsupported";
// An effect nests too deeply or runs for too long.
inline constexpr const char* kEffectLimit = "effect-limit";
// Warning: 'Main.Sub' was asked for, but 'Main' reached no 'mixin child Sub'.
inline constexpr const char* kUnknownChild = "unknown-child";
// Warning: a key that is read or given is not in its 'params' block, but is close to one that is.
inline constexpr const char* kUnknownParameter = "unknown-parameter";
// Warning: an effect names something that is neither a shader nor an effect.
inline constexpr const char* kUnknownMixin = "unknown-mixin";

}  // namespace spvmix::frontend::codes
