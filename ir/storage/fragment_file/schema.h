// The order of every value in a fragment's tables. One description serves both directions: an archive is called with
// the fields, and either writes them or fills them in.
//
// Each struct is a record with a length, so a new field is one line at the end of its `transfer`. Older files leave
// it at its default, which must mean what they meant. Older readers skip it:
//
//     a(v.hint);                             if they may ignore it
//     a.required("coherent", v.isCoherent);  if they must refuse a file in which it is not zero or empty
//
// Any other change needs a new `kVersion`.
#pragma once

#include "ir/storage/encoding/required_fields.h"
#include "ir/storage/fragment_file/format.h"

namespace spvmix::ir::fragment_file {

using storage::Is;

/// These are small and many, so they have no length, and can never get another field.
template <class T>
concept FixedSize = Is<T, Range> || Is<T, Location> || Is<T, Use>;

void transfer(auto& a, Is<Range> auto& v) {
    a(v.first, v.count);
}
void transfer(auto& a, Is<Location> auto& v) {
    a(v.line, v.column, v.length, v.file);
}
void transfer(auto& a, Is<SourceLocation> auto& v) {
    a(v.file, v.line, v.column, v.length, v.lineText);
}
void transfer(auto& a, Is<SourceRange> auto& v) {
    a(v.line, v.column, v.endLine, v.endColumn);
}
void transfer(auto& a, Is<Note> auto& v) {
    a(v.message, v.location);
}
void transfer(auto& a, Is<Diagnostic> auto& v) {
    a(v.severity, v.code, v.message, v.location, v.notes);
    a(v.range, v.subject, v.suggestion);
}
void transfer(auto& a, Is<ResourceTraits> auto& v) {
    a(v.kind, v.shape, v.flavour, v.isLayered, v.isMultisampled, v.isComparison, v.isWritable, v.format);
    a.required("packed-vectors", v.packsVectors);
    a.required("packed-scalars", v.packsScalars);
    a.required("constant-buffer-layout", v.layout);
}
void transfer(auto& a, Is<Field> auto& v) {
    a(v.name, v.type, v.rowMajor, v.offset, v.size, v.matrixStride);
    a.required("field-offsets", v.requestedOffset);
}
void transfer(auto& a, Is<Constant> auto& v) {
    a(v.type, v.lanes);
}
void transfer(auto& a, Is<Layout> auto& v) {
    a(v.type);
    a.chargeForWalk();
    a(v.size, v.extent, v.alignment, v.matrixStride);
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
    a.required("set-zero", v.namesSetZero);
    a.required("shared-bindings", v.isShared);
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
void transfer(auto& a, Is<StreamOutputEntry> auto& v) {
    a(v.semantic, v.buffer, v.firstComponent, v.componentCount);
}
void transfer(auto& a, Is<StageAttributes> auto& v) {
    a(v.threads, v.maxVertexCount, v.instances, v.outputControlPoints, v.domain, v.partitioning, v.topology,
      v.earlyDepthStencil, v.patchConstantFunction, v.hasSquareQuads);
    a.required("stream-output", v.streamOutput);
}
void transfer(auto& a, Is<Method> auto& v) {
    a(v.signature, v.chainOwner, v.function, v.isStage, v.isClone);
    a(v.isOverride);
    a.required("late-chains", v.chainSearchBases);
}
void transfer(auto& a, Is<DeclaredEntryPoint> auto& v) {
    a(v.stage, v.method, v.name);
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
void transfer(auto& a, Is<DebugLocal> auto& v) {
    a(v.name, v.type, v.location, v.lastLine, v.id);
}
void transfer(auto& a, Is<FunctionDebugInfo> auto& v) {
    a(v.location, v.type, v.locals);
}

void transfer(auto& a, Is<ShaderRef> auto& v) {
    a.begin(Record::Class);
    a(v.name, v.arguments, v.linkArguments, v.compileKey);
}

void transfer(auto& a, Is<ParameterGroup> auto& v) {
    a.begin(Record::Block);
    a(v.name, v.logicalGroup, v.isResourceGroup, v.isPushConstant, v.requested, v.variables, v.location);
    a.required("shader-records", v.isShaderRecord);
}

void transfer(auto& a, Is<Variable> auto& v) {
    a.begin(Record::Variable);
    a(v.name, v.kind, v.isStage, v.type);
    a.chargeForWalk();
    a(v.block, v.location, v.key, v.attributes);
    a(v.layout, v.rowMajor, v.isColour, v.packOffset, v.defaultValue);
    a(v.requested, v.samplerState, v.counter);
    a(v.semanticName, v.semantic, v.interpolation, v.isParameter, v.initialiser);
    a.required("precise", v.isPrecise);
    a.required("coherent", v.isCoherent);
    a.required("eager-statics", v.isEager);
    a.required("heaps", v.heap);
    a(v.attachmentIndex);
    a.required("blend-index", v.blendIndex);
}

void transfer(auto& a, Is<Slot> auto& v) {
    a.begin(Record::Slot);
    a(v.name, v.type, v.isArray, v.isStage, v.isRootAlias, v.location);
    a(v.attributes);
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
    a.required("inlined-calls", v.isInlined);
}

/// The ids of a late step are in the code, as the operands of a call.
void transfer(auto& a, Is<Step> auto& v) {
    a(v.kind, v.words);
    if (v.kind == StepKind::Copy) {
        a(v.relocations);
    } else if (v.kind == StepKind::Foreach) {
        a(v.a);
    } else {
        a(v.from, v.to, v.isScalarA, v.isScalarB, v.opcode);
    }
}

void transfer(auto& a, Is<Function> auto& v) {
    a.begin(Record::Function);
    a(v.name, v.localCount, v.globals, v.symbolArguments, v.uses, v.steps, v.regions, v.restrictions);
    a(v.nonUniformIds, v.preciseIds, v.features, v.dependsOnStage, v.hash, v.faults);
    a.positions(v.relocations);
    a(v.symbols, v.hasEffect, v.relaxedIds, v.hasDebugInfo);
    if (v.hasDebugInfo) a(v.debug);
}

void transfer(auto& a, Is<Placement> auto& v) {
    a.begin(Record::Placement);
    a(v.firstLocal, v.others);
}

void transfer(auto& a, Is<Fragment> auto& v) {
    a.begin(Record::Shader);
    a(v.kind, v.entryPoints);
    a(v.generics, v.bases, v.fullImports, v.declaresStruct, v.layout, v.methods, v.attributes, v.location, v.files,
      v.warnings);
    a(v.interfaceHash, v.dependencies, v.macros, v.macrosAsked);
    a(v.classes, v.blocks, v.variables, v.slots, v.methodDetails, v.globals, v.functions);
    a(v.deferredErrorCount, v.assumedPartitioning);
}

}  // namespace spvmix::ir::fragment_file
