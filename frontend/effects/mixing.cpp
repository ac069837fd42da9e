// The `mixin` statements, which build the composition.
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <unordered_map>

#include "frontend/effects/codes.h"
#include "frontend/effects/interpreter.h"
#include "frontend/effects/values.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;

/// Empties the slot, unless elements are to be appended to an array.
Composition::Slot& openSlot(Composition& node, std::string_view name, bool isArray, bool appends,
                            Composition::Origin origin) {
    const auto found =
        std::find_if(node.slots.begin(), node.slots.end(), [&](auto& slot) { return slot.name == name; });
    Composition::Slot& slot = found != node.slots.end() ? *found : node.slots.emplace_back();
    if (!appends || !slot.isArray) slot = {.name = std::string(name), .isArray = isArray, .origin = std::move(origin)};
    return slot;
}

}  // namespace

Interpreter::Flow Interpreter::executeMixin(const ast::Node& statement, Composition& target) {
    if (statement.is(Kind::MixinClone)) return Flow::Next;
    const ast::Node& operand = ast::MixinStmt(statement).value();
    switch (statement.kind) {
        case Kind::Mixin: mixOperand(operand, target); break;
        case Kind::MixinCompose: {
            const bool appends = statement.op == ast::Op::Add;
            mixOperand(operand, enterSlot(openSlot(target, statement.text, appends, appends, originOf(statement))));
            path_.pop_back();
            break;
        }
        case Kind::MixinMacro: {
            const EffectValue value = evaluate(operand);
            const std::optional<std::string> text = value.as<bool>() ? argumentText(value) : macroText(value);
            if (!text) fail(operand, codes::kEffectValue, fmt::format("a macro cannot hold {}", kindOf(value)));
            target.define(statement.text, *text);
            break;
        }
        case Kind::MixinChild:
            if (statement.text != child_) break;
            hasMetChild_ = true;
            mixOperand(operand, target);
            return Flow::Return;
        case Kind::MixinRemove: {
            const Composition::Mixin unwanted = classOf(operand);
            std::erase_if(target.mixins, [&](const Composition::Mixin& mixin) {
                return mixin.name == unwanted.name &&
                       (unwanted.arguments.empty() || mixin.arguments == unwanted.arguments);
            });
            break;
        }
        default: fail(statement, codes::kEffectUnsupported, "an effect cannot use this kind of statement");
    }
    return Flow::Next;
}

/// Adds an element, and makes it the current node.
Composition& Interpreter::enterSlot(Composition::Slot& slot) {
    path_.push_back(slot.isArray ? fmt::format("{}[{}]", slot.name, slot.elements.size()) : slot.name);
    return slot.elements.emplace_back();
}

void Interpreter::mixOperand(const ast::Node& operand, Composition& target) {
    if (operand.is(Kind::Name) && operand.text != "null") {
        mixClass(classOf(operand), target);
    } else {
        mixValue(evaluate(operand), operand, target);
    }
}

void Interpreter::mixValue(const EffectValue& value, const ast::Node& at, Composition& target) {
    const Level level(*this, &at);
    if (const auto* text = value.as<std::string>()) {
        Composition::Mixin mixin = Composition::Mixin::parse(*text);
        mixin.origin = originOf(at);
        if (!mixin.name.empty()) mixClass(std::move(mixin), target);
    } else if (const auto* source = value.as<Composition>()) {
        mixComposition(*source, originOf(at), target);
    } else if (const auto* list = value.as<EffectValue::List>()) {
        for (const EffectValue& element : *list) mixValue(element, at, target);
    } else if (!value.isNull()) {
        fail(at, codes::kEffectValue, fmt::format("a shader is needed here, but this is {}", kindOf(value)));
    }
}

