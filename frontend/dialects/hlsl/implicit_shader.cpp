#include "frontend/dialects/hlsl/implicit_shader.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "frontend/dialects/hlsl/codes.h"
#include "frontend/dialects/hlsl/entry_points.h"
#include "frontend/syntax/node_factory.h"
#include "frontend/syntax/parts.h"
#include "frontend/syntax/queries.h"
#include "frontend/types/builtin_types.h"
#include "ir/fragment/plain_hlsl.h"

namespace spvmix::frontend::hlsl {
namespace {

using ast::Kind;
using ast::Node;
using ast::NodeList;

constexpr std::string_view kVertexIndex = "vertex.index";

constexpr uint32_t kMixinModifiers =
    ast::kStage | ast::kStream | ast::kPatchStream | ast::kCompose | ast::kOverride | ast::kAbstract | ast::kClone;

/// Writes `void ps.Main(in T in.SEMANTIC, out T out.SEMANTIC, ...)`, which gathers the arguments of `Main`, calls it,
/// and scatters what comes back. The names that it makes up have dots, so they hide none of the file's.
class AdapterWriter {
public:
    AdapterWriter(const EntryFunction& entry, ast::NodeFactory& factory)
        : entry_(entry), function_(*entry.function), factory_(factory) {}

    const Node* write() {
        factory_.setEnclosure(function_.enclosure);
        NodeList call{name(function_, function_.text)};
        for (const Node* parameter : ast::Function{function_}.parameters()) {
            if (isHandedOn(*parameter, entry_.stage)) {
                handOn(*parameter);
            } else {
                declareLocal(*parameter, nullptr);
                if (const Node* count = vertexCountOf(*parameter)) stateShape(*parameter, *count);
            }
            call.push_back(name(*parameter, localName(*parameter)));
        }
        copyLeaves(false);
        const Node* result = factory_.make(Kind::Call, function_.location, {}, call);
        if (typeOf(function_).text == "void") {
            addStatement(Kind::Expression, result);
        } else {
            declareLocal(function_, result);
        }
        copyLeaves(true);
        return factory_.make(
            Kind::Function, function_.location,
            entry_.isPatchFunction ? ir::patchAdapterName(function_.text)
                                   : ir::adapterName(entry_.stage, function_.text),
            {factory_.list(ast::attributesOf(function_)), name(function_, "void"), factory_.list(parameters_),
             factory_.list({}), factory_.make(Kind::Block, function_.location, {}, body_)});
    }

private:
    static std::string localName(const Node& root) {
        return root.is(Kind::Function) ? "result.value" : fmt::format("argument.{}", root.text);
    }

    const Node* name(const Node& place, std::string_view text) {
        return factory_.make(Kind::Name, place.location, text);
    }

    /// Makes a variable with the type of `model`.
    Node* variable(const Node& model, std::string_view text, ast::Nodes attributes, ast::Nodes bindings,
                   const Node* value) {
        return factory_.make(
            Kind::Variable, model.location, text,
            {factory_.list(attributes), &typeOf(model), factory_.list(sizesOf(model)), factory_.list(bindings), value});
    }

    void addStatement(Kind kind, const Node* content) {
        body_.push_back(factory_.make(kind, content->location, {}, {content}));
    }

    void declareLocal(const Node& root, const Node* value) {
        addStatement(Kind::Declaration, variable(root, localName(root), {}, {}, value));
    }

    void handOn(const Node& parameter) {
        Node* own = variable(parameter, localName(parameter), {}, {}, nullptr);
        own->modifiers = parameter.modifiers;
        parameters_.push_back(own);
    }

    /// A parameter without a semantic tells the link the size and the primitive of the stage's input.
    void stateShape(const Node& parameter, const Node& count) {
        if (entry_.stage == Stage::TessControl && typeOf(parameter).text == "OutputPatch") return;
        const Node* none = factory_.list({});
        Node* shape = factory_.make(Kind::Variable, parameter.location, fmt::format("shape.{}", parameter.text),
                                    {none, name(parameter, "bool"), factory_.list(NodeList{&count}), none, nullptr});
        shape->modifiers = parameter.modifiers & ast::kPrimitiveModifiers;
        parameters_.push_back(shape);
    }

