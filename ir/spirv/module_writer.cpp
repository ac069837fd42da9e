#include "ir/spirv/module_writer.h"

#include <bit>

#include "ir/types/image_formats.h"

namespace spvmix::ir {

namespace {

constexpr uint32_t kVersion = 0x00010400;
constexpr size_t kHeaderWords = 5;
constexpr size_t kMemoryModelWords = 3;

Hash hashWords(Hash seed, std::span<const uint32_t> words) {
    for (const uint32_t word : words) seed = combine(seed, word);
    return seed;
}

spv::Dim dimensionOf(TextureShape shape) {
    switch (shape) {
        case TextureShape::Line: return spv::Dim1D;
        case TextureShape::Plane: return spv::Dim2D;
        case TextureShape::Volume: return spv::Dim3D;
        case TextureShape::Cube: return spv::DimCube;
        case TextureShape::None: break;
    }
    return spv::DimBuffer;
}

bool holdsMatrices(const Type& type) {
    return type.is(TypeKind::Array) ? holdsMatrices(type.element()) : type.isNativeMatrix();
}

template <class Visit>
void forEachFeature(Features features, Visit visit) {
    for (uint64_t rest = features.bits; rest; rest &= rest - 1) visit(kFeatures[std::countr_zero(rest)]);
}

}  // namespace

spv::StorageClass storageClassOf(Storage storage) {
    switch (storage) {
        case Storage::Private: return spv::StorageClassPrivate;
        case Storage::Workgroup: return spv::StorageClassWorkgroup;
        case Storage::Uniform: return spv::StorageClassUniform;
        case Storage::PushConstant: return spv::StorageClassPushConstant;
        case Storage::StorageBuffer: return spv::StorageClassStorageBuffer;
        case Storage::UniformConstant: return spv::StorageClassUniformConstant;
        case Storage::PhysicalBuffer: return spv::StorageClassPhysicalStorageBuffer;
        case Storage::Image: return spv::StorageClassImage;
        case Storage::Input: return spv::StorageClassInput;
        case Storage::Output: return spv::StorageClassOutput;
        case Storage::TaskPayload: return spv::StorageClassTaskPayloadWorkgroupEXT;
        case Storage::RayPayload: return spv::StorageClassRayPayloadKHR;
        case Storage::IncomingRayPayload: return spv::StorageClassIncomingRayPayloadKHR;
        case Storage::CallableData: return spv::StorageClassCallableDataKHR;
        case Storage::IncomingCallableData: return spv::StorageClassIncomingCallableDataKHR;
        case Storage::HitAttribute: return spv::StorageClassHitAttributeKHR;
        case Storage::ShaderRecord: return spv::StorageClassShaderRecordBufferKHR;
        case Storage::None:
        case Storage::Function: break;
    }
    return spv::StorageClassFunction;
}

// The capacities hold a large material; memory that is never touched costs nothing.
ModuleWriter::ModuleWriter(Arena& arena)
    : capabilities(arena),
      extensions(arena),
      imports(arena),
      entryPoints(arena, 512),
      executionModes(arena, 64),
      sources(arena),
      names(arena, 8192),
      annotations(arena, 4096),
      declarations(arena, 4096),
      functions(arena, 32768),
      arena_(arena),
      ids_(arena, 1024) {
    features.add(spv::CapabilityShader);
}

uint32_t ModuleWriter::internType(spv::Op opcode, std::initializer_list<uint32_t> first,
                                  std::span<const uint32_t> rest) {
    uint32_t& id = ids_[hashWords(hashWords(combine(0, opcode), first), rest)];
    if (id) return id;
    id = newId();
    declarations.push(static_cast<uint32_t>(2 + first.size() + rest.size()) << spv::WordCountShift | opcode);
    declarations.push(id);
    declarations.append(first);
    declarations.append(rest);
    return id;
}

uint32_t ModuleWriter::internConstant(spv::Op opcode, uint32_t type, std::span<const uint32_t> operands) {
    uint32_t& id = ids_[hashWords(combine(opcode, type), operands)];
    if (id) return id;
    id = newId();
    declarations.addWithList(opcode, {type, id}, operands);
    return id;
}

uint32_t ModuleWriter::declareNumeric(const Type& numeric) {
    const Scalar scalar = numeric.scalarKind();
    const ScalarTraits& traits = traitsOf(scalar);
    const uint32_t part = numeric.kind() > TypeKind::Scalar ? type(numeric.element()) : 0;
    uint32_t& id = numericTypes_[numericIndex(numeric)];
    if (numeric.is(TypeKind::Matrix) && !numeric.isNativeMatrix()) return id = arrayType(part, numeric.rows());

    id = newId();
    if (numeric.is(TypeKind::Void)) {
        declarations.add(spv::OpTypeVoid, id);
    } else if (numeric.is(TypeKind::Matrix)) {
        declarations.add(spv::OpTypeMatrix, id, part, numeric.rows());
    } else if (numeric.is(TypeKind::Vector)) {
        declarations.add(spv::OpTypeVector, id, part, numeric.columns());
    } else if (traits.isFloat) {
        if (traits.bytes != 4) features.add(traits.bytes == 8 ? spv::CapabilityFloat64 : spv::CapabilityFloat16);
        declarations.add(spv::OpTypeFloat, id, 8 * traits.bytes);
    } else if (scalar == Scalar::Bool) {
        declarations.add(spv::OpTypeBool, id);
    } else {
        if (traits.bytes != 4) features.add(traits.bytes == 8 ? spv::CapabilityInt64 : spv::CapabilityInt16);
        declarations.add(spv::OpTypeInt, id, 8 * traits.bytes, traits.isSigned);
    }
    return id;
}

uint32_t ModuleWriter::pointerType(Storage storage, uint32_t pointee) {
    // A fragment's module has no entry point to bring these.
    if (storage == Storage::TaskPayload) requireCapability(spv::CapabilityMeshShadingEXT, "SPV_EXT_mesh_shader");
    if (storage > Storage::TaskPayload) features.add(spv::CapabilityRayTracingKHR);
    return internType(spv::OpTypePointer, {storageClassOf(storage), pointee});
}

uint32_t ModuleWriter::arrayType(uint32_t element, uint32_t count, uint32_t stride) {
    if (count == 0) {
        features.add(spv::CapabilityRuntimeDescriptorArray);
        return internType(spv::OpTypeRuntimeArray, {element});
    }
    const uint32_t length = intConstant(count);
    uint32_t& id = ids_[combine(spv::OpTypeArray, element, count, stride)];
    if (id) return id;
    id = newId();
    declarations.add(spv::OpTypeArray, id, element, length);
    if (stride) decorate(id, spv::DecorationArrayStride, stride);
    return id;
}

uint32_t ModuleWriter::functionType(uint32_t result, std::span<const uint32_t> parameters) {
    return internType(spv::OpTypeFunction, {result}, parameters);
}

uint32_t ModuleWriter::compositeType(const Type& composite) {
    switch (composite.kind()) {
        case TypeKind::Streams: return streamTypes[static_cast<size_t>(composite.streamsKind())];
        case TypeKind::Pointer: return pointerType(composite.storage(), type(composite.element()));
        case TypeKind::Array: return arrayType(type(composite.element()), composite.count(), composite.stride());
        case TypeKind::SampledImage: return internType(spv::OpTypeSampledImage, {type(composite.element())});
        case TypeKind::RayQuery:
            features.add(spv::CapabilityRayQueryKHR);
            return internType(spv::OpTypeRayQueryKHR, {});
        case TypeKind::Function: {
            ArenaVector<uint32_t> parameters(arena_, composite.parameters().size());
            const uint32_t result = type(composite.element());
            for (const Type& parameter : composite.parameters()) parameters.push(type(parameter));
            return functionType(result, parameters.span());
        }
        default: break;
    }
    if (const uint32_t known = ids_.find(composite.spirvHash())) return known;
    const uint32_t id = composite.is(TypeKind::Struct) ? declareStruct(composite) : declareResource(composite);
    return ids_[composite.spirvHash()] = id;
}

uint32_t ModuleWriter::declareStruct(const Type& structure) {
    ArenaVector<uint32_t> members(arena_, structure.fields().size());
    for (const Field& field : structure.fields()) members.push(type(field.type));
    // A struct without members is valid, but Mesa can fail to make a pipeline that passes one.
    if (members.empty() && !structure.isLaidOut()) members.push(type(Type::scalar(Scalar::Float)));
    const uint32_t id = newId();
    declarations.addWithList(spv::OpTypeStruct, {id}, members.span());
    name(id, structure.structName());
    uint32_t member = 0;
    for (const Field& field : structure.fields()) {
        memberName(id, member, field.name);
        if (structure.isLaidOut())
            layOutMember(id, member, field.offset, field.type, field.matrixStride, field.rowMajor);
        ++member;
    }
    return id;
}

void ModuleWriter::layOutMember(uint32_t id, uint32_t member, uint32_t offset, const Type& laidOut,
                                uint32_t matrixStride, bool rowMajor) {
    annotations.add(spv::OpMemberDecorate, id, member, spv::DecorationOffset, offset);
    if (!matrixStride || !holdsMatrices(laidOut)) return;
    // HLSL's rows are SPIR-V's columns, so the two words swap.
    annotations.add(spv::OpMemberDecorate, id, member, rowMajor ? spv::DecorationColMajor : spv::DecorationRowMajor);
    annotations.add(spv::OpMemberDecorate, id, member, spv::DecorationMatrixStride, matrixStride);
}

uint32_t ModuleWriter::declareResource(const Type& resource) {
    switch (resource.traits().kind) {
        case ResourceKind::Sampler: return internType(spv::OpTypeSampler, {});
        case ResourceKind::StorageBuffer: return declareStorageBuffer(resource);
        case ResourceKind::ConstantBuffer: return declareConstantBuffer(resource);
        case ResourceKind::AccelerationStructure:
            if (!features.has(spv::CapabilityRayTracingKHR)) features.add(spv::CapabilityRayQueryKHR);
            return internType(spv::OpTypeAccelerationStructureKHR, {});
        default: return declareImage(resource);
    }
}

uint32_t ModuleWriter::declareImage(const Type& image) {
    const ResourceTraits& traits = image.traits();
    const bool isStorage = traits.kind == ResourceKind::Image || traits.kind == ResourceKind::StorageTexelBuffer;
    const bool isAttachment = traits.kind == ResourceKind::InputAttachment;
    const spv::Dim dimension = isAttachment ? spv::DimSubpassData : dimensionOf(traits.shape);
    if (isAttachment) features.add(spv::CapabilityInputAttachment);
    if (dimension == spv::Dim1D) features.add(isStorage ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
    if (dimension == spv::DimBuffer)
        features.add(isStorage ? spv::CapabilityImageBuffer : spv::CapabilitySampledBuffer);
    if (dimension == spv::DimCube && traits.isLayered)
        features.add(isStorage ? spv::CapabilityImageCubeArray : spv::CapabilitySampledCubeArray);
    if (isExtendedFormat(traits.format)) features.add(spv::CapabilityStorageImageExtendedFormats);

    const Scalar scalar = image.element().scalarKind();
    if (traitsOf(scalar).bytes == 8) features.add(spv::CapabilityInt64ImageEXT);
    const uint32_t texel = type(Type::scalar(traitsOf(scalar).bytes == 8 ? scalar : resized(scalar, 4)));
    constexpr uint32_t kNotDepth = 0;  // Vulkan ignores it, and takes comparison from the instruction.
    return internType(spv::OpTypeImage, {texel, dimension, kNotDepth, traits.isLayered, traits.isMultisampled,
                                         isStorage || isAttachment ? 2U : 1U, traits.format});
}

uint32_t ModuleWriter::declareStorageBuffer(const Type& buffer) {
    const uint32_t element = type(buffer.bufferElement());
    const uint32_t elements = newId();
    const uint32_t id = newId();
    declarations.add(spv::OpTypeRuntimeArray, elements, element);
    declarations.add(spv::OpTypeStruct, id, elements);
    decorate(elements, spv::DecorationArrayStride, buffer.stride());
    decorate(id, spv::DecorationBlock);
    const bool mayBeMatrix = buffer.element().is(TypeKind::Matrix) || buffer.element().is(TypeKind::Array);
    layOutMember(id, 0, 0, buffer.bufferElement(),
                 mayBeMatrix ? layOut(buffer.element(), rulesOf(buffer.traits())).matrixStride : 0, false);
    if (!buffer.traits().isWritable) annotations.add(spv::OpMemberDecorate, id, 0, spv::DecorationNonWritable);
    return id;
}

uint32_t ModuleWriter::declareConstantBuffer(const Type& buffer) {
    const uint32_t content = type(buffer.bufferElement());
    const uint32_t id = newId();
    declarations.add(spv::OpTypeStruct, id, content);
    decorate(id, spv::DecorationBlock);
    layOutMember(id, 0, 0, buffer.bufferElement(), 0, false);
    return id;
}

uint32_t ModuleWriter::specialisationConstant(Scalar scalar, uint64_t bits, uint32_t number) {
    const uint32_t typeId = type(Type::scalar(scalar));
    const uint32_t id = newId();
    const std::array words{static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
    if (scalar == Scalar::Bool) {
        declarations.add(bits ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse, typeId, id);
    } else {
        declarations.addWithList(spv::OpSpecConstant, {typeId, id},
                                 std::span(words).first((traitsOf(scalar).bytes + 3) / 4));
    }
    decorate(id, spv::DecorationSpecId, number);
    return id;
}

uint32_t ModuleWriter::scalarConstant(Scalar scalar, uint64_t bits) {
    const uint32_t typeId = type(Type::scalar(scalar));
    if (scalar == Scalar::Bool) return internConstant(bits ? spv::OpConstantTrue : spv::OpConstantFalse, typeId);
    // SPIR-V wants the sign in the rest of the word.
    if (scalar == Scalar::Int16) bits = static_cast<uint64_t>(signExtended(scalar, bits));
    const std::array words{static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
    return internConstant(spv::OpConstant, typeId, std::span(words).first((traitsOf(scalar).bytes + 3) / 4));
}

uint32_t ModuleWriter::nullConstant(uint32_t type) {
    return internConstant(spv::OpConstantNull, type);
}

uint32_t ModuleWriter::constant(const Type& valueType, std::span<const uint64_t> lanes) {
    if (valueType.is(TypeKind::Scalar)) return scalarConstant(valueType.scalarKind(), lanes.empty() ? 0 : lanes[0]);
    const uint32_t typeId = type(valueType);
    if (std::all_of(lanes.begin(), lanes.end(), [](uint64_t lane) { return lane == 0; })) return nullConstant(typeId);

    const uint32_t count = valueType.count();
    uint32_t* parts = arena_.uninitialised<uint32_t>(count);
    const bool isStruct = valueType.is(TypeKind::Struct);
    const Type element = isStruct ? Type() : valueType.element();
    for (uint32_t i = 0; i < count; ++i) {
        const Type& part = isStruct ? valueType.fields()[i].type : element;
        parts[i] = constant(part, lanes.first(part.scalarCount()));
        lanes = lanes.subspan(part.scalarCount());
    }
    return internConstant(spv::OpConstantComposite, typeId, {parts, count});
}

void ModuleWriter::requireCapability(spv::Capability capability, std::string_view extension) {
    if (std::exchange(ids_[combine(spv::OpCapability, capability)], 1) != 0) return;
    capabilities.add(spv::OpCapability, capability);
    if (!extension.empty()) extensions.addWithText(spv::OpExtension, {}, extension);
}

uint32_t ModuleWriter::glslImport() {
    if (!glslImport_) {
        glslImport_ = newId();
        imports.addWithText(spv::OpExtInstImport, {glslImport_}, "GLSL.std.450");
    }
    return glslImport_;
}

uint32_t ModuleWriter::sourceFile(const SourceFile& file) {
    uint32_t& id = ids_[combine(spv::OpString, hashBytes(file.path))];
    if (id) return id;
    id = newId();
    sources.addWithText(spv::OpString, {id}, file.path);

    constexpr size_t kBytesPerInstruction = (Section::kMaxWords - 8) * 4;
    constexpr uint32_t kShaderModel = 500;
    std::string_view rest = file.text;
    for (bool isFirst = true; !rest.empty(); isFirst = false) {
        size_t length = std::min(rest.size(), kBytesPerInstruction);
        // Not inside a character, which has four bytes at most.
        for (int back = 0; back < 3 && length < rest.size() && (rest[length] & 0xC0) == 0x80; ++back) --length;
        if (isFirst) {
            sources.addWithText(spv::OpSource, {spv::SourceLanguageHLSL, kShaderModel, id}, rest.substr(0, length));
        } else {
            sources.addWithText(spv::OpSourceContinued, {}, rest.substr(0, length));
        }
        rest.remove_prefix(length);
    }
    return id;
}

uint32_t ModuleWriter::declareGlobal(const Global& global, const Declarations& owner) {
    if (global.kind == GlobalKind::GlslImport) return glslImport();
    if (global.kind == GlobalKind::SourceFile) return sourceFile(owner.files[global.file]);
    const uint32_t id = global.kind == GlobalKind::Type ? type(global.value.type) : constant(global.value);
    if (!global.value.type.dependsOnStage()) ids_[global.hash] = id;
    return id;
}

uint32_t ModuleWriter::variable(Storage storage, uint32_t pointee, uint32_t initialiser) {
    const uint32_t pointer = pointerType(storage, pointee);
    const uint32_t id = newId();
    if (initialiser) {
        declarations.add(spv::OpVariable, pointer, id, storageClassOf(storage), initialiser);
    } else {
        declarations.add(spv::OpVariable, pointer, id, storageClassOf(storage));
    }
    return id;
}

size_t ModuleWriter::wordCount() const {
    size_t count = kHeaderWords + kMemoryModelWords;
    forEachFeature(features, [&](const Feature& feature) {
        count += 2 + (feature.extension.empty() ? 0 : 2 + feature.extension.size() / 4);
    });
    for (const Section* section : {&capabilities, &extensions, &imports, &entryPoints, &executionModes, &sources,
                                   &names, &annotations, &declarations, &functions})
        count += section->size();
    return count;
}

void ModuleWriter::write(uint32_t* out) const {
    Section head(arena_, 128);
    head.append(std::array<uint32_t, kHeaderWords>{spv::MagicNumber, kVersion, 0, bound_, 0});
    forEachFeature(features, [&](const Feature& feature) { head.add(spv::OpCapability, feature.capability); });
    head.append(capabilities.span());
    forEachFeature(features, [&](const Feature& feature) {
        if (!feature.extension.empty()) head.addWithText(spv::OpExtension, {}, feature.extension);
    });
    head.append(extensions.span());
    head.append(imports.span());
    head.add(spv::OpMemoryModel,
             features.has(spv::CapabilityPhysicalStorageBufferAddresses) ? spv::AddressingModelPhysicalStorageBuffer64
                                                                         : spv::AddressingModelLogical,
             spv::MemoryModelGLSL450);

    out = std::copy(head.begin(), head.end(), out);
    for (const Section* section :
         {&entryPoints, &executionModes, &sources, &names, &annotations, &declarations, &functions})
        out = std::copy(section->begin(), section->end(), out);
}

}  // namespace spvmix::ir
