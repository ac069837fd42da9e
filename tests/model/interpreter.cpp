#include "tests/model/interpreter.h"

#include <algorithm>
#include <map>
#include <set>

#include "tests/model/tree.h"

namespace model {
namespace {

using Verdict = Outcome::Verdict;

/// Drivers inline every call, so a longer run would only be slow.
constexpr size_t kMaxCalls = 300;

struct Stop {
    Verdict verdict;
    const char* reason;
};

/// One node's copy of a member.
struct Copy {
    const Node* node = nullptr;
    const Node::Entry* entry = nullptr;
    const Member* member = nullptr;

    using Identity = std::pair<const Node::Entry*, const Member*>;
    Identity identity() const { return {entry, member}; }
};

class Interpreter {
public:
    explicit Interpreter(const Graph& graph) : graph_(graph), tree_(buildTree(graph)) {}

    Outcome run() && {
        try {
            if (!tree_.orderIsDefined) throw Stop{Verdict::Undefined, "a hoisted shader's slots hoist more"};
            outcome_.vertexHash = runStage("VSMain");
            outcome_.pixelHash = runStage("PSMain");
            listKeys(tree_.root);
            std::sort(outcome_.attributes.begin(), outcome_.attributes.end());
        } catch (const Stop& stop) {
            outcome_.verdict = stop.verdict;
            outcome_.reason = stop.reason;
        }
        return std::move(outcome_);
    }

private:
    uint32_t runStage(const std::string& name) {
        statics_.clear();
        return call(methods(tree_.root, name).back());
    }

    uint32_t call(const Copy& method) {
        if (method.member->isAbstract) throw Stop{Verdict::Fails, "an abstract method is called"};
        if (++outcome_.calls > kMaxCalls) throw Stop{Verdict::TooLong, "too many calls"};
        if (!running_.insert(method.identity()).second) throw Stop{Verdict::Fails, "recursion"};
        uint32_t hash = method.member->start;
        for (const Statement& statement : method.member->body) {
            const Instance& self = method.entry->instance;
            if (statement.action == Statement::Action::ReadParameter)
                hash = hash * kHashFactor + uint32_t(std::stoi(self.value));
            else
                follow(statement, 0, *headOf(graph_, self, statement), *method.node, method, hash);
        }
        running_.erase(method.identity());
        return hash;
    }

    /// Goes on from `named`, which is the statement's slot number `step`, or after the last one its member.
    void follow(const Statement& statement, size_t step, const Declaration& named, const Node& node, const Copy& caller,
                uint32_t& hash) {
        if (step == statement.steps.size()) {
            if (statement.action == Statement::Action::Call)
                hash = hash * kHashFactor + call(dispatch(statement, named, node, caller));
            else if (statement.action == Statement::Action::Read)
                hash = hash * kHashFactor + read(copyOf(named, node));
            else
                write(copyOf(named, node), hash);
            return;
        }
        const bool isLast = step + 1 == statement.steps.size();
        const Declaration next = *lookUp(graph_, {.shader = named.member->slotType},
                                         isLast ? statement.member : statement.steps[step + 1].slot);
        for (const Node::Slot& slot : copyOf(named, node).entry->slots) {
            if (slot.member != named.member) continue;
            const bool firstOnly = statement.steps[step].firstOnly;
            if (firstOnly && slot.elements.empty()) throw Stop{Verdict::Fails, "an empty slot array is indexed"};
            for (const Node& element : slot.elements) {
                follow(statement, step + 1, next, element, caller, hash);
                if (firstOnly) break;
            }
        }
    }

    Copy copyOf(const Declaration& declaration, const Node& node) const {
        const Node& home = declaration.member->isStage ? tree_.root : node;
        const Node::Entry* entry = home.find(declaration.owner);
        if (!entry || !node.find(declaration.owner))
            throw Stop{Verdict::Undefined, "a variable of a type that the slot's content does not derive from"};
        return {&home, entry, declaration.member};
    }

    std::vector<Copy> methods(const Node& node, const std::string& name) const {
        std::vector<Copy> found;
        for (const Node::Entry& entry : node.entries) {
            const Member* member = ownMember(graph_, entry.instance, name);
            if (member && (member->isStage || !entry.stageOnly)) found.push_back({&node, &entry, member});
        }
        return found;
    }

    Instance chain(const Copy& method) const { return chainOf(graph_, method.entry->instance, method.member->name); }

