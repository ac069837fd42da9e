// The hidden variables through which code reaches a stage's wrapper, or another stage.
//
// A geometry stage's `Append` leaves its vertex in one. A mesh stage's output arrays and counts lie in shared memory
// until its wrapper copies them out. Payloads and hit attributes are variables of their own storage classes.
#pragma once

#include "ir/fragment/declarations.h"

namespace spvmix::ir {

/// What `SetMeshOutputCounts` or `DispatchMesh` was given.
Variable meshCountsVariable();

/// What a parameter of that role and type names. For an output stream, it holds the latest vertex.
Variable stageVariable(ParameterRole role, const Type& type);

/// What is handed to the shaders that `TraceRay` or `CallShader` runs.
Variable outgoingVariable(VariableKind kind, const Type& type);

/// Whether it is one of these, other than a geometry stage's vertex.
inline bool isStageVariable(const Variable& variable) {
    return variable.kind >= VariableKind::TaskPayload ||
           (variable.kind == VariableKind::GroupShared && variable.name.text.starts_with("mesh."));
}

/// Of a variable that is no uniform or resource.
Storage storageOfKind(VariableKind kind);

}  // namespace spvmix::ir
