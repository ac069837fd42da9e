// The diagnostic codes of semantic analysis and lowering.
#pragma once

#include <string_view>

namespace spvmix::frontend::sema::codes {

using Code = std::string_view;

// A name that no local, member, base, shader or intrinsic has.
inline constexpr Code kUndeclaredName = "undeclared-name";
// A name used as a type that is none, or a built-in type with wrong arguments.
inline constexpr Code kUnknownType = "unknown-type";
// What follows a dot is no field, stream, member or method of what stands before it.
inline constexpr Code kUnknownMember = "unknown-member";
// Two declarations of one name, or of one signature, in one scope.
inline constexpr Code kRedefinition = "redefinition";
// A value cannot be converted to the type that is needed.
inline constexpr Code kTypeMismatch = "type-mismatch";
// An operator is not defined for its operands' types.
inline constexpr Code kInvalidOperands = "invalid-operands";
// The target of an assignment, or an `out` argument, cannot be written.
inline constexpr Code kNotAssignable = "not-assignable";
// The value must be known at compile time.
inline constexpr Code kNotConstant = "not-constant";
// A slot, shader, type or method stands where a value is needed.
inline constexpr Code kNotAValue = "not-a-value";
// A call's arguments fit no overload, or do not fit an intrinsic.
inline constexpr Code kWrongArguments = "wrong-arguments";
// Two overloads fit a call equally well.
inline constexpr Code kAmbiguousCall = "ambiguous-call";
// A swizzle names a component that the value lacks.
inline constexpr Code kInvalidSwizzle = "invalid-swizzle";
// A constant index lies outside its array, vector or matrix. A warning in a generic shader.
inline constexpr Code kIndexOutOfRange = "index-out-of-range";
// An array's size is missing, or is no positive integer.
inline constexpr Code kInvalidArraySize = "invalid-array-size";
// An initialiser list or constructor has the wrong number of components, or an initialiser is not allowed here.
inline constexpr Code kInvalidInitialiser = "invalid-initialiser";
// A type or modifier that this kind of declaration cannot have.
inline constexpr Code kInvalidDeclaration = "invalid-declaration";
// A known attribute, `register` or `packoffset` with wrong arguments or in the wrong place.
inline constexpr Code kInvalidAttribute = "invalid-attribute";
// An unknown field or value in a sampler's state block.
inline constexpr Code kInvalidSamplerState = "invalid-sampler-state";
// A generic parameter of an unknown kind, or one that is used as another kind.
inline constexpr Code kInvalidGeneric = "invalid-generic";
// An `override` whose signature matches none of the inherited methods of its name.
inline constexpr Code kOverrideMismatch = "override-mismatch";
// Warning: an `override` of a name that no base has.
inline constexpr Code kNothingOverridden = "nothing-overridden";
// Warning: a method has the signature of an inherited one, but no `override`.
inline constexpr Code kMissingOverride = "missing-override";
// `break` or `continue` with nothing to leave.
inline constexpr Code kMisplacedJump = "misplaced-jump";
// A function with a result can end without returning one.
inline constexpr Code kMissingReturn = "missing-return";
// The condition of a `static_assert` is false.
inline constexpr Code kFailedAssertion = "failed-assertion";
// The arguments of a template do not fit it, or it has no definition for them.
inline constexpr Code kInvalidTemplate = "invalid-template";
// Two labels of one `switch` are equal.
inline constexpr Code kDuplicateCase = "duplicate-case";
// Valid HLSL that Vulkan or spvmix has no equivalent for.
inline constexpr Code kUnsupported = "unsupported";
// A type, function or statement is larger than the stated limits.
inline constexpr Code kTooLarge = "too-large";

// Warning: a method returns nothing, or too few components, which is an error only once a link reaches it.
inline constexpr Code kUnusableMethod = "unusable-method";
// Warning: several bases declare the name, and the earliest one's is used. An error if two namespaces in sight do.
inline constexpr Code kAmbiguousName = "ambiguous-name";
// Warning: a local variable is read, but nothing ever writes it.
inline constexpr Code kUnwrittenLocal = "unwritten-local";
// Warning: the comma operator drops values that have no effect, as in `x = (1, 0, 0)`.
inline constexpr Code kUnusedOperand = "unused-operand";
// Warning: the initialiser of a stream or slot, or that of a uniform if it is not constant, has no effect.
inline constexpr Code kIgnoredInitialiser = "ignored-initialiser";
// Warning: an attribute or `register` that means nothing where it stands.
inline constexpr Code kIgnoredAttribute = "ignored-attribute";

}  // namespace spvmix::frontend::sema::codes
