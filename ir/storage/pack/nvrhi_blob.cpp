// NVRHI's blob: "NVSP", then for each variant a 32-bit key size, a 32-bit data size, the key and the data, unpadded.
#include <fmt/core.h>
#include <spvmix/pack.h>

#include <algorithm>
#include <cstring>

#include "ir/codes.h"
#include "support/diagnostics.h"

namespace spvmix {

namespace {

constexpr std::string_view kSignature = "NVSP";
constexpr std::string_view kSpirvSignature = "\x03\x02\x23\x07";
constexpr size_t kSpirvHeaderBytes = 20;

using Sizes = std::array<uint32_t, 2>;

// Other tools leave the defines in the order of their configuration, and may give a name alone.
std::string sortKey(std::string_view key) {
    std::vector<Composition::Macro> defines;
    while (!key.empty()) {
        const std::string_view define = key.substr(0, key.find(' '));
        const size_t sign = define.find('=');
        if (!define.empty())
            defines.push_back({std::string(define.substr(0, sign)),
                               sign == std::string_view::npos ? "1" : std::string(define.substr(sign + 1))});
        key.remove_prefix(std::min(define.size() + 1, key.size()));
    }
    return variantKey(defines);
}

}  // namespace

std::string exportNvrhiBlob(const Pack& pack, std::string_view shader, Stage stage) {
    std::string blob(kSignature);
    for (size_t i = 0; i < pack.variantCount(); ++i) {
        const PackVariant variant = pack.variant(i);
        if (variant.stage != stage || variant.shader != shader) continue;
        const Sizes sizes{static_cast<uint32_t>(variant.key.size()), static_cast<uint32_t>(variant.code.size())};
        blob.append(reinterpret_cast<const char*>(sizes.data()), sizeof(sizes))
            .append(variant.key)
            .append(variant.code);
    }
    return blob;
}

Diagnostics importNvrhiBlob(std::string_view blob, std::string_view shader, Stage stage, PackWriter& writer,
                            std::string_view fileName) {
    const auto refuse = [&](std::string message) {
        return Diagnostics{makeError(ir::codes::kInvalidPack, std::move(message), {std::string(fileName)})};
    };
    // ShaderMake writes a shader that has no variants as its code alone.
    if (blob.starts_with(kSpirvSignature)) {
        if (blob.size() % 4 != 0 || blob.size() < kSpirvHeaderBytes) return refuse("the SPIR-V module is cut off");
        writer.add({shader, stage, "", blob});
        return {};
    }
    if (!blob.starts_with(kSignature)) {
        return refuse("the file is neither an NVRHI blob, which starts with 'NVSP', nor a SPIR-V module");
    }
    std::vector<PackItem> variants;
    for (blob.remove_prefix(kSignature.size()); !blob.empty();) {
        Sizes sizes{};
        std::memcpy(sizes.data(), blob.data(), std::min(blob.size(), sizeof(sizes)));
        const uint64_t length = sizeof(sizes) + sizes[0] + sizes[1];
        if (length > blob.size()) return refuse(fmt::format("the blob is cut off in variant {}", variants.size() + 1));
        variants.push_back({blob.substr(sizeof(sizes), sizes[0]), blob.substr(sizeof(sizes) + sizes[0], sizes[1])});
        blob.remove_prefix(length);
    }
    for (const PackItem& variant : variants) writer.add({shader, stage, sortKey(variant.name), variant.bytes});
    return {};
}

}  // namespace spvmix
