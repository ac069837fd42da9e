#include "frontend/surfaces/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/surfaces/linker.h"
#include "frontend/surfaces/merge.h"
#include "frontend/surfaces/unread_outputs.h"
#include "frontend/syntax/parts.h"
#include "ir/fragment/blocks.h"
#include "support/diagnostics.h"

namespace spvmix::frontend::surfaces {
namespace {

template <class T>
Result<T> resultOf(T value, const SurfaceResolver& resolver) {
    if (resolver.errorCount() != 0) return {.diagnostics = resolver.diagnostics()};
    return {std::move(value), resolver.diagnostics()};
}

std::vector<GivenSetting> unplaced(std::span<const NamedText> settings, const Origin& origin) {
    std::vector<GivenSetting> given;
    for (const NamedText& setting : settings) given.push_back({setting, origin});
    return given;
}

/// Takes one `use` after another.
class Generator {
public:
    Generator(std::string name, const SourcePart& source, SurfaceResolver& resolver)
        : source_(source), resolver_(resolver), blockCache_(resolver), description_{std::move(name)} {}

    void addUse(const Surface::Use& use, std::span<const GivenSetting> settings) {
        const std::optional<ConfiguredTemplate> owner =
            configure(use.templateName, settings, source_, use.origin, resolver_);
        if (!owner || !checkLinks(use, *owner)) return;
        const std::string& label = use.alias.empty() ? owner->name : use.alias;
        if (!labels_.insert(label).second) {
            return resolver_.error(codes::kInvalidClause, use.origin,
                                   fmt::format("'{}' is used twice; give one another name with 'as'", label));
        }
        const size_t errorsBefore = resolver_.errorCount();
        PassLinker linker({*owner, source_, blockCache_, resolver_});
        for (const TemplatePass& pass : owner->content->passes) {
            auto info = std::make_shared<PassInfo>(
                PassInfo{description_.name, label, pass.name, owner->content->tags, owner->content->state});
            for (const NamedText& tag : pass.tags) setTag(info->tags, tag);
            info->state.overlay(pass.state);
            description_.passes.push_back(linkPass(use, *owner, pass, linker));
            description_.passes.back().info = std::move(info);
        }
        if (resolver_.errorCount() == errorsBefore) linker.reportInputsMissingEverywhere();
    }

    Result<ShaderDescription> finish(std::string fallback, const Origin& origin) {
        description_.fallback = std::move(fallback);
        if (resolver_.errorCount() == 0) unreadOutputs_.report();
        mergeBlocks(blocks_, description_, resolver_);
        if (description_.passes.empty() && resolver_.errorCount() == 0) {
            resolver_.error(codes::kEmptyPass, origin, fmt::format("surface '{}' has no pass", description_.name));
        }
        // A buffer's members follow the order of the mixins, so every pass starts with the same ones.
        std::vector<Composition::Mixin> start{{std::string(ir::kPassMixin)}};
        for (const CompiledBlock* block : blocks_) {
            if (block->hasMaterialUniforms) start.push_back({block->mixin()});
        }
        for (ShaderDescription::Pass& pass : description_.passes) {
            pass.composition.mixins.insert(pass.composition.mixins.begin(), start.begin(), start.end());
            pass.composition.pass = pass.info;
        }
        return resultOf(std::move(description_), resolver_);
    }

private:
    /// Checks the links of a `use`, including those that apply to no pass under these settings.
    bool checkLinks(const Surface::Use& use, const ConfiguredTemplate& owner) {
        const size_t errorsBefore = resolver_.errorCount();
        std::vector<std::string> passes = owner.content->omittedPasses;
        for (const TemplatePass& pass : owner.content->passes) passes.push_back(pass.name);
        for (const BlockLink& link : use.links) {
            owner.requirePoint(link.point, link.origin, resolver_);
            blockCache_.find(link.block, source_);
            for (const std::string& pass : link.passes) {
                if (std::find(passes.begin(), passes.end(), pass) != passes.end()) continue;
                resolver_.unknownName(
                    codes::kUnknownPass, link.origin,
                    fmt::format("unknown pass '{}' of template '{}', in the link of block '{}' to point '{}'", pass,
                                owner.name, link.block.name, link.point),
                    pass, passes);
            }
        }
        return resolver_.errorCount() == errorsBefore;
    }

