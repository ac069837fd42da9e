// The interface through which the mixer gets fragments.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/fragment_source.h>

#include "ir/fragment/fragment.h"

namespace spvmix::ir {

/// A fragment with the fragments of its bases under the same macros. Bases never form a cycle.
struct ResolvedFragment {
    std::shared_ptr<const Fragment> fragment;
    std::vector<const ResolvedFragment*> bases;  // Parallel to `Declarations::bases`.
};

/// The macros in force at one node, its ancestors' included.
struct MacroSet {
    std::span<const Composition::Macro* const> macros;  // Sorted by name, each name once.
    Hash hash = 0;                                      // Of the names and values; 0 if there are none.
};

struct FragmentRequest {
    std::string_view name;
    std::span<const std::string> arguments;  // As written: neither checked nor canonical.
    MacroSet macros;
    const Composition* whole = nullptr;  // Lets a source that has to compile start on the other mixins too.
    /// Not null if the caller's stack is too small to compile on. A source that has to compile may then set it and
    /// return null, and the caller starts again on a larger stack, which is cheaper than one for each request.
    bool* needsCompiler = nullptr;
};

/// One consistent version of a FragmentSource. What it returns lives as long as it does. Any number of threads use
/// it at once, and asking for what it already has must neither lock nor allocate, whatever the link-time arguments.
class FragmentSnapshot {
public:
    virtual ~FragmentSnapshot() = default;

    /// Finds or compiles a fragment. On failure it adds errors and returns null. An error about the request itself (an
    /// unknown name, a wrong argument) is left without a file, for the caller to locate.
    virtual const ResolvedFragment* find(const FragmentRequest& request, Diagnostics& errors) const = 0;

    /// Returns a line of source for a diagnostic, or an empty text if the source is not available.
    virtual std::string sourceLine(std::string_view file, uint32_t line) const = 0;

    /// Appends what one of its fragments was made from, apart from the fragment's bases. Entries may repeat.
    virtual void addSources(const ResolvedFragment& resolved, std::vector<UsedSource>& sources) const {
        const Fragment& fragment = *resolved.fragment;
        for (size_t i = 0; i < fragment.files.size(); ++i)
            sources.push_back({i == 0 ? fragment.self().name.text : "", fragment.files[i].path});
    }
};

}  // namespace spvmix::ir
