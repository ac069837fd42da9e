#include "frontend/editor/index/finder.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/editor/index/lexed_file.h"
#include "frontend/pipeline/parse_file.h"
#include "frontend/syntax/node_factory.h"
#include "ir/fragment/blocks.h"

namespace spvmix::frontend::editor {
namespace {

/// How long a chain of faulty shaders is followed.
constexpr uint32_t kMaxFaultyDepth = 64;

std::optional<Entity> findIn(const Parse& parse, NameKind kind, std::string_view name) {
    const ast::File& file = parse.file;
    if (kind == NameKind::Effect || kind == NameKind::Params) {
        for (const Node* node : kind == NameKind::Effect ? file.effects : file.params) {
            if (node->text == name) return entityOf(parse, *node, nullptr);
        }
        return std::nullopt;
    }
    const auto& parts = kind == NameKind::Block      ? file.blocks
                        : kind == NameKind::Template ? file.templates
                                                     : file.surfaces;
    for (const ast::SurfaceDecl& part : parts) {
        if (!('.' + part.fullName()).ends_with(fmt::format(".{}", name))) continue;
        Entity entity = entityOf(parse, *part.node, nullptr);
        entity.kind = kind == NameKind::Block      ? SymbolKind::Block
                      : kind == NameKind::Template ? SymbolKind::Template
                                                   : SymbolKind::Surface;
        return entity;
    }
    return std::nullopt;
}

std::vector<std::string> standInsFor(std::span<const ir::GenericParameter> parameters) {
    std::vector<std::string> arguments;
    for (const ir::GenericParameter& parameter : parameters) {
        const std::optional<std::vector<std::string>> usual = standInArguments({&parameter, 1});
        arguments.push_back(usual                                     ? usual->front()
                            : parameter.kind == ir::GenericKind::Type ? "float4"
                                                                      : parameter.name);
    }
    return arguments;
}

}  // namespace

class Finder::LenientResolver final : public Resolver {
public:
    LenientResolver(Finder& finder, const Parse* asker) : finder_(finder), asker_(asker) {}

    bool exists(std::string_view shader) override {
        if (!asker_ || asker_->isPlainHlsl) return false;
        return asker_->file.findShader(shader) != nullptr || finder_.sources().hasLikelyFile(shader);
    }

    std::span<const ir::GenericParameter> parametersOf(std::string_view shader) override {
        const Site site = finder_.locateShader(shader, asker_);
        if (!site.shader) return {};
        return parameters_[site.shader] =
                   genericParameters(*site.parse, *site.shader).value.value_or(std::vector<ir::GenericParameter>());
    }

