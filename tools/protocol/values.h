// The values that the server and its client exchange, to JSON and back.
#pragma once

#include <spvmix/diagnostic.h>
#include <spvmix/program.h>

#include "support/diagnostics.h"
#include "tools/protocol/json.h"

namespace spvmix::tools {

/// It grows when a message changes in a way that an older client would misread.
inline constexpr uint64_t kProtocolVersion = 1;

std::string toBase64(std::span<const std::byte> bytes);
std::optional<std::string> fromBase64(std::string_view text);

Json diagnosticsToJson(const Diagnostics& diagnostics);
/// Reads the member "diagnostics".
Diagnostics diagnosticsOf(const JsonValue& object);

/// The start of a result: whether there is no error, and the diagnostics.
Json resultOf(const Diagnostics& diagnostics);

std::optional<Stage> stageNamed(std::string_view name);

/// SPIR-V and reflection: readable, or if `isPacked` in the encoding that `programOf` reads.
Json programToJson(const Program& program, bool isPacked);
/// Reads the member "program".
Result<Program> programOf(const JsonValue& object);

}  // namespace spvmix::tools
