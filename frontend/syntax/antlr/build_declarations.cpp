// The part of TreeBuilder that builds files, shaders and their members.
#include "frontend/syntax/antlr/tree_builder.h"
#include "frontend/syntax/words.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;
using ast::Node;

ir::Hash hashTokens(const antlr4::ParserRuleContext& context, ir::Hash hash) {
    for (const Token *token = &ours(context.start), *last = &ours(context.stop); token <= last; ++token) {
        ir::Location at = token->location;
        hash = ir::combine(hash, ir::hashBytes(token->text), uint64_t(at.line) << 32 | at.column,
                           uint32_t(at.file) << 16 | at.length);
    }
    return hash;
}

const Node* findTooDeep(const Node& node, uint32_t depth) {
    if (depth > ast::kMaxDepth) return &node;
    for (const Node* child : node.children()) {
        const Node* found = child ? findTooDeep(*child, depth + 1) : nullptr;
        // An empty list has no place of its own.
        if (found) return found->location.line == 0 ? &node : found;
    }
    return nullptr;
}

}  // namespace

void reportTooDeep(ir::Location location, Reporter& reporter) {
    reporter.fatal(syntax_codes::kNestingLimit, location,
                   "operators or statements are chained more than 1024 deep; split them up");
}

uint32_t flagsOf(const std::vector<antlr4::Token*>& modifiers) {
    uint32_t flags = 0;
    for (const antlr4::Token* modifier : modifiers) flags |= findModifier(ours(modifier).text)->flags;
    return flags;
}

std::string joined(const std::vector<antlr4::Token*>& parts, std::string_view separator) {
    std::string text;
    for (const antlr4::Token* part : parts) text.append(text.empty() ? "" : separator).append(ours(part).text);
    return text;
}

const Node* TreeBuilder::checked(const Node* root) {
    if (const Node* found = findTooDeep(*root, 1)) reportTooDeep(found->location, reporter_);
    return root;
}

void TreeBuilder::broken(const Grammar::BrokenContext& context, NodeList& output) {
    for (const antlr4::Token* name : context.names) {
        output.push_back(spanning(context, errorNode(ours(name).location, ours(name).text)));
    }
    if (context.names.empty()) output.push_back(spanning(context, errorNode(ours(context.start).location)));
}

ast::File TreeBuilder::file(const Grammar::FileContext& context) {
    ast::File file;
    for (const auto* child : context.items) item(*child, file);
    return file;
}

/// Covers the item, the declarations above it, and its namespace.
ir::Hash TreeBuilder::hashInScope(const Grammar::ItemContext& context) const {
    return hashTokens(context, ir::combine(declarationsHash_, ir::hashBytes(scope_)));
}

void TreeBuilder::item(const Grammar::ItemContext& context, ast::File& file) {
    const auto placed = [&](Node* node) {
        return ast::Shader{checked(spanning(context, node)), hashInScope(context), uint32_t(file.declarations.size())};
    };
    factory_.setEnclosure(factory_.keep(ast::Enclosure{scope_, usings_, uint32_t(file.declarations.size())}));
    if (context.isNamespace) {
        const size_t outer = space_.size();
        const size_t outerScope = scope_.size();
        if (context.space) {
            scope_ += joined(context.space->parts, "::") + "::";
            space_ += joined(context.space->parts, ".") + '.';
        }
        for (const auto* child : context.items) item(*child, file);
        if (!context.open) return;
        space_.resize(outer);
        scope_.resize(outerScope);
    } else if (context.used) {
        file.usedSpaces.push_back(joined(context.used->parts, ".") + '.');
        usings_ = withUsing(*context.used, false, usings_);
        declarationsHash_ = hashInScope(context);
    } else if (context.asShader && context.asShader->isBlock) {
        const antlr4::Token* stage = context.asShader->stage;
        file.blocks.push_back({placed(shader(*context.asShader, context.attributes)), space_,
                               stage ? named(Kind::Name, stage) : nullptr});
    } else if (context.asShader) {
        file.shaders.push_back(placed(shader(*context.asShader, context.attributes)));
    } else if (context.asClauses) {
        Node* node = named(Kind::Clauses, context.asClauses->name, clauses(context.asClauses->body));
        (ours(context.start).is(TokenKind::TemplateWord) ? file.templates : file.surfaces)
            .push_back({placed(node), space_});
    } else if (context.asEffect) {
        const Token& title = ours(context.asEffect->name);
        NodeList body = statements(context.asEffect->body->statements);
        file.effects.push_back(
            checked(spanning(context, factory_.make(Kind::Effect, title.location, title.text, body))));
    } else if (context.asParams) {
        const Token& title = ours(context.asParams->name);
        NodeList keys = members(context.asParams->members);
        for (const Node*& key : keys) {
            if (key->is(Kind::Variable) || key->is(Kind::Error)) continue;
            key = refuse(key->location, "a 'params' block holds only variables");
        }
        file.params.push_back(
            checked(spanning(context, factory_.make(Kind::Params, title.location, title.text, keys))));
    } else if (context.asBlock || context.asDeclaration) {
        const size_t first = file.declarations.size();
        NodeList nodes;
        if (context.asBlock) nodes.push_back(spanning(context, block(*context.asBlock, context.attributes)));
        file.declarations.insert(file.declarations.end(), nodes.begin(), nodes.end());
        if (context.asDeclaration) fileDeclaration(context, file);
        for (size_t i = first; i < file.declarations.size(); ++i) checked(file.declarations[i]);
        declarationsHash_ = hashInScope(context);
    }
}

