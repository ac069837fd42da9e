// Gives each image that has no format a type of its own, with the format that its element type suggests.
#include <algorithm>
#include <array>
#include <map>
#include <spirv/unified1/spirv.hpp>

#include "backend/rewrite/rewrite.h"

namespace spvmix::backend {
namespace {

constexpr size_t kFormatWord = 8;  // Of an OpTypeImage.

class FormatNamer {
public:
    FormatNamer(const ParsedModule& module, const Reflection& reflection)
        : module_(module), definitions_(module.bound()), formats_(module.bound()) {
        Words sets(module.bound());
        std::map<uint32_t, uint32_t> bindings;
        for (const Instruction& instruction : module.instructions) {
            const std::span<const uint32_t> words = instruction.words;
            if (instruction.result) definitions_[instruction.result] = &instruction;
            if (instruction.opcode == spv::OpTypeImage) types_.emplace(shapeOf(words), instruction.result);
            if (instruction.opcode != spv::OpDecorate) continue;
            if (words[2] == spv::DecorationDescriptorSet) sets[words[1]] = words[3];
            if (words[2] == spv::DecorationBinding) bindings.emplace(words[1], words[3]);
        }
        for (const Resource& resource : reflection.resources) {
            if (!lacksFormat(resource)) continue;
            for (const auto& [id, binding] : bindings) {
                if (binding == resource.binding && sets[id] == resource.set) formats_[id] = formatFor(resource.element);
            }
        }
    }

    Words rewrite() {
        Words out(module_.header.begin(), module_.header.end());
        out.insert(out.end(),
                   {2U << spv::WordCountShift | spv::OpCapability, spv::CapabilityStorageImageExtendedFormats});
        Words code;
        for (const Instruction& instruction : module_.instructions) {
            Words words(instruction.words.begin(), instruction.words.end());
            const uint32_t opcode = instruction.opcode;
            if (opcode == spv::OpAccessChain || opcode == spv::OpLoad || opcode == spv::OpCopyObject) {
                formats_[instruction.result] = formats_[words[3]];
            }
            const uint32_t format = formats_[instruction.result];
            if (format) words[1] = withFormat(words[1], format);
            // A variable moves behind its new type.
            Words& section = instruction.function ? code : format ? added_ : out;
            section.insert(section.end(), words.begin(), words.end());
        }
        out.insert(out.end(), added_.begin(), added_.end());
        out.insert(out.end(), code.begin(), code.end());
        out[kBoundWord] = bound_;
        return out;
    }

private:
    /// A type's instruction, without its id.
    static Words shapeOf(std::span<const uint32_t> type) {
        Words shape(type.begin(), type.end());
        shape[1] = 0;
        return shape;
    }

    /// `type` is an image, or an array of or a pointer to such a type.
    uint32_t withFormat(uint32_t type, uint32_t format) {
        const uint32_t opcode = definitions_[type]->opcode;
        Words shape = shapeOf(definitions_[type]->words);
        if (opcode == spv::OpTypeImage) {
            shape[kFormatWord] = format;
        } else {
            uint32_t& inner = shape[opcode == spv::OpTypePointer ? 3 : 2];
            inner = withFormat(inner, format);
        }
        const auto [place, isNew] = types_.emplace(shape, bound_);
        if (isNew) {
            shape[1] = bound_++;
            added_.insert(added_.end(), shape.begin(), shape.end());
        }
        return place->second;
    }

    const ParsedModule& module_;
    uint32_t bound_ = module_.bound();
    std::vector<const Instruction*> definitions_;  // By id.
    Words formats_;                                // By id; 0 for one that keeps its type.
    std::map<Words, uint32_t> types_;
    Words added_;
};

}  // namespace

bool lacksFormat(const Resource& resource) {
    const bool isImage = resource.kind == ResourceKind::Image || resource.kind == ResourceKind::StorageTexelBuffer;
    return isImage && resource.format == spv::ImageFormatUnknown;
}

uint32_t formatFor(const ValueType& element) {
    constexpr std::array kFloats{spv::ImageFormatR32f, spv::ImageFormatRg32f, spv::ImageFormatRgba32f};
    constexpr std::array kInts{spv::ImageFormatR32i, spv::ImageFormatRg32i, spv::ImageFormatRgba32i};
    constexpr std::array kUInts{spv::ImageFormatR32ui, spv::ImageFormatRg32ui, spv::ImageFormatRgba32ui};
    const auto& family = element.scalar == Scalar::Float ? kFloats : element.scalar == Scalar::Int ? kInts : kUInts;
    return family[std::clamp<size_t>(element.columns, 1, 3) - 1];
}

Words nameImageFormats(const ParsedModule& module, const Reflection& reflection) {
    return FormatNamer(module, reflection).rewrite();
}

}  // namespace spvmix::backend
