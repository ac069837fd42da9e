// Compares what a case produced with what it expects, and words the differences.
#pragma once

#include "runtime/parameters/literal.h"
#include "runtime/testing/header.h"

namespace spvmix::runtime {

class Comparison {
public:
    /// Takes `Tolerance` and `Epsilon`.
    explicit Comparison(CaseHeader& header);

    /// `what` names the place, such as "SV_Target0".
    void compare(std::string_view what, std::span<const Number> expected, std::span<const double> actual,
                 Scalar scalar);
    void compare(std::string_view what, std::array<uint8_t, 4> expected, std::array<uint8_t, 4> actual);

    /// How many values could have differed.
    size_t count() const { return count_; }
    /// Lists the values that differed. The text is empty if all agreed.
    std::string differences() const;

private:
    bool agrees(double expected, double actual, Scalar scalar) const;

    uint32_t tolerance_ = 0;
    double epsilon_ = 0;
    size_t count_ = 0;
    std::vector<std::string> differences_;
};

}  // namespace spvmix::runtime
