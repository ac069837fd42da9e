// Names for the parameters of intrinsics, and a line on what each does.
#pragma once

#include <spvmix/internal/editor.h>

namespace spvmix::frontend::editor {

/// An intrinsic function or a resource's method. One that has no text of its own gets numbered parameters.
Signature describeIntrinsic(std::string_view name);

}  // namespace spvmix::frontend::editor
