// What a link made of each declaration, for an editor to show beside it.
#pragma once

#include <spvmix/shader_mixer.h>

#include <optional>
#include <string>
#include <vector>

namespace spvmix::mixer {

/// One method in one node. A mixin that fills several slots has a fact for each.
struct MethodFact {
    SourceLocation place;
    std::string name;
    std::string node;  // "root", or the path of slots.
    bool isAbstract = false;
    bool isReached = false;
    std::string overrides;  // The mixins of the methods before and after it in its chain.
    std::string overriddenBy;
};

struct StreamAccess {
    std::string_view stage;
    bool isWrite = false;
    std::string function;
    SourceLocation place;
};

struct StreamPort {
    std::string_view stage;
    bool isOutput = false;
    std::optional<uint32_t> location;  // Nothing for a built-in.
};

/// Streams with one semantic share their accesses and ports, which are in the order of the stages.
struct StreamFact {
    SourceLocation place;
    std::vector<StreamAccess> accesses;
    std::vector<StreamPort> ports;
};

struct ParameterFact {
    SourceLocation place;
    std::string key;  // Empty if the program leaves it out.
    bool isUsed = false;
    std::string buffer;  // Empty for a resource.
    uint32_t offset = 0;
    bool hasBinding = false;
    uint32_t set = 0;
    uint32_t binding = 0;
};

struct LinkFacts {
    std::vector<SourceLocation> mixins;
    std::vector<MethodFact> methods;
    std::vector<StreamFact> streams;
    std::vector<ParameterFact> parameters;
};

/// Links the composition. The caller needs the stack that compiling does.
Result<LinkFacts> gatherFacts(const FragmentSource& source, const Composition& composition);

}  // namespace spvmix::mixer
