// Inline sampler states, with Direct3D 11's names and numbers.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/declare/attributes.h"
#include "support/ascii.h"

namespace spvmix::frontend::sema {
namespace {

constexpr auto kFields =
    std::to_array<std::string_view>({"AddressU", "AddressV", "AddressW", "Filter", "ComparisonFunc", "MaxAnisotropy",
                                     "MipLODBias", "MinLOD", "MaxLOD", "BorderColor"});

// These two are numbered from 1.
constexpr auto kAddressModes = std::to_array<std::string_view>({"Wrap", "Mirror", "Clamp", "Border", "MirrorOnce"});
constexpr auto kComparisons = std::to_array<std::string_view>(
    {"Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always"});

constexpr auto kFilters = std::to_array<std::string_view>(
    {"MIN_MAG_MIP_POINT", "MIN_MAG_POINT_MIP_LINEAR", "MIN_POINT_MAG_LINEAR_MIP_POINT", "MIN_POINT_MAG_MIP_LINEAR",
     "MIN_LINEAR_MAG_MIP_POINT", "MIN_LINEAR_MAG_POINT_MIP_LINEAR", "MIN_MAG_LINEAR_MIP_POINT", "MIN_MAG_MIP_LINEAR",
     "ANISOTROPIC"});
constexpr std::array<uint32_t, kFilters.size()> kFilterNumbers{0, 1, 4, 5, 16, 17, 20, 21, 85};
/// Each adds 128 to the filter's number, times its position.
constexpr auto kReductions = std::to_array<std::string_view>({"", "comparison", "minimum", "maximum"});

/// Values are matched without regard to case or underscores.
std::string folded(std::string_view text) {
    std::string result = lowerCase(text);
    std::erase(result, '_');
    return result;
}

/// The position of `text` among `names`. If it has none, 0 after an error.
uint32_t positionOf(const DeclContext& level, const Node& field, std::string_view text,
                    std::span<const std::string_view> names) {
    for (uint32_t i = 0; i < names.size(); ++i) {
        if (folded(names[i]) == text) return i;
    }
    const std::string written = ast::dottedName(ast::StateFieldDecl(field).value());
    level.context.suggest(level.context.error(codes::kInvalidSamplerState, ast::StateFieldDecl(field).value().location,
                                              fmt::format("'{}' is no value for '{}'", written, field.text)),
                          written, names);
    return 0;
}

uint32_t filterOf(const DeclContext& level, const Node& field, std::string_view text) {
    uint32_t reduction = kReductions.size() - 1;
    while (!text.starts_with(kReductions[reduction])) --reduction;
    text.remove_prefix(kReductions[reduction].size());
    return reduction * 128 + kFilterNumbers[positionOf(level, field, text, kFilters)];
}

std::vector<double> numbersOf(const DeclContext& level, const Node& field, const Type& type) {
    const std::optional<Constant> value =
        level.checker.constant(ast::StateFieldDecl(field).value(), type, "a sampler's state");
    return value ? value->numbers() : std::vector<double>(type.scalarCount());
}

void applyField(const DeclContext& level, const Node& field, SamplerState& state) {
    const std::string value = folded(ast::dottedName(ast::StateFieldDecl(field).value()));
    const auto number = [&] { return static_cast<float>(numbersOf(level, field, Type::scalar(Scalar::Float))[0]); };
    const auto position = static_cast<size_t>(std::find(kFields.begin(), kFields.end(), field.text) - kFields.begin());
    if (position < state.address.size()) {
        state.address[position] = 1 + positionOf(level, field, value, kAddressModes);
    } else if (field.text == "Filter") {
        state.filter = filterOf(level, field, value);
    } else if (field.text == "ComparisonFunc") {
        state.comparison = 1 + positionOf(level, field, value, kComparisons);
    } else if (field.text == "MaxAnisotropy") {
        state.maxAnisotropy = static_cast<uint32_t>(numbersOf(level, field, Type::scalar(Scalar::UInt))[0]);
    } else if (field.text == "MipLODBias") {
        state.mipLodBias = number();
    } else if (field.text == "MinLOD") {
        state.minLod = number();
    } else if (field.text == "MaxLOD") {
        state.maxLod = number();
    } else if (field.text == "BorderColor") {
        const std::vector<double> colour = numbersOf(level, field, Type::vector(Scalar::Float, 4));
        std::copy(colour.begin(), colour.end(), state.borderColour.begin());
    } else {
        level.context.suggest(level.context.error(codes::kInvalidSamplerState, field.location,
                                                  fmt::format("a sampler has no state '{}'", field.text)),
                              field.text, kFields);
    }
}

}  // namespace

SamplerState samplerState(const DeclContext& level, const Node& stateBlock) {
    SamplerState state;
    for (const Node* field : stateBlock.children()) applyField(level, *field, state);
    return state;
}

}  // namespace spvmix::frontend::sema
