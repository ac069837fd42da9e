#include "mixer/state/names.h"

#include <charconv>

namespace spvmix::mixer {

std::string textOf(const CompiledMixin& instance) {
    const ir::ShaderRef& self = instance.fragment->self();
    std::string text = self.name.text;
    for (size_t i = 0; i < self.arguments.size(); ++i) {
        text += i == 0 ? "<" : ", ";
        text += instance.resolve(self.arguments[i]).text;
    }
    return self.arguments.empty() ? text : text + ">";
}

std::string stepOf(const Node& node) {
    const std::string& name = node.slot->name.text;
    return node.slot->isArray ? name + "[" + std::to_string(node.element) + "]" : name;
}

std::string_view pathOf(Node& node, ir::Arena& arena) {
    if (node.isRoot() || !node.path.empty()) return node.path;
    constexpr size_t kIndexDigits = 10;
    const std::string_view outer = pathOf(*node.holder->node, arena);
    const std::string_view name = node.slot->name.text;
    char* const start = arena.uninitialised<char>(name.size() + kIndexDigits + outer.size() + 3);
    char* end = start;
    *end++ = '.';
    end = std::copy(name.begin(), name.end(), end);
    if (node.slot->isArray) {
        *end++ = '[';
        end = std::to_chars(end, end + kIndexDigits, node.element).ptr;
        *end++ = ']';
    }
    end = std::copy(outer.begin(), outer.end(), end);
    return node.path = {start, end};
}

}  // namespace spvmix::mixer
