// The order of every value in a fragment's tables. One description serves both directions: an archive is called with
// the fields, and either writes them or fills them in. A change here needs a new `kVersion`.
#pragma once

#include <concepts>

#include "ir/storage/fragment_file/format.h"

namespace spvmix::ir::fragment_file {

/// The last value of each enumeration, for the reader to check against.
constexpr auto lastOf(Scalar) {
    return Scalar::Double;
}
constexpr auto lastOf(BufferLayout) {
    return BufferLayout::Scalar;
}
constexpr auto lastOf(TypeKind) {
    return TypeKind::Function;
}
constexpr auto lastOf(StreamsKind) {
    return StreamsKind::Constants;
}
constexpr auto lastOf(Storage) {
    return Storage::Output;
}
constexpr auto lastOf(BufferFlavour) {
    return BufferFlavour::Consume;
}
constexpr auto lastOf(ResourceKind) {
    return ResourceKind::StorageBuffer;
}
constexpr auto lastOf(TextureShape) {
    return TextureShape::Cube;
}
constexpr auto lastOf(Primitive) {
    return Primitive::TrianglesWithAdjacency;
}
constexpr auto lastOf(Severity) {
    return Severity::Warning;
}
constexpr auto lastOf(SystemValue) {
    return SystemValue::PointSize;
}
constexpr auto lastOf(GenericKind) {
    return GenericKind::Semantic;
}
constexpr auto lastOf(VariableKind) {
    return VariableKind::GroupShared;
}
constexpr auto lastOf(Direction) {
    return Direction::InOut;
}
constexpr auto lastOf(ParameterRole) {
    return ParameterRole::OutputStream;
}
constexpr auto lastOf(SymbolKind) {
    return SymbolKind::ForeachElement;
}
constexpr auto lastOf(Access) {
    return Access::MayCall;
}
constexpr auto lastOf(GlobalKind) {
    return GlobalKind::SourceFile;
}
constexpr auto lastOf(StepKind) {
    return StepKind::EmitVertex;
}

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

void transfer(auto& a, Is<Range> auto& v) {
    a(v.first, v.count);
}
void transfer(auto& a, Is<Location> auto& v) {
    a(v.line, v.column, v.length, v.file);
}
void transfer(auto& a, Is<SourceLocation> auto& v) {
    a(v.file, v.line, v.column, v.length, v.lineText);
}
void transfer(auto& a, Is<Note> auto& v) {
    a(v.message, v.location);
}
void transfer(auto& a, Is<Diagnostic> auto& v) {
    a(v.severity, v.code, v.message, v.location, v.notes);
}
void transfer(auto& a, Is<ResourceTraits> auto& v) {
    a(v.kind, v.shape, v.flavour, v.isLayered, v.isMultisampled, v.isComparison, v.isWritable, v.format);
}
void transfer(auto& a, Is<Field> auto& v) {
    a(v.name, v.type, v.rowMajor, v.offset, v.size, v.matrixStride);
}
void transfer(auto& a, Is<Constant> auto& v) {
    a(v.type, v.lanes);
}
void transfer(auto& a, Is<Layout> auto& v) {
    a(v.type, v.size, v.extent, v.alignment, v.matrixStride);
}
void transfer(auto& a, Is<Semantic> auto& v) {
    a(v.systemValue, v.index, v.identity);
}
void transfer(auto& a, Is<SamplerState> auto& v) {
    a(v.filter, v.address, v.comparison, v.maxAnisotropy, v.mipLodBias, v.minLod, v.maxLod, v.borderColour);
}
void transfer(auto& a, Is<GenericParameter> auto& v) {
    a(v.name, v.kind, v.type);
}
void transfer(auto& a, Is<LinkName> auto& v) {
    a(v.literal, v.parameter);
}
void transfer(auto& a, Is<UserAttribute> auto& v) {
    a(v.name, v.arguments);
}
void transfer(auto& a, Is<RequestedBinding> auto& v) {
    a(v.set, v.binding);
}
void transfer(auto& a, Is<MacroRead> auto& v) {
    a(v.name, v.value);
}
void transfer(auto& a, Is<Dependency> auto& v) {
    a(v.shader, v.interfaceHash);
}
void transfer(auto& a, Is<SourceFile> auto& v) {
    a(v.path, v.text);
}
void transfer(auto& a, Is<Parameter> auto& v) {
    a(v.type, v.direction, v.role, v.primitive, v.stream, v.location);
}
void transfer(auto& a, Is<StageAttributes> auto& v) {
    a(v.threads, v.maxVertexCount, v.instances, v.outputControlPoints, v.domain, v.partitioning, v.topology,
      v.earlyDepthStencil, v.patchConstantFunction);
}
void transfer(auto& a, Is<Method> auto& v) {
    a(v.signature, v.chainOwner, v.function, v.isStage, v.isClone);
}
void transfer(auto& a, Is<Use> auto& v) {
    a(v.access, v.target);
}
void transfer(auto& a, Is<Region> auto& v) {
    a(v.steps, v.symbols, v.uses, v.locals, v.slot);
}
void transfer(auto& a, Is<DeferredError> auto& v) {
    a(v.code, v.message, v.location);
}
void transfer(auto& a, Is<StageRestriction> auto& v) {
    a(v.allowed, v.operation, v.location);
}

void transfer(auto& a, Is<ShaderRef> auto& v) {
    a.begin(Record::Class);
    a(v.name, v.arguments, v.linkArguments, v.compileKey);
}

void transfer(auto& a, Is<ParameterGroup> auto& v) {
    a.begin(Record::Block);
    a(v.name, v.logicalGroup, v.isResourceGroup, v.isPushConstant, v.requested, v.variables, v.location);
}

void transfer(auto& a, Is<Variable> auto& v) {
    a.begin(Record::Variable);
    a(v.name, v.kind, v.isStage, v.type, v.block, v.location, v.key, v.attributes);
    a(v.layout, v.rowMajor, v.isColour, v.packOffset, v.defaultValue);
    a(v.requested, v.samplerState, v.counter);
    a(v.semanticName, v.semantic, v.interpolation, v.isParameter, v.initialiser);
}

void transfer(auto& a, Is<Slot> auto& v) {
    a.begin(Record::Slot);
    a(v.name, v.type, v.isArray, v.isStage, v.isRootAlias, v.location);
}

void transfer(auto& a, Is<MethodDetails> auto& v) {
    a.begin(Record::Method);
    a(v.name, v.result, v.resultStream, v.parameters, v.attributes, v.location);
}

void transfer(auto& a, Is<Global> auto& v) {
    a.begin(Record::Global);
    a(v.kind, v.file, v.value);
}

void transfer(auto& a, Is<Symbol> auto& v) {
    a.begin(Record::Symbol);
    a(v.name, v.kind, v.isStage, v.isInCode, v.via, v.owner, v.index, v.member, v.arguments, v.type, v.location);
}

/// The ids of a late step are in the code, as the operands of a call.
void transfer(auto& a, Is<Step> auto& v) {
    a(v.kind, v.words);
    if (v.kind == StepKind::Copy) return a(v.relocations);
    if (v.kind == StepKind::Foreach) return a(v.a);
    a(v.from, v.to, v.isScalarA, v.isScalarB, v.opcode);
}

void transfer(auto& a, Is<Function> auto& v) {
    a.begin(Record::Function);
    a(v.name, v.localCount, v.globals, v.symbolArguments, v.uses, v.steps, v.regions, v.restrictions);
    a(v.nonUniformIds, v.preciseIds, v.features.bits, v.dependsOnStage, v.hash, v.faults);
    a.positions(v.relocations);
    a(v.symbols);
}

void transfer(auto& a, Is<Placement> auto& v) {
    a.begin(Record::Placement);
    a(v.firstLocal, v.others);
}

void transfer(auto& a, Is<Fragment> auto& v) {
    a.begin(Record::Shader);
    a(v.generics, v.bases, v.fullImports, v.declaresStruct, v.layout, v.methods, v.attributes, v.location, v.files,
      v.warnings);
    a(v.interfaceHash, v.dependencies, v.macros, v.macrosAsked);
    a(v.classes, v.blocks, v.variables, v.slots, v.methodDetails, v.globals, v.functions);
}

}  // namespace spvmix::ir::fragment_file
