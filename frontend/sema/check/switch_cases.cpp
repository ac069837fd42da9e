#include "frontend/sema/check/switch_cases.h"

#include <fmt/format.h>

#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sema {

SwitchCases::SwitchCases(const ast::Node& statement, ShaderContext& context, LabelReader readLabel)
    : cases_(ast::SwitchStmt(statement).cases()), context_(context), readLabel_(std::move(readLabel)) {
    constexpr size_t kMaxCases = 16'000;  // Just under SPIR-V's own limit.
    if (cases_.size() > kMaxCases) {
        context.error(codes::kTooLarge, statement.location,
                      fmt::format("a 'switch' can have at most {} cases", kMaxCases));
    }
}

SwitchCases::Group SwitchCases::next() {
    Group group;
    for (; group.statements.empty() && !cases_.empty(); cases_ = cases_.subspan(1)) {
        if (cases_.front()->is(Kind::Error)) {
            group.statements = cases_.first(1);
            continue;
        }
        const ast::CaseStmt entry(*cases_.front());
        group.statements = entry.statements();
        if (entry.label() == nullptr) {
            if (hasDefault_)
                context_.error(codes::kDuplicateCase, entry.node.location, "the 'switch' already has a 'default'");
            group.isDefault = hasDefault_ = true;
        } else if (const std::optional<int64_t> label = readLabel_(*entry.label())) {
            if (!seen_.insert(static_cast<uint32_t>(*label)).second) {
                context_.error(codes::kDuplicateCase, entry.label()->location,
                               fmt::format("the 'switch' already has a case {}", *label));
            }
            group.labels.push_back(static_cast<uint32_t>(*label));
        }
    }
    return group;
}

}  // namespace spvmix::frontend::sema
