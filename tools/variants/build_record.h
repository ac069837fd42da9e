// What a variant was made from, as text that a pack keeps. A recipe lists the searches that the compiler made, each
// with a hash of what it found, and is current if they all find the same again. So it notices a file that newly hides
// another, and holds no path or time that would make packs differ between machines.
#pragma once

#include <set>

#include "frontend/cache/sources.h"
#include "tools/variants/plan.h"

namespace spvmix::tools {

/// One line for each search.
using Searches = std::set<std::string>;

void describeSearches(const frontend::SearchLog& log, const frontend::Sources& sources, const BuildTarget& subject,
                      Searches& searches);

struct BuildRecord {
    ir::Hash settings = 0;
    StageMask stages = 0;
    std::vector<std::string_view> searches;
    std::vector<std::string_view> fragments;  // The names of those stored for it.

    std::string text() const;
    /// The result points into `text`.
    static std::optional<BuildRecord> parse(std::string_view text);

    /// `root` is the subject's file, if it has one.
    bool findsTheSame(const frontend::Sources& sources, const frontend::File* root) const;
};

/// Of all that a subject's variants depend on, except for searches and for the values of their axes.
ir::Hash hashSettings(const BuildOptions& options, const BuildTarget& subject, const frontend::File* root);

/// Adds what a variant's key does not say about its values.
ir::Hash hashSettings(ir::Hash ofSubject, const Variant& variant);

/// The name of the pack's record that holds a variant's recipe.
std::string recordNameOf(const Variant& variant);

/// A hash of the sources that the compiler, the linker and the tools were built from.
const char* builderIdentity();

}  // namespace spvmix::tools
