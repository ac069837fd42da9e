// A linked program on a device, whose code can be replaced while its values stay.
#pragma once

#include <spvmix/device.h>
#include <spvmix/parameters.h>
#include <spvmix/program.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace spvmix {

namespace runtime {
struct PipelineObject;
}

/// Where a mesh keeps the values of one semantic.
struct VertexAttribute {
    std::string semantic;                             ///< As reflection spells it, such as "TEXCOORD0".
    VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;  ///< Of one row, for a matrix. Rows follow one another.
    uint32_t offset = 0;
    uint32_t binding = 0;
};

/// One colour attachment. By default every channel is written, with no blending.
struct ColourTarget {
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    VkPipelineColorBlendAttachmentState blend{.colorWriteMask = 0xF};
};

/// The names of the entry points that handle one kind of geometry. Each may be empty.
struct HitGroup {
    std::string closestHit;
    std::string anyHit;
    std::string intersection;  ///< For boxes; triangles have none.
};

/// A descriptor set that the host allocates and writes itself, and gives to Frame::use.
struct HostSet {
    uint32_t number = 0;
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;  ///< It must outlive the pipelines.
    /// What the layout was made of. A program that needs anything else is refused.
    std::vector<VkDescriptorSetLayoutBinding> bindings;
};

/// The last word on a pipeline's create info, such as to extend a `pNext` chain. What a hook points the info to must
/// live as long as the hooks do. They run on the threads that compile, and again for each hot swap.
struct CreateInfoHooks {
    std::function<void(VkGraphicsPipelineCreateInfo&)> graphics;
    std::function<void(VkComputePipelineCreateInfo&)> compute;
    std::function<void(VkRayTracingPipelineCreateInfoKHR&)> rayTracing;
};

/// As in VkPipelineRasterizationStateCreateInfo.
struct DepthBias {
    float constant = 0;
    float slope = 0;
    float clamp = 0;
};

/// What a pipeline needs besides its program. The viewport and the scissor are dynamic.
struct PipelineState {
    std::vector<VkVertexInputBindingDescription> vertexBindings;
    std::vector<VertexAttribute> vertexAttributes;  ///< All that the mesh has; a program takes those it reads.
    bool zeroMissingAttributes = false;             ///< Otherwise reading what the mesh lacks is an error.
    /// By default a list of what the first stage after the vertex stage takes.
    std::optional<VkPrimitiveTopology> topology;
    VkCullModeFlags cullMode = VK_CULL_MODE_NONE;
    VkFrontFace frontFace = VK_FRONT_FACE_CLOCKWISE;

    std::vector<ColourTarget> colourTargets;
    VkFormat depthFormat = VK_FORMAT_UNDEFINED;
    VkCompareOp depthCompare = VK_COMPARE_OP_LESS_OR_EQUAL;
    bool depthWrite = true;
    VkFormat stencilFormat = VK_FORMAT_UNDEFINED;  ///< A pass with stencil state needs one.
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkRenderPass renderPass = VK_NULL_HANDLE;  ///< Null for dynamic rendering.
    uint32_t subpass = 0;

    /// Makes samplers that have an inline state immutable. Otherwise that state is only their default.
    bool immutableSamplers = true;
    /// Lets the render state of a surface's pass override the culling, blending and depth state above.
    bool appliesPassState = true;
    /// Specialisation constants by key. The others keep their defaults, and a key that the program lacks is ignored.
    std::map<std::string, double, std::less<>> constants;
    /// How many elements an array of resources without a size gets, and so does a heap.
    uint32_t unsizedArrayLength = 64;

    /// Of a ray-tracing program. By default each closest-hit shader is one. The pipeline's shader groups are the ray
    /// generation, miss and callable shaders in the order of the reflection, and then these.
    std::vector<HitGroup> hitGroups;

    std::optional<DepthBias> depthBias;
    bool depthClamp = false;
    bool alphaToCoverage = false;
    bool primitiveRestart = false;
    VkPolygonMode polygonMode = VK_POLYGON_MODE_FILL;
    uint32_t viewMask = 0;  ///< For dynamic rendering. A render pass has its own.
    /// Besides the viewport and the scissor. The host must set them all, also where a pass has a render state.
    std::vector<VkDynamicState> dynamicStates;
    std::vector<HostSet> hostSets;
    std::shared_ptr<const CreateInfoHooks> hooks;
};

/// A program as the driver has compiled it. Immutable, and cheap to copy.
class Pipeline {
public:
    /// Has the driver compile a program. Any thread may call this. If no stage's hash and no render state differs from
    /// `previous`, which must have been made with the same `state`, the driver compiles nothing.
    static Result<Pipeline> create(const Device& device, const Program& program, const PipelineState& state = {},
                                   const Pipeline* previous = nullptr);

    /// The program that the pipeline was made from.
    const Program& program() const;
    /// Owned by this pipeline and its copies. Null until the pipeline is ready.
    VkPipeline handle() const;
    /// For the host's own binds and push constants. Pipelines with equal layouts have the same one.
    VkPipelineLayout layout() const;
    /// The layout of one of its sets, or null if it has no set of that number.
    VkDescriptorSetLayout setLayout(uint32_t number) const;
    /// The stages that the layout's push constants and our own sets are visible to.
    VkShaderStageFlags layoutStages() const;

    /// False while a PipelineBuilder has yet to compile it. LiveProgram::bind fails until then.
    bool isReady() const;
    /// Makes it ready, on this thread if no other has begun to. Returns the driver's errors.
    Diagnostics wait() const;

    /// For spvmix's own use.
    explicit Pipeline(std::shared_ptr<const runtime::PipelineObject> state) : state_(std::move(state)) {}
    const std::shared_ptr<const runtime::PipelineObject>& state() const { return state_; }

private:
    std::shared_ptr<const runtime::PipelineObject> state_;
};

/// A pipeline with its parameters; any number of them may share a pipeline. Several threads may bind one at once, each
/// to a Frame of its own. Anything else is for one thread at a time, while none binds.
class LiveProgram {
public:
    /// Its parameters start at their defaults.
    explicit LiveProgram(const Pipeline& pipeline);
    ~LiveProgram();
    LiveProgram(LiveProgram&&) noexcept;
    LiveProgram& operator=(LiveProgram&&) noexcept;

    /// The one last swapped in.
    const Pipeline& pipeline() const { return pipeline_; }
    /// The program's parameters, which stay the same object across swaps.
    Parameters& parameters() { return parameters_; }

    /// Binds the pipeline and the parameters as they are now. The host then draws or dispatches, unless this returned
    /// an error. Setting a parameter afterwards does not affect what has been recorded.
    Diagnostics bind(Frame& frame);

    /// Replaces the pipeline. Call it before Frame::begin. Returns a warning for each value that no longer fits its
    /// key; such a value is kept, and applies again if its type comes back.
    Diagnostics swap(const Pipeline& pipeline);  // NOLINT(bugprone-exception-escape): it is no std::swap.

private:
    Pipeline pipeline_;
    std::unique_ptr<runtime::ParameterStore> store_;
    Parameters parameters_;
};

}  // namespace spvmix
