// The order of every value in the tables of a version 1 fragment. Frozen. Later fields keep their defaults.
#pragma once

#include "ir/storage/encoding/table_input.h"

namespace spvmix::ir::v1 {

void transfer(auto& a, Range& v) {
    a(v.first, v.count);
}
void transfer(auto& a, Location& v) {
    a(v.line, v.column, v.length, v.file);
}
void transfer(auto& a, SourceLocation& v) {
    a(v.file, v.line, v.column, v.length, v.lineText);
}
void transfer(auto& a, Note& v) {
    a(v.message, v.location);
}
void transfer(auto& a, Diagnostic& v) {
    a(v.severity, v.code, v.message, v.location, v.notes);
}
void transfer(auto& a, ResourceTraits& v) {
    a(v.kind, v.shape, v.flavour, v.isLayered, v.isMultisampled, v.isComparison, v.isWritable, v.format);
}
void transfer(auto& a, Field& v) {
    a(v.name, v.type, v.rowMajor, v.offset, v.size, v.matrixStride);
}
void transfer(auto& a, Constant& v) {
    a(v.type, v.lanes);
}
void transfer(auto& a, Layout& v) {
    a(v.type);
    a.chargeForWalk();
    a(v.size, v.extent, v.alignment, v.matrixStride);
}
void transfer(auto& a, Semantic& v) {
    a(v.systemValue, v.index, v.identity);
}
void transfer(auto& a, SamplerState& v) {
    a(v.filter, v.address, v.comparison, v.maxAnisotropy, v.mipLodBias, v.minLod, v.maxLod, v.borderColour);
}
void transfer(auto& a, GenericParameter& v) {
    a(v.name, v.kind, v.type);
}
void transfer(auto& a, LinkName& v) {
    a(v.literal, v.parameter);
}
void transfer(auto& a, UserAttribute& v) {
    a(v.name, v.arguments);
}
void transfer(auto& a, RequestedBinding& v) {
    a(v.set, v.binding);
}
void transfer(auto& a, MacroRead& v) {
    a(v.name, v.value);
}
void transfer(auto& a, Dependency& v) {
    a(v.shader, v.interfaceHash);
}
void transfer(auto& a, SourceFile& v) {
    a(v.path, v.text);
}
void transfer(auto& a, Parameter& v) {
    a(v.type, v.direction, v.role, v.primitive, v.stream, v.location);
}
void transfer(auto& a, StageAttributes& v) {
    a(v.threads, v.maxVertexCount, v.instances, v.outputControlPoints, v.domain, v.partitioning, v.topology,
      v.earlyDepthStencil, v.patchConstantFunction);
}
void transfer(auto& a, Method& v) {
    a(v.signature, v.chainOwner, v.function, v.isStage, v.isClone);
}
void transfer(auto& a, Use& v) {
    a(v.access, v.target);
}
void transfer(auto& a, Region& v) {
    a(v.steps, v.symbols, v.uses, v.locals, v.slot);
}
void transfer(auto& a, DeferredError& v) {
    a(v.code, v.message, v.location);
}
void transfer(auto& a, StageRestriction& v) {
    a(v.allowed, v.operation, v.location);
}

void transfer(auto& a, ShaderRef& v) {
    a(v.name, v.arguments, v.linkArguments, v.compileKey);
}

void transfer(auto& a, ParameterGroup& v) {
    a(v.name, v.logicalGroup, v.isResourceGroup, v.isPushConstant, v.requested, v.variables, v.location);
}

void transfer(auto& a, Variable& v) {
    a(v.name, v.kind, v.isStage, v.type);
    a.chargeForWalk();
    a(v.block, v.location, v.key, v.attributes);
    a(v.layout, v.rowMajor, v.isColour, v.packOffset, v.defaultValue);
    a(v.requested, v.samplerState, v.counter);
    a(v.semanticName, v.semantic, v.interpolation, v.isParameter, v.initialiser);
}

void transfer(auto& a, Slot& v) {
    a(v.name, v.type, v.isArray, v.isStage, v.isRootAlias, v.location);
}

void transfer(auto& a, MethodDetails& v) {
    a(v.name, v.result, v.resultStream, v.parameters, v.attributes, v.location);
}

void transfer(auto& a, Global& v) {
    a(v.kind, v.file, v.value);
}

void transfer(auto& a, Symbol& v) {
    a(v.name, v.kind, v.isStage, v.isInCode, v.via, v.owner, v.index, v.member, v.arguments, v.type, v.location);
}

/// The ids of a late step are in the code, as the operands of a call.
void transfer(auto& a, Step& v) {
    a(v.kind, v.words);
    if (v.kind == StepKind::Copy) return a(v.relocations);
    if (v.kind == StepKind::Foreach) return a(v.a);
    a(v.from, v.to, v.isScalarA, v.isScalarB, v.opcode);
}

void transfer(auto& a, Function& v) {
    a(v.name, v.localCount, v.globals, v.symbolArguments, v.uses, v.steps, v.regions, v.restrictions);
    a(v.nonUniformIds, v.preciseIds, v.features, v.dependsOnStage, v.hash, v.faults);
    a.positions(v.relocations);
    a(v.symbols);
}

void transfer(auto& a, storage::Placement& v) {
    a(v.firstLocal, v.others);
}

void transfer(auto& a, Fragment& v) {
    a(v.generics, v.bases, v.fullImports, v.declaresStruct, v.layout, v.methods, v.attributes, v.location, v.files,
      v.warnings);
    a(v.interfaceHash, v.dependencies, v.macros, v.macrosAsked);
    a(v.classes, v.blocks, v.variables, v.slots, v.methodDetails, v.globals, v.functions);
}

}  // namespace spvmix::ir::v1
