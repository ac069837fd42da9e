#include <spvmix/c/vulkan/pipeline.h>
#include <spvmix/pipeline_builder.h>

#include "capi/call.h"
#include "capi/handles.h"
#include "capi/vulkan/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

struct spvmix_pipeline_builder {
    PipelineBuilder value;
};

namespace {

using Job = std::function<void()>;

void runAndFree(void* job) {
    const std::unique_ptr<Job> owned(static_cast<Job*>(job));
    (*owned)();
}

BuilderOptions builderOptionsOf(const spvmix_pipeline_builder_options* options) {
    const spvmix_pipeline_builder_options given = optionsOf(options);
    const std::shared_ptr<void> context = holdContext(given.context, given.release);
    BuilderOptions made{.threads = given.threads, .usesLibraries = given.no_libraries == 0};
    if (given.run_job) {
        made.runJob = [hand = given.run_job, context](Job job) {
            hand(context.get(), runAndFree, new Job(std::move(job)));
        };
    }
    return made;
}

}  // namespace

spvmix_status spvmix_pipeline_create(const spvmix_device* device, const spvmix_program* program,
                                     const spvmix_pipeline_state* state, spvmix_pipeline** pipeline,
                                     spvmix_diagnostics** diagnostics) {
    if (pipeline) *pipeline = nullptr;
    return guard(diagnostics, [&](Call& call) {
        const PipelineState given = pipelineStateOf(state);
        auto& result = resultAt(pipeline, "pipeline");
        result = new spvmix_pipeline{
            call.take(Pipeline::create(required(device, "device").value, required(program, "program").value, given))};
    });
}

void spvmix_pipeline_destroy(spvmix_pipeline* pipeline) {
    delete pipeline;
}

VkPipeline spvmix_pipeline_handle(const spvmix_pipeline* pipeline) {
    return pipeline ? pipeline->value.handle() : VK_NULL_HANDLE;
}

VkPipelineLayout spvmix_pipeline_layout(const spvmix_pipeline* pipeline) {
    return pipeline ? pipeline->value.layout() : VK_NULL_HANDLE;
}

VkDescriptorSetLayout spvmix_pipeline_set_layout(const spvmix_pipeline* pipeline, uint32_t number) {
    return pipeline ? pipeline->value.setLayout(number) : VK_NULL_HANDLE;
}

VkShaderStageFlags spvmix_pipeline_layout_stages(const spvmix_pipeline* pipeline) {
    return pipeline ? pipeline->value.layoutStages() : 0;
}

spvmix_bool spvmix_pipeline_is_ready(const spvmix_pipeline* pipeline) {
    return pipeline && pipeline->value.isReady();
}

spvmix_status spvmix_pipeline_wait(const spvmix_pipeline* pipeline, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) { call.report(required(pipeline, "pipeline").value.wait()); });
}

spvmix_status spvmix_pipeline_builder_create(const spvmix_device* device,
                                             const spvmix_pipeline_builder_options* options,
                                             spvmix_pipeline_builder** builder, spvmix_diagnostics** diagnostics) {
    if (builder) *builder = nullptr;
    return guard(diagnostics, [&] {
        BuilderOptions given = builderOptionsOf(options);
        auto& result = resultAt(builder, "builder");
        result = new spvmix_pipeline_builder{PipelineBuilder(required(device, "device").value, std::move(given))};
    });
}

void spvmix_pipeline_builder_destroy(spvmix_pipeline_builder* builder) {
    delete builder;
}

spvmix_status spvmix_pipeline_builder_add(spvmix_pipeline_builder* builder, const spvmix_program* program,
                                          const spvmix_pipeline_state* state, spvmix_pipeline** pipeline,
                                          spvmix_diagnostics** diagnostics) {
    if (pipeline) *pipeline = nullptr;
    return guard(diagnostics, [&](Call& call) {
        const PipelineState given = pipelineStateOf(state);
        auto& result = resultAt(pipeline, "pipeline");
        result = new spvmix_pipeline{
            call.take(required(builder, "builder").value.add(required(program, "program").value, given))};
    });
}

size_t spvmix_pipeline_builder_pending_count(const spvmix_pipeline_builder* builder) {
    return builder ? builder->value.pendingCount() : 0;
}

spvmix_status spvmix_live_program_create(const spvmix_pipeline* pipeline, spvmix_live_program** program,
                                         spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(program, "program");
        result = new spvmix_live_program{std::make_shared<LiveProgram>(required(pipeline, "pipeline").value)};
    });
}

void spvmix_live_program_destroy(spvmix_live_program* program) {
    delete program;
}

spvmix_parameters* spvmix_live_program_parameters(spvmix_live_program* program) {
    return program ? &program->parameters : nullptr;
}

spvmix_status spvmix_live_program_pipeline(const spvmix_live_program* program, spvmix_pipeline** pipeline,
                                           spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(pipeline, "pipeline");
        result = new spvmix_pipeline{required(program, "program").value->pipeline()};
    });
}

spvmix_status spvmix_live_program_swap(spvmix_live_program* program, const spvmix_pipeline* pipeline,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        call.report(required(program, "program").value->swap(required(pipeline, "pipeline").value));
    });
}
