// The macros in force. An outside macro is read when its name is first met, which is how MacroUse is gathered.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "frontend/preprocess/environment.h"
#include "frontend/preprocess/token.h"
#include "frontend/source/arena.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

struct MacroDefinition {
    ir::Location location;  // Line 0 for an outside macro.
    bool takesArguments = false;
    bool isVariadic = false;  // The last parameter takes the remaining arguments.
    bool isExpanding = false;
    std::vector<std::string_view> parameters;
    Tokens body;
    std::vector<int> parameterAt;  // For each token of the body, the parameter that it names, or -1.
};

class MacroTable {
public:
    MacroTable(std::span<const Macro> outside, Arena& arena, Reporter& reporter);

    /// Adds macros that outside ones override. They follow from others, so their use is not recorded.
    void predefine(std::vector<Macro> macros);

    /// Null if there is none. A definition outlives its `#undef`.
    MacroDefinition* find(const Token& name);
    /// `line` is what follows `#define`, and starts with an identifier.
    void define(const Tokens& line);
    void undefine(std::string_view name) { entryToChange(name) = nullptr; }

    /// `restore` undoes what is defined and undefined from now on.
    void save() { isSaving_ = true; }
    void restore();

    MacroUse use() const;

private:
    MacroDefinition* read(const Tokens& line);
    MacroDefinition*& entryToChange(std::string_view name);

    std::unordered_map<std::string_view, const Macro*> outside_;
    std::vector<Macro> predefined_;
    std::unordered_map<std::string_view, const Macro*> predefinedByName_;
    Arena& arena_;
    Reporter& reporter_;
    std::deque<MacroDefinition> definitions_;
    std::unordered_map<std::string_view, MacroDefinition*> byName_;
    MacroUse use_;
    bool isSaving_ = false;
    /// Nothing for a name that had not been met.
    std::unordered_map<std::string_view, std::optional<MacroDefinition*>> saved_;
};

}  // namespace spvmix::frontend
