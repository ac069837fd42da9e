// Declared bases, hidden bases (the shaders that a body names), and the linearised list of ancestors.
#include <unordered_set>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/declare/declarer.h"

namespace spvmix::frontend::sema {
namespace {

using ir::GenericKind;

/// Adds bases to one interface, each after its own ancestors, keeping first occurrences.
class Lineariser {
public:
    explicit Lineariser(const DeclContext& level) : level_(level), interface_(level.interface) {}

    /// `name` is a Name with its arguments.
    std::optional<Ancestor> add(const Node& name) {
        const auto arguments = level_.checker.genericArguments(name);
        InterfacePtr base = arguments ? level_.context.resolve(name.text, *arguments, name.location) : nullptr;
        if (!base) return std::nullopt;
        const ShaderRef* ref = bindLinkArguments(*base, name, *arguments);
        if (ref == nullptr) return std::nullopt;

        const Ancestor result{base.get(), ref};
        if (append(result)) {
            const ir::ClassIndex index = level_.context.classOf(*ref);
            interface_.declarations.bases.push_back(index);
            interface_.declarations.dependencies.push_back({index, base->declarations.interfaceHash});
        }
        interface_.bases.push_back(std::move(base));
        return result;
    }

private:
    const ShaderRef* bindLinkArguments(const Interface& base, const Node& name, std::span<const std::string> texts) {
        const ShaderRef& declared = base.refs.front();
        for (size_t i = 0; i < texts.size(); ++i) {
            const ir::GenericParameter& parameter = base.declarations.generics[i];
            const bool isForwarded = ast::WithArguments(name).argument(i).is(Kind::Name) &&
                                     level_.context.linkName(texts[i]).parameter != kNone;
            if (parameter.isBoundAtLink() || !isForwarded) continue;
            level_.context.error(codes::kInvalidGeneric, ast::WithArguments(name).argument(i).location,
                                 fmt::format("'{}' is not known until link time, so it cannot be the argument for '{}'",
                                             texts[i], parameter.name));
            return nullptr;
        }
        if (declared.linkArguments.empty()) return &declared;
        ShaderRef& ref = interface_.refs.emplace_back(declared);
        for (const uint32_t i : ref.linkArguments) ref.arguments[i] = level_.context.linkName(texts[i]);
        return &ref;
    }

    /// False if it was there already.
    bool append(const Ancestor& base) {
        std::vector<Ancestor>& ancestors = interface_.ancestors;
        // A first base's list has no repeats and needs no change, which keeps a long chain cheap.
        if (ancestors.empty() && base.ref->linkArguments.empty()) {
            ancestors.reserve(base.interface->ancestors.size() + 1);
            ancestors = base.interface->ancestors;
            ancestors.push_back(base);
            return true;
        }
        for (size_t i = present_.size(); i < ancestors.size(); ++i) present_.insert(identityOf(*ancestors[i].ref));
        if (!present_.insert(identityOf(*base.ref)).second) return false;
        for (const Ancestor& inner : base.interface->ancestors) {
            const ShaderRef& ref = rebase(*inner.ref, *base.ref, interface_.refs);
            if (present_.insert(identityOf(ref)).second) ancestors.push_back({inner.interface, &ref});
        }
        ancestors.push_back(base);
        return true;
    }

    const DeclContext& level_;
    Interface& interface_;
    std::unordered_set<Hash> present_;
};

/// Finds each `Name.member` whose name is nothing but a shader's, in text order.
class HiddenBaseScan {
public:
    explicit HiddenBaseScan(const DeclContext& level) : level_(level), context_(level.context), lineariser_(level) {}

    bool run() {
        for (const Node* member : level_.interface.source.shader->members()) {
            if (member->is(Kind::Template)) templates_.insert(member->text);
        }
        for (const Node* member : level_.interface.source.shader->members()) scanMember(*member);
        // Only now, as declaring a base from deep in an expression would add up on the stack.
        bool succeeded = true;
        for (const Node& name : named_) {
            if (addBase(name)) continue;
            succeeded = false;
            if (name.childCount != 0) break;
        }
        return succeeded;
    }

private:
    using Locals = ScopedNames<bool>;

    void scanMember(const Node& member) {
        if (member.is(Kind::Error)) return;
        if (member.is(Kind::Variable) || member.is(Kind::Typedef)) return scanDeclarator(member);
        if (member.is(Kind::Function) || member.is(Kind::Struct)) return scan(member);
        if (member.is(Kind::Error)) return;
        const Locals::Block block(locals_);
        if (member.is(Kind::Template)) {
            for (const Node* parameter : ast::TemplateDecl(member).parameters()) locals_.add(parameter->text, true);
        }
        for (const Node* inner : ast::Aggregate{member}.members()) scanMember(*inner);
    }

    void scanDeclarator(const Node& node) {
        const ast::Variable variable{node};
        scan(variable.type());
        scanAll(variable.sizes());
        if (variable.initialiser() != nullptr) scan(*variable.initialiser());
    }

    void scanAll(ast::Nodes nodes) {
        for (const Node* node : nodes) {
            if (node != nullptr) scan(*node);
        }
    }

