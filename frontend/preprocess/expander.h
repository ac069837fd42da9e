// Replaces macros in a run of tokens, by C's rules. A token from a macro's body is located at the macro's use, and one
// from an argument where it was written.
#pragma once

#include <optional>

#include "frontend/preprocess/macro_table.h"

namespace spvmix::frontend {

/// Where an expander reads on when it has nothing left to rescan.
class TokenSource {
public:
    virtual ~TokenSource() = default;
    /// End, again and again, once there are no more.
    virtual Token read() = 0;
};

bool isBuiltInMacro(std::string_view name);

/// What all expansions of one file share.
struct ExpansionContext {
    MacroTable& macros;
    Arena& arena;
    Reporter& reporter;
    /// Gives `__LINE__`, `__FILE__` or `__COUNTER__` its value.
    std::function<std::string(const Token& name)> builtIn;
    size_t work = 0;
    int depth = 0;
};

class Expander {
public:
    /// Without a source it reads only what `expandAll` gives it.
    explicit Expander(ExpansionContext& context, TokenSource* source = nullptr) : context_(context), source_(source) {}

    /// The next token that is no macro.
    Token next();

    /// In a condition `defined NAME` gives 0 or 1.
    static Tokens expandAll(ExpansionContext& context, const Tokens& tokens, bool isCondition);

private:
    /// A macro whose replacement lies in `pending_` from `floor` up.
    struct Expansion {
        MacroDefinition* macro;
        size_t floor;
    };

    Token read();
    bool expand(const Token& name, MacroDefinition& macro);
    std::optional<std::vector<Tokens>> readArguments(const Token& name, const MacroDefinition& macro);
    Tokens substitute(const Token& name, const MacroDefinition& macro, const std::vector<Tokens>& arguments);
    void paste(Tokens& result, const Token& right, const Token& name);
    Token stringify(const Tokens& argument, const Token& name);
    Token readDefined(const Token& keyword);
    void spend(size_t work, const Token& name);

    ExpansionContext& context_;
    TokenSource* source_;
    bool isCondition_ = false;
    Tokens pending_;  // To be rescanned, last first.
    std::vector<Expansion> expansions_;
};

}  // namespace spvmix::frontend
