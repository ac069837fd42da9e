// Turns what a link finds into located diagnostics.
#pragma once

#include <fmt/core.h>

#include "mixer/state/codes.h"
#include "mixer/state/link.h"

namespace spvmix::mixer {

SourceLocation locate(const Link& link, Site site);

/// Finds where a node was asked for: in a file if one did, or else at the slot that it fills.
SourceLocation locate(const Link& link, const Node& node, const Composition::Origin& origin);

/// Adds a diagnostic, unless it repeats one or there are too many.
[[gnu::cold]] void report(Link& link, Diagnostic diagnostic);

/// Reports an error in a mixin's source. After `notes` come those on how the mixin got into the program.
[[gnu::cold]] void reportError(Link& link, std::string_view code, Site site, std::string message,
                               std::vector<Note> notes = {});

/// Reports the errors of a function that the program reaches, in place of the warnings that stood for them.
[[gnu::cold]] void reportDeferredErrors(Link& link, const NodeMixin& entry, const ir::Function& function, Site call);

/// Adds a note for each slot between the node and the root.
void noteCompositionPath(const Link& link, const Node& node, std::vector<Note>& notes);

/// Reports that what fills `node` lacks `member`, which code uses at `use`. It blames the composition, and so is for
/// a filling that does not derive from its slot's type. Returns false, having done nothing, for any other node.
bool tryReportWrongFilling(Link& link, const Node& node, std::string_view member, Site use);

}  // namespace spvmix::mixer