    ShaderDescription::Pass linkPass(const Surface::Use& use, const ConfiguredTemplate& owner, const TemplatePass& pass,
                                     PassLinker& linker) {
        std::vector<BlockLink> links = use.links;
        std::erase_if(links, [&](const BlockLink& link) {
            return !link.passes.empty() &&
                   std::find(link.passes.begin(), link.passes.end(), pass.name) == link.passes.end();
        });
        ShaderDescription::Pass result;
        const auto standard = [&](const TemplatePass& given,
                                  std::span<const BlockLink> givenLinks) -> Result<Composition> {
            const std::optional<Flow> flow = linker.link(given, givenLinks);
            if (!flow) return {.diagnostics = resolver_.diagnostics()};
            noteBlocks(*flow, result);
            unreadOutputs_.addPass(*flow, owner);
            Composition composition;
            composition.mixins = mixinsOf(*flow);
            return {std::move(composition)};
        };
        const auto& linkers = resolver_.hostParts().linkers;
        const auto host = linkers.find(owner.name);
        Result<Composition> linked =
            host == linkers.end() ? standard(pass, links) : host->second->link(*owner.content, pass, links, standard);
        resolver_.report(linked.diagnostics, pass.origin);
        if (linked) {
            result.composition = std::move(*linked);
        } else if (resolver_.errorCount() == 0) {
            resolver_.error(codes::kHostFailure, pass.origin,
                            fmt::format("the linker of '{}' gave nothing for pass '{}'", owner.name, pass.name));
        }
        return result;
    }

    void noteBlocks(const Flow& flow, ShaderDescription::Pass& pass) {
        pass.blocks.clear();
        pass.droppedBlocks.clear();
        for (const Flow::Step& step : flow.steps) {
            (step.isNeeded ? pass.blocks : pass.droppedBlocks).push_back(step.block->name());
            if (std::find(blocks_.begin(), blocks_.end(), step.block) == blocks_.end()) blocks_.push_back(step.block);
        }
    }

