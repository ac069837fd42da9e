// The codes of the runtime's diagnostics.
#pragma once

#include <string_view>

namespace spvmix::runtime::codes {

// There is no Vulkan loader, no Vulkan 1.3 device, or no validation layer though one was asked for.
inline constexpr std::string_view kNoDevice = "no-device";
// A Vulkan call failed.
inline constexpr std::string_view kVulkanFailure = "vulkan-failure";
// The program or resource needs a feature, a format or a limit that the device does not have.
inline constexpr std::string_view kDeviceLimit = "device-limit";
// A buffer's or texture's description and content do not agree.
inline constexpr std::string_view kInvalidResource = "invalid-resource";
// The program reads a vertex attribute that the mesh lacks, or has with another type.
inline constexpr std::string_view kMissingAttribute = "missing-attribute";
// The program's stages or outputs do not suit the pipeline state.
inline constexpr std::string_view kPipelineMismatch = "pipeline-mismatch";
// A parameter was set that the program does not have.
inline constexpr std::string_view kUnknownKey = "unknown-key";
// A parameter was given a value or resource of another type.
inline constexpr std::string_view kParameterType = "parameter-type";
// A value given as text is malformed.
inline constexpr std::string_view kInvalidValue = "invalid-value";
// A program was bound with a texture made after the frame began.
inline constexpr std::string_view kPendingUpload = "pending-upload";
// A program was bound before its pipeline was ready.
inline constexpr std::string_view kPipelinePending = "pipeline-pending";
// A scope's group does not have a descriptor set to itself, or a set of the host's is missing or does not suit a
// program.
inline constexpr std::string_view kSetMismatch = "set-mismatch";
// A texture program was given its own texture, or that of a program that reads it.
inline constexpr std::string_view kTextureCycle = "texture-cycle";
// A test header is malformed, or names something that the program does not have.
inline constexpr std::string_view kInvalidCase = "invalid-case";
// A picture could not be read or written.
inline constexpr std::string_view kImageFile = "image-file";
// A mesh could not be read.
inline constexpr std::string_view kMeshFile = "mesh-file";
// The input has no entry point, method, stream or image that could be shown as a picture.
inline constexpr std::string_view kNothingToShow = "nothing-to-show";
// The pass that was to be drawn writes no colour, so the picture has only its background.
inline constexpr std::string_view kNoColour = "no-colour";
// Lavapipe ended a loop early, so the picture would be wrong.
inline constexpr std::string_view kLoopCutShort = "loop-cut-short";
// Vulkan's validation layer said something.
inline constexpr std::string_view kValidationMessage = "validation-message";
// A window could not be opened.
inline constexpr std::string_view kNoWindow = "no-window";

}  // namespace spvmix::runtime::codes
