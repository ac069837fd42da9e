// Makes any vertex variant of a group fit any of its fragment variants, without linking every pair.
//
// SDSL derives a program's interface from what both stages use. So each variant is linked once to survey its needs,
// and again to keep the needs of all; after that, a variant of one side must leave the other side's code as it was.
// Plain HLSL declares its interface, which is only compared.
#pragma once

#include <spvmix/internal/shared_interface.h>
#include <spvmix/shader_mixer.h>

#include <map>
#include <set>

#include "tools/variants/plan.h"

namespace spvmix::tools {

/// Makes the vertex and fragment variants of one group fit each other. The results do not depend on the order of calls.
/// One thread at a time may use it.
class StageInterfaceMatcher {
public:
    void survey(uint32_t variant, const SharedInterface& shared, const Reflection& reflection);
    /// Call it between the last `survey` and the first `constrain`.
    void settle(bool setPerGroup, const HostLayout* host);
    void constrain(LinkOptions& options, mixer::StagePairing& pairing) const;

    /// Takes in a link of `variant`, of which the stages of `side` are stored.
    void note(uint32_t variant, Side side, const SharedInterface& shared, const Reflection& reflection);
    /// The first reason why two of the variants noted do not fit. The group's base must be among them.
    std::optional<Diagnostic> findMisfit(const BuildTarget& subject) const;

private:
    struct Descriptor {
        std::pair<uint32_t, size_t> firstSeen;  // The variant, and the place in its reflection.
        std::string group;
        uint32_t set = 0;
        uint32_t binding = 0;
    };

    struct ByContent {
        bool operator()(const SharedInterface::Use& a, const SharedInterface::Use& b) const;
    };
    using Uses = std::map<SharedInterface::Use, uint32_t, ByContent>;

    std::optional<Diagnostic> findChangedStage(const BuildTarget& subject) const;
    std::optional<Diagnostic> findMissingVarying(const BuildTarget& subject) const;
    std::optional<Diagnostic> findClash(const BuildTarget& subject) const;

    std::set<std::string> members_;
    std::map<std::pair<bool, std::string>, Descriptor> descriptors_;  // By whether it is a buffer, and its name.

    std::vector<std::string> keep_;
    std::vector<ConstantBuffer> buffers_;
    std::vector<Resource> resources_;
    Reflection numbering_;

    // Each maps to the first variant that has it.
    std::map<ir::Hash, uint32_t> vertexCode_;    // In the base and the fragment variants.
    std::map<ir::Hash, uint32_t> fragmentCode_;  // In the base and the vertex variants.
    std::map<std::vector<std::string>, uint32_t> vertexOutputs_;
    std::map<std::string, uint32_t> pixelInputs_;
    Uses vertexUses_;
    Uses fragmentUses_;
};

/// A stage's reflection, without what only other stages use: in another variant of theirs that may lie elsewhere.
std::string encodeStageReflection(const Reflection& reflection, const SharedInterface& shared, Stage stage);

}  // namespace spvmix::tools
