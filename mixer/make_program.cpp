// The module and all of its reflection go into one arena, which the Program owns. Nothing in it points to a fragment,
// so a program that is kept does not keep replaced fragments alive.
#include "ir/reflection/requirements.h"
#include "ir/spirv/module_writer.h"
#include "mixer/parameters/host_places.h"
#include "mixer/stages/system_values.h"
#include "mixer/state/passes.h"

namespace spvmix::mixer {

namespace {

using ir::TypeKind;

BufferKind bufferKindOf(const ir::Variable& declared, const ir::ResourceTraits& traits) {
    if (traits.kind != ResourceKind::StorageBuffer) return BufferKind::None;
    // No name in source has a dot.
    if (declared.name.text.ends_with(".Counter") || declared.heap == ir::Heap::Counters) return BufferKind::Counter;
    constexpr std::array kByFlavour{BufferKind::Structured, BufferKind::ByteAddress, BufferKind::Append,
                                    BufferKind::Consume};
    return kByFlavour[static_cast<size_t>(traits.flavour)];
}

class Reflector {
public:
    Reflector(const Link& link, ir::Arena& storage) : link_(link), storage_(storage) {}

    Reflection reflect() {
        Reflection reflection;
        reflection.entryPoints = entryPoints();
        reflection.vertexInputs = varyings(link_.stages[indexOf(Stage::Vertex)].inputs);
        reflection.colourTargets = varyings(link_.stages[indexOf(Stage::Fragment)].outputs);

        const auto bufferCount =
            static_cast<size_t>(std::count_if(link_.descriptors.begin(), link_.descriptors.end(),
                                              [](const Descriptor& d) { return d.buffer != nullptr; }));
        ir::ArenaVector<ConstantBuffer> buffers(storage_, bufferCount);
        ir::ArenaVector<Resource> resources(storage_, link_.descriptors.size() - bufferCount);
        for (const Descriptor& descriptor : link_.descriptors) {
            if (descriptor.buffer) buffers.push(describe(*descriptor.buffer));
            if (descriptor.resource) resources.push(describeResource(*descriptor.resource));
        }
        reflection.constantBuffers = buffers.span();
        reflection.resources = resources.span();
        if (link_.pushConstants) reflection.pushConstants = storage_.make(describe(*link_.pushConstants));
        reflection.specialisationConstants = specialisationConstants();
        reflection.streamOutputs = streamOutputs();
        reflection.shaders = shaders();
        reflection.layout = link_.layout;
        return reflection;
    }

private:
    std::string_view keep(std::string_view text) { return storage_.copyOf(text); }

    std::span<const EntryPoint> entryPoints() {
        ir::ArenaVector<EntryPoint> entries(storage_, 2);
        for (const LinkedStage& stage : link_.stages) {
            if (!stage.exists) continue;
            for (const OtherEntry& other : stage.others) entries.push({stage.stage, keep(other.name), other.hash});
            EntryPoint& entry = entries.push({stage.stage, keep(stage.name), stage.hash});
            if (traitsOf(stage.stage).hasSharedMemory) entry.workgroupSize = stage.shape.threads;
            if (stage.stage == Stage::TessControl) entry.inputControlPoints = stage.shape.inputVertices;
            if (stage.stage == Stage::Geometry) entry.inputPrimitive = stage.shape.inputPrimitive;
        }
        return entries.span();
    }

    std::span<const Varying> varyings(std::span<const Port> ports) {
        ir::ArenaVector<Varying> described(storage_, ports.size());
        for (const Port& port : ports) {
            if (port.isBuiltIn()) continue;
            const ir::Type type = typeOf(port);
            described.push({normaliseSemantic(port.stream->semanticName, storage_), port.location,
                            describe(type, type, 0, false), port.stream->declaration->blendIndex});
        }
        return described.span();
    }

    // `laidOut` has the offsets and strides, but no longer knows a bool from a uint.
    ValueType describe(const ir::Type& logical, const ir::Type& laidOut, uint32_t matrixStride, bool rowMajor) {
        if (logical.isNumeric()) {
            const bool isMatrix = logical.is(TypeKind::Matrix);
            return {logical.scalarKind(), static_cast<uint8_t>(logical.rows()), static_cast<uint8_t>(logical.columns()),
                    isMatrix && rowMajor, isMatrix ? matrixStride : 0};
        }
        if (logical.is(TypeKind::Array)) {
            ValueType type = describe(logical.element(), laidOut.element(), matrixStride, rowMajor);
            ir::ArenaVector<ArrayDimension> dimensions(storage_, 1 + type.dimensions.size());
            dimensions.push({logical.count(), laidOut.stride()});
            dimensions.append(type.dimensions);
            type.dimensions = dimensions.span();
            return type;
        }
        if (!logical.is(TypeKind::Struct)) return {};
        const std::span<StructField> fields = storage_.array<StructField>(logical.fields().size());
        for (size_t i = 0; i < fields.size(); ++i) {
            const ir::Field& field = laidOut.fields()[i];
            fields[i] = {keep(field.name), field.offset, field.size,
                         describe(logical.fields()[i].type, field.type, field.matrixStride, field.rowMajor)};
        }
        return {.structName = keep(logical.structName()),
                .firstField = fields.data(),
                .fieldCount = static_cast<uint32_t>(fields.size())};
    }

    std::span<const Attribute> describe(const std::vector<ir::UserAttribute>& written) {
        const std::span<Attribute> attributes = storage_.array<Attribute>(written.size());
        for (size_t i = 0; i < attributes.size(); ++i) {
            ir::ArenaVector<std::string_view> arguments(storage_, written[i].arguments.size());
            for (const std::string& argument : written[i].arguments) arguments.push(keep(argument));
            attributes[i] = {keep(written[i].name), arguments.span()};
        }
        return attributes;
    }

