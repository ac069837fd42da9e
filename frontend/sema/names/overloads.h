// Chooses among the overloads of a function, as HLSL does: the worst conversion of a call decides, then the next.
#pragma once

#include "frontend/sema/names/lookup.h"
#include "frontend/types/conversions.h"

namespace spvmix::frontend::sema {

/// What a call costs with one candidate. Lower is better.
class CallCost {
public:
    void add(ConversionCost conversion);
    bool operator<(const CallCost& other) const;

private:
    std::vector<uint8_t> ranks_;  // The worst first, and without those that are exact.
    uint32_t detail_ = 0;
};

struct Overload {
    LookupResult best;   // Empty if none fits.
    LookupResult rival;  // Another that is as good.
    CallCost cost;
};

/// `candidates` are methods, in the order of precedence. Of an override and what it overrides it takes the first.
Overload chooseOverload(std::span<const LookupResult> candidates, std::span<const Argument> arguments);

/// Such as "float Blend(float3, out int)".
std::string describe(const Callable& callable);

}  // namespace spvmix::frontend::sema
