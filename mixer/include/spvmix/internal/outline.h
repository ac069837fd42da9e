// What a composition declares and uses, for the tools that draw and explain it.
#pragma once

#include <spvmix/shader_mixer.h>

#include <map>
#include <vector>

namespace spvmix::mixer {

/// Each `owner` is a mixin with its arguments, as a list of bases would have it.
struct Outline {
    struct Attribute {
        std::string name;
        std::vector<std::string> arguments;
    };

    /// An override chain.
    struct Method {
        std::string name;
        std::string owner;  ///< Of its first declaration.
        std::string result;
        uint32_t width = 0;  ///< The components of the result, or 0 if it is no scalar or vector.
        std::vector<std::string> parameters;
        bool hasOutputs = false;
    };

    /// A slot, or one element of a slot array. An array also has an empty element after its last.
    struct Slot {
        std::string path;  ///< Outermost first, as in "layers[1].source".
        std::string name;
        std::string owner;
        std::string type;
        std::string content;  ///< The mixins that fill it, or nothing.
        bool isElement = false;
        std::vector<Attribute> attributes;
        std::vector<Method> methods;  ///< Those of its type, if it is empty and no element.
    };

    struct Stream {
        std::string name;  ///< As its author wrote it.
        std::string owner;
        std::string type;
        std::string semantic;
        uint32_t width = 0;
        bool isInRoot = false;
        StageMask stages = 0;  ///< Those that touch it, if the composition links.
    };

    StageMask stages = 0;
    bool isPlainHlsl = false;
    std::vector<Method> methods;  ///< The root's, ordered by their last overrides.
    std::vector<Slot> slots;      ///< Each before those inside it. An empty slot has none.
    std::vector<Stream> streams;
    /// The stages that use each key. It is empty unless the composition links.
    std::map<std::string, StageMask, std::less<>> usedKeys;
};

/// Fails only if the mixins cannot be compiled and arranged. The composition need not link.
Result<Outline> outlineOf(const FragmentSource& source, const Composition& composition, const LinkOptions& options);

/// Says what the program does with each stream, parameter, method, slot and mixin of that name, or why it does
/// nothing. Fails if no mixin of the composition declares the name.
Result<std::string> explainName(const FragmentSource& source, const Composition& composition, std::string_view name);

}  // namespace spvmix::mixer
