#include "frontend/lower/switch_cases.h"

namespace spvmix::frontend::sema {

SwitchCases::SwitchCases(const ast::Node& statement, ShaderContext& scope, LabelReader readLabel)
    : cases_(statement.children().subspan(1)), scope_(scope), readLabel_(std::move(readLabel)) {
    constexpr size_t kMaxCases = 16'000;  // Just under SPIR-V's own limit.
    if (cases_.size() > kMaxCases) {
        scope.error(codes::kTooLarge, statement.location,
                    fmt::format("a 'switch' can have at most {} cases", kMaxCases));
    }
}

ast::Nodes SwitchCases::markNext(Emitter& code) {
    std::vector<Operand> labels;
    bool isDefault = false;
    ast::Nodes body;
    for (; body.empty() && !cases_.empty(); cases_ = cases_.subspan(1)) {
        const ast::Node& entry = *cases_.front();
        body = entry.children().subspan(1);
        if (entry.child(0) == nullptr) {
            if (hasDefault_)
                scope_.error(codes::kDuplicateCase, entry.location, "the 'switch' already has a 'default'");
            isDefault = hasDefault_ = true;
        } else if (const std::optional<int64_t> label = readLabel_(entry[0])) {
            if (!seen_.insert(static_cast<uint32_t>(*label)).second) {
                scope_.error(codes::kDuplicateCase, entry[0].location,
                             fmt::format("the 'switch' already has a case {}", *label));
            }
            labels.push_back(Operand::literal(static_cast<uint32_t>(*label)));
        }
    }
    code.mark(isDefault ? Op::Default : Op::Case, labels);
    return body;
}

}  // namespace spvmix::frontend::sema
