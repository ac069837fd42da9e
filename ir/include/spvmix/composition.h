// What to link: a tree of mixins, slots and macros.
#pragma once

#include <spvmix/diagnostic.h>

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

struct Choice;
struct PassInfo;

/// One node of a program, with the nodes that fill its slots. A plain value.
struct Composition {
    /// Where a file asked for something, for diagnostics. Null for what code asked for.
    using Origin = std::shared_ptr<const SourceLocation>;

    /// A shader, with its generic arguments as written, or a choice among several.
    struct Mixin {
        std::string name;
        std::vector<std::string> arguments;
        Origin origin;
        std::shared_ptr<const Choice> choice;  ///< If set, the name is empty. See <spvmix/choices.h>.

        /// Splits `Name<a, b>`. Malformed text is kept whole as the name, and linking reports it.
        static Mixin parse(std::string_view text);
        /// The reverse of `parse`.
        std::string text() const;
    };

    /// What fills one `compose` member.
    struct Slot {
        std::string name;
        std::vector<Composition> elements;  ///< Exactly one, unless `isArray`.
        bool isArray = false;
        Origin origin;
    };

    /// A preprocessor definition.
    struct Macro {
        /// The value that stands for no definition. It hides an outer macro, or a predefined one.
        static constexpr std::string_view kUndefined = "#undef";

        std::string name;
        std::string value;
    };

    std::vector<Mixin> mixins;  ///< Listing mixins is the same as deriving from them, in this order.
    std::vector<Slot> slots;
    std::vector<Macro> macros;  ///< They reach every node below, too. Of two with one name the later wins.
    /// Set in the root of a surface's pass. The link hands it on as `Reflection::pass`.
    std::shared_ptr<const PassInfo> pass;

    /// A node with no mixins, or with those given, each as `mix` takes it.
    Composition() = default;
    Composition(const char* mixin);
    Composition(const std::string& mixin);
    Composition(std::initializer_list<std::string_view> mixins);

    /// Appends `Name` or `Name<arguments>` to the mixins.
    Composition& mix(std::string_view mixin);
    /// Fills a slot, replacing what it held.
    Composition& compose(std::string_view slot, Composition content);
    /// Adds an element to a slot array.
    Composition& append(std::string_view slot, Composition element);
    /// Sets a macro for this node and those below it.
    Composition& define(std::string_view macro, std::string_view value = "1");
    /// Makes a macro undefined for this node and those below it, even if it is predefined.
    Composition& undefine(std::string_view macro) { return define(macro, Macro::kUndefined); }
};

/// Reads a composition file's bytes. `fileName` is for diagnostics.
Result<Composition> parseComposition(std::string_view json, std::string_view fileName = {});

/// Writes a composition as the JSON that `parseComposition` reads.
std::string toJson(const Composition& composition);

}  // namespace spvmix