    void scan(const Node& node) {
        switch (node.kind) {
            case Kind::Member: return scanAccess(node);
            case Kind::Name: noteAlias(node.text); return scanAll(node.children());
            case Kind::Variable:
            case Kind::Typedef: scanDeclarator(node); return locals_.add(node.text, true);
            case Kind::Attribute:
                // A user's attribute may hold any dotted text.
                if (isEvaluatedAttribute(node.text)) scanAll(node.children());
                return;
            case Kind::Struct:
            case Kind::Foreach:
            case Kind::Function:
            case Kind::Block:
            case Kind::Switch:
            case Kind::For: return scanScope(node);
            default: return scanAll(node.children());
        }
    }

    static bool isEvaluatedAttribute(std::string_view name) {
        return name == "numthreads" || name == "maxvertexcount" || name == "outputcontrolpoints" || name == "instance";
    }

    void scanScope(const Node& node) {
        const Locals::Block block(locals_);
        if (node.is(Kind::Foreach)) {
            scan(ast::ForeachStmt(node).collection());
            locals_.add(node.text, true);
            return scan(ast::ForeachStmt(node).body());
        }
        if (node.is(Kind::Struct)) {
            for (const Node* field : ast::Aggregate{node}.members()) {
                if (field->is(Kind::Variable)) locals_.add(field->text, true);
            }
        }
        scanAll(node.children());
    }

    void scanAccess(const Node& access) {
        const Node& object = ast::MemberExpr(access).object();
        if (object.is(Kind::Name) && !isValue(object)) return noteShader(object);
        const bool isOnStreams = object.is(Kind::Member) && ast::MemberExpr(object).object().is(Kind::Name) &&
                                 ast::MemberExpr(object).object().text == "streams";
        if (isOnStreams && !isOwnOrInheritedStream(object.text)) {
            return noteShader({.kind = Kind::Name, .location = object.location, .text = object.text});
        }
        scan(object);
    }

    bool isValue(const Node& written) {
        const std::string_view name = written.text;
        if (name == "streams" || name == "this" || name == "base" || locals_.find(name) != nullptr) return true;
        if (templates_.contains(name) || context_.find(name, kTemplate)) return true;
        for (const LookupResult& found : context_.findAll(name, kValues, {.qualifier = ast::qualifierOf(written)})) {
            if (!found.member->node->has(ast::kStream | ast::kPatchStream)) return true;
        }
        return false;
    }

    bool isOwnOrInheritedStream(std::string_view name) { return bool(context_.find(name, kStream | kPending)); }

    /// A resource parameter's argument counts as written where the parameter is.
    void noteAlias(std::string_view name) {
        const Interface& interface = level_.interface;
        for (size_t i = 0; i < interface.declarations.generics.size(); ++i) {
            const ir::GenericParameter& parameter = interface.declarations.generics[i];
            if (parameter.kind != GenericKind::Resource || parameter.name != name) continue;
            const std::string_view argument = interface.source.arguments[i];
            const size_t dot = argument.find('.');
            if (dot == std::string_view::npos) continue;
            const Location location = interface.source.shader->parameters()[i]->location;
            noteShader({.kind = Kind::Name, .location = location, .text = argument.substr(0, dot)});
        }
    }

    void noteShader(const Node& name) { named_.push_back(name); }

    /// False after an error.
    bool addBase(const Node& name) {
        if (name.childCount == 0 && context_.findAncestor(name.text)) return true;
        if (!context_.resolver().exists(name.text)) return true;
        const std::optional<std::vector<std::string>> arguments = level_.checker.genericArguments(name);
        if (!arguments) return false;
        const std::string key = qualifierKey(name.text, *arguments);
        if (!seen_.insert(key).second) return true;

        const std::optional<Ancestor> base = key == ownKey() ? context_.self() : lineariser_.add(name);
        context_.forgetLookups();
        if (base) level_.interface.qualifiers.emplace(key, *base);
        return base.has_value();
    }

    std::string ownKey() const {
        const Interface& interface = level_.interface;
        std::string key(interface.name());
        for (size_t i = 0; i < interface.declarations.generics.size(); ++i) {
            const ir::GenericParameter& parameter = interface.declarations.generics[i];
            key += ',' + (parameter.isBoundAtLink() ? parameter.name : interface.source.arguments[i]);
        }
        return key;
    }

    const DeclContext& level_;
    ShaderContext& context_;
    Lineariser lineariser_;
    Locals locals_;
    std::unordered_set<std::string_view> templates_;  // The shader's own templates, whose arguments are no shader's.
    std::unordered_set<std::string> seen_;
    std::vector<Node> named_;
};

}  // namespace

bool addDeclaredBases(const DeclContext& level) {
    Lineariser lineariser(level);
    bool succeeded = true;
    for (const Node* base : level.interface.source.shader->bases()) {
        if (lineariser.add(*base)) continue;
        succeeded = false;
        // Going on after runaway generics, as in `G<N> : G<2 * N>, G<2 * N + 1>`, would take exponential time.
        if (base->childCount != 0) break;
    }
    level.interface.declaredBaseCount = static_cast<uint32_t>(level.interface.declarations.bases.size());
    level.interface.visibleAncestors = level.interface.ancestors.size();
    level.context.forgetLookups();
    return succeeded;
}

bool addHiddenBases(const DeclContext& level) {
    return HiddenBaseScan(level).run();
}

}  // namespace spvmix::frontend::sema
