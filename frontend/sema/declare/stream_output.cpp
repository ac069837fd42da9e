// The notation is that of Direct3D's effect files.
#include "frontend/sema/declare/stream_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/ascii.h"

namespace spvmix::frontend::sema {
namespace {

constexpr size_t kMaxStreamOutputEntries = 128;

bool readComponentMask(std::string_view mask, ir::StreamOutputEntry& entry) {
    size_t first = std::string_view("xyzw").find(mask);
    if (first == std::string_view::npos) first = std::string_view("rgba").find(mask);
    if (mask.empty() || first == std::string_view::npos) return false;
    entry.firstComponent = static_cast<uint32_t>(first);
    entry.componentCount = static_cast<uint32_t>(mask.size());
    return true;
}

std::optional<ir::StreamOutputEntry> readStreamOutputEntry(std::string_view written) {
    const std::string lower = lowerCase(written);
    std::string_view text = lower;
    ir::StreamOutputEntry entry;
    if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
        const std::string_view buffer = trimmed(text.substr(0, colon));
        if (buffer.size() != 1) return std::nullopt;
        entry.buffer = static_cast<uint32_t>(buffer[0] - '0');
        if (entry.buffer >= ir::kStreamOutputBuffers) return std::nullopt;
        text = trimmed(text.substr(colon + 1));
    }
    if (const size_t dot = text.find('.'); dot != std::string_view::npos) {
        if (!readComponentMask(trimmed(text.substr(dot + 1)), entry)) return std::nullopt;
        text = trimmed(text.substr(0, dot));
    }
    if (text == "$skip")
        return ir::StreamOutputEntry{"", entry.buffer, 0, entry.componentCount ? entry.componentCount : 4};
    if (text.empty() || text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") != std::string_view::npos)
        return std::nullopt;
    entry.semantic = text;
    return entry;
}

}  // namespace

std::string parseStreamOutput(std::string_view text, std::vector<ir::StreamOutputEntry>& entries) {
    while (!text.empty()) {
        const size_t end = std::min(text.find(';'), text.size());
        const std::string_view written = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
        if (written.empty()) continue;
        std::optional<ir::StreamOutputEntry> entry = readStreamOutputEntry(written);
        if (!entry) {
            return fmt::format(
                "'{}' is no stream output such as '1:TEXCOORD.xy', with a buffer from 0 to {} and adjacent components",
                written, ir::kStreamOutputBuffers - 1);
        }
        if (entries.size() == kMaxStreamOutputEntries)
            return fmt::format("'StreamOutput' takes at most {} entries", kMaxStreamOutputEntries);
        entries.push_back(std::move(*entry));
    }
    return entries.empty() ? "'StreamOutput' needs at least one entry" : "";
}

}  // namespace spvmix::frontend::sema