void TreeBuilder::fileDeclaration(const Grammar::ItemContext& context, ast::File& file) {
    const Grammar::DeclarationContext& declared = *context.asDeclaration;
    const std::string_view title = declared.name ? ours(declared.name).text : "";
    if (declared.asFunction && declared.name && declared.inner.empty()) enterSpaceOf(ours(declared.name));
    if (!declared.inner.empty() && !file.shaders.empty()) {
        // The shaders above would not notice an edit of it.
        refuse(ours(declared.name).location, "a member must be defined above the file's shaders");
        return;
    }
    declaration(declared, {attributes(context.attributes)}, file.declarations);
    if (!declared.inner.empty()) {
        for (const Node* node : file.declarations) {
            if (node->text == ast::withoutQualifier(title)) checked(node);
        }
    }
}

// `using A::B;` may name a namespace or a declaration, so it is listed as both.
const ast::UsingDirective* TreeBuilder::withUsing(const Grammar::DottedNameContext& used, bool isLocal,
                                                  const ast::UsingDirective* earlier) {
    const std::string path = joined(used.parts, "::");
    const std::string_view space = factory_.enclosure()->space;
    const ast::UsingDirective* whole = factory_.keep(ast::UsingDirective{space, path + "::", {}, isLocal, earlier});
    const std::string_view name = ast::withoutQualifier(path);
    if (used.parts.size() > 1 || name.size() == path.size()) return whole;
    const std::string owner = path.substr(0, path.size() - name.size());
    return factory_.keep(ast::UsingDirective{space, owner, name, isLocal, whole});
}

void TreeBuilder::enterSpaceOf(const Token& name) {
    const std::string_view qualifier = name.text.substr(0, name.text.size() - ast::withoutQualifier(name.text).size());
    if (qualifier.empty() || ("::" + scope_).ends_with("::" + std::string(qualifier))) return;
    const std::string space =
        qualifier.starts_with("::") ? std::string(qualifier.substr(2)) : scope_ + std::string(qualifier);
    factory_.setEnclosure(factory_.keep(ast::Enclosure{space, usings_, factory_.enclosure()->order}));
}

Node* TreeBuilder::shader(const Grammar::ShaderContext& context, const AttributeGroups& groups) {
    const Node* generics = parameters(context.parameters);
    const Node* bases = types(context.bases);
    for (const auto* parameter : context.parameters) {
        if (parameter->name) continue;
        // With a parameter unknown, the body would seem to use undeclared names, as it would without a base.
        const NodeList unknown{
            refuse(ours(parameter->stop).location, "a generic parameter needs a type and a name, as in 'int Count'")};
        generics = factory_.list({});
        bases = factory_.list(unknown);
    }
    return named(Kind::Shader, context.name,
                 {factory_.list(attributes(groups)), generics, bases, factory_.list(members(context.members))});
}

ast::NodeList TreeBuilder::members(const std::vector<Grammar::MemberContext*>& contexts) {
    NodeList nodes;
    for (const auto* member : contexts) {
        if (member->asKeyword) nodes.push_back(keyword(*member->asKeyword));
        if (member->asBlock) nodes.push_back(spanning(*member, block(*member->asBlock, member->attributes)));
        if (member->asDeclaration) declaration(*member->asDeclaration, {attributes(member->attributes)}, nodes);
    }
    return nodes;
}

Node* TreeBuilder::block(const Grammar::BlockContext& context, const AttributeGroups& groups) {
    const Token& keyword = ours(context.start);
    Kind kind = keyword.is(TokenKind::Cbuffer)   ? Kind::CBuffer
                : keyword.is(TokenKind::Tbuffer) ? Kind::TBuffer
                                                 : Kind::RGroup;
    return factory_.make(
        kind, context.name ? ours(context.name->start).location : keyword.location,
        context.name ? joined(context.name->parts, ".") : "",
        {factory_.list(attributes(groups)), bindings(context.bindings), factory_.list(members(context.members))});
}

