// Where binding starts: the entry methods, the computed selectors and the statics that may have effects.
#include "mixer/bind/dispatch.h"
#include "mixer/choices/case_binder.h"
#include "mixer/choices/generated_code.h"
#include "mixer/choices/steps.h"
#include "mixer/choices/walk.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

uint32_t lastMethodNamed(const ChoiceEntry& entry, const ir::Name& name) {
    for (auto i = static_cast<uint32_t>(entry.fragment->methods.size()); i-- > 0;)
        if (entry.fragment->methodDetails[i].name == name && entry.has(entry.fragment->methods[i])) return i;
    return ir::kNone;
}

ir::Hash hashOf(const ir::StageAttributes& a) {
    return ir::combine(a.patchConstantFunction.hash, a.threads[0], a.threads[1], a.threads[2], a.maxVertexCount,
                       a.instances, a.outputControlPoints, a.domain, a.partitioning, a.topology, a.earlyDepthStencil);
}

class EntryBinder {
public:
    explicit EntryBinder(Link& link) : link_(link), choices_(*link.choices), binder_(link) {}

    void bind() {
        Condition hasPixelStage = kAlways;
        for (LinkedStage& stage : link_.stages) {
            forEachEntryCall(stage, [&](EntryCall& call) {
                const Condition missing = bindEntry(stage, call);
                if (stage.stage == Stage::Fragment || stage.stage == Stage::Compute) hasPixelStage = kAlways - missing;
            });
        }
        if (!(link_.policy.sufficientStages & maskOf(Stage::Vertex))) choices_.faults |= kAlways - hasPixelStage;
        for (NodeMixin* entry : link_.entries)
            for (const uint32_t index : entry->fragment->index.eagerStatics)
                if (entry->has(entry->fragment->variables[index].isStage))
                    binder_.bindInitialiser(link_.variable(*entry, index));
        for (LinkedSelector& selector : choices_.selectors)
            if (selector.isComputed()) bindSelector(selector);
        for (const LinkedSelector& selector : choices_.selectors)
            if (selector.isComputed() && !link_.errorCount) checkIndependent(selector);
    }

private:
    using Methods = std::vector<Case<const Override*>>;

    /// The methods of a name, in merged order, with the selections that have each there.
    template <class IndexIn>
    std::vector<Case<Callee>> findLast(const IndexIn& indexIn, Methods& all, Condition& missing) {
        std::vector<Case<Callee>> cases;
        Condition isFound;
        for (auto placing = choices_.merged.rbegin(); placing != choices_.merged.rend(); ++placing) {
            ChoiceEntry& entry = *placing->value;
            const uint32_t index = indexIn(entry);
            const Condition when =
                index == ir::kNone ? kNever : placing->when & entry.when(entry.fragment->methods[index]);
            if (!when) continue;
            if (!entry.node->isIndexed) indexNode(link_, *entry.node);
            all.push_back({&entry.overrides[index], when});
            const auto ask = [&](Assumption& assumption) { return calleeAt(link_, assumption, entry, index); };
            for (const Case<Callee>& found : findCases(choices_.conditions, addNew(isFound, when), ask))
                cases.push_back(found);
        }
        missing = kAlways - isFound;
        return cases;
    }

