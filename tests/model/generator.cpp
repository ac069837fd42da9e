// Names come from small pools, so that overrides, hiding, unrelated chains and shared semantics all happen by chance.
#include "tests/model/generator.h"

#include <algorithm>

#include "tests/model/inheritance.h"

namespace model {
namespace {

/// A method calls only methods with a lower number, its own base, and itself in a slot, so recursion is rare.
constexpr size_t kMethodNames = 5;
constexpr size_t kMaxSlotDepth = 3;

class Generator {
public:
    explicit Generator(std::mt19937& random) : random_(random) {}

    Graph generate() && {
        for (size_t count = 4 + below(7); count > 0; --count) addShader();
        addEntryPoints();
        graph_.root.mixins = {{.shader = graph_.shaders.size() - 1}};
        addMixins(graph_.root, below(3));
        // Hoisting can bring any shader's slots into the root.
        List everything = linearise(graph_, graph_.root.mixins);
        for (size_t shader = 0; shader < graph_.shaders.size(); ++shader) everything.push_back({.shader = shader});
        fill(graph_.root, everything, 0);
        return std::move(graph_);
    }

private:
    size_t below(size_t bound) { return random_() % bound; }
    bool chance(size_t percent) { return below(100) < percent; }
    std::string numbered(const std::string& stem, size_t count) { return stem + std::to_string(below(count)); }

    Shader& current() { return graph_.shaders.back(); }
    Instance self() const { return {graph_.shaders.size() - 1, "N", "K"}; }

    /// Any shader before the current one.
    Instance earlier(bool mayForward) { return instantiate(below(graph_.shaders.size() - 1), mayForward); }

    Instance instantiate(size_t index, bool mayForward) {
        Instance instance{.shader = index};
        if (graph_.shaders[index].takesValue)
            instance.value = mayForward && current().takesValue && chance(60) ? "N" : numbered("", 2);
        if (graph_.shaders[index].takesKey)
            instance.key = mayForward && current().takesKey && chance(60) ? "K" : numbered("Keys.Key", 2);
        return instance;
    }

    void addShader() {
        const bool isFirst = graph_.shaders.empty();
        graph_.shaders.push_back({.takesValue = !isFirst && chance(20), .takesKey = !isFirst && chance(20)});
        if (!isFirst) addBases(below(4));
        addVariables();
        if (!isFirst) addSlots(35);
        for (size_t number = 0; number < kMethodNames; ++number)
            if (chance(isFirst ? 80 : 40)) addMethod(number);
    }

    void addEntryPoints() {
        graph_.shaders.emplace_back();
        addBases(1 + below(3));
        addSlots(70);
        for (const char* name : {"VSMain", "PSMain"}) {
            current().members.push_back({.name = name, .start = uint32_t(below(1000))});
            addStatements(kMethodNames, 3 + below(5));
        }
    }

    void addBases(size_t count) {
        while (count-- > 0) {
            const Instance base = earlier(true);
            if (!contains(current().bases, base)) current().bases.push_back(base);
        }
    }

    void addVariables() {
        if (chance(60)) {
            Member uniform{.name = numbered("u", 3), .isStage = chance(35)};
            uniform.link = current().takesKey && chance(80) ? "K" : chance(15) ? numbered("Keys.Key", 3) : "";
            current().members.push_back(uniform);
        }
        if (chance(30))
            current().members.push_back(
                {.name = numbered("c", 2), .isStage = chance(35), .start = uint32_t(below(1000))});
        if (chance(40))
            current().members.push_back(
                {.name = numbered("t", 3), .isStage = chance(50), .semantic = chance(60) ? numbered("DATA", 4) : ""});
    }

    void addSlots(size_t percent) {
        for (const char* stem : {"a", "x"}) {
            const Instance type = earlier(false);
            if (chance(percent) && type.value.empty() && type.key.empty())
                current().members.push_back(
                    {.name = numbered(stem, 3), .isStage = chance(15), .slotType = type.shader});
        }
    }

    void addMethod(size_t number) {
        Member method{.name = "f" + std::to_string(number), .isStage = number % 2 == 1, .start = uint32_t(below(1000))};
        const std::optional<Declaration> inherited = lookUp(graph_, self(), method.name);
        method.isOverride = inherited ? chance(93) : chance(4);
        method.isAbstract = !inherited && !method.isOverride && chance(8);
        method.omitsStage = inherited && method.isOverride && chance(20);
        const bool callsBase = inherited && method.isOverride && !inherited->member->isAbstract && chance(80);
        current().members.push_back(method);
        if (method.isAbstract) return;
        addStatements(number, below(2));
        if (callsBase)
            current().members.back().body.push_back({.qualifier = Statement::Qualifier::Base, .member = method.name});
        addStatements(number, below(3));
    }

