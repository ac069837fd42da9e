// Lets all live programs that have one source and one pipeline state share one pipeline.
#pragma once

#include <spvmix/reloader.h>

#include <mutex>
#include <optional>
#include <unordered_map>

namespace spvmix::runtime {

/// Equal for programs that are instances of one another.
std::string instanceKeyOf(const ProgramSource& source, const PipelineState& state, uint64_t renderPassIdentity);

/// The newest pipeline of each key, for as long as someone holds it. Any thread may call any member.
class NewestPipelines {
public:
    std::optional<Pipeline> find(const std::string& key) const;
    void note(const std::string& key, const Pipeline& pipeline);

private:
    mutable std::mutex mutex_;
    std::unordered_map<std::string, std::weak_ptr<const PipelineObject>> pipelines_;
    size_t sweepAt_ = 0;
};

}  // namespace spvmix::runtime
