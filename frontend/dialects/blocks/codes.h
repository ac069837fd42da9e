// The diagnostic codes of blocks, templates and surfaces.
#pragma once

namespace spvmix::frontend::surfaces::codes {

// A block has no 'Main' or several, or something else that a block cannot have.
inline constexpr const char* kInvalidBlock = "invalid-block";
// A clause of a template or surface stands in the wrong place, is repeated, or has a wrong value.
inline constexpr const char* kInvalidClause = "invalid-clause";
// A field has a type or a default that it cannot have.
inline constexpr const char* kInvalidField = "invalid-field";
// No block, template or surface has this name.
inline constexpr const char* kUnknownPart = "unknown-part";
// Several blocks, templates or surfaces have this name.
inline constexpr const char* kAmbiguousPart = "ambiguous-part";
// The template has no such customization point.
inline constexpr const char* kUnknownPoint = "unknown-point";
// The template or surface has no such pass.
inline constexpr const char* kUnknownPass = "unknown-pass";
// The template has no such setting.
inline constexpr const char* kUnknownSetting = "unknown-setting";
// A rename names no field of its block.
inline constexpr const char* kUnknownField = "unknown-field";
// A setting is given or compared with a value of another type.
inline constexpr const char* kBadSetting = "bad-setting";
// Nothing provides an input of a block.
inline constexpr const char* kUnprovidedInput = "unprovided-input";
// Nothing reads an output of a linked block, or what a block assigns to an input (a warning).
inline constexpr const char* kUnreadOutput = "unread-output";
// A field is written with one type and read with another.
inline constexpr const char* kFieldMismatch = "field-mismatch";
// A block stands in a stage in which it cannot run.
inline constexpr const char* kBlockStage = "block-stage";
// A pass writes no position, or nothing at all; or a surface has no pass.
inline constexpr const char* kEmptyPass = "empty-pass";
// Two blocks of a surface have a property, a type or a keyword of one name that differs.
inline constexpr const char* kBlockConflict = "block-conflict";
// A host's provider or linker gave no result.
inline constexpr const char* kHostFailure = "host-failure";

}  // namespace spvmix::frontend::surfaces::codes
