// Records what a variant was made from, as text that a pack keeps. A record holds a hash of the settings, and the
// compiler's searches. It is up to date if the settings are the same and each search finds the same again.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/variants/plan.h"

namespace spvmix::tools {

using frontend::Searches;

struct BuildRecord {
    ir::Hash settings = 0;
    StageMask stages = 0;
    std::vector<std::string_view> searches;
    std::vector<std::string_view> fragments;  // The names of those stored for it.

    std::string text() const;
    /// The result points into `text`.
    static std::optional<BuildRecord> parse(std::string_view text);
};

/// Hashes all that a subject's variants depend on, except for searches and for the values of their axes. `file` is the
/// hash of the subject's file.
ir::Hash hashSettings(const BuildOptions& options, const BuildTarget& subject, ir::Hash file);

/// Adds what a variant's key does not say about its values.
ir::Hash hashSettings(ir::Hash ofSubject, const Variant& variant);

/// The name of the pack's record that holds a variant's BuildRecord.
std::string recordNameOf(const Variant& variant);

/// A hash of the sources that the compiler, the linker and the tools were built from.
const char* builderIdentity();

}  // namespace spvmix::tools
