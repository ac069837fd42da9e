// What a mixin declares, as the linker needs it. The front end fills these in, and they pass unchanged through
// three-address code into the fragment.
#pragma once

#include <spvmix/diagnostic.h>
#include <spvmix/reflection.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ir/fragment/semantic.h"
#include "ir/shader_kind.h"
#include "ir/types/constant.h"
#include "ir/types/layout.h"
#include "support/location.h"
#include "support/range.h"
#include "support/table.h"

namespace spvmix::ir {

enum class GenericKind : uint8_t {
    Value,
    MemberName,
    Resource,  // `Texture2D T`: the argument names a variable.
    LinkType,  // This and the next are bound at link time, and do not key the fragment.
    Semantic,
    Type,  // `typename T`: the argument is a type, spelled out.
};

struct GenericParameter {
    std::string name;
    GenericKind kind = GenericKind::Value;
    Type type;  // Of a `Value` or `Resource`.

    bool isBoundAtLink() const { return kind == GenericKind::LinkType || kind == GenericKind::Semantic; }
};

/// A key or semantic: literal text, or whatever one of this mixin's link-time parameters is given.
struct LinkName {
    Name literal;
    uint32_t parameter = kNone;  // Index into `Declarations::generics`.

    bool empty() const { return literal.empty() && parameter == kNone; }
};

/// A shader with its arguments.
struct ShaderRef {
    Name name;
    /// One for each generic parameter. Those that key the fragment are literal, in canonical form.
    std::vector<LinkName> arguments;
    /// Which of `arguments` are bound at link time, in rising order.
    std::vector<uint32_t> linkArguments;
    /// The name's hash combined with that of each other argument, in order.
    Hash compileKey = 0;

    /// Whether both name one compiled shader. It compares texts, as a file can hold hashes that were made to collide.
    bool compilesAlike(const ShaderRef& other) const;

    static ShaderRef make(Name name, std::span<const GenericParameter> generics, std::vector<LinkName> arguments);
};

/// Index into `Declarations::classes`. The first is the mixin itself, forwarding its own link-time parameters.
using ClassIndex = uint32_t;
inline constexpr ClassIndex kOwnClass = 0;

struct UserAttribute {
    std::string name;
    std::vector<std::string> arguments;
};

/// A binding that the source asks for with `register()` or `[[vk::binding]]`.
struct RequestedBinding {
    uint32_t set = 0;
    uint32_t binding = kNone;
    bool namesSetZero = false;  // The source asks for set 0, rather than leaving the set out.
    bool isShared = false;      // Another descriptor may have the same binding.
};

/// One `cbuffer` or `rgroup` of the source. Resources declared in a `cbuffer` get an `rgroup` of the same name.
struct ParameterGroup {
    Name name;  // Before the dot.
    std::string logicalGroup;
    bool isResourceGroup = false;
    bool isPushConstant = false;
    RequestedBinding requested;
    Range variables;
    Location location;
    bool isShaderRecord =
        false;  // It lies in the table of a ray-tracing pipeline, and is laid out like push constants.

    bool needsBinding() const { return !isPushConstant && !isShaderRecord; }
};

enum class VariableKind : uint8_t {
    Uniform,
    Resource,
    Stream,
    PatchStream,
    Static,
    GroupShared,
    SpecialisationConstant,
    // What one stage shares with another: see stage_variables.h.
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    CallableData,
    IncomingCallableData,
    HitAttribute,
};

/// `ResourceDescriptorHeap`, `SamplerDescriptorHeap`, or the counters of the former's buffers.
enum class Heap : uint8_t { None, Resources, Samplers, Counters };

enum Interpolation : uint8_t { kFlat = 1, kNoPerspective = 2, kCentroid = 4, kPerSample = 8 };

struct Variable {
    Name name;
    VariableKind kind = VariableKind::Uniform;
    bool isStage = false;
    bool isPrecise = false;
    Type type;               // Logical. For a resource, a resource type or an array of one.
    uint32_t block = kNone;  // A uniform outside any block belongs to `Globals`.
    Location location;

    // Uniforms, resources and specialisation constants. The last also have a `defaultValue`, and any id that they ask
    // for in `requested.binding`.
    LinkName key;  // The `[Link]` text, or else `Shader.member`.
    std::vector<UserAttribute> attributes;

    // Uniforms.
    Layout layout;
    bool rowMajor = false;
    bool isColour = false;
    uint32_t packOffset = kNone;  // From the block's start. Such members come first, in rising order.
    std::vector<double> defaultValue;

    // Resources.
    RequestedBinding requested;
    std::optional<SamplerState> samplerState;
    uint32_t counter = kNone;  // The variable that holds this buffer's counter: a buffer of one `uint`, in no block.
    bool isCoherent = false;   // `globallycoherent`
    /// It is that heap, seen as an array of one type. All views have one binding if `requested.isShared`, and otherwise
    /// those with one key do.
    Heap heap = Heap::None;
    uint32_t attachmentIndex = 0;

    // Streams.
    LinkName semanticName;
    Semantic semantic;  // Parsed, if `semanticName` is literal.
    uint8_t interpolation = 0;
    bool isParameter = false;  // Stands for a method's parameter or result that has a semantic.

    uint8_t blendIndex = 0;  // `[[vk::index]]`