    const Node* number(const Node& place, bool isOne) {
        Node* literal = factory_.make(Kind::Integer, place.location, isOne ? "1" : "0");
        literal->integer = isOne ? 1 : 0;
        return literal;
    }

    const Node* atVertex(const Node* array) {
        return factory_.make(Kind::Index, array->location, {}, {array, name(*array, kVertexIndex)});
    }

    const Node* forEachVertex(const Node& count, const Node* statement) {
        const ir::Location at = statement->location;
        const Node* none = factory_.list({});
        const Node* index = factory_.make(Kind::Variable, at, kVertexIndex,
                                          {none, name(count, "int"), none, none, number(count, false)});
        const Node* loop = factory_.make(
            Kind::For, at, {},
            {factory_.make(Kind::Declaration, at, {}, {index}),
             factory_.operation(Kind::Binary, ast::Op::Less, at, {name(count, kVertexIndex), &count}),
             factory_.operation(Kind::Assign, ast::Op::Add, at, {name(count, kVertexIndex), number(count, true)}),
             statement});
        return factory_.make(Kind::Block, at, {}, {loop});
    }

    void copyLeaves(bool areOutputs) {
        for (const Leaf& leaf : entry_.leaves) {
            if (leaf.isOutput != areOutputs) continue;
            const Node& declaration = leaf.declaration();
            const Node* outer = leaf.isRepeat ? name(declaration, ir::portName(false, leaf.rate, leaf.semantic))
                                              : name(declaration, addParameter(leaf).text);
            // The link copies these, for each vertex or primitive.
            if (leaf.root != &function_ && isHandedOn(*leaf.root, entry_.stage)) continue;
            const Node* inner = name(declaration, localName(*leaf.root));
            if (leaf.vertexCount) {
                outer = atVertex(outer);
                inner = atVertex(inner);
            }
            for (const Node* field : leaf.fields) {
                inner = factory_.make(Kind::Member, field->location, field->text, {inner});
            }
            addStatement(Kind::Expression, factory_.make(Kind::Assign, declaration.location, {},
                                                         {areOutputs ? outer : inner, areOutputs ? inner : outer}));
            if (leaf.vertexCount) body_.back() = forEachVertex(*leaf.vertexCount, body_.back());
        }
    }

    const Node& addParameter(const Leaf& leaf) {
        const Node& declaration = leaf.declaration();
        NodeList attributes;
        if (const Node* location = findAttribute(declaration, "vk::location")) attributes.push_back(location);
        if (const Node* index = findAttribute(declaration, "vk::index")) attributes.push_back(index);
        const NodeList bindings{factory_.make(Kind::Semantic, declaration.location, leaf.semantic)};
        NodeList sizes(itemSizesOf(declaration).begin(), itemSizesOf(declaration).end());
        if (leaf.vertexCount) sizes.insert(sizes.begin(), leaf.vertexCount);
        Node* parameter =
            factory_.make(Kind::Variable, declaration.location, ir::portName(leaf.isOutput, leaf.rate, leaf.semantic),
                          {factory_.list(attributes), &itemTypeOf(declaration), factory_.list(sizes),
                           factory_.list(bindings), nullptr});
        parameter->enclosure = declaration.enclosure;
        parameter->modifiers = leaf.modifiers | (leaf.isOutput ? ast::kOut : ast::kIn);
        return *parameters_.emplace_back(parameter);
    }