void TreeBuilder::declaration(const Grammar::DeclarationContext& context, Specifier specifier, NodeList& output) {
    if (context.asBroken) return broken(*context.asBroken, output);
    // A member's attributes belong to the rule around this one.
    specifier.start =
        specifier.isLocal ? context.start : static_cast<const antlr4::ParserRuleContext*>(context.parent)->start;
    specifier.modifiers = flagsOf(context.modifiers);
    specifier.sizes = &context.sizes;
    if (context.isTypedef) specifier.kind = Kind::Typedef;
    const NodeList afterHeader = attributes(context.attributes);
    specifier.attributes.insert(specifier.attributes.end(), afterHeader.begin(), afterHeader.end());

    NodeList declared;
    specifier.type = typeSpecifier(context, specifier, declared);
    declarators(context, specifier, declared);
    if (!context.headers.empty() && declared.size() == 1 && !declared[0]->is(Kind::Error)) {
        const Node& only = *declared[0];
        const bool isDeclarable =
            only.is(Kind::Function) || only.is(Kind::Struct) || only.is(Kind::Typedef) || !context.inner.empty();
        const auto* specialised = context.asStruct         ? context.asStruct->specialised
                                  : !context.inner.empty() ? context.inner.back()->arguments
                                                           : context.specialised;
        declared[0] = isDeclarable && !specifier.isLocal
                          ? templated(context.headers, &only, specialised)
                          : refuse(only.location,
                                   "only a function, struct or alias outside a function can be a template", only.text);
    } else if (!context.headers.empty() && declared.size() > 1) {
        declared = {refuse(declared[0]->location, "a template declares one thing", declared[0]->text)};
    }

    if (!context.inner.empty() && declared.size() == 1) {
        std::vector<antlr4::Token*> path{context.name};
        for (size_t i = 0; i + 1 < context.inner.size(); ++i) path.push_back(context.inner[i]->name);
        if (moveIntoStruct(output, path, declared[0])) return;
        declared[0] = refuse(declared[0]->location, "no struct " + inQuotes(ours(path.back()).text) +
                                                        " above declares " + inQuotes(declared[0]->text) +
                                                        " so, with the same names for any template parameters");
    }
    // A struct that is only announced needs no node, but a template does, for its specialisations.
    std::erase_if(declared, [](const Node* node) { return node->is(Kind::Struct) && node->has(ast::kIncomplete); });
    output.insert(output.end(), declared.begin(), declared.end());
}

/// The type that a declaration starts with. A struct or enumeration that it defines goes to `output`.
const Node* TreeBuilder::typeSpecifier(const Grammar::DeclarationContext& context, const Specifier& specifier,
                                       NodeList& output) {
    if (!context.asStruct && !context.asEnum) {
        return nestedIn(name(context.typeName, context.arguments, specifier.modifiers), context.nested);
    }
    const Node* declared = output.emplace_back(
        context.asStruct
            ? spanning(specifier.start, context.asStruct->stop, structure(*context.asStruct, specifier.attributes))
            : spanning(specifier.start, context.asEnum->stop, enumeration(*context.asEnum, specifier.attributes)));
    return factory_.make(Kind::Name, declared->location, declared->text);
}

void TreeBuilder::declarators(const Grammar::DeclarationContext& context, const Specifier& specifier,
                              NodeList& output) {
    const antlr4::Token* title = context.inner.empty() ? context.name : context.inner.back()->name;
    if (context.asFunction) {
        output.push_back(spanning(specifier.start, context.stop, function(title, *context.asFunction, specifier)));
    } else if (context.name) {
        // Each further variable repeats the attributes and the type, for whatever walks the tree.
        const Token& start = ours(specifier.start);
        repeatedTokens_ += context.names.size() * size_t(&ours(context.name) - &start);
        if (repeatedTokens_ > kMaxTokens) reporter_.tooManyTokens(start.location);
        output.push_back(variable(title, context.first, specifier));
        for (size_t i = 0; i < context.names.size(); ++i) {
            output.push_back(variable(context.names[i], context.others[i], specifier));
        }
    } else if (!context.asStruct && !context.asEnum) {
        const Node& type = *specifier.type;
        output.push_back(spanning(
            context, ours(context.stop).isRepair
                         ? errorNode(type.location)
                         : refuse(type.location, "expected a type and a name, found only " + inQuotes(type.text))));
    }
}

