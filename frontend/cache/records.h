// The results of parsing, declaring and compiling, each with all that it was made from. Whether one is still good is
// found out by asking its questions again, so nothing ever has to be invalidated.
#pragma once

#include <mutex>
#include <string_view>
#include <unordered_map>

#include "frontend/sema/sema.h"
#include "ir/fragment/fragment.h"

namespace spvmix::frontend {

struct ShaderOutline {
    std::string name;
    ir::Hash hash = 0;  // Of all in its file that its fragment depends on.
    std::vector<ir::GenericParameter> generics;
    Diagnostics errors;                   // In the generic parameters.
    std::vector<std::string> likelyUses;  // Its bases and slot types: worth parsing ahead.
};

struct Inclusion {
    std::string name;
    std::string includer;
    ir::Hash file = 0;  // 0 if none was found.
};

/// The shaders that a file declares under some macros. With one from the disk cache, fragments are found without
/// parsing.
struct FileSummary {
    ir::Hash file = 0;
    std::vector<Inclusion> inclusions;
    MacroUse macros;
    ir::Hash identity = 0;  // Of the three above.

    std::vector<ShaderOutline> shaders;  // In the order of `ast::File::shaders`. None if the tree cannot be checked.
    Diagnostics diagnostics;

    // See ShaderIndex::parseOf.
    mutable std::once_flag parsed;
    mutable std::shared_ptr<const Parse> parse;

    /// Null if it declares no shader of that name.
    const ShaderOutline* find(std::string_view name) const {
        std::call_once(indexed_, [this] {
            for (const ShaderOutline& shader : shaders) byName_.emplace(shader.name, &shader);
        });
        const auto found = byName_.find(name);
        return found == byName_.end() ? nullptr : found->second;
    }

    /// The tree of one of `shaders`, in a parse of the same text.
    const ast::Shader& treeOf(const ShaderOutline& shader, const Parse& whole) const {
        return whole.file.shaders[static_cast<size_t>(&shader - shaders.data())];
    }

private:
    mutable std::once_flag indexed_;
    mutable std::unordered_map<std::string_view, const ShaderOutline*> byName_;
};

/// One call of a Resolver.
struct RecordedLookup {
    bool isFind = false;  // Otherwise `exists`.
    std::string shader;
    std::vector<std::string> arguments;
    ir::Hash answer = 0;  // The interface's hash, or 1 if it exists; 0 for no.

    bool operator==(const RecordedLookup&) const = default;
};

using Questions = std::vector<RecordedLookup>;

struct InterfaceRecord {
    ir::Hash outline = 0;
    Questions questions;
    std::vector<InterfacePtr> bases;  // One for each `find`.
    InterfacePtr interface;
};

struct FragmentRecord {
    ir::Hash source = 0;  // `ShaderOutline::hash`
    Questions declareQuestions;
    Questions lowerQuestions;
    ir::Hash stamp = 0;  // Of what the fragment says about macros and source text, which its code does not depend on.
    std::shared_ptr<const ir::Fragment> fragment;
};

using FragmentRecordPtr = std::shared_ptr<const FragmentRecord>;

}  // namespace spvmix::frontend