    /// Returns the selections that lack the method.
    Condition bindEntry(const LinkedStage& stage, EntryCall& call) {
        const ir::Name& name = call.method->details().name;
        const auto indexIn = [&](const ChoiceEntry& entry) {
            if (&call == &stage.patchConstants) return lastMethodNamed(entry, name);
            if (!entry.fragment->index.hasEntryMethod) return ir::kNone;
            if (!(maskOf(stage.stage) & ir::kRayStages))
                return entry.fragment->index.entryMethods[indexOf(stage.stage)];
            // Each node has ray-tracing entry points of its own.
            uint32_t index = ir::kNone;
            for (const ir::DeclaredEntryPoint& declared : entry.fragment->entryPoints)
                if (declared.stage == stage.stage && entry.fragment->methodDetails[declared.method].name == name &&
                    (!entry.hoistedFrom || entry.fragment->methods[declared.method].isStage))
                    index = declared.method;
            return entry.node == call.method->entry->node ? index : ir::kNone;
        };
        Methods all;
        Condition missing;
        const std::vector<Case<Callee>> cases = findLast(indexIn, all, missing);
        const auto conflict = [&](Condition when, std::string_view what) {
            if (when) choices_.conflicts.push_back({call.site(), fmt::format(fmt::runtime(what), name.text), when});
        };
        conflict(missing, "only some selections have the entry point '{}'");
        for (const auto& [callee, when] : cases)
            if (callee.method && !takesSameStreams(*callee.method, *call.method))
                conflict(when, "the parameters of '{}' differ among the selections");
        conflict(findOtherAttributes(all), "the attributes of '{}' differ among the selections");

        std::vector<Case<Callee>> fitting = cases;
        std::erase_if(fitting, [&](const Case<Callee>& item) {
            return item.value.method && !takesSameStreams(*item.value.method, *call.method);
        });
        const BoundCall bound = binder_.bindOutermost(fitting);
        choices_.faults |= bound.faults;
        call.function = bound.function;
        return missing;
    }

    bool takesSameStreams(const Override& a, const Override& b) {
        const auto isSame = [&](uint32_t first, uint32_t second) {
            if (first == ir::kNone || second == ir::kNone) return first == second;
            return &link_.variable(*a.entry, first) == &link_.variable(*b.entry, second);
        };
        return a.declaration().signature == b.declaration().signature &&
               isSame(a.details().resultStream, b.details().resultStream) &&
               std::ranges::equal(a.details().parameters, b.details().parameters,
                                  [&](const ir::Parameter& first, const ir::Parameter& second) {
                                      return isSame(first.stream, second.stream) && first.primitive == second.primitive;
                                  });
    }

    /// Attributes are inherited, so each set of them must be written in all selections, and in one order.
    static Condition findOtherAttributes(const Methods& all) {
        std::vector<Case<ir::Hash>> sets;
        for (const auto& [method, when] : all) {
            const ir::Hash hash = hashOf(method->details().attributes);
            if (hash != hashOf({})) appendCase(sets, hash, when);
        }
        Condition differs;
        for (const auto& set : sets) differs |= kAlways - set.when;
        return differs;
    }

    void bindSelector(LinkedSelector& selector) {
        const ir::Name name(selector.from);
        const ir::Type number = ir::Type::scalar(Scalar::UInt);
        LinkedVariable* stream = findStream(name, number);
        BoundCall reader;
        Condition missing;
        if (!stream) {
            const auto indexIn = [&](const ChoiceEntry& entry) {
                const uint32_t index = entry.node->isRoot() ? lastMethodNamed(entry, name) : ir::kNone;
                return index != ir::kNone && givesSelector(entry.fragment->methodDetails[index]) ? index : ir::kNone;
            };
            Methods all;
            const std::vector<Case<Callee>> cases = findLast(indexIn, all, missing);
            for (const auto& method : all)
                if (method.value->declaration().signature != all[0].value->declaration().signature) missing = kAlways;
            if (!missing) reader = binder_.bindOutermost(cases);
        }
        if (!stream && (missing || !reader.function)) {
            return refuse(selector, missing
                                        ? "but not every selection has a 'uint' stream of that name in its root, or "
                                          "a method that returns 'uint' and takes one 'uint' or nothing"
                                        : "which is abstract, or calls something that cannot be linked");
        }
        FunctionWriter writer(choices_, "Choice.Read", ir::Type::function({}, {}));
        const FunctionWriter::Word argument = writer.constant(ir::Constant::fromLanes(number, {selector.number}));
        const size_t argumentCount = stream ? 0 : functionTypeOf(*reader.function).parameters().size();
        writer.store(*selector.variable,
                     stream ? writer.load(*stream) : writer.call(*reader.function, {&argument, argumentCount}));
        choices_.initialisers[selector.variable] = {&writer.finish()};
        choices_.faults |= reader.faults;
    }