/// An effect wins over a shader of its name, but not over one in this very file, nor while it is running itself.
void Interpreter::mixClass(Composition::Mixin mixin, Composition& target) {
    const Parse& file = *frame().definition.parse;
    Definition effect;
    if (mixin.arguments.empty()) {
        effect = file.file.findShader(mixin.name) ? findDefinition(file, Kind::Effect, mixin.name)
                                                  : find(Kind::Effect, mixin.name);
    }
    const bool isRunning = std::any_of(frames_.begin(), frames_.end(),
                                       [&](const Frame& outer) { return outer.definition.node == effect.node; });
    if (effect && !(isRunning && catalog_.hasShader(mixin.name))) {
        runEffect(effect, mixin.origin, target);
    } else {
        target.mixins.push_back(std::move(mixin));
    }
}

void Interpreter::mixComposition(const Composition& source, const Origin& origin, Composition& target) {
    const Level level(*this, nullptr);
    for (const Composition::Mixin& mixin : source.mixins) {
        const Level step(*this, nullptr);
        const Origin& where = mixin.origin ? mixin.origin : origin;
        const bool isShader = mixin.choice || !mixin.arguments.empty() || catalog_.hasShader(mixin.name);
        if (const Definition effect = isShader ? Definition() : find(Kind::Effect, mixin.name)) {
            runEffect(effect, where, target);
        } else {
            target.mixins.push_back({mixin.name, mixin.arguments, where, mixin.choice});
        }
    }
    target.macros.insert(target.macros.end(), source.macros.begin(), source.macros.end());
    if (source.slots.empty()) return;
    // A composition can have thousands of slots, which `openSlot` would go through for each.
    std::unordered_map<std::string, size_t> places;
    for (size_t i = 0; i < target.slots.size(); ++i) places.emplace(target.slots[i].name, i);
    for (const Composition::Slot& slot : source.slots) {
        const auto [place, isNew] = places.emplace(slot.name, target.slots.size());
        Composition::Slot& copy = isNew ? target.slots.emplace_back() : target.slots[place->second];
        copy = {.name = slot.name, .isArray = slot.isArray, .origin = slot.origin ? slot.origin : origin};
        for (const Composition& element : slot.elements) {
            mixComposition(element, origin, enterSlot(copy));
            path_.pop_back();
        }
    }
}

Composition::Mixin Interpreter::classOf(const ast::Node& operand) {
    if (!operand.is(Kind::Name)) {
        const EffectValue value = evaluate(operand);
        if (const auto* text = value.as<std::string>()) return Composition::Mixin::parse(*text);
        const auto* source = value.as<Composition>();
        if (source && source->mixins.size() == 1) return source->mixins.front();
        if (value.isNull()) return {};
        fail(operand, codes::kEffectValue, fmt::format("one shader is needed here, but this is {}", kindOf(value)));
    }
    Composition::Mixin mixin{.name = std::string(operand.text), .origin = originOf(operand)};
    for (const ast::Node* argument : operand.children()) mixin.arguments.push_back(argumentOf(*argument));
    return mixin;
}

std::string Interpreter::argumentOf(const ast::Node& argument) {
    // As in a base list, a name that is no variable or parameter stands for itself: a key, a semantic, a member.
    if (std::string name = ast::dottedName(argument); !name.empty() && name != "null") {
        bool isValue = argument.is(Kind::String) || findParameter(name) != nullptr;
        for (const ast::Node* part = &argument; part && !isValue;) {
            isValue = isParameterClass(part->text) || (part->is(Kind::Name) && findLocal(part->text));
            part = part->is(Kind::Member) ? &ast::MemberExpr(*part).object() : nullptr;
        }
        if (!isValue && !(isKey(argument) && find(Kind::Params, ast::MemberExpr(argument).object().text))) return name;
    }
    const EffectValue value = evaluate(argument);
    if (std::optional<std::string> text = argumentText(value)) return std::move(*text);
    fail(argument, codes::kEffectValue, fmt::format("a generic argument cannot be {}", kindOf(value)));
}

}  // namespace spvmix::frontend
