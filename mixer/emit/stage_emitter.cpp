#include "mixer/emit/stage_emitter.h"

#include "ir/fragment/stage_variables.h"

namespace spvmix::mixer {

uint32_t StageEmitter::construct(uint32_t type, std::span<const uint32_t> parts, uint32_t result) {
    if (!result) result = writer.newId();
    if (parts.empty()) {
        writer.functions.add(spv::OpCopyObject, type, result, writer.nullConstant(type));
    } else {
        writer.functions.addWithList(spv::OpCompositeConstruct, {type, result}, parts);
    }
    return result;
}

void StageEmitter::introduce(LinkedVariable& variable) {
    variable.emittedIn |= mask;
    variable.ordinal = variableCount_++;
    if (listsContents()) introduced.push(&variable);
    LinkedBuffer* buffer = variable.buffer;
    const Binding binding = buffer ? buffer->binding : variable.binding;
    addToHash(variable.type().hash() + ir::combine(uint64_t{binding.set} << 32 | binding.number,
                                                   uint64_t{variable.offset} << 1 | variable.declaration->rowMajor));
    if (variable.isPrecise || variable.declaration->isCoherent)
        addToHash(ir::combine(variable.ordinal, variable.isPrecise, variable.declaration->isCoherent));
    if (buffer) {
        if (!buffer->id) buffer->id = declare(*buffer);
        if (!(buffer->emittedIn & mask)) interface.push(buffer->id);
        buffer->emittedIn |= mask;
        variable.id = buffer->id;
        return;
    }
    if (variable.is(ir::VariableKind::SpecialisationConstant)) {
        const Scalar scalar = variable.type().scalarKind();
        const uint64_t bits = ir::numberToLane(scalar, variable.declaration->defaultValue[0]);
        addToHash(ir::combine(ir::hashBytes(variable.key), bits));
        if (variable.id) return;
        variable.id = writer.specialisationConstant(scalar, bits, binding.number);
        return writer.name(variable.id, variable.key);
    }
    if (variable.declaration->attachmentIndex) addToHash(variable.declaration->attachmentIndex);
    if (!variable.id) variable.id = declare(variable);
    interface.push(variable.id);
    if (variable.initialiser) initialised.push(&variable);
}

uint32_t StageEmitter::declare(const LinkedVariable& variable) {
    const uint32_t type = writer.type(variable.type());
    uint32_t id = 0;
    if (variable.is(ir::VariableKind::Resource)) {
        id = writer.variable(storageOfResource(variable.type()), type);
        bind(id, variable.binding);
        if (variable.type().is(ir::TypeKind::Resource) &&
            variable.type().traits().kind == ResourceKind::InputAttachment)
            writer.decorate(id, spv::DecorationInputAttachmentIndex, variable.declaration->attachmentIndex);
        if (variable.declaration->isCoherent) writer.decorate(id, spv::DecorationCoherent);
    } else if (const ir::Storage storage = ir::storageOfKind(variable.declaration->kind);
               storage != ir::Storage::Private || variable.type().is(ir::TypeKind::RayQuery)) {
        id = writer.variable(storage, type);
    } else {
        id = writer.variable(ir::Storage::Private, type, writer.nullConstant(type));
    }
    if (variable.isPrecise) link.preciseIds.push(id);
    writer.name(id, variable.key.empty() ? std::string_view(variable.declaration->name.text) : variable.key);
    return id;
}

uint32_t StageEmitter::declare(const LinkedBuffer& buffer) {
    ir::ArenaVector<uint32_t> members(link.arena, buffer.members.size());
    const uint32_t type = writer.newId();
    writer.name(type, buffer.name);
    writer.decorate(type, spv::DecorationBlock);
    for (const LinkedVariable* member : buffer.members) {
        const ir::Variable& declared = *member->declaration;
        members.push(writer.type(declared.layout.type));
        writer.memberName(type, member->member, member->key);
        writer.layOutMember(type, member->member, member->offset, declared.layout.type, declared.layout.matrixStride,
                            declared.rowMajor);
    }
    writer.declarations.addWithList(spv::OpTypeStruct, {type}, members.span());
    if (buffer.isShaderRecord) return writer.variable(ir::Storage::ShaderRecord, type);
    const uint32_t id = writer.variable(buffer.isPushConstant ? ir::Storage::PushConstant : ir::Storage::Uniform, type);
    if (!buffer.isPushConstant) bind(id, buffer.binding);
    return id;
}

void StageEmitter::bind(uint32_t id, Binding binding) {
    writer.decorate(id, spv::DecorationDescriptorSet, binding.set);
    writer.decorate(id, spv::DecorationBinding, binding.number);
}

}  // namespace spvmix::mixer
