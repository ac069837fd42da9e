// Reads the parameters of requests. Each function throws a Refusal for what is wrong with them.
#pragma once

#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include "tools/protocol/json.h"

namespace spvmix::tools {

struct LinkRequest {
    std::string input;  // If empty, `composition` is linked.
    Composition composition;
    LoadOptions load;
    LinkOptions link;
    std::optional<HostLayout> hostLayout;
    bool isPacked = false;
};

struct CompileRequest {
    std::string file;  // One of these two is empty.
    std::string shader;
    std::vector<Composition::Macro> macros;
};

struct VariantRequest {
    std::string shader;
    Stage stage = Stage::Vertex;
    std::string key;
    bool isPacked = false;
};

/// `defaults` are the server's own macros and parameters, which a request's override.
LinkRequest readLinkRequest(const JsonValue& params, const LoadOptions& defaults);
CompileRequest readCompileRequest(const JsonValue& params, const LoadOptions& defaults);
VariantRequest readVariantRequest(const JsonValue& params);
uint64_t readSubscriptionId(const JsonValue& params);
void expectNoParams(const JsonValue& params);

}  // namespace spvmix::tools
