// Finds which variants of the previous pack are up to date, and carries them over.
#pragma once

#include <unordered_map>

#include "tools/variants/build_record.h"

namespace spvmix::tools {

/// One variant that a build has to supply.
struct Task {
    uint32_t subject = 0;
    uint32_t variant = 0;
};

class Reuse {
public:
    /// `previous` may be null.
    explicit Reuse(const Pack* previous);

    /// Says whether the variant is up to date, and if so remembers it. `settings` and `sources` are its subject's.
    bool adopt(const Variant& variant, Task task, ir::Hash settings, const frontend::InputSources& sources);

    /// Whether the previous pack holds nothing but what was adopted, and the plan's descriptions.
    bool adoptedAll(const Plan& plan) const;
    void copyAdopted(const Plan& plan, PackWriter& writer) const;

private:
    struct Checked {
        std::string_view text;
        BuildRecord buildRecord;
    };

    const Checked* check(std::string_view text, ir::Hash settings, const Task& task,
                         const frontend::InputSources& sources);

    const Pack* previous_;
    std::vector<PackItem> records_;
    std::unordered_map<std::string_view, std::string_view> fragments_;
    std::map<std::pair<uint32_t, const char*>, std::optional<Checked>> checked_;  // By subject and record.
    std::vector<std::pair<Task, const Checked*>> adopted_;
    std::set<std::string_view> adoptedFragments_;
    size_t adoptedStages_ = 0;
};

/// Lists how `next` differs from `previous`, which may be null.
std::vector<VariantChange> comparePacks(const Pack* previous, const Pack& next);

}  // namespace spvmix::tools