    // Statics.
    uint32_t initialiser = kNone;  // A function without parameters that stores the first value.
    bool isEager = false;  // The initialiser has an effect or a call, so it may have to run though nothing reads it.
};

struct Slot {
    Name name;
    ClassIndex type = 0;
    bool isArray = false;
    bool isStage = false;
    bool isRootAlias = false;  // `T name = stage;`
    Location location;
    std::vector<UserAttribute> attributes;
};

enum class Direction : uint8_t { In, Out, InOut };

/// Where a stage's wrapper finds an entry method's argument.
enum class ParameterRole : uint8_t {
    Plain,         // Through `stream`, if it has a semantic.
    Vertices,      // An array of `Input` or `Output`: a patch or a primitive.
    Streams,       // One `Output`, `Constants`, `Input` or `Streams`.
    OutputStream,  // `TriangleStream<Output>` and its kin.
    // Each of the rest is another name for a variable of the stage: see stage_variables.h.
    MeshVertices,
    MeshPrimitives,
    MeshIndices,
    TaskPayload,
    RayPayload,
    CallableData,
    HitAttributes,
};

/// A method's parameter. In SPIR-V an `in` parameter is a value, `out` and `inout` are pointers to function storage,
/// and textures and samplers are pointers to their variables. Output streams and storage buffers are left out.
struct Parameter {
    Type type;  // Of an output stream: void, or in plain HLSL its vertex.
    Direction direction = Direction::In;
    ParameterRole role = ParameterRole::Plain;
    Primitive primitive = Primitive::None;  // Of a geometry stage's input or output.
    uint32_t stream = kNone;
    Location location;

    bool namesStageVariable() const { return role > ParameterRole::OutputStream; }
    /// Whether calls pass nothing for it.
    bool isLeftOut() const { return role >= ParameterRole::OutputStream; }
};

inline constexpr uint32_t kStreamOutputBuffers = 4;

/// One `BUFFER:SEMANTIC.MASK` of a `[StreamOutput]`.
struct StreamOutputEntry {
    std::string semantic;  // Empty for a gap.
    uint32_t buffer = 0;
    uint32_t firstComponent = 0;
    uint32_t componentCount = 0;  // 0 without a mask, which takes the whole stream.
};

/// The attributes of an entry method, as SPIR-V execution modes. An override inherits those that it leaves unset.
struct StageAttributes {
    std::array<uint32_t, 3> threads{};
    bool hasSquareQuads = false;  // From Shader Model 6.6 on, a quad of threads is 2 by 2 of the group.
    uint32_t maxVertexCount = 0;
    uint32_t instances = 0;
    uint32_t outputControlPoints = 0;
    uint32_t domain = 0;        // Triangles, Quads or Isolines.
    uint32_t partitioning = 0;  // Spacing...
    uint32_t topology = 0;      // VertexOrder..., PointMode or OutputTrianglesEXT; unset for "line".
    bool earlyDepthStencil = false;
    Name patchConstantFunction;
    std::vector<StreamOutputEntry> streamOutput;
};

/// The facts about a method that calls need. The rest is in `MethodDetails`, so that these lie close together.
struct Method {
    Hash signature = 0;                 // Of its name, result, and parameters' types and directions.
    ClassIndex chainOwner = kOwnClass;  // The shader whose method started this override chain.
    uint32_t function = kNone;          // None if abstract.
    bool isStage = false;               // Also if inherited from the method that it overrides.
    bool isClone = false;
    bool isOverride = false;  // Set only with `chainSearchBases`.
    /// If not 0, link-time arguments decide the chain: the link looks in this many of the first `bases`.
    uint32_t chainSearchBases = 0;
};

struct MethodDetails {
    Name name;
    Type result;
    uint32_t resultStream = kNone;
    std::vector<Parameter> parameters;
    StageAttributes attributes;
    Location location;
};

/// A method that can start a stage. Of several for one stage the last counts.
struct DeclaredEntryPoint {
    Stage stage = Stage::Vertex;
    uint32_t method = 0;
    std::string name;  // In the module.
};

/// A macro that preprocessing asked about, with what the composition gave for it.
struct MacroRead {
    std::string name;
    std::optional<std::string> value;
};

/// An interface that the mixin was checked against: a base's, or a slot type's.
struct Dependency {
    ClassIndex shader = 0;
    Hash interfaceHash = 0;
};

struct SourceFile {
    std::string path;
    std::string text;  // Kept for debug information only; otherwise empty.
};

struct Declarations {
    std::vector<GenericParameter> generics;
    Table<ShaderRef> classes;
    /// Declared bases, then hidden ones in order of first mention. Direct ones only.
    Table<ClassIndex> bases;
    /// Owners (this mixin too) of the non-stage members that its stage methods and stage initialisers use.
    std::vector<ClassIndex> fullImports;
    ShaderKind kind = ShaderKind::Mixin;
    bool declaresStruct = false;
    BufferLayout layout = BufferLayout::Direct3D;  // Of its uniforms, and of those that its code reads.

    std::vector<ParameterGroup> blocks;
    /// In merged order: plain members, then each block's, then samplers outside any block.
    std::vector<Variable> variables;
    std::vector<Slot> slots;
    Table<Method> methods;
    std::vector<MethodDetails> methodDetails;  // Parallel to `methods`.
    std::vector<DeclaredEntryPoint> entryPoints;
    std::vector<UserAttribute> attributes;

    Location location;
    std::vector<SourceFile> files;
    Diagnostics warnings;
    uint32_t deferredErrorCount = 0;   // The first warnings are errors for a program that reaches their functions.
    uint32_t assumedPartitioning = 0;  // What its calls of `ProcessTriTessFactorsAvg` and the like round for.

    Hash interfaceHash = 0;
    std::vector<Dependency> dependencies;
    std::vector<MacroRead> macros;  // Those that were defined.
    std::vector<Hash> macrosAsked;  // Of every name that was looked up, defined or not. Sorted.

    const ShaderRef& self() const { return classes[kOwnClass]; }
    /// Null if the stage has none.
    const DeclaredEntryPoint* entryPoint(Stage stage) const;
};

}  // namespace spvmix::ir
