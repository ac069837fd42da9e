#include "ir/fragment/stage_variables.h"

#include <string>

namespace spvmix::ir {
namespace {

// A file may have several entry points, each with types of its own.
Variable hiddenStageVariable(const char* name, VariableKind kind, const Type& type) {
    return {.name = Name(std::string(name) + "." + std::to_string(type.hash())), .kind = kind, .type = type};
}

}  // namespace

Variable meshCountsVariable() {
    return {.name = Name("mesh.counts"), .kind = VariableKind::GroupShared, .type = Type::vector(Scalar::UInt, 3)};
}

Variable stageVariable(ParameterRole role, const Type& type) {
    switch (role) {
        case ParameterRole::MeshVertices: return hiddenStageVariable("mesh.vertices", VariableKind::GroupShared, type);
        case ParameterRole::MeshPrimitives:
            return hiddenStageVariable("mesh.primitives", VariableKind::GroupShared, type);
        case ParameterRole::MeshIndices: return hiddenStageVariable("mesh.indices", VariableKind::GroupShared, type);
        case ParameterRole::TaskPayload: return hiddenStageVariable("task.payload", VariableKind::TaskPayload, type);
        case ParameterRole::RayPayload:
            return hiddenStageVariable("ray.payload", VariableKind::IncomingRayPayload, type);
        case ParameterRole::CallableData:
            return hiddenStageVariable("ray.data", VariableKind::IncomingCallableData, type);
        case ParameterRole::HitAttributes:
            return hiddenStageVariable("ray.attributes", VariableKind::HitAttribute, type);
        default: return hiddenStageVariable("geometry.vertex", VariableKind::Static, type);
    }
}

Variable outgoingVariable(VariableKind kind, const Type& type) {
    return hiddenStageVariable(kind == VariableKind::RayPayload ? "traced.payload" : "called.data", kind, type);
}

Storage storageOfKind(VariableKind kind) {
    switch (kind) {
        case VariableKind::GroupShared: return Storage::Workgroup;
        case VariableKind::TaskPayload: return Storage::TaskPayload;
        case VariableKind::RayPayload: return Storage::RayPayload;
        case VariableKind::IncomingRayPayload: return Storage::IncomingRayPayload;
        case VariableKind::CallableData: return Storage::CallableData;
        case VariableKind::IncomingCallableData: return Storage::IncomingCallableData;
        case VariableKind::HitAttribute: return Storage::HitAttribute;
        default: return Storage::Private;
    }
}

}  // namespace spvmix::ir
