// A fuzz target feeds any bytes to one of our parsers, and uses whatever comes out.
#pragma once

#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::fuzz {

using Inputs = std::vector<std::string>;
using Random = std::minstd_rand;

struct Target {
    std::string_view name;
    /// Says whether the input was accepted. Throws BrokenPromise.
    bool (*run)(std::string_view input);
    Inputs (*seeds)();
    /// Makes a change that has a fair chance of being accepted.
    void (*mutate)(std::string& input, Random& random);
};

extern const Target kPreprocessor, kSdsl, kEffects, kSksl, kCompositions, kFragments, kPacks, kMessages;

std::span<const Target> allTargets();
/// Null if there is none.
const Target* findTarget(std::string_view name);

}  // namespace spvmix::fuzz
