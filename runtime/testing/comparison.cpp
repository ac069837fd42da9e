// Comparison within a case's tolerances.
#include "runtime/testing/comparison.h"

#include <algorithm>
#include <cmath>

#include "ir/types/scalar_traits.h"
#include "runtime/failure.h"

namespace spvmix::runtime {
namespace {

constexpr size_t kMaxShown = 12;

std::string printColour(std::array<uint8_t, 4> bytes) {
    return fmt::format("#{:02X}{:02X}{:02X}{:02X}", bytes[0], bytes[1], bytes[2], bytes[3]);
}

}  // namespace

Comparison::Comparison(CaseHeader& header)
    : tolerance_(readCount(header.take("Tolerance").value_or("0"))),
      epsilon_(readNumber(header.take("Epsilon").value_or("0"), Scalar::Double).value_or(0)) {
    if (tolerance_ >= UINT8_MAX) fail(codes::kInvalidCase, "with a 'Tolerance' of {}, any pixel passes", tolerance_);
    if (!std::isfinite(epsilon_)) fail(codes::kInvalidCase, "'Epsilon' must be finite");
}

bool Comparison::agrees(double expected, double actual, Scalar scalar) const {
    if (expected == actual || (std::isnan(expected) && std::isnan(actual))) return true;
    if (!ir::traitsOf(scalar).isFloat || std::isinf(expected)) return false;
    return std::abs(expected - actual) <= epsilon_ * std::max(1.0, std::abs(expected));
}

void Comparison::compare(std::string_view what, std::span<const Number> expected, std::span<const double> actual,
                         Scalar scalar) {
    for (const Number& wanted : expected) count_ += wanted ? 1 : 0;
    const auto matches = [&](const Number& wanted, double got) { return !wanted || agrees(*wanted, got, scalar); };
    if (expected.size() <= actual.size() && std::equal(expected.begin(), expected.end(), actual.begin(), matches))
        return;
    const std::vector<Number> got(actual.begin(), actual.end());
    differences_.push_back(
        fmt::format("{}: expected {}, got {}", what, printNumbers(expected, scalar), printNumbers(got, scalar)));
}

void Comparison::compare(std::string_view what, std::array<uint8_t, 4> expected, std::array<uint8_t, 4> actual) {
    count_ += expected.size();
    const auto isClose = [&](int a, int b) { return static_cast<uint32_t>(std::abs(a - b)) <= tolerance_; };
    if (std::equal(expected.begin(), expected.end(), actual.begin(), isClose)) return;
    differences_.push_back(fmt::format("{}: expected {}, got {}", what, printColour(expected), printColour(actual)));
}

std::string Comparison::differences() const {
    std::string text;
    for (size_t i = 0; i < std::min(differences_.size(), kMaxShown); ++i) text += (i > 0 ? "\n" : "") + differences_[i];
    if (differences_.size() > kMaxShown) text += fmt::format("\nand {} more", differences_.size() - kMaxShown);
    return text;
}

}  // namespace spvmix::runtime