    /// One that ends without a body is passed over, but not by a base call.
    Instance firstChain(const std::vector<Copy>& all, bool isBase) const {
        if (isBase) return chain(all.front());
        for (const Copy& method : all) {
            const auto isInChain = [&](const Copy& other) { return chain(other) == chain(method); };
            if (!std::find_if(all.rbegin(), all.rend(), isInChain)->member->isAbstract) return chain(method);
        }
        return chain(all.front());
    }

    Copy dispatch(const Statement& statement, const Declaration& named, const Node& node, const Copy& caller) const {
        const std::string& name = statement.member;
        const Node& home = named.member->isStage ? tree_.root : node;
        const bool isBase = statement.qualifier == Statement::Qualifier::Base;
        if (isBase && &home != &node) throw Stop{Verdict::Fails, "a composition calls the base of a stage method"};
        const std::vector<Copy> all = methods(home, name);
        if (all.empty()) throw Stop{Verdict::Fails, "the slot's content lacks the method"};

        // A shader that declares the method calls its own chain, and any other the first in the list.
        const Instance& self = caller.entry->instance;
        const bool declares = statement.steps.empty() && ownMember(graph_, self, name);
        const Instance wanted = declares ? chainOf(graph_, self, name) : firstChain(all, isBase);
        if (!declares && &home != &node) {
            const std::vector<Copy> local = methods(node, name);
            if (local.empty() || firstChain(local, isBase) != wanted)
                throw Stop{Verdict::Undefined, "the first chain of a stage method is not the same in the root"};
        }
        for (auto method = all.rbegin(); method != all.rend(); ++method)
            if (chain(*method) == wanted && (!isBase || method->entry < caller.entry)) return *method;
        throw Stop{Verdict::Fails, "no method comes before the caller"};
    }

    static std::string keyOf(const Copy& uniform) {
        const Instance& owner = uniform.entry->instance;
        const std::string& link = uniform.member->link;
        if (link.empty()) return shaderName(owner.shader) + "." + uniform.member->name + uniform.node->keySuffix;
        return (link == "K" ? owner.key : link) + uniform.node->keySuffix;
    }

    uint32_t read(const Copy& variable) {
        const Member& member = *variable.member;
        if (member.kind() == Kind::Uniform) {
            uniformsRead_.insert(variable.identity());
            return inputValue(keyOf(variable));
        }
        if (member.kind() == Kind::Static) return statics_.try_emplace(variable.identity(), member.start).first->second;
        if (!member.semantic.empty()) {
            const auto [stream, isInput] = semantics_.try_emplace(member.semantic, inputValue(member.semantic));
            if (isInput) outcome_.attributes.push_back(member.semantic);
            return stream->second;
        }
        const auto stream = streams_.find(variable.identity());
        if (stream == streams_.end()) throw Stop{Verdict::Fails, "a stream with no semantic is a vertex input"};
        return stream->second;
    }

    void write(const Copy& variable, uint32_t value) {
        if (variable.member->kind() == Kind::Static)
            statics_[variable.identity()] = value;
        else if (variable.member->semantic.empty())
            streams_[variable.identity()] = value;
        else
            semantics_[variable.member->semantic] = value;
    }

    /// All shaders of a node, then its slots.
    void listKeys(const Node& node) {
        for (const Node::Entry& entry : node.entries)
            for (const Member& member : graph_.shaders[entry.instance.shader].members)
                if (uniformsRead_.contains({&entry, &member})) outcome_.keys.push_back(keyOf({&node, &entry, &member}));
        for (const Node::Entry& entry : node.entries)
            for (const Node::Slot& slot : entry.slots)
                for (const Node& element : slot.elements) listKeys(element);
    }

    const Graph& graph_;
    const Tree tree_;
    Outcome outcome_;
    std::set<Copy::Identity> running_;
    std::set<Copy::Identity> uniformsRead_;
    std::map<Copy::Identity, uint32_t> statics_;
    // Streams keep their values from the vertex stage to the pixel stage.
    std::map<Copy::Identity, uint32_t> streams_;
    std::map<std::string, uint32_t> semantics_;
};

}  // namespace

uint32_t inputValue(const std::string& name) {
    uint32_t value = 0;
    for (const char letter : name) value = (value * 131 + uint32_t(letter)) % 1000003;
    return value;
}

Outcome interpret(const Graph& graph) {
    return Interpreter(graph).run();
}

}  // namespace model
