#include "frontend/dialects/blocks/mixins.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/dialects/blocks/assignment.h"
#include "frontend/dialects/blocks/codes.h"
#include "frontend/syntax/node_factory.h"
#include "frontend/syntax/queries.h"
#include "frontend/types/builtin_types.h"
#include "ir/fragment/blocks.h"
#include "support/os/files.h"

namespace spvmix::frontend::surfaces {
namespace {

using ast::Kind;
using ast::Node;
using ast::NodeList;

constexpr uint32_t kInterpolationModifiers =
    ast::kNoInterpolation | ast::kCentroid | ast::kNoPerspective | ast::kSample;

void collectNames(const Node& node, std::unordered_set<std::string_view>& names) {
    if (node.is(Kind::Name)) names.insert(node.text);
    for (const Node* child : node.children()) {
        if (child) collectNames(*child, names);
    }
}

void collectPointFields(const Node& clause, NodeList& fields) {
    for (const Node* child : clause.children()) {
        if (clause.is(Kind::Point)) {
            fields.push_back(child);
        } else if (child) {
            collectPointFields(*child, fields);
        }
    }
}

bool isEntryMethod(const Node* member) {
    return member->is(Kind::Function) && member->text == kEntryMethod && ast::Function{*member}.body();
}

/// Only for numbers, since the link has no constant to start a struct or an array from.
bool mayKeepValue(const Node& entryMethod, const Node& field) {
    const std::optional<ir::Type> type = numericType(ast::Variable{field}.type().text);
    if (!type || !ast::Variable{field}.sizes().empty()) return false;
    return !isAlwaysAssigned(*ast::Function{entryMethod}.body(), field.text,
                             type->kind() == ir::TypeKind::Vector ? type->count() : 0);
}

class MixinWriter {
public:
    MixinWriter(Parse& parse, const ast::SurfaceDecl& part, Reporter& reporter)
        : parse_(parse), part_(part), reporter_(reporter), factory_(parse.arena), at_(part.node->location) {}

    void writeBlock() {
        factory_.setEnclosure(part_.node->enclosure);
        const Node* entry = findEntryMethod(part_);
        if (!isSoundBlock(entry)) return;
        NodeList members;
        for (const Node* member : part_.members()) {
            if (!member->is(Kind::Keyword))
                members.push_back(member == entry ? withoutDefaults(*entry) : scoped(*member));
        }
        add({}, part_.attributes(), {}, part_.bases(), members);

        for (const Stage stage : {Stage::Vertex, Stage::Fragment}) {
            if (!part_.stage || part_.stage->text == nameOf(stage)) writeCaller(*entry, stage);
        }
        NodeList defaults;
        const ast::Nodes fields = ast::Function{*entry}.parameters();
        for (size_t i = 0; i < fields.size(); ++i) {
            const Node* value = ast::Variable{*fields[i]}.initialiser();
            if (value) defaults.push_back(variable(*fields[i], uniformName(*fields[i], i), 0, {}, value));
        }
        if (!defaults.empty()) add(kDefaultsRole, {}, {}, NodeList{name(mixinName(parse_, part_))}, defaults);
    }

    void writePoints() {
        factory_.setEnclosure(part_.node->enclosure);
        NodeList uniforms;
        for (const Node* field : pointFields(part_)) {
            const Node* value = settingAsDefault(part_, *field) ? nullptr : ast::Variable{*field}.initialiser();
            requireName(*field);
            uniforms.push_back(variable(*field, uniformName(*field, uniforms.size()), 0, {}, value));
        }
        add(kPointsRole, {}, {}, {}, uniforms);
    }

private:
    bool refuse(const Node& place, std::string message) {
        reporter_.error(codes::kInvalidBlock, place.location, std::move(message));
        return false;
    }

    void requireName(const Node& field) {
        if (field.text.empty())
            reporter_.error(codes::kInvalidField, field.location, "a field needs a type and a name");
        if (!resourceTraits(ast::Variable{field}.type().text)) return;
        reporter_.error(codes::kInvalidField, field.location,
                        fmt::format("'{}' is a resource, so it can be a property but not a field", field.text));
    }

    bool isSoundBlock(const Node* entry) {
        const std::string_view block = part_.name();
        if (part_.stage && part_.stage->text != "vertex" && part_.stage->text != "fragment") {
            return refuse(*part_.stage,
                          fmt::format("a block's stage is 'vertex' or 'fragment', not '{}'", part_.stage->text));
        }
        if (!part_.parameters().empty()) {
            return refuse(*part_.node, fmt::format("block '{}' cannot be generic; use a property or a keyword", block));
        }
        if (!entry) return refuse(*part_.node, fmt::format("block '{}' has no method 'Main'", block));
        for (const Node* member : part_.members()) {
            if (member == entry || !isEntryMethod(member)) continue;
            refuse(*member, fmt::format("block '{}' can have only one method 'Main'", block));
            reporter_.note(entry->location, "the first is here");
            return false;
        }
        if (ast::Function{*entry}.result().text != "void") {
            return refuse(*entry, "'Main' must return 'void', and give its results as 'out' parameters");
        }
        for (const Node* field : ast::Function{*entry}.parameters()) requireName(*field);
        return true;
    }

