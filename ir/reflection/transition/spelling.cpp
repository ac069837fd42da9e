#include "ir/reflection/transition/spelling.h"

#include <fmt/core.h>

#include "ir/types/image_formats.h"

namespace spvmix::ir {

std::string spellNumeric(std::string_view scalar, uint32_t rows, uint32_t columns, bool rowMajor,
                         uint32_t matrixStride) {
    if (rows == 1 && !matrixStride) return columns == 1 ? std::string(scalar) : fmt::format("{}{}", scalar, columns);
    constexpr uint32_t kUsualStride = 16;
    return fmt::format("{}{}{}x{}{}", rowMajor ? "row_major " : "", scalar, rows, columns,
                       matrixStride == kUsualStride ? "" : fmt::format(" (stride {})", matrixStride));
}

std::string spellDimensions(std::span<const ArrayDimension> dimensions) {
    std::string text;
    for (const ArrayDimension& dimension : dimensions) {
        const std::string count = dimension.count ? std::to_string(dimension.count) : "";
        text += dimension.stride ? fmt::format("[{}{}stride {}]", count, count.empty() ? "" : ", ", dimension.stride)
                                 : fmt::format("[{}]", count);
    }
    return text;
}

std::string spellStruct(std::span<const ShaderInterface::Member> fields) {
    std::string text = "struct {";
    for (const ShaderInterface::Member& field : fields)
        text += fmt::format(" {} {} @{};", field.type, field.name, field.offset);
    return text + " }";
}

std::string spellImage(const Resource& traits, std::string_view scalar) {
    constexpr auto kShapes =
        std::to_array<std::string_view>({"Buffer", "Texture1D", "Texture2D", "Texture3D", "TextureCube"});
    const bool isStorage = traits.kind == ResourceKind::Image || traits.kind == ResourceKind::StorageTexelBuffer;
    const ImageFormat* known = findImageFormat(traits.format);
    std::string format(known ? known->name : "");
    if (!known && traits.format != spv::ImageFormatUnknown) format = std::to_string(traits.format);
    return fmt::format("{}{}{}{}<{}{}{}>", isStorage ? "RW" : "", kShapes[static_cast<size_t>(traits.shape)],
                       traits.isMultisampled ? "MS" : "", traits.isLayered ? "Array" : "", scalar,
                       format.empty() ? "" : ", ", format);
}

}  // namespace spvmix::ir
