// The codes of the diagnostics that a link gives.
#pragma once

#include <string_view>

namespace spvmix::mixer::codes {

// A call reaches an abstract method that no mixin implements.
inline constexpr std::string_view kAbstractCall = "abstract-call";
// `base.f()` has no earlier method to call.
inline constexpr std::string_view kNoBaseMethod = "no-base-method";
// What fills a slot lacks a member that is used through the slot.
inline constexpr std::string_view kMissingMember = "missing-member";
// Macros give one member different types in different nodes.
inline constexpr std::string_view kMemberMismatch = "member-mismatch";
// Two files declare a shader of one name, and the program holds both.
inline constexpr std::string_view kNameClash = "name-clash";
// A method calls itself, directly or not, or the initialisers of statics need each other.
inline constexpr std::string_view kRecursion = "recursion";
// The default of an unfilled slot contains that slot again.
inline constexpr std::string_view kSlotCycle = "slot-cycle";
// Several elements are given for a slot that is not an array.
inline constexpr std::string_view kSlotNotArray = "slot-not-array";
// A constant index is past the end of a slot array.
inline constexpr std::string_view kSlotIndex = "slot-index";
// Warning: the composition fills a slot that none of its mixins declares.
inline constexpr std::string_view kUnknownSlot = "unknown-slot";
// Streams with one semantic have different types.
inline constexpr std::string_view kSemanticConflict = "semantic-conflict";
// Parameters with one key have different types.
inline constexpr std::string_view kKeyConflict = "key-conflict";
// Fragments of one link were compiled with different layouts.
inline constexpr std::string_view kMixedLayouts = "mixed-layouts";
// The entry points do not make a pipeline.
inline constexpr std::string_view kEntryPoints = "entry-points";
// An entry method lacks an attribute or parameter that its stage needs, or has one that it cannot get.
inline constexpr std::string_view kEntrySignature = "entry-signature";
// An operation, variable or system value is reached from a stage that does not have it.
inline constexpr std::string_view kWrongStage = "wrong-stage";
// An `EvaluateAttribute` intrinsic is given a stream that is no interpolated input of the pixel stage.
inline constexpr std::string_view kNotInterpolated = "not-interpolated";
// Warning: a ray-tracing stage reaches `ddx` or `ddy`, which are zero there.
inline constexpr std::string_view kZeroDerivative = "zero-derivative";
// A stream is read that nothing writes and no vertex attribute can feed (a warning without a vertex stage).
inline constexpr std::string_view kUnwrittenStream = "unwritten-stream";
// A stream's type or semantic cannot cross a stage's boundary.
inline constexpr std::string_view kBadVarying = "bad-varying";
// Warning: a program has a vertex stage, but no stream is `SV_Position`.
inline constexpr std::string_view kNoPosition = "no-position";
// A stream is written whose semantic starts with `SV_`, but is no system value.
inline constexpr std::string_view kUnknownSystemValue = "unknown-system-value";
// An input of a plain HLSL pixel stage fits no output of the vertex stage (a warning if it is linked alone).
inline constexpr std::string_view kStageMismatch = "stage-mismatch";
// Two resources that a plain HLSL program uses have one binding.
inline constexpr std::string_view kBindingConflict = "binding-conflict";
// A uniform or resource does not fit the place that the host's layout gives it.
inline constexpr std::string_view kHostLayout = "host-layout";
// The program is past one of the linker's limits.
inline constexpr std::string_view kLinkLimit = "link-limit";
// A method that had to be inlined is overridden, or runs in another node than its caller.
inline constexpr std::string_view kInlinedMethod = "inlined-method";
// The alternatives of a choice cannot share one program: their stages, outputs or macros differ.
inline constexpr std::string_view kChoiceConflict = "choice-conflict";
// Warning: some selections of a composition with choices do not link.
inline constexpr std::string_view kFaultySelection = "faulty-selection";
// A selector's stream or method is missing or unfit, or choices that share a selector disagree about it.
inline constexpr std::string_view kBadSelector = "bad-selector";
// A material has a part that the family lacks, or cannot share a program with the other materials.
inline constexpr std::string_view kNotInFamily = "not-in-family";
// 'explain' was asked about a name that no mixin of the program declares.
inline constexpr std::string_view kUnknownName = "unknown-name";

}  // namespace spvmix::mixer::codes
