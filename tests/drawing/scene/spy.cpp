#include "tests/drawing/scene/spy.h"

namespace spvmix::test {
namespace {

runtime::Functions realFunctions;
CallCounts callCounts;
bool spyForwards = false;

}  // namespace

CommandSpy::CommandSpy(const Device& device, bool forwards) : functions_(functionsOf(device)) {
    realFunctions = functions_;
    spyForwards = forwards;
    callCounts = {};
    functions_.vkCmdBindPipeline = [](auto... arguments) {
        ++callCounts.pipelineBinds;
        if (spyForwards) realFunctions.vkCmdBindPipeline(arguments...);
    };
    functions_.vkCmdBindDescriptorSets = [](auto commands, auto point, auto layout, auto first, auto count,
                                            auto... rest) {
        ++callCounts.setBindCalls;
        callCounts.setsBound += count;
        if (spyForwards) realFunctions.vkCmdBindDescriptorSets(commands, point, layout, first, count, rest...);
    };
    functions_.vkCmdPushConstants = [](auto... arguments) {
        ++callCounts.pushes;
        if (spyForwards) realFunctions.vkCmdPushConstants(arguments...);
    };
    functions_.vkCmdDrawIndexed = [](auto... arguments) {
        ++callCounts.draws;
        if (spyForwards) realFunctions.vkCmdDrawIndexed(arguments...);
    };
    functions_.vkUpdateDescriptorSets = [](auto on, auto count, auto... rest) {
        callCounts.descriptorWrites += count;
        realFunctions.vkUpdateDescriptorSets(on, count, rest...);
    };
}

CommandSpy::~CommandSpy() {
    functions_ = realFunctions;
}

CallCounts CommandSpy::take() {
    return std::exchange(callCounts, {});
}

}  // namespace spvmix::test