    const Node* name(std::string_view text) { return factory_.make(Kind::Name, at_, text); }
    const Node* statement(Kind kind, const Node* content) {
        return factory_.make(kind, content->location, {}, {content});
    }

    const Node* stream(const Node& declared) {
        return factory_.make(Kind::Member, declared.location, declared.text, {name("streams")});
    }

    /// Makes a variable with the type and the location of `model`.
    Node* variable(const Node& model, std::string_view text, uint32_t modifiers, ast::Nodes bindings,
                   const Node* value) {
        Node* node = factory_.make(Kind::Variable, model.location, text,
                                   {factory_.list({}), &ast::Variable{model}.type(),
                                    factory_.list(ast::Variable{model}.sizes()), factory_.list(bindings), value});
        node->modifiers = modifiers;
        return node;
    }

    /// A global uniform leaves the material's buffer.
    const Node* scoped(const Node& member) {
        if (!member.is(Kind::Variable) || resourceTraits(ast::Variable{member}.type().text)) return &member;
        const ast::Nodes attributes = ast::Variable{member}.attributes();
        if (std::none_of(attributes.begin(), attributes.end(),
                         [](const Node* each) { return each->text == "Global"; })) {
            return &member;
        }
        const Node* none = factory_.list({});
        return factory_.make(Kind::CBuffer, member.location, "PerFrame",
                             {none, none, factory_.list(NodeList{&member})});
    }

    /// The caller passes the defaults, and what an output starts as.
    const Node* withoutDefaults(const Node& entry) {
        NodeList fields;
        const std::vector<FieldUse> uses = fieldUses(entry);
        for (const Node* field : ast::Function{entry}.parameters()) {
            const uint32_t added = uses[fields.size()].isRead ? uint32_t{ast::kIn} : 0;
            fields.push_back(variable(*field, field->text, field->modifiers | added, {}, nullptr));
        }
        const ast::Function method{entry};
        Node* copy = factory_.make(Kind::Function, entry.location, entry.text,
                                   {factory_.list(method.attributes()), &method.result(), factory_.list(fields),
                                    factory_.list(method.bindings()), method.body()});
        copy->modifiers = entry.modifiers;
        return copy;
    }

    const Node* genericParameter(std::string_view type, std::string_view text) {
        const Node* none = factory_.list({});
        return factory_.make(Kind::Variable, at_, text, {none, name(type), none, none, nullptr});
    }

    /// The names that it makes up have dots, so they hide none of the block's.
    void writeCaller(const Node& entry, Stage stage) {
        NodeList generics;
        NodeList members;
        const auto addStream = [&](const Node& field, std::string_view direction) {
            generics.push_back(genericParameter("Semantic", fmt::format("{}.{}.semantic", direction, field.text)));
            const NodeList semantic{factory_.make(Kind::Semantic, field.location, generics.back()->text)};
            const uint32_t modifiers = ast::kStream | (field.modifiers & kInterpolationModifiers);
            members.push_back(
                variable(field, fmt::format("{}.{}", direction, field.text), modifiers, semantic, nullptr));
            return stream(*members.back());
        };
        const Node* earlier = factory_.make(Kind::Member, at_, stageMethod(stage), {name("base")});
        NodeList body{statement(Kind::Expression, factory_.make(Kind::Call, at_, {}, {earlier}))};
        NodeList call{factory_.make(Kind::Name, entry.location, kEntryMethod)};

        const ast::Nodes fields = ast::Function{entry}.parameters();
        const std::vector<FieldUse> uses = fieldUses(entry);
        for (size_t i = 0; i < fields.size(); ++i) {
            const Node& field = *fields[i];
            const Node* argument = uses[i].isRead ? addStream(field, "in") : nullptr;
            if (uses[i].isWritten) {
                const Node* target = addStream(field, "out");
                if (argument)
                    body.push_back(statement(Kind::Expression,
                                             factory_.make(Kind::Assign, field.location, {}, {target, argument})));
                argument = target;
            } else if (!argument) {
                const Node* zero =
                    factory_.make(Kind::Cast, field.location, {},
                                  {&ast::Variable{field}.type(), factory_.list(ast::Variable{field}.sizes()),
                                   factory_.make(Kind::Integer, field.location, "0")});
                const Node* local = variable(field, fmt::format("unused.{}", field.text), 0, {}, zero);
                body.push_back(statement(Kind::Declaration, local));
                argument = name(local->text);
            }
            call.push_back(argument);
        }
        body.push_back(statement(Kind::Expression, factory_.make(Kind::Call, entry.location, {}, call)));
        if (std::none_of(uses.begin(), uses.end(), [](const FieldUse& use) { return use.isWritten; })) {
            generics.push_back(genericParameter("LinkType", "step.number"));
        }

        const Node* none = factory_.list({});
        Node* method = factory_.make(Kind::Function, entry.location, stageMethod(stage),
                                     {none, name("void"), none, none, factory_.make(Kind::Block, at_, {}, body)});
        method->modifiers = ast::kOverride;
        members.push_back(method);
        add(nameOf(stage), {}, generics, NodeList{name(mixinName(parse_, part_)), name(stageBase(stage))}, members,
            ir::ShaderKind::BlockCaller);
    }

