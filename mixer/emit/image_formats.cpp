// A format is part of an image's type, so giving one to a variable changes the type of each parameter that it is passed
// to, and with that of the other variables that are passed there.
#include <algorithm>
#include <array>
#include <vector>

#include "ir/types/image_formats.h"
#include "ir/types/sparse_opcodes.h"
#include "mixer/emit/emitted_code.h"
#include "mixer/emit/finishing.h"

namespace spvmix::mixer {

namespace {

/// The texel of an emitted storage image without a format. Void for any other descriptor.
ir::Type unformattedTexelOf(const Descriptor& descriptor) {
    if (!descriptor.resource || !descriptor.resource->id) return {};
    const ir::Type& type = descriptor.resource->type();
    const auto texelOf = [](const ir::Type& image) {
        const ir::ResourceTraits& traits = image.traits();
        const bool isStorage = traits.kind == ResourceKind::Image || traits.kind == ResourceKind::StorageTexelBuffer;
        return isStorage && traits.format == spv::ImageFormatUnknown ? image.element() : ir::Type();
    };
    return type.is(ir::TypeKind::Array) ? texelOf(type.element()) : texelOf(type);
}

class ImageRetyper {
public:
    explicit ImageRetyper(ir::ModuleWriter& writer) : writer_(writer), flow_(writer), formats_(flow_.idBound()) {}

    uint32_t formatOf(uint32_t id) const { return id < formats_.size() ? formats_[id] : 0; }

    /// Does nothing to an image that has a format by now.
    void giveFormat(uint32_t image, uint32_t format) {
        flow_.spread(image, ValueFlow::Direction::Both, [&](uint32_t id) {
            if (formats_[id] || !isUnformatted(id)) return false;
            formats_[id] = format;
            return true;
        });
    }

    void formatTargetsOfAtomics() {
        forEachInstruction(writer_.functions, [&](Instruction instruction) {
            if (!instruction.is(spv::OpImageTexelPointer)) return;
            const bool isSigned = flow_.definitionOf(imageTypeOf(instruction[3])[2])[3] != 0;
            giveFormat(instruction[3], isSigned ? spv::ImageFormatR32i : spv::ImageFormatR32ui);
        });
    }

    void apply() {
        declareCapabilities();
        retypeFunctions();
        // A variable moves to the end, behind its new type.
        std::vector<std::array<uint32_t, 3>> moved;
        for (uint32_t id = 0; id < formats_.size(); ++id) {
            const Instruction variable = flow_.definitionOf(id);
            if (formats_[id] && variable.is(spv::OpVariable))
                moved.push_back({withFormat(variable[1], formats_[id]), id, variable[3]});
        }
        filterInstructions(writer_.declarations, [&](Instruction declared) {
            return !declared.is(spv::OpVariable) || !formatOf(declared[2]);
        });
        for (const auto& variable : moved) writer_.declarations.addWithList(spv::OpVariable, {}, variable);
    }

private:
    /// The image type of a value, behind any pointer and array.
    Instruction imageTypeOf(uint32_t value) const {
        Instruction type = flow_.typeOf(value);
        if (type.is(spv::OpTypePointer)) type = flow_.definitionOf(type[3]);
        return type.is(spv::OpTypeArray) || type.is(spv::OpTypeRuntimeArray) ? flow_.definitionOf(type[2]) : type;
    }

    bool isUnformatted(uint32_t value) const {
        const Instruction type = imageTypeOf(value);
        return flow_.definitionOf(value).opcode() >= spv::OpFunctionParameter && type.is(spv::OpTypeImage) &&
               type[7] == 2 && type[3] != spv::DimSubpassData && type[8] == spv::ImageFormatUnknown;
    }

    uint32_t withFormat(uint32_t id, uint32_t format) {
        const Instruction type = flow_.definitionOf(id);
        if (type.is(spv::OpTypePointer))
            return writer_.internType(spv::OpTypePointer, {type[2], withFormat(type[3], format)});
        if (type.is(spv::OpTypeArray))
            return writer_.arrayType(withFormat(type[2], format), flow_.definitionOf(type[3])[3]);
        if (type.is(spv::OpTypeRuntimeArray)) return writer_.arrayType(withFormat(type[2], format), 0);
        if (ir::isExtendedFormat(format)) writer_.features.add(spv::CapabilityStorageImageExtendedFormats);
        return writer_.internType(spv::OpTypeImage, {type[2], type[3], type[4], type[5], type[6], type[7], format});
    }

    void declareCapabilities() {
        writer_.features.remove(spv::CapabilityStorageImageReadWithoutFormat);
        writer_.features.remove(spv::CapabilityStorageImageWriteWithoutFormat);
        const auto lacksFormat = [&](uint32_t image) { return isUnformatted(image) && !formatOf(image); };
        forEachInstruction(writer_.functions, [&](Instruction instruction) {
            if (ir::withoutSparse(instruction.opcode()) == spv::OpImageRead && lacksFormat(instruction[3]))
                writer_.features.add(spv::CapabilityStorageImageReadWithoutFormat);
            if (instruction.is(spv::OpImageWrite) && lacksFormat(instruction[1]))
                writer_.features.add(spv::CapabilityStorageImageWriteWithoutFormat);
        });
    }

    void retypeFunctions() {
        Instruction function;  // Until its parameters have been seen.
        std::vector<uint32_t> parameters;
        forEachInstruction(writer_.functions, [&](Instruction instruction) {
            const uint32_t id = instruction[2];
            if (formatOf(id) && flow_.definitionOf(id).words.data() == instruction.words.data())
                instruction.words[1] = withFormat(instruction[1], formats_[id]);
            if (instruction.is(spv::OpFunction)) function = instruction;
            if (instruction.is(spv::OpFunctionParameter) && parameters.size() < UINT8_MAX)
                parameters.push_back(instruction[1]);
            if (!instruction.is(spv::OpLabel) || function.words.size() != 5) return;
            function.words[4] = writer_.functionType(function[1], parameters);
            function = {};
            parameters.clear();
        });
    }

    ir::ModuleWriter& writer_;
    ValueFlow flow_;
    std::vector<uint32_t> formats_;  // By id.
};

}  // namespace

void settleImageFormats(Link& link, ir::ModuleWriter& writer) {
    const auto mayNeedFormat = [&](const Descriptor& descriptor) {
        const ir::Type texel = unformattedTexelOf(descriptor);
        const bool takesAtomics = texel.is(ir::TypeKind::Scalar) && !traitsOf(texel.scalarKind()).isFloat &&
                                  traitsOf(texel.scalarKind()).bytes == 4;
        return takesAtomics || (link.options.fixedImageFormats && texel.isNumeric());
    };
    if (std::none_of(link.descriptors.begin(), link.descriptors.end(), mayNeedFormat)) return;

    ImageRetyper retyper(writer);
    retyper.formatTargetsOfAtomics();
    for (const Descriptor& descriptor : link.descriptors) {
        const ir::Type texel = unformattedTexelOf(descriptor);
        if (!texel.isNumeric()) continue;
        LinkedVariable& image = *descriptor.resource;
        if (link.options.fixedImageFormats)
            retyper.giveFormat(image.id,
                               ir::derivedImageFormat(ir::plainEncodingOf(texel.scalarKind()), texel.columns()));
        image.imageFormat = retyper.formatOf(image.id);
        for (LinkedStage& stage : link.stages)
            if (image.emittedIn & maskOf(stage.stage)) stage.hash = ir::combine(stage.hash, image.imageFormat);
    }
    retyper.apply();
}

}  // namespace spvmix::mixer
