// The texels of images, and the elements and counters of buffers.
#include <algorithm>

#include "frontend/emit/place_emitter.h"
#include "frontend/types/builtin_types.h"
#include "ir/codes.h"
#include "ir/types/image_formats.h"
#include "ir/types/sparse_opcodes.h"

namespace spvmix::frontend::emit {
namespace {

uint32_t componentsOf(uint32_t format) {
    const ir::ImageFormat* entry = ir::findImageFormat(format);
    return entry != nullptr ? entry->channels : 4;
}

}  // namespace

Value PlaceEmitter::texelOf(const Value& image) {
    Value texel(RValue(image.type().element(), pointerTo(image)));
    texel.form = Value::Form::Texel;
    texel.stored = image.stored;
    return texel;
}

RValue PlaceEmitter::loadImage(const Value& texel) {
    return op(spv::OpLoad, texel.stored, {texel.term.id});
}

RValue PlaceEmitter::loadResource(const Value& resource) {
    return loadImage(texelOf(resource));
}

RValue PlaceEmitter::imageRead(spv::Op opcode, const Type& type, Operands operands, const Value* status) {
    if (status == nullptr) return op(opcode, type, operands);
    const RValue both =
        op(ir::sparseTwinOf(opcode), Type::structure("residency", {{"code", uintType()}, {"texel", type}}), operands);
    store(*status, part(both, 0));
    return part(both, 1);
}

RValue PlaceEmitter::readTexel(const Value& texel, const Value* status) {
    const ir::ResourceTraits& traits = texel.stored.traits();
    std::vector<Operand> operands{loadImage(texel).id, texel.indices[0]};
    if (traits.kind == ResourceKind::Texture) {
        const auto bit = traits.isMultisampled ? spv::ImageOperandsSampleMask : spv::ImageOperandsLodMask;
        operands.insert(operands.end(),
                        {Operand::literal(bit), texel.indices.size() > 1 ? texel.indices[1] : integer(0)});
    }
    const Type type = Type::vector(texelScalar(texel.stored), 4);
    return convert(imageRead(traits.isWritable ? spv::OpImageRead : spv::OpImageFetch, type, operands, status),
                   texel.type());
}

void PlaceEmitter::writeTexel(const Value& texel, const RValue& value) {
    const Scalar scalar = texelScalar(texel.stored);
    const RValue padding = zero(Type::scalar(scalar));
    // Vulkan wants at least the format's components, and a parameter may be given an image of any format.
    const uint32_t components = texel.term.id.isValue() ? 4 : componentsOf(texel.stored.traits().format);
    const Type type = Type::vector(scalar, std::max(value.type.columns(), components));
    const RValue padded = assemble(type, std::array{value, padding, padding, padding});
    perform(spv::OpImageWrite, {loadImage(texel).id, texel.indices[0], padded.id});
}

Value PlaceEmitter::bufferElement(Value buffer, Operand index) {
    const Type type = buffer.type();
    buffer.indices.insert(buffer.indices.end(), {integer(0), index});
    buffer.stored = type.bufferElement();
    buffer.term.type = type.element();
    return buffer;
}

Value PlaceEmitter::bufferContent(Value buffer) {
    const Type type = buffer.type();
    buffer.indices.push_back(integer(0));
    buffer.stored = type.bufferElement();
    buffer.term.type = type.element();
    return buffer;
}

Value PlaceEmitter::counterOf(const Value& buffer) {
    if (buffer.term.id.isValue()) {
        addFault({std::string(ir::codes::kUnknownResource),
                  "a buffer that is returned, or assigned in a branch, has no counter"});
        return bufferElement(Value::placeAt(buffer.term.id, Storage::StorageBuffer, counterType()), integer(0));
    }
    const Type type =
        buffer.indices.empty() ? counterType() : Type::array(counterType(), typeOf(buffer.term.id).count());
    const Operand counters =
        symbol({.kind = ir::SymbolKind::Counter, .via = buffer.term.id.index, .type = type, .name = "counter"});
    Value counter = Value::placeAt(counters, Storage::StorageBuffer, type);
    if (!buffer.indices.empty()) counter = descend(std::move(counter), buffer.indices[0]);
    return bufferElement(std::move(counter), integer(0));
}

}  // namespace spvmix::frontend::emit
