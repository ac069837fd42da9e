// The labels of a `switch`, which follow the same rules in SDSL and SkSL.
#pragma once

#include <functional>
#include <unordered_set>

#include "frontend/sema/names/shader_context.h"

namespace spvmix::frontend::sema {

class SwitchCases {
public:
    /// Gives nothing, after an error, if the expression is no integer constant.
    using LabelReader = std::function<std::optional<int64_t>(const ast::Node&)>;

    /// Labels that share their statements.
    struct Group {
        std::vector<uint32_t> labels;
        bool isDefault = false;
        ast::Nodes statements;
    };

    SwitchCases(const ast::Node& statement, ShaderContext& context, LabelReader readLabel);

    bool empty() const { return cases_.empty(); }
    Group next();
    /// Whether there is a `default` among the labels so far.
    bool hasDefault() const { return hasDefault_; }

private:
    ast::Nodes cases_;
    ShaderContext& context_;
    LabelReader readLabel_;
    std::unordered_set<uint32_t> seen_;
    bool hasDefault_ = false;
};

}  // namespace spvmix::frontend::sema