    InterfacePtr find(std::string_view shader, std::span<const std::string> arguments, Diagnostics&) override {
        const InterfacePtr found = asker_ ? finder_.findInterface(shader, arguments, *asker_) : nullptr;
        return found ? found : finder_.emptyShader(arguments.size());
    }

private:
    Finder& finder_;
    const Parse* asker_;
    std::unordered_map<const ast::Shader*, std::vector<ir::GenericParameter>> parameters_;
};

Finder::Finder(SnapshotPtr snapshot, const std::vector<Macro>& macros)
    : snapshot_(std::move(snapshot)), session_(snapshot_->scope(MacroList(macros))) {}

const NameIndex& Finder::indexOf(const Parse& parse) {
    return indices_.try_emplace(&parse, parse).first->second;
}

Resolver& Finder::resolverFor(const Parse& asker) {
    std::unique_ptr<Resolver>& resolver = resolvers_[&asker];
    if (!resolver) resolver = std::make_unique<LenientResolver>(*this, &asker);
    return *resolver;
}

Finder::Site Finder::locateShader(std::string_view name, const Parse* asker) {
    if (name.empty()) return {};
    if (const ast::Shader* sibling = asker ? asker->file.findShader(name) : nullptr) return {asker, sibling};
    const auto findShaderIn = [&](const File* file) {
        const Parse* parse = file ? parseOf(*file).get() : nullptr;
        return Site{parse, parse ? parse->file.findShader(name) : nullptr};
    };
    const Site likely = findShaderIn(sources().likelyFile(ir::fileStemOf(name)));
    if (likely.shader) return likely;
    for (const File* file : sources().filesDeclaring(NameKind::Shader, name)) {
        if (const Site site = findShaderIn(file); site.shader) return site;
    }
    const bool hasOne = likely.parse && likely.parse->file.shaders.size() == 1 && likely.parse->file.effects.empty();
    return hasOne ? Site{likely.parse, likely.parse->file.shaders.data()} : Site();
}

std::optional<Entity> Finder::find(NameKind kind, std::string_view name, const Parse* asker) {
    if (kind == NameKind::Shader) {
        const Site site = locateShader(name, asker);
        return site.shader ? std::optional(entityOf(*site.parse, *site.shader->node, nullptr)) : std::nullopt;
    }
    std::optional<Entity> found = asker ? findIn(*asker, kind, name) : std::nullopt;
    if (found) return found;
    for (const File* file : sources().filesDeclaring(kind, name.substr(name.rfind('.') + 1))) {
        if (!found && parseOf(*file)) found = findIn(*parseOf(*file), kind, name);
    }
    return found;
}

std::optional<Entity> Finder::findMixin(std::string_view name, const Parse* asker) {
    const std::optional<Entity> shader = find(NameKind::Shader, name, asker);
    return shader ? shader : find(NameKind::Effect, name, asker);
}

InterfacePtr Finder::findInterface(std::string_view name, std::span<const std::string> arguments, const Parse& asker) {
    if (name.empty()) return nullptr;
    const File& file = fileOf(asker);
    const ShaderSite from{&file, &session_.shaderIndex().outlineOf(file)};
    Diagnostics ignored;
    ShaderInstantiation* instance = session_.instantiate(name, arguments, &from, ignored);
    if (InterfacePtr sound = instance ? session_.interfaceOf(*instance, ignored) : nullptr) return sound;
    const Site site = locateShader(name, &asker);
    InterfacePtr partial = site.shader ? declareShader(*site.parse, *site.shader) : nullptr;
    return partial && partial->declarations.generics.size() == arguments.size() ? partial : nullptr;
}

const Interface* Finder::declareShader(std::string_view name, const Parse* asker) {
    const Site site = locateShader(name, asker);
    return site.shader ? declareShader(*site.parse, *site.shader).get() : nullptr;
}

InterfacePtr Finder::declareShader(const Parse& parse, const ast::Shader& shader) {
    if (depth_ == kMaxFaultyDepth) return nullptr;
    if (const auto [known, isNew] = interfaces_.try_emplace(shader.node); !isNew) return known->second;
    const Result<std::vector<ir::GenericParameter>> generics = genericParameters(parse, shader);
    if (!generics) return nullptr;
    // The snapshot keeps every parse alive, so the pointer need own nothing.
    const std::shared_ptr<const Parse> borrowed(std::shared_ptr<const Parse>(), &parse);
    ++depth_;
    InterfacePtr made = declare({borrowed, &shader, standInsFor(*generics)}, resolverFor(parse)).interface;
    --depth_;
    // Nothing is compiled against it, so a shader that derives from it may go on despite its errors.
    if (made) std::const_pointer_cast<Interface>(made)->hasErrors = false;
    return interfaces_[shader.node] = std::move(made);
}

/// Stands for a shader that cannot be had, and takes any arguments.
InterfacePtr Finder::emptyShader(size_t parameterCount) {
    InterfacePtr& empty = emptyShaders_[parameterCount];
    if (empty) return empty;
    std::string list;
    for (size_t i = 0; i < parameterCount; ++i) list += fmt::format("{}LinkType p{}", i == 0 ? "<" : ", ", i);
    const std::string text = fmt::format("shader __Missing{}{} {{}};", list, list.empty() ? "" : ">");
    const auto source =
        std::make_shared<const SourceFile>(SourceFile{std::string(kBuiltInFolder) + "Missing.sdsl", text});
    const std::shared_ptr<const Parse> parsed = parse(source, {});
    if (parsed->file.shaders.empty()) return nullptr;
    LenientResolver nothing(*this, nullptr);
    return empty = declare({parsed, parsed->file.shaders.data()}, nothing).interface;
}

const ast::Shader& Finder::makeShader(const Node* model, ast::Nodes members, ir::ShaderKind kind,
                                      size_t declarationsAbove) {
    ast::NodeFactory factory(arena_);
    factory.setEnclosure(model ? model->enclosure : nullptr);
    const Node* none = factory.list({});
    const Node* bases = model ? factory.list(ast::Shader{model}.bases()) : none;
    const Node* node = factory.make(Kind::Shader, model ? model->location : ir::Location{1, 1},
                                    model ? model->text : "__File", {none, none, bases, factory.list(members)});
    return madeShaders_.emplace_back(ast::Shader{node, 0, static_cast<uint32_t>(declarationsAbove), kind});
}

std::vector<Entity> membersOf(const Interface& shader, sema::MemberKinds kinds, std::string_view name, bool skipsOwn,
                              bool seesHidden) {
    std::vector<Entity> members;
    const auto addFrom = [&](const Interface& owner) {
        const size_t first = members.size();
        const auto add = [&](std::span<const sema::Member> named) {
            for (const sema::Member& member : named) {
                // The names that a dialect makes up have dots, and those of a struct's methods have colons.
                const bool isWritten =
                    member.name.find_first_of(".:") == std::string::npos && !member.node->is(Kind::Error);
                if ((member.kind & kinds) != 0 && isWritten && !member.isGenericParameter) {
                    members.push_back(entityOf(owner, member, false));
                }
            }
        };
        if (!name.empty()) return add(owner.members.find(ir::hashBytes(name)));
        for (const auto& [hash, named] : owner.members.byName()) add(named);
        std::sort(members.begin() + static_cast<ptrdiff_t>(first), members.end(),
                  [](const Entity& a, const Entity& b) { return keyOf(a.location) < keyOf(b.location); });
    };
    if (!skipsOwn) addFrom(shader);
    for (size_t i = seesHidden ? shader.ancestors.size() : shader.visibleAncestors; i-- > 0;) {
        addFrom(*shader.ancestors[i].interface);
    }
    return members;
}

}  // namespace spvmix::frontend::editor
