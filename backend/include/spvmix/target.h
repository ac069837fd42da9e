// Turns a linked program into what a graphics API takes: optimised or stripped SPIR-V, GLSL, HLSL or MSL.
#pragma once

#include <spvmix/diagnostic.h>
#include <spvmix/program.h>

#include <string>
#include <vector>

namespace spvmix {

/// A language that a graphics API takes. `Essl` is GLSL for OpenGL ES.
enum class Target : uint8_t { Spirv, Glsl, Essl, Hlsl, Msl };

/// "spirv", "glsl", "essl", "hlsl" or "msl".
std::string_view nameOf(Target target);
/// The reverse of `nameOf`.
std::optional<Target> targetNamed(std::string_view name);

/// The `LibraryOptions::layout` that suits the target.
BufferLayout defaultLayout(Target target);

/// Which passes of SPIRV-Tools' optimiser run.
enum class Optimisation : uint8_t { None, Speed, Size };

/// What `translate` makes of a program.
struct TargetOptions {
    Target target = Target::Spirv;
    /// Bindings, inputs and outputs stay as they are, used or not.
    Optimisation optimisation = Optimisation::None;
    /// Runs the SPIR-V validator on each module that is returned or translated.
    bool validate = false;
    /// Drops names, lines and source text from SPIR-V. Text targets keep the names that a host binds by.
    bool strip = false;
    /// One module for each stage. Targets other than SPIR-V always split.
    bool splitStages = false;

    /// Negates the y of the position that goes to the rasteriser, since Vulkan's y points down.
    bool invertY = false;
    /// A pixel stage reads the position's w as Direct3D gives it, not its reciprocal.
    bool dxPositionW = false;
    /// `SV_InstanceID` and `SV_VertexID` do not count a draw's base. The device needs `shaderDrawParameters`.
    bool zeroBasedInstance = false;
    bool zeroBasedVertex = false;

    /// This and all below are for SPIR-V only. It asks the driver to keep infinities, NaNs and the sign of zero, and to
    /// fuse no operations. The device needs `shaderSignedZeroInfNanPreserve` for each width of float in use.
    bool strictFloats = false;
    /// Adds the decorations that tell a reflection library the HLSL semantics and types.
    bool hlslDecorations = false;
    /// Names the variable of each constant buffer, as DXC does, and not only its type.
    bool namesBuffers = false;
    /// If not empty, the name of every entry point. The program's reflection keeps the names of the source.
    std::string entryPointName;
    /// The latest SPIR-V that the device takes: 0 for Vulkan 1.0, 3 for 1.1, 5 for 1.2 and 6 for 1.3. A module is never
    /// later than 1.4.
    uint32_t spirvMinorVersion = 4;
    /// If there are any, needing another extension is an error, unless that version has taken it in. "KHR" stands for
    /// all that start with `SPV_KHR_`.
    std::vector<std::string> extensions;

    /// Whether a debugger still gets functions and variables. The optimiser and text targets take only lines.
    bool keepsDebugVariables() const { return target == Target::Spirv && optimisation == Optimisation::None && !strip; }

    /// Compares every field.
    bool operator==(const TargetOptions&) const = default;
};

/// A series of numbers that a target counts bindings in.
enum class SlotClass : uint8_t {
    Descriptor,       ///< Vulkan: a binding of the set `space`.
    UniformBuffer,    ///< A GL uniform-buffer binding, or an HLSL `b` register.
    StorageBuffer,    ///< A GL shader-storage binding.
    Texture,          ///< A GL texture unit, an HLSL `t` register, or an MSL `[[texture]]`.
    Image,            ///< A GL image unit.
    Sampler,          ///< An HLSL `s` register, or an MSL `[[sampler]]`.
    UnorderedAccess,  ///< An HLSL `u` register.
    Buffer,           ///< An MSL `[[buffer]]`.
};

/// Where a host binds one constant buffer or resource of the program's `Reflection`.
struct TargetBinding {
    std::string key;         ///< A resource's key, or a constant buffer's name.
    std::string samplerKey;  ///< GLSL and ESSL: the sampler combined with this texture; empty if it is only fetched.
    std::string name;        ///< In the generated text; empty for SPIR-V.
    SlotClass slotClass = SlotClass::Descriptor;
    uint32_t space = 0;
    uint32_t slot = 0;
    uint32_t count = 1;  ///< The elements of an array. Outside Vulkan each takes a slot.
};

/// One module or source file.
struct TargetCode {
    StageMask stages = 0;
    std::string entryPoint;  ///< Empty if there are several stages.
    std::string bytes;       ///< SPIR-V words in the host's byte order, or text.
    /// What its stages use. In SPIR-V they have the numbers that `Reflection` gives.
    std::vector<TargetBinding> bindings;
};

/// The program's code in pipeline order: one element, or one for each stage if they are split.
/// It may be called from any thread, and the same input gives the same bytes.
Result<std::vector<TargetCode>> translate(const Program& program, const TargetOptions& options);

/// `toJson(reflection)`, plus "target", and "code" with the stages, entry point and bindings of each element.
std::string toJson(const Reflection& reflection, Target target, std::span<const TargetCode> code);

}  // namespace spvmix
