// The SPIR-V built-in for each system value, and the stages that have it.
#pragma once

#include "mixer/state/stage.h"
#include "support/arena.h"

namespace spvmix::mixer {

/// Who hands a system value to the fixed parts of the pipeline.
enum class Producer : uint8_t { Nobody, Hull, LastBeforeRasteriser, Geometry, Pixel };

struct SystemValueRule {
    StageMask givenTo = 0;  // The stages that get it from the pipeline, not from the stage before.
    spv::BuiltIn input = spv::BuiltInMax;
    Producer producer = Producer::Nobody;
    spv::BuiltIn output = spv::BuiltInMax;  // None for a colour target.
    Scalar scalar = Scalar::UInt;
    uint8_t components = 1;
    uint8_t elements = 0;  // If it is an array.
    uint8_t rows = 1;
};

SystemValueRule ruleFor(ir::SystemValue value);

/// The type of a port's variable, or of one vertex's element of it.
ir::Type typeOf(const Port& port);

/// The built-in that feeds a stream in the stages that are given it.
spv::BuiltIn inputBuiltIn(const LinkedVariable& stream);

/// The capability that a built-in needs in a stage, beyond the stage's own.
spv::Capability capabilityFor(spv::BuiltIn builtIn, Stage stage);

/// A scalar, a vector or an array of scalars: what can be converted to and from a built-in or a bool's stand-in.
bool isFlat(const ir::Type& type);

bool contains(const ir::Type& type, Scalar scalar);

uint64_t locationsOf(const ir::Type& type);

/// Says that a semantic is no system value, and which it may be meant for.
std::string describeUnknown(std::string_view semantic);

/// Spells a semantic in upper case, ending with its index.
std::string_view normaliseSemantic(std::string_view semantic, ir::Arena& arena);

}  // namespace spvmix::mixer