    static bool givesSelector(const ir::MethodDetails& method) {
        const ir::Type number = ir::Type::scalar(Scalar::UInt);
        return method.result == number && method.parameters.size() <= 1 &&
               std::ranges::all_of(method.parameters, [&](const ir::Parameter& parameter) {
                   return parameter.type == number && parameter.direction == ir::Direction::In;
               });
    }

    LinkedVariable* findStream(const ir::Name& name, const ir::Type& type) {
        for (NodeMixin* entry : link_.root->entries) {
            for (uint32_t i = 0; i < entry->fragment->variables.size(); ++i) {
                const ir::Variable& declared = entry->fragment->variables[i];
                if (declared.name == name && declared.kind == ir::VariableKind::Stream && declared.type == type &&
                    !entry->isClone && overlayOf(*entry).when(declared.isStage) == kAlways)
                    return &link_.variable(*entry, i);
            }
        }
        return nullptr;
    }

    void checkIndependent(const LinkedSelector& selector) {
        Walk walk(link_, Walk::Scope::Summary);
        walk.mention(*selector.variable, kAlways);
        walk.enterInitialisers();
        for (size_t i = 0; i < choices_.selectors.size(); ++i)
            if (walk.consulted[i] && choices_.selectors[i].isComputed())
                return refuse(selector, fmt::format("which itself depends on '{}'", choices_.selectors[i].key));
    }

    void refuse(const LinkedSelector& selector, std::string_view reason) {
        report(link_, makeError(codes::kBadSelector,
                                fmt::format("selector '{}' comes from '{}', {}", selector.key, selector.from, reason),
                                locate(link_, *link_.root, selector.origin)));
    }

    Link& link_;
    Choices& choices_;
    CaseBinder binder_;
};

}  // namespace

void declareSelectors(Link& link) {
    Choices& choices = *link.choices;
    ir::Fragment& fragment = choices.fragment;
    fragment.classes.push_back(ir::ShaderRef::make(ir::Name("Choices"), {}, {}));
    fragment.layout = link.entries[0]->fragment->layout;
    fragment.blocks.push_back({.name = ir::Name("PerMaterial"), .logicalGroup = "Choices"});
    const ir::Type number = ir::Type::scalar(Scalar::UInt);
    for (const LinkedSelector& selector : choices.selectors) {
        ir::Variable variable{.name = ir::Name(selector.key), .isStage = true, .type = number};
        variable.key.literal = variable.name;
        variable.defaultValue = {0};
        if (selector.from.empty()) {
            variable.block = 0;
            variable.layout = ir::layOut(number, ir::rulesOf(fragment.layout));
        } else {
            variable.kind = selector.isComputed() ? ir::VariableKind::Static : ir::VariableKind::SpecialisationConstant;
        }
        fragment.variables.push_back(std::move(variable));
    }
    // A wrapper runs the initialisers of statics, so each stage's prologue is the initialiser of one.
    fragment.variables.insert(
        fragment.variables.end(), kStageCount,
        {.name = ir::Name("Prologue"), .kind = ir::VariableKind::Static, .isStage = true, .type = number});

    auto* identity = link.arena.make(MixinIdentity{.identity = fragment.self().compileKey, .firstFragment = &fragment});
    auto* instance = link.arena.make(CompiledMixin{.shader = identity, .fragment = &fragment});
    ChoiceEntry& entry = choices.entries.emplace_back(ChoiceEntry{{instance, &fragment, link.root}, kAlways});
    entry.order = static_cast<uint32_t>(link.entries.size());
    entry.hasStageMembers = entry.usesParameters = true;
    entry.usedBlocks = link.arena.make(true);
    link.entries.push(choices.generated = &entry);
    for (uint32_t i = 0; i < choices.selectors.size(); ++i) choices.selectors[i].variable = &link.variable(entry, i);
}

void bindCases(Link& link) {
    EntryBinder(link).bind();
}

}  // namespace spvmix::mixer
