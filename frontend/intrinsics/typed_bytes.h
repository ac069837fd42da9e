// Values of any type in a byte-address buffer. They lie as in DXC: each scalar is aligned to its own size, and a matrix
// goes column by column unless its field says otherwise.
#pragma once

#include "frontend/intrinsics/intrinsics.h"

namespace spvmix::frontend::intrinsics {

/// `address` is a `uint`, in bytes.
RValue loadTyped(emit::PlaceEmitter& code, const Value& buffer, const RValue& address, const Type& type);
void storeTyped(emit::PlaceEmitter& code, const Value& buffer, const RValue& address, const RValue& value);

}  // namespace spvmix::frontend::intrinsics
