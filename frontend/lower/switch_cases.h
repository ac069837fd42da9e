// The labels of a `switch`, which follow the same rules in SDSL and SkSL.
#pragma once

#include <functional>
#include <unordered_set>

#include "frontend/lower/emitter.h"
#include "frontend/sema/scope.h"

namespace spvmix::frontend::sema {

class SwitchCases {
public:
    /// Gives nothing, after an error, if the expression is no integer constant.
    using LabelReader = std::function<std::optional<int64_t>(const ast::Node&)>;

    SwitchCases(const ast::Node& statement, ShaderContext& scope, LabelReader readLabel);

    bool empty() const { return cases_.empty(); }
    /// Marks the next labels that share their statements, and returns those.
    ast::Nodes markNext(Emitter& code);
    /// Among the labels so far.
    bool hasDefault() const { return hasDefault_; }

private:
    ast::Nodes cases_;
    ShaderContext& scope_;
    LabelReader readLabel_;
    std::unordered_set<uint32_t> seen_;
    bool hasDefault_ = false;
};

}  // namespace spvmix::frontend::sema