    void addStatements(size_t method, size_t count) {
        for (size_t attempt = 0; count > 0 && attempt < 20; ++attempt) {
            if (std::optional<Statement> made = statement(method)) {
                current().members.back().body.push_back(std::move(*made));
                --count;
            }
        }
    }

    const Member* anyMember(const Instance& user) {
        std::vector<const Member*> members;
        for (const Instance& instance : scopeOf(graph_, user))
            for (const Member& member : graph_.shaders[instance.shader].members) members.push_back(&member);
        return members.empty() ? nullptr : lookUp(graph_, user, members[below(members.size())]->name)->member;
    }

    std::optional<Statement> statement(size_t method) {
        using Qualifier = Statement::Qualifier;
        if (current().takesValue && chance(25))
            return Statement{.action = Statement::Action::ReadParameter, .member = "N"};
        Statement made;
        if (graph_.shaders.size() > 1 && chance(8)) {
            made.qualifier = Qualifier::Shader;
            made.named = earlier(true);
        }
        const Member* member = anyMember(made.qualifier == Qualifier::Shader ? made.named : self());
        // Slots are few among the members, and most of the rules are about them.
        for (int again = 0; again < 2 && member && !member->isSlot() && made.qualifier == Qualifier::None; ++again)
            if (const Member* other = anyMember(self()); other->isSlot()) member = other;
        while (member && member->isSlot()) {
            const bool isArray = member->kind() == Kind::SlotArray;
            made.steps.push_back({member->name, isArray, isArray && chance(10)});
            member = anyMember({.shader = member->slotType});
        }
        if (!member || member->kind() == Kind::Entry) return std::nullopt;
        made.member = member->name;

        const bool isPlain = made.qualifier == Qualifier::None;
        if (member->kind() == Kind::Method) {
            const size_t callee = size_t(member->name[1] - '0');
            if (callee > method || (callee == method && (made.steps.empty() || member->isStage))) return std::nullopt;
            if (isPlain && made.steps.empty() && !ownMember(graph_, self(), made.member) && chance(10))
                made.qualifier = Qualifier::Base;
        } else {
            if (member->kind() == Kind::Stream && !made.steps.empty()) return std::nullopt;
            const bool mustBeWritten = member->kind() == Kind::Stream && member->semantic.empty();
            const bool writes = member->kind() != Kind::Uniform && chance(mustBeWritten ? 65 : 45);
            made.action = writes ? Statement::Action::Write : Statement::Action::Read;
        }
        if (made.qualifier == Qualifier::None && member->kind() != Kind::Stream && chance(15))
            made.qualifier = Qualifier::This;
        return made;
    }

    void addMixins(Source& source, size_t count) {
        while (count-- > 0) {
            const Instance mixin = earlier(false);
            source.mixins.insert(source.mixins.begin() + ptrdiff_t(below(source.mixins.size() + 1)), mixin);
        }
    }

    void fill(Source& source, const List& shaders, size_t depth) {
        for (const Instance& instance : shaders) {
            for (const Member& slot : graph_.shaders[instance.shader].members) {
                const auto isThis = [&](const Source::Filling& filling) { return filling.slot == slot.name; };
                if (!slot.isSlot() || std::any_of(source.fillings.begin(), source.fillings.end(), isThis)) continue;
                if (!chance(90 - 30 * depth)) continue;
                Source::Filling filling{.slot = slot.name};
                for (size_t count = slot.kind() == Kind::Slot ? 1 : 1 + below(3); count > 0; --count)
                    filling.elements.push_back(content(slot.slotType, depth + 1));
                source.fillings.push_back(std::move(filling));
            }
        }
    }

    /// Nearly always derives from the slot's type.
    Source content(size_t type, size_t depth) {
        Source source;
        addMixins(source, 1 + below(2));
        const Instance wanted{.shader = type};
        if (!contains(linearise(graph_, source.mixins), wanted) && chance(95))
            source.mixins.insert(source.mixins.begin(), wanted);
        if (depth < kMaxSlotDepth) fill(source, linearise(graph_, source.mixins), depth);
        return source;
    }

    std::mt19937& random_;
    Graph graph_;
};

}  // namespace

Graph generate(std::mt19937& random) {
    return Generator(random).generate();
}

}  // namespace model