    const EntryFunction& entry_;
    const Node& function_;
    ast::NodeFactory& factory_;
    NodeList parameters_;
    NodeList body_;
};

void refuse(const Node& node, std::string message, Reporter& reporter) {
    reporter.error(hlsl_codes::kNotPlainHlsl, node.location, std::move(message));
}

void refuseMixinLanguage(ast::Nodes declarations, Reporter& reporter) {
    for (const Node* node : declarations) {
        if (node->has(kMixinModifiers) || node->is(Kind::RGroup) || node->is(Kind::Shader) || node->is(Kind::Effect) ||
            node->is(Kind::Params)) {
            refuse(*node, inQuotes(node->text) + " is declared as in SDSL, so it belongs in an '.sdsl' file", reporter);
        }
        if (node->is(Kind::CBuffer)) refuseMixinLanguage(ast::Aggregate{*node}.members(), reporter);
    }
}

/// Most of DXC's attributes change the interface, so ignoring one would mislead the host.
void refuseUnknownAttributes(ast::Nodes declarations, Reporter& reporter) {
    for (const Node* node : declarations) {
        if (node->is(Kind::Error)) continue;
        for (const Node* attribute : ast::attributesOf(*node)) {
            const std::string_view name = attribute->text;
            const bool isKnown = name == "vk::binding" || name == "vk::location" || name == "vk::push_constant" ||
                                 name == "vk::image_format" || name == "vk::constant_id" ||
                                 name == "vk::counter_binding" || name == "vk::input_attachment_index" ||
                                 name == "vk::combinedImageSampler" || name == "vk::offset" || name == "vk::index" ||
                                 name == "vk::builtin" || name == "vk::shader_record_ext" ||
                                 name == "vk::shader_record_nv";
            if (isKnown || !name.starts_with("vk::")) continue;
            refuse(*attribute, "attribute " + inQuotes(name) + " is not supported", reporter);
        }
        if (node->is(Kind::Function)) {
            refuseUnknownAttributes(ast::Function{*node}.parameters(), reporter);
        } else if (!node->is(Kind::Variable) && !node->is(Kind::Typedef)) {
            refuseUnknownAttributes(ast::Aggregate{*node}.members(), reporter);
        }
    }
}

/// Calls the second `cbuffer Camera` `Camera_2`, and so on, since a link would merge buffers of one name.
void renameRepeatedBuffers(NodeList& members, ast::NodeFactory& factory) {
    const auto isBuffer = [](const Node* node) { return node->is(Kind::CBuffer) || node->is(Kind::TBuffer); };
    std::unordered_map<std::string, uint32_t> counts;
    for (const Node* node : members)
        if (isBuffer(node)) counts.emplace(node->text, 0);
    for (const Node*& node : members) {
        if (!isBuffer(node)) continue;
        uint32_t& count = counts[std::string(node->text)];
        if (++count == 1) continue;
        while (!counts.emplace(fmt::format("{}_{}", node->text, count), 1).second) ++count;
        node = factory.make(node->kind, node->location, fmt::format("{}_{}", node->text, count), node->children());
    }
}

/// `ConstantBuffer<T> x` and `[[vk::push_constant]] T x` become `cbuffer x { T x; }`. Anything else stays.
const Node* asMember(const Node& node, ast::NodeFactory& factory, Reporter& reporter) {
    if (!node.is(Kind::Variable)) return &node;
    factory.setEnclosure(node.enclosure);
    const ast::Variable variable{node};
    const bool isWrapped =
        variable.type().text == "ConstantBuffer" && ast::WithArguments(variable.type()).arguments().size() == 1;
    if (!isWrapped && !findAttribute(node, "vk::push_constant")) return &node;
    if (!variable.sizes().empty()) {
        if (findAttribute(node, "vk::push_constant")) refuse(node, "push constants cannot be an array", reporter);
        return &node;
    }
    const Node* none = factory.list({});
    const Node* content = isWrapped ? &ast::WithArguments(variable.type()).argument(0) : &variable.type();
    const NodeList members{
        factory.make(Kind::Variable, node.location, node.text, {none, content, none, none, nullptr})};
    return factory.make(
        Kind::CBuffer, node.location, node.text,
        {factory.list(variable.attributes()), factory.list(variable.bindings()), factory.list(members)});
}

/// Output streams and patches are known by their spelling, so each parameter gets the type that its typedef names.
NodeList withStageTypesSpeltOut(ast::Nodes declarations, ast::NodeFactory& factory) {
    std::unordered_map<std::string_view, const Node*> aliases;
    const auto withChild = [&](const Node& node, const Node* old, const Node* child) {
        NodeList children(node.children().begin(), node.children().end());
        std::replace(children.begin(), children.end(), old, child);
        factory.setEnclosure(node.enclosure);
        Node* copy = factory.make(node.kind, node.location, node.text, children);
        copy->modifiers = node.modifiers;
        return copy;
    };
    NodeList result;
    for (const Node* node : declarations) {
        if (node->is(Kind::Typedef) && sizesOf(*node).empty()) {
            const Node& type = typeOf(*node);
            const bool isStream = outputPrimitive(type.text) != Primitive::None;
            if (isStream || isPatch(type.text)) aliases[node->text] = &type;
            if (isStream) continue;
        }
        const Node*& kept = result.emplace_back(node);
        if (aliases.empty() || !node->is(Kind::Function)) continue;
        const ast::Nodes parameters = ast::Function{*node}.parameters();
        NodeList spelt(parameters.begin(), parameters.end());
        for (const Node*& parameter : spelt) {
            const auto alias = aliases.find(typeOf(*parameter).text);
            if (alias != aliases.end()) parameter = withChild(*parameter, &typeOf(*parameter), alias->second);
        }
        for (const Node* child : node->children()) {
            if (child && !parameters.empty() && child->children().data() == parameters.data())
                kept = withChild(*node, child, factory.list(spelt));
        }
    }
    return result;
}

/// Variants that come to the same tokens share a fragment.
ir::Hash hashOf(const Tokens& tokens, const HlslOptions& options) {
    ir::Hash hash = 0;
    for (const Token& token : tokens) {
        const ir::Location at = token.location;
        hash = ir::combine(hash, ir::hashBytes(token.text), uint64_t{at.line} << 32 | at.column,
                           uint64_t{at.file} << 16 | at.length);
    }
    for (const Macro& macro : options.toMacros()) {
        hash = ir::combine(hash, ir::hashBytes(macro.name), ir::hashBytes(macro.value));
    }
    return hash;
}

}  // namespace

void makeImplicitShader(Parse& parse, const Tokens& tokens, Reporter& reporter) {
    const ast::File& file = parse.file;
    for (const ast::Shader& shader : file.shaders) refuseMixinLanguage({&shader.node, 1}, reporter);
    for (const NodeList* nodes : {&file.effects, &file.params, &file.declarations}) {
        refuseMixinLanguage(*nodes, reporter);
    }
    refuseUnknownAttributes(file.declarations, reporter);

    ast::NodeFactory factory(parse.arena);
    NodeList members;
    const NodeList declarations = withStageTypesSpeltOut(file.declarations, factory);
    for (const Node* node : declarations) members.push_back(asMember(*node, factory, reporter));
    renameRepeatedBuffers(members, factory);
    const HlslOptions& options = parse.settings;
    std::vector<ir::Adapter> adapters;
    // A broken declaration may be the entry point, or a struct of its signature.
    if (parse.errorNodes.empty() || !ast::hasErrorOutsideBodies(file.declarations)) {
        for (const EntryFunction& entry : findEntryFunctions(declarations, options, reporter)) {
            members.push_back(AdapterWriter(entry, factory).write());
            if (entry.isPatchFunction) continue;
            adapters.push_back({members.back()->text, entry.stage, entry.function->text});
        }
    }

    factory.setEnclosure(nullptr);
    const Node* none = factory.list({});
    const Node* shader =
        factory.make(Kind::Shader, kFileStart, parse.sources.front()->path, {none, none, none, factory.list(members)});
    parse.file =
        ast::File{.shaders = {{shader, hashOf(tokens, options), 0, ir::ShaderKind::PlainHlsl, std::move(adapters)}}};
}

}  // namespace spvmix::frontend::hlsl
