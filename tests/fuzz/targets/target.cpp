#include "tests/fuzz/targets/target.h"

namespace spvmix::fuzz {

std::span<const Target> allTargets() {
    static const Target targets[] = {kPreprocessor, kSdsl,      kEffects, kSksl,
                                     kCompositions, kFragments, kPacks,   kMessages};
    return targets;
}

const Target* findTarget(std::string_view name) {
    for (const Target& target : allTargets()) {
        if (target.name == name) return &target;
    }
    return nullptr;
}

}  // namespace spvmix::fuzz