    std::string_view logicalGroupOf(const LinkedVariable& parameter) {
        const ir::ParameterGroup* block = blockOf(parameter);
        return block ? keep(block->logicalGroup) : "";
    }

    ConstantBuffer describe(const LinkedBuffer& buffer) {
        ir::ArenaVector<BufferMember> members(storage_, buffer.members.size());
        for (const LinkedVariable* member : buffer.members) {
            const ir::Variable& declared = *member->declaration;
            members.push(
                {keep(member->key), keep(declared.name.text), logicalGroupOf(*member), member->offset,
                 declared.layout.size,
                 describe(declared.type, declared.layout.type, declared.layout.matrixStride, declared.rowMajor),
                 declared.isColour, storage_.copyOf<double>(declared.defaultValue), describe(declared.attributes)});
        }
        return {keep(buffer.name), buffer.binding.set, buffer.isPushConstant ? 0 : buffer.binding.number,
                buffer.size,       buffer.emittedIn,   members.span()};
    }

    Resource describeResource(const LinkedVariable& variable) {
        const ir::Variable& declared = *variable.declaration;
        Resource resource{keep(variable.key), keep(declared.name.text), keep(groupIn(link_, variable)),
                          logicalGroupOf(variable)};
        const ir::Type* type = &declared.type;
        ir::Type element;
        if (type->is(TypeKind::Array)) {
            resource.count = type->count();
            element = type->element();
            type = &element;
        }
        const ir::ResourceTraits& traits = type->traits();
        resource.kind = traits.kind;
        resource.bufferKind = bufferKindOf(declared, traits);
        resource.shape = traits.shape;
        resource.isLayered = traits.isLayered;
        resource.isMultisampled = traits.isMultisampled;
        resource.isComparison = traits.isComparison || variable.compares;
        resource.isWritable = traits.isWritable;
        resource.format = traits.format ? traits.format : variable.imageFormat;
        const ir::Type content = type->element();
        if (traits.kind == ResourceKind::StorageBuffer || traits.kind == ResourceKind::ConstantBuffer) {
            const uint32_t matrixStride =
                content.is(TypeKind::Matrix) ? ir::layOut(content, ir::rulesOf(traits)).matrixStride : 0;
            resource.element = describe(content, type->bufferElement(), matrixStride, false);
            resource.stride = type->stride();
        } else {
            resource.element = describe(content, content, 0, false);
            // A device reads texels in 32 bits, whatever the source makes of them.
            if (traitsOf(resource.element.scalar).bytes == 2)
                resource.element.scalar = ir::resized(resource.element.scalar, 4);
        }
        resource.attachmentIndex = declared.attachmentIndex;
        resource.set = variable.binding.set;
        resource.binding = variable.binding.number;
        resource.stages = variable.emittedIn;
        if (declared.samplerState) resource.samplerState = storage_.make(*declared.samplerState);
        resource.attributes = describe(declared.attributes);
        return resource;
    }

    std::span<const SpecialisationConstant> specialisationConstants() {
        ir::ArenaVector<SpecialisationConstant> described(storage_, link_.specialisationConstants.size());
        for (const LinkedVariable* constant : link_.specialisationConstants) {
            const ir::Variable& declared = *constant->declaration;
            described.push({keep(constant->key), keep(declared.name.text), constant->binding.number,
                            declared.type.scalarKind(), declared.defaultValue[0], constant->emittedIn});
        }
        return described.span();
    }

    std::span<const StreamOutput> streamOutputs() {
        ir::ArenaVector<StreamOutput> described(storage_, link_.streamOutputs.size());
        for (const StreamOutput& output : link_.streamOutputs) described.push(output).semantic = keep(output.semantic);
        return described.span();
    }

    std::span<const ShaderInfo> shaders() {
        ir::ArenaVector<ShaderInfo> described(storage_, 0);
        ir::HashTable<bool> isListed(link_.arena, 4);
        for (const NodeMixin* entry : link_.entries) {
            const ir::Fragment& fragment = *entry->fragment;
            if (fragment.attributes.empty() || std::exchange(isListed[fragment.self().name.hash], true)) continue;
            described.push({keep(fragment.self().name.text), describe(fragment.attributes)});
        }
        return described.span();
    }

    const Link& link_;
    ir::Arena& storage_;
};

// Only a guess: the arena grows if it is short.
size_t reflectionBytes(const Link& link) {
    constexpr size_t kFixedBytes = 2048, kTextBytes = 96;
    size_t bytes = kFixedBytes;
    for (const Descriptor& descriptor : link.descriptors) {
        bytes += sizeof(Resource) + kTextBytes;
        if (descriptor.buffer) bytes += descriptor.buffer->members.size() * (sizeof(BufferMember) + kTextBytes);
    }
    return bytes;
}

struct ProgramStorage {
    ProgramStorage(size_t bytes, std::shared_ptr<const PassInfo> shared) : arena(bytes), pass(std::move(shared)) {}

    ir::Arena arena;
    std::shared_ptr<const PassInfo> pass;
};

}  // namespace

Program makeProgram(const Link& link, const ir::ModuleWriter& writer) {
    const size_t wordCount = writer.wordCount();
    auto storage =
        std::make_shared<ProgramStorage>(wordCount * sizeof(uint32_t) + reflectionBytes(link), link.composition.pass);
    auto* words = storage->arena.uninitialised<uint32_t>(wordCount);
    writer.write(words);
    Reflection reflection = Reflector(link, storage->arena).reflect();
    reflection.pass = storage->pass.get();
    ir::addRequirements({words, wordCount}, reflection, storage->arena);
    return {{words, wordCount}, reflection, std::move(storage)};
}

}  // namespace spvmix::mixer