    void add(std::string_view role, ast::Nodes attributes, ast::Nodes generics, ast::Nodes bases, ast::Nodes members,
             ir::ShaderKind kind = ir::ShaderKind::Block) {
        const Node* node = factory_.make(
            Kind::Shader, at_, mixinName(parse_, part_, role),
            {factory_.list(attributes), factory_.list(generics), factory_.list(bases), factory_.list(members)});
        parse_.file.shaders.push_back({node, part_.hash, part_.declarationsAbove, kind});
    }

    Parse& parse_;
    const ast::SurfaceDecl& part_;
    Reporter& reporter_;
    ast::NodeFactory factory_;
    ir::Location at_;
};

void refuseRepeats(std::span<const ast::SurfaceDecl> parts, std::string_view kind, Reporter& reporter) {
    std::unordered_map<std::string, const Node*> seen;
    for (const ast::SurfaceDecl& part : parts) {
        const auto [first, isNew] = seen.emplace(part.fullName(), part.node);
        if (isNew) continue;
        reporter.error(codes::kAmbiguousPart, part.node->location,
                       fmt::format("{} '{}' is declared twice", kind, first->first));
        reporter.note(first->second->location, "the first declaration is here");
    }
}

}  // namespace

void addMixins(Parse& parse, Reporter& reporter) {
    const ast::File& file = parse.file;
    for (const auto& [parts, kind] :
         {std::pair{&file.blocks, "block"}, {&file.templates, "template"}, {&file.surfaces, "surface"}}) {
        refuseRepeats(*parts, kind, reporter);
        if (parts->empty() || !parse.isPlainHlsl) continue;
        reporter.fatal(codes::kInvalidBlock, parts->front().node->location,
                       fmt::format("a {} belongs in an '.sdsl' file", kind));
    }
    for (ast::Shader& shader : parse.file.shaders) {
        if (shader.name() == ir::kPassMixin) shader.kind = ir::ShaderKind::Pass;
    }
    // A broken declaration may be `Main` or a point, without which there is nothing to write.
    const auto isWhole = [&](const ast::SurfaceDecl& part) {
        return parse.errorNodes.empty() || !ast::hasErrorOutsideBodies({&part.node, 1});
    };
    for (const ast::SurfaceDecl& block : file.blocks) {
        if (isWhole(block)) MixinWriter(parse, block, reporter).writeBlock();
    }
    for (const ast::SurfaceDecl& owner : file.templates) {
        if (isWhole(owner)) MixinWriter(parse, owner, reporter).writePoints();
    }
}

std::string mixinName(const Parse& parse, const ast::SurfaceDecl& part, std::string_view role) {
    std::string stem(stemOf(parse.sources.front()->path));
    std::replace_if(
        stem.begin(), stem.end(),
        [](char letter) { return std::string_view(".<>, \\").find(letter) != std::string_view::npos; }, '_');
    return fmt::format("{}@{}{}{}", part.fullName(), stem, role.empty() ? "" : ".", role);
}

const Node* findEntryMethod(const ast::SurfaceDecl& block) {
    const ast::Nodes members = block.members();
    const auto found = std::find_if(members.begin(), members.end(), isEntryMethod);
    return found == members.end() ? nullptr : *found;
}

std::vector<FieldUse> fieldUses(const Node& entryMethod) {
    std::unordered_set<std::string_view> mentioned;
    collectNames(*ast::Function{entryMethod}.body(), mentioned);
    std::vector<FieldUse> uses;
    for (const Node* field : ast::Function{entryMethod}.parameters()) {
        FieldUse& use = uses.emplace_back();
        use.isOutput = field->has(ast::kOut);
        use.isInput = field->has(ast::kIn) || !use.isOutput;
        use.isRead = mentioned.contains(field->text) &&
                     (use.isInput || ast::Variable{*field}.initialiser() || mayKeepValue(entryMethod, *field));
        use.isWritten = mentioned.contains(field->text) && use.isOutput;
    }
    return uses;
}

NodeList pointFields(const ast::SurfaceDecl& owner) {
    NodeList fields;
    collectPointFields(*owner.node, fields);
    return fields;
}

std::string uniformName(const Node& field, size_t index) {
    return fmt::format("{}.{}", field.text, index);
}

const Node* settingAsDefault(const ast::SurfaceDecl& owner, const Node& field) {
    const Node* value = ast::Variable{field}.initialiser();
    for (const Node* clause : value && value->is(Kind::Name) ? owner.node->children() : ast::Nodes()) {
        if (clause->is(Kind::Setting) && clause->text == value->text) return clause;
    }
    return nullptr;
}

}  // namespace spvmix::frontend::surfaces