    SourcePart source_;
    SurfaceResolver& resolver_;
    BlockCache blockCache_;
    UnreadOutputs unreadOutputs_{resolver_};
    ShaderDescription description_;
    std::set<std::string> labels_;
    std::vector<const CompiledBlock*> blocks_;  // Of all passes, in order of first mention.
};

bool isEmptyClause(const ast::Node& clause) {
    return clause.is(ast::Kind::Block) && clause.children().empty();
}

void readUse(const SourcePart& surface, const ast::Node& clause, Generator& generator, SurfaceResolver& resolver) {
    const ast::Node& head = ast::UseClause(clause).target();
    Surface::Use use{
        .templateName = std::string(head.text), .alias = std::string(clause.text), .origin = surface.originOf(head)};
    std::vector<GivenSetting> settings;
    for (const ast::Node* entry : head.children()) {
        settings.push_back({{std::string(entry->text), textOf(entry->children())}, surface.originOf(*entry)});
    }
    for (const ast::Node* link : ast::UseClause(clause).clauses()) {
        if (!link->is(ast::Kind::Link)) {
            if (!isEmptyClause(*link))
                resolver.error(codes::kInvalidClause, surface.originOf(*link),
                               "a 'use' holds only 'link Point = Block;'");
            continue;
        }
        std::vector<std::string> passes;
        for (const ast::Node* pass : ast::LinkClause(*link).passes()) passes.emplace_back(pass->text);
        for (const ast::Node* block : ast::LinkClause(*link).steps()) {
            use.links.push_back(
                {std::string(link->text), readStep(surface, *block, resolver), passes, surface.originOf(*link)});
        }
    }
    generator.addUse(use, settings);
}

TemplateDescription inspect(const ConfiguredTemplate& owner, BlockCache& blockCache, SurfaceResolver& resolver) {
    TemplateDescription description{owner.settings, owner.content};
    const FlowContext context{owner, {}, blockCache, resolver, true};
    for (const TemplatePass& pass : owner.content->passes) {
        std::optional<Flow> flow = traceFlow(context, pass, {});
        if (!flow) continue;
        markNeeded(*flow);
        for (Flow::Site& site : flow->sites) {
            for (const uint32_t output : site.outputs) {
                if (flow->values[output].neededIn)
                    site.described.wanted.push_back(flow->values[output].field->described());
            }
            description.sites.push_back(std::move(site.described));
        }
        // After a point, a block may count on a linked one for a field that the point does not declare.
        if (flow->sites.empty()) PassLinker(context).link(pass, {});
    }
    return description;
}

}  // namespace

Result<ShaderDescription> generate(const SourcePart& surface, SurfaceResolver& resolver) {
    Generator generator(surface.part->fullName(), surface, resolver);
    const ast::Node* fallback = nullptr;
    for (const ast::Node* clause : surface.part->node->children()) {
        if (clause->is(ast::Kind::Use)) {
            readUse(surface, *clause, generator, resolver);
        } else if (clause->is(ast::Kind::Fallback) && !fallback) {
            fallback = clause;
        } else if (!isEmptyClause(*clause)) {
            resolver.error(codes::kInvalidClause, surface.originOf(*clause),
                           "a surface holds only 'use' and one 'fallback'");
        }
    }
    std::string fallbackName(fallback ? fallback->text : "");
    const ast::Node* fallbackSurface = fallback ? ast::FallbackClause(*fallback).surface() : nullptr;
    if (fallbackSurface && !resolver.hostParts().surfaces.contains(fallbackName)) {
        const SourcePart other =
            resolver.find(NameKind::Surface, fallbackName, surface, surface.originOf(*fallbackSurface));
        if (other) fallbackName = other.part->fullName();
    }
    return generator.finish(std::move(fallbackName), surface.originOf(*surface.part->node));
}

Result<ShaderDescription> generate(const Surface& surface, SurfaceResolver& resolver) {
    Generator generator(surface.name, {}, resolver);
    for (const Surface::Use& use : surface.uses) generator.addUse(use, unplaced(use.settings, use.origin));
    return generator.finish(surface.fallback, nullptr);
}

Result<Composition> choosePass(const Result<ShaderDescription>& surface, const std::string& pass) {
    if (!surface) return {.diagnostics = surface.diagnostics};
    if (const ShaderDescription::Pass* found = pass.empty() ? &surface->passes.front() : surface->findPass(pass)) {
        return {found->composition, surface.diagnostics};
    }
    std::string names;
    for (const ShaderDescription::Pass& each : surface->passes) {
        names += fmt::format("{}'{}.{}'", names.empty() ? "" : ", ", each.info->templateName, each.info->name);
    }
    return {
        .diagnostics = {makeError(codes::kUnknownPass, fmt::format("unknown pass '{}' of surface '{}', which has {}",
                                                                   pass, surface->name, names))}};
}

Result<TemplateDescription> describeTemplate(const std::string& name, std::span<const NamedText> settings,
                                             SurfaceResolver& resolver) {
    const std::optional<ConfiguredTemplate> owner = configure(name, unplaced(settings, nullptr), {}, nullptr, resolver);
    BlockCache blockCache(resolver);
    return resultOf(owner ? inspect(*owner, blockCache, resolver) : TemplateDescription(), resolver);
}

Result<BlockDescription> describeBlock(const std::string& name, SurfaceResolver& resolver) {
    BlockCache blockCache(resolver);
    const CompiledBlock* block = blockCache.find({name}, {});
    return resultOf(block ? block->described() : BlockDescription(), resolver);
}

Diagnostics checkParts(const File& file, const SourceSnapshot& version, ShaderIndex& shaderIndex) {
    const FileSummary& outline = shaderIndex.outlineOf(file);
    const bool namesNone = file.names(NameKind::Block).empty() && file.names(NameKind::Template).empty() &&
                           file.names(NameKind::Surface).empty();
    if (hasErrors(outline.diagnostics) || (namesNone && outline.inclusions.empty())) return {};
    const Parse& parse = *shaderIndex.parseOf(file);
    SurfaceResolver resolver(version, shaderIndex);
    BlockCache blockCache(resolver);
    for (const ast::SurfaceDecl& block : parse.file.blocks) blockCache.read({&parse, &block});
    for (const ast::SurfaceDecl& part : parse.file.templates) {
        const std::optional<ConfiguredTemplate> owner = configure({&parse, &part}, {}, resolver);
        if (!owner) continue;
        inspect(*owner, blockCache, resolver);
        for (const PassStep& step : owner->omittedSteps) {
            if (!step.isPoint) blockCache.find(step, owner->source);
        }
    }
    for (const ast::SurfaceDecl& surface : parse.file.surfaces)
        static_cast<void>(generate({&parse, &surface}, resolver));
    return resolver.diagnostics();
}

std::shared_ptr<const TemplateProvider> providerOf(std::shared_ptr<const Template> fixedTemplate) {
    struct Fixed final : TemplateProvider {
        std::vector<TemplateSetting> settings() const override { return {}; }
        Result<std::shared_ptr<const Template>> provide(std::span<const NamedText>) const override { return {content}; }

        std::shared_ptr<const Template> content;
    };
    auto provider = std::make_shared<Fixed>();
    provider->content = std::move(fixedTemplate);
    return provider;
}

}  // namespace spvmix::frontend::surfaces

namespace spvmix {

const ShaderDescription::Pass* ShaderDescription::findPass(std::string_view pass) const {
    const std::string ending = fmt::format(".{}", pass);
    for (const Pass& each : passes) {
        if (fmt::format(".{}.{}", each.info->templateName, each.info->name).ends_with(ending)) return &each;
    }
    return nullptr;
}

}  // namespace spvmix
