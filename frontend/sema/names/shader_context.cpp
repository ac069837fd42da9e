#include "frontend/sema/names/shader_context.h"

#include <algorithm>

#include "support/diagnostics.h"

namespace spvmix::frontend::sema {
namespace {

/// Of each severity for one shader. More would help nobody, and each costs a search for its line.
constexpr size_t kMaxDiagnostics = 100;

using Area = Search::Area;

/// Whether the choice between two inherited members of one name can change a program.
bool areInterchangeable(const LookupResult& a, const LookupResult& b) {
    if (a.member->kind != b.member->kind) return false;
    if (a.member->kind == kConstant) return a.member->value == b.member->value;
    if (a.member->kind != kStream) return false;
    const ir::Semantic& first = a.declarations().variables[a.member->index].semantic;
    return first.identity != 0 && first.identity == b.declarations().variables[b.member->index].semantic.identity;
}

}  // namespace

ShaderContext::ShaderContext(const Interface& interface, ir::Declarations& output, Resolver& resolver)
    : interface_(interface), output_(output), resolver_(resolver), self_(interface.refs.front()), viewpoint_(self()) {
    for (uint32_t i = 0; i < output.classes.size(); ++i) classes_.emplace(identityOf(output.classes[i]), i);
}

const std::vector<ShaderContext::Inherited>& ShaderContext::inherited(Hash name) {
    const auto [entry, isNew] = inherited_.try_emplace(name);
    for (size_t i = 0; isNew && i < interface_.ancestors.size(); ++i) {
        const Ancestor& ancestor = interface_.ancestors[i];
        for (const Member& member : ancestor.interface->members.find(name)) {
            if (member.isGenericParameter) continue;
            entry->second.push_back({{&member, ancestor}, i < interface_.visibleAncestors});
        }
    }
    return entry->second;
}

std::optional<size_t> ShaderContext::nearnessOf(const Member& member, const Search& search) const {
    if (search.ignoresNamespaces) return 0;
    const ast::Enclosure* declared = member.node->enclosure;
    const bool isFunction = member.kind == kMethod || member.kind == kPendingFunction || member.kind == kTemplate;
    if (isFunction && isPlainHlsl() && !search.seesLaterFunctions && declared != nullptr && enclosure_ != nullptr &&
        declared->order > enclosure_->order) {
        return std::nullopt;
    }
    return ast::nearness(*member.node, search.qualifier, enclosure_);
}

std::string ShaderContext::uniqueName(const Node& declaration) const {
    const bool isShared = viewpoint_.interface->sharedNames.contains(declaration.text);
    return fmt::format("{}{}", isShared ? ast::spaceOf(declaration) : "", declaration.text);
}

template <class Visit>
void ShaderContext::forEach(std::string_view name, MemberKinds kinds, const Search& search, Visit visit) {
    const Hash hash = ir::hashBytes(name);
    const auto visitTable = [&](const MemberTable& table, const Ancestor& owner) {
        const std::span<const Member> members = table.find(hash);
        const bool isScoped = hasNamespaces(table);
        if (!isScoped && !search.qualifier.empty()) return true;
        std::optional<size_t> nearest;
        for (const Member& member : isScoped ? members : std::span<const Member>()) {
            if ((member.kind & kinds) != 0) nearest = std::max(nearest, nearnessOf(member, search));
        }
        for (const Member& member : members) {
            if ((member.kind & kinds) == 0 || (member.isGenericParameter && owner.ref != viewpoint_.ref)) continue;
            if (isScoped && (!nearest || nearnessOf(member, search) != nearest)) continue;
            if (!visit(LookupResult{&member, owner})) return false;
        }
        return true;
    };

    const auto visitShader = [&](const Ancestor& shader, size_t ancestorCount) {
        if (!visitTable(shader.interface->members, shader)) return false;
        for (const Ancestor& ancestor : std::span(shader.interface->ancestors).first(ancestorCount)) {
            if (ancestor.interface->members.find(hash).empty()) continue;
            const ShaderRef& ref = rebase(*ancestor.ref, *shader.ref, refs_);
            if (!visitTable(ancestor.interface->members, {ancestor.interface, &ref})) return false;
        }
        return true;
    };
    if (search.area == Area::Other) {
        visitShader(search.shader, search.shader.interface->ancestors.size());
        return;
    }
    if (const Interface& foreign = *viewpoint_.interface; &foreign != &interface_) {
        const size_t count = search.area == Area::Everywhere ? foreign.ancestors.size() : foreign.visibleAncestors;
        if (search.area == Area::Bases || (search.area != Area::File && !visitShader(viewpoint_, count))) return;
        visitTable(foreign.fileMembers, {&foreign, nullptr});
        return;
    }
    if (search.area != Area::File) {
        if (search.area != Area::Bases && !visitTable(interface_.members, self())) return;
        for (const Inherited& entry : inherited(hash)) {
            const bool isSeen = search.qualifier.empty() && (entry.isVisible || search.area == Area::Everywhere);
            if (isSeen && (entry.found.member->kind & kinds) != 0 && !visit(entry.found)) return;
        }
    }
    if (search.area != Area::Bases) visitTable(interface_.fileMembers, {&interface_, nullptr});
}

std::vector<LookupResult> ShaderContext::findAll(std::string_view name, MemberKinds kinds, const Search& search) {
    std::vector<LookupResult> all;
    forEach(name, kinds, search, [&](const LookupResult& found) {
        all.push_back(found);
        return true;
    });
    return all;
}

LookupResult ShaderContext::find(std::string_view name, MemberKinds kinds, const Search& search) {
    LookupResult first;
    forEach(name, kinds, search, [&](const LookupResult& found) {
        first = found;
        return false;
    });
    return first;
}

LookupResult ShaderContext::findForUse(const Node& use, MemberKinds kinds, const Search& search) {
    LookupResult first;
    LookupResult rival;
    forEach(use.text, kinds, search, [&](const LookupResult& found) {
        if (!first) {
            first = found;
            return found.isFileLevel() || isPlainHlsl() ||
                   (search.area == Area::Unqualified && found.owner.ref != &self_);
        }
        if (first.isFileLevel() || isPlainHlsl()) {
            if (ast::spaceOf(*found.member->node) == ast::spaceOf(*first.member->node)) return true;
            Diagnostic& ambiguous = error(codes::kAmbiguousName, use.location,
                                          fmt::format("'{}' is in two namespaces that are both in sight", use.text));
            for (const LookupResult& each : {first, found}) noteDeclaration(ambiguous, each, "it could be this one");
            return false;
        }
        if (!found.isFileLevel() && !areInterchangeable(first, found)) rival = found;
        return !rival;
    });
    if (!rival) return first;

    const std::string_view chosen = first.owner.interface->name();
    std::string message = fmt::format("both '{}' and '{}' declare '{}', and this is that of '{}'", chosen,
                                      rival.owner.interface->name(), use.text, chosen);
    const auto isRepeat = [&](const Diagnostic& earlier) { return earlier.message == message; };
    if (std::none_of(warnings_.begin(), warnings_.end(), isRepeat)) {
        warning(codes::kAmbiguousName, use.location, std::move(message))
            .notes.push_back({fmt::format("write '{}.{}' to say so", chosen, use.text), {}});
    }
    return first;
}

std::vector<std::string_view> ShaderContext::namesIn(MemberKinds kinds, const Search& search) const {
    std::vector<std::string_view> names;
    if (!wantsSuggestions()) return names;
    const Interface& shader = search.area == Area::Other ? *search.shader.interface : interface_;
    if (search.area != Area::Other) shader.fileMembers.collectNames(kinds, names);
    if (search.area == Area::File) return names;

    shader.members.collectNames(kinds, names);
    const bool seesAll = search.area == Area::Other || search.area == Area::Everywhere;
    for (size_t i = 0; i < (seesAll ? shader.ancestors.size() : shader.visibleAncestors); ++i) {
        shader.ancestors[i].interface->members.collectNames(kinds, names);
    }
    return names;
}

std::optional<Ancestor> ShaderContext::findAncestor(std::string_view name) const {
    if (name == interface_.name()) return self();
    for (const Ancestor& ancestor : interface_.ancestors) {
        if (ancestor.ref->name.text == name) return ancestor;
    }
    // A shader that was found by its file's name.
    const auto found = interface_.qualifiers.find(std::string(name));
    return found != interface_.qualifiers.end() ? std::optional(found->second) : std::nullopt;
}

ir::ClassIndex ShaderContext::classOf(const ShaderRef& ref) {
    const auto [entry, isNew] = classes_.try_emplace(identityOf(ref), output_.classes.size());
    if (isNew) output_.classes.push_back(ref);
    return entry->second;
}

void ShaderContext::requireFullImport(const ShaderRef& owner) {
    const ir::ClassIndex index = classOf(owner);
    std::vector<ir::ClassIndex>& imports = output_.fullImports;
    if (std::find(imports.begin(), imports.end(), index) == imports.end()) imports.push_back(index);
}

std::optional<Ancestor> ShaderContext::slotType(const LookupResult& slot, Location use) {
    if (!isChecking()) {
        error(codes::kNotConstant, use, fmt::format("a declaration cannot depend on the slot '{}'", slot.member->name));
        return std::nullopt;
    }
    const ir::Slot& declared = slot.declarations().slots[slot.member->index];
    const ShaderRef& type = slot.declarations().classes[declared.type];
    const ir::ClassIndex index = classOf(type);
    auto known = slotTypes_.find(index);
    if (known == slotTypes_.end()) {
        std::vector<std::string> arguments;
        arguments.reserve(type.arguments.size());
        for (const ir::LinkName& argument : type.arguments) arguments.push_back(argument.literal.text);
        InterfacePtr interface = resolve(type.name.text, arguments, slot.owner.ref == &self_ ? declared.location : use);
        if (!interface) return std::nullopt;
        const auto isListed = [&](const ir::Dependency& dependency) { return dependency.shader == index; };
        if (index != ir::kOwnClass &&
            std::none_of(output_.dependencies.begin(), output_.dependencies.end(), isListed)) {
            output_.dependencies.push_back({index, interface->declarations.interfaceHash});
        }
        known = slotTypes_.emplace(index, std::move(interface)).first;
    }
    return Ancestor{known->second.get(), &known->second->declarations.self()};
}

InterfacePtr ShaderContext::resolve(std::string_view shader, std::span<const std::string> arguments,
                                    Location location) {
    Diagnostics reported;
    InterfacePtr interface = resolver_.find(shader, arguments, reported);
    if (interface && !interface->hasErrors) return interface;

    ++errorCount_;
    for (Diagnostic& diagnostic : reported) {
        if (diagnostic.location.file.empty()) diagnostic.location = locate(location);
        const auto isRepeat = [&](const Diagnostic& earlier) {
            return earlier.message == diagnostic.message && earlier.location.line == diagnostic.location.line &&
                   earlier.location.file == diagnostic.location.file;
        };
        if (errors_.size() < kMaxDiagnostics && std::none_of(errors_.begin(), errors_.end(), isRepeat)) {
            errors_.push_back(std::move(diagnostic));
        }
    }
    if (errors_.empty()) error(codes::kUndeclaredName, location, fmt::format("shader '{}' has errors", shader));
    return nullptr;
}

uint32_t ShaderContext::hiddenVariable(ir::Variable variable) {
    std::vector<ir::Variable>& variables = output_.variables;
    for (auto i = static_cast<uint32_t>(variables.size()); i-- > 0;) {
        if (variables[i].name == variable.name) return i;
    }
    return addHiddenVariable(std::move(variable));
}

uint32_t ShaderContext::addHiddenVariable(ir::Variable variable) {
    output_.variables.push_back(std::move(variable));
    return static_cast<uint32_t>(output_.variables.size() - 1);
}

uint32_t ShaderContext::requestFunction(DirectFunction function) {
    const auto [entry, isNew] =
        directPositions_.try_emplace({function.callable, function.isStage}, directFunctions_.size());
    if (isNew) directFunctions_.push_back(function);
    return entry->second;
}

void ShaderContext::setViewpoint(const Interface& owner) {
    if (viewpoint_.interface == &owner) return;
    viewpoint_ = {&owner, &owner == &interface_ ? &self_ : &owner.refs.front()};
    for (const Ancestor& ancestor : interface_.ancestors) {
        if (ancestor.interface != &owner) continue;
        viewpoint_ = ancestor;
        return;
    }
}

ir::LinkName ShaderContext::linkName(std::string_view text) const {
    for (uint32_t i = 0; i < output_.generics.size(); ++i) {
        if (output_.generics[i].isBoundAtLink() && output_.generics[i].name == text) return {.parameter = i};
    }
    return {.literal = ir::Name(text)};
}

Diagnostic& ShaderContext::report(Diagnostics& list, Diagnostic diagnostic, Location location) {
    if (list.size() >= kMaxDiagnostics) return surplus_ = {};
    diagnostic.location = locate(location);
    return list.emplace_back(std::move(diagnostic));
}

Diagnostic& ShaderContext::error(codes::Code code, Location location, std::string message) {
    ++reportCount_;
    if (attempt_ != nullptr) {
        attempt_->hasFailed_ = true;
        return surplus_ = {};
    }
    if (deferred_ == nullptr) {
        ++errorCount_;
    } else if (deferred_->size() < kMaxDiagnostics) {
        deferred_->push_back({std::string(code), message, location});
    }
    return report(errors_, makeError(code, std::move(message), {}, instanceNotes_), location);
}

Diagnostic& ShaderContext::warning(codes::Code code, Location location, std::string message) {
    // An initialiser that turns out not to be constant is checked again, with the bodies.
    const auto isRepeat = [&](const Diagnostic& earlier) {
        return earlier.location.line == location.line && earlier.location.column == location.column &&
               earlier.message == message;
    };
    if (std::any_of(warnings_.begin(), warnings_.end(), isRepeat) ||
        std::any_of(output_.warnings.begin(), output_.warnings.end(), isRepeat)) {
        return surplus_ = {};
    }
    return report(warnings_, makeWarning(code, std::move(message)), location);
}

void ShaderContext::noteOnLatest(std::string message, Location location) {
    if (wantsSuggestions() && !errors_.empty()) errors_.back().notes.push_back({std::move(message), locate(location)});
}

bool ShaderContext::wantsSuggestions() const {
    return attempt_ == nullptr && errors_.size() < kMaxDiagnostics;
}

bool ShaderContext::suggestNamespace(Diagnostic& diagnostic, const Node& name, MemberKinds kinds, Search search) {
    search.ignoresNamespaces = true;
    search.qualifier = {};
    const LookupResult found = find(name.text, kinds, search);
    if (!found || !(found.isFileLevel() || isPlainHlsl())) return false;
    const std::string_view space = ast::spaceOf(*found.member->node);
    const std::string meant = fmt::format("{}{}", space.empty() ? "::" : space, name.text);
    // A fix replaces the name alone, so it would leave a wrong qualifier standing.
    if (ast::qualifierOf(name).empty()) {
        spvmix::suggest(diagnostic, name.text, meant);
    } else {
        noteDeclaration(diagnostic, found, fmt::format("there is '{}'", meant));
    }
    return true;
}

void ShaderContext::suggest(Diagnostic& diagnostic, std::string_view name,
                            std::span<const std::string_view> candidates) const {
    if (&diagnostic == &surplus_) return;
    suggestClosest(diagnostic, name, candidates);
}

void ShaderContext::noteDeclaration(Diagnostic& diagnostic, const LookupResult& found, std::string message) const {
    if (&diagnostic == &surplus_) return;
    const Parse& parse = *found.owner.interface->source.parse;
    diagnostic.notes.push_back({std::move(message), parse.locate(found.member->node->location)});
}

}  // namespace spvmix::frontend::sema
