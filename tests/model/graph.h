// A generated program as plain data: shaders, and the tree of nodes that is asked for. It shares nothing with the
// compiler.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace model {

/// A shader with its arguments. Inside a generic shader they may be that shader's own parameters, `N` and `K`.
struct Instance {
    size_t shader = 0;
    std::string value;
    std::string key;

    bool operator==(const Instance&) const = default;
};

/// One line of a method. It folds a value into the method's hash, or stores the hash in a variable.
struct Statement {
    enum class Qualifier : uint8_t { None, This, Base, Shader };
    enum class Action : uint8_t { Call, Read, Write, ReadParameter };

    /// `slot.`, `slot[0].`, or a `foreach` over `slot`.
    struct Step {
        std::string slot;
        bool isArray = false;
        bool firstOnly = false;
    };

    Action action = Action::Call;
    Qualifier qualifier = Qualifier::None;
    Instance named;  ///< For `Qualifier::Shader`.
    std::vector<Step> steps;
    std::string member;
};

/// The first letter of a member's name, so that a name has one kind in every shader.
enum class Kind : char { Method = 'f', Uniform = 'u', Static = 'c', Stream = 't', Slot = 'a', SlotArray = 'x', Entry };

inline Kind kindOf(const std::string& name) {
    return name.ends_with("Main") ? Kind::Entry : Kind(name[0]);
}

struct Member {
    std::string name;
    bool isStage = false;
    bool omitsStage = false;  ///< An override may leave the word out.
    bool isOverride = false;
    bool isAbstract = false;
    uint32_t start = 0;  ///< A method's first hash, or a static's initialiser.
    std::vector<Statement> body;
    std::string link;  ///< A key, or `K`.
    std::string semantic;
    size_t slotType = 0;

    Kind kind() const { return kindOf(name); }
    bool isSlot() const { return kind() == Kind::Slot || kind() == Kind::SlotArray; }
};

struct Shader {
    bool takesValue = false;
    bool takesKey = false;
    std::vector<Instance> bases;
    std::vector<Member> members;
};

struct Source {
    struct Filling {
        std::string slot;
        std::vector<Source> elements;
    };

    std::vector<Instance> mixins;
    std::vector<Filling> fillings;
};

/// A shader names only those before it. The last has the entry points.
struct Graph {
    std::vector<Shader> shaders;
    Source root;
};

inline std::string shaderName(size_t shader) {
    return "S" + std::to_string(shader);
}

/// Order matters to the hash, so a pixel tells which methods ran, in which order, on which variables.
constexpr uint32_t kHashFactor = 31;

}  // namespace model
