#include "tests/model/spelling.h"

#include <fmt/core.h>

namespace model {
namespace {

std::string withArguments(size_t shader, const std::string& first, const std::string& second) {
    const std::string arguments = first + (first.empty() || second.empty() ? "" : ", ") + second;
    return shaderName(shader) + (arguments.empty() ? "" : "<" + arguments + ">");
}

std::string spell(const Instance& instance) {
    return withArguments(instance.shader, instance.value, instance.key);
}

std::string spell(const Statement& statement) {
    std::string loops;
    std::string path;
    if (statement.qualifier == Statement::Qualifier::This) path = "this.";
    if (statement.qualifier == Statement::Qualifier::Base) path = "base.";
    if (statement.qualifier == Statement::Qualifier::Shader) path = spell(statement.named) + ".";
    for (size_t i = 0; i < statement.steps.size(); ++i) {
        const Statement::Step& step = statement.steps[i];
        if (step.isArray && !step.firstOnly) {
            loops += fmt::format("foreach (var e{} in {}{}) ", i, path, step.slot);
            path = fmt::format("e{}.", i);
        } else {
            path += step.slot + (step.isArray ? "[0]." : ".");
        }
    }
    if (kindOf(statement.member) == Kind::Stream) path = "streams." + path;
    path += statement.member;
    if (statement.action == Statement::Action::Write) return loops + path + " = h;";
    const bool isCall = statement.action == Statement::Action::Call;
    return fmt::format("{}h = h * {} + {}{};", loops, kHashFactor, path, isCall ? "()" : "");
}

std::string spellBody(const Member& method, std::string_view end) {
    std::string text = fmt::format("{}() {{\n        uint h = {};\n", method.name, method.start);
    for (const Statement& statement : method.body) text += "        " + spell(statement) + "\n";
    return fmt::format("{}        {}\n    }}", text, end);
}

std::string spell(const Member& member) {
    const std::string stage = member.isStage && !member.omitsStage ? "stage " : "";
    switch (member.kind()) {
        case Kind::Method:
            if (member.isAbstract) return fmt::format("{}abstract uint {}();", stage, member.name);
            return stage + (member.isOverride ? "override uint " : "uint ") + spellBody(member, "return h;");
        case Kind::Uniform:
            return fmt::format("{}{}uint {};", member.link.empty() ? "" : "[Link(\"" + member.link + "\")] ", stage,
                               member.name);
        case Kind::Static: return fmt::format("{}static uint {} = {};", stage, member.name, member.start);
        case Kind::Stream:
            return fmt::format("{}stream uint {}{}{};", stage, member.name, member.semantic.empty() ? "" : " : ",
                               member.semantic);
        case Kind::Slot:
        case Kind::SlotArray:
            return fmt::format("{}compose {} {}{};", stage, shaderName(member.slotType), member.name,
                               member.kind() == Kind::Slot ? "" : "[]");
        case Kind::Entry: break;
    }
    return "void " + spellBody(member, member.name == "VSMain" ? "streams.Clip = streams.Position; streams.Early = h;"
                                                               : "streams.Pixel = uint4(streams.Early, h, 0, 0);");
}

}  // namespace

std::string toSdsl(const Graph& graph) {
    std::string text;
    for (size_t index = 0; index < graph.shaders.size(); ++index) {
        const Shader& shader = graph.shaders[index];
        text += "shader " + withArguments(index, shader.takesValue ? "int N" : "", shader.takesKey ? "LinkType K" : "");
        for (size_t i = 0; i < shader.bases.size(); ++i) text += (i == 0 ? " : " : ", ") + spell(shader.bases[i]);
        text += " {\n";
        if (index + 1 == graph.shaders.size()) {
            text += "    stream float4 Position : POSITION; stream float4 Clip : SV_Position;\n";
            text += "    stream uint Early; stream uint4 Pixel : SV_Target0;\n";
        }
        for (const Member& member : shader.members) text += "    " + spell(member) + "\n";
        text += "};\n";
    }
    return text;
}

spvmix::Composition toComposition(const Source& source) {
    spvmix::Composition composition;
    for (const Instance& mixin : source.mixins) composition.mix(spell(mixin));
    for (const Source::Filling& filling : source.fillings) {
        for (const Source& element : filling.elements) {
            if (kindOf(filling.slot) == Kind::Slot)
                composition.compose(filling.slot, toComposition(element));
            else
                composition.append(filling.slot, toComposition(element));
        }
    }
    return composition;
}

}  // namespace model