Node* TreeBuilder::function(const antlr4::Token* name, const Grammar::FunctionContext& context,
                            const Specifier& specifier) {
    std::string_view fault = specifier.isLocal                 ? " cannot be declared inside another; is a '}' missing?"
                             : specifier.kind == Kind::Typedef ? " cannot be a 'typedef'"
                             : !specifier.sizes->empty()       ? " can return an array only through a 'typedef'"
                                                               : "";
    if (!fault.empty()) {
        const Token& title = ours(name);
        return title.isRepair ? errorNode(title.location, title.text)
                              : refuse(title.location, "function " + inQuotes(title.text).append(fault), title.text);
    }
    Node* node = factory_.make(Kind::Function, ours(name).location, ast::withoutQualifier(ours(name).text),
                               {factory_.list(specifier.attributes), specifier.type, parameters(context.parameters),
                                bindings(context.bindings), compound(context.body)});
    node->modifiers = specifier.modifiers;
    return node;
}

const Node* TreeBuilder::parameters(const std::vector<Grammar::ParameterContext*>& contexts) {
    NodeList nodes;
    for (const auto* context : contexts) {
        if (contexts.size() == 1 && !context->name && ours(context->declared->name).text == "void") break;
        Specifier specifier{attributes(context->attributes),
                            flagsOf(context->declared->modifiers) | flagsOf(context->modifiers),
                            type(*context->declared), &context->sizes};
        specifier.start = context->start;
        nodes.push_back(variable(context->name, context->rest, specifier));
    }
    return factory_.list(nodes);
}

// A parameter may have neither name nor context.
const Node* TreeBuilder::variable(const antlr4::Token* name, const Grammar::VariableContext* context,
                                  const Specifier& specifier) {
    NodeList allAttributes = specifier.attributes, sizes;
    const Node* value = nullptr;
    if (context) {
        appendSizes(context->sizes, sizes);
        for (const auto* annotation : context->annotations) {
            allAttributes.push_back(named(Kind::Attribute, annotation->name, {initialiser(annotation->value)}));
        }
        value = context->open ? stateBlock(*context) : initialiser(context->value);
    }
    appendSizes(*specifier.sizes, sizes);
    if (value && !specifier.isLocal && value->is(Kind::Name) && value->text == "stage") {
        value = factory_.make(Kind::StageAlias, value->location);
    }
    Node* node = factory_.make(specifier.kind, name ? ours(name).location : specifier.type->location,
                               name ? ours(name).text : "",
                               {factory_.list(allAttributes), specifier.type, factory_.list(sizes),
                                context ? fieldBindings(*context) : factory_.list({}), value});
    node->modifiers = specifier.modifiers;
    return spanning(specifier.start, context ? context->stop : specifier.start, node);
}

const Node* TreeBuilder::fieldBindings(const Grammar::VariableContext& context) {
    if (!context.width) return bindings(context.bindings);
    return factory_.list(
        NodeList{factory_.make(Kind::BitWidth, ours(context.start).location, {}, {expression(context.width)})});
}

const Node* TreeBuilder::stateBlock(const Grammar::VariableContext& context) {
    NodeList fields;
    for (const auto* state : context.states) {
        const Node* value = state->value ? expression(state->value) : named(Kind::Name, state->resource);
        fields.push_back(spanning(*state, named(Kind::StateField, state->name, {value})));
    }
    return spanning(context.open, context.stop,
                    factory_.make(Kind::StateBlock, ours(context.open).location, {}, fields));
}

const Node* TreeBuilder::bindings(const std::vector<Grammar::BindingContext*>& contexts) {
    NodeList nodes;
    for (const auto* context : contexts) {
        const Token& token = ours(context->name);
        if (token.is(TokenKind::Register)) {
            NodeList places;
            appendExpressions(context->places, places);
            nodes.push_back(
                spanning(context->name, context->stop, factory_.make(Kind::Register, token.location, {}, places)));
        } else if (token.is(TokenKind::Packoffset)) {
            nodes.push_back(
                spanning(context->name, context->stop,
                         factory_.make(Kind::PackOffset, token.location, joined(context->offset->parts, "."))));
        } else {
            nodes.push_back(named(Kind::Semantic, context->name));
        }
    }
    return factory_.list(nodes);
}

ast::NodeList TreeBuilder::attributes(const AttributeGroups& groups) {
    NodeList nodes;
    for (const auto* group : groups) {
        for (const auto* attribute : group->attributes) {
            NodeList arguments;
            if (attribute->arguments) appendExpressions(attribute->arguments->values, arguments);
            nodes.push_back(spanning(*attribute, factory_.make(Kind::Attribute, ours(attribute->start).location,
                                                               joined(attribute->parts, ""), arguments)));
        }
    }
    return nodes;
}

const Node* TreeBuilder::types(const std::vector<Grammar::TypeContext*>& contexts) {
    NodeList nodes;
    for (const auto* context : contexts) nodes.push_back(type(*context));
    return factory_.list(nodes);
}

}  // namespace spvmix::frontend
