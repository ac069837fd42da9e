#include "frontend/surfaces/blocks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/dialects/blocks/field_writes.h"
#include "ir/fragment/blocks.h"
#include "support/diagnostics.h"

namespace spvmix::frontend::surfaces {
namespace {

/// The stages of a pass in which a block can write this.
StageMask writersOf(const std::string& semantic) {
    using enum ir::SystemValue;
    const ir::SystemValue value = ir::parseSemantic(semantic).systemValue;
    if (value <= Unknown) return maskOf(Stage::Vertex) | maskOf(Stage::Fragment);
    if (value <= ViewportArrayIndex) return maskOf(Stage::Vertex);
    return value <= Coverage ? maskOf(Stage::Fragment) : 0;
}

const TypedField* findMisplacedOutput(const CompiledBlock& block, Stage stage) {
    for (const TypedField& field : block.fields) {
        if (field.isWritten && !(writersOf(field.semantic) & maskOf(stage))) return &field;
    }
    return nullptr;
}

const BlockCode::Restriction* findMisplacedOperation(const CompiledBlock& block, Stage stage) {
    for (const BlockCode::Restriction& restriction : block.code.restrictions) {
        if (!(restriction.operation->allowed & maskOf(stage))) return &restriction;
    }
    return nullptr;
}

bool requiresOtherStage(const CompiledBlock& block, Stage stage) {
    return block.source.part->stage && block.source.part->stage->text != nameOf(stage);
}

Property describeProperty(const ir::Fragment& owner, const ir::Variable& variable) {
    Property property{.key = variable.key.literal.text,
                      .displayName = variable.name.text,
                      .type = variable.type.text(),
                      .isResource = variable.kind == ir::VariableKind::Resource,
                      .isColour = variable.isColour,
                      .defaultValue = variable.defaultValue};
    bool isGlobal = ir::materialBufferOf(owner, variable) == ir::kNone;
    bool isHidden = variable.samplerState.has_value();
    for (const ir::UserAttribute& attribute : variable.attributes) {
        if (attribute.name == "Display" && !attribute.arguments.empty()) property.displayName = attribute.arguments[0];
        isGlobal |= attribute.name == "Global";
        isHidden |= attribute.name == "Hidden";
        property.attributes.push_back({attribute.name, attribute.arguments});
    }
    property.scope = isGlobal ? PropertyScope::Global : isHidden ? PropertyScope::Hidden : PropertyScope::Material;
    return property;
}

/// `arguments` are the keys that the mixin's link-time parameters are given.
void addProperties(const ir::ResolvedFragment& mixin, const std::vector<std::string>& arguments,
                   std::set<std::pair<const ir::Fragment*, std::vector<std::string>>>& seen,
                   const SurfaceResolver& resolver, CompiledBlock& block) {
    const ir::Fragment& fragment = *mixin.fragment;
    if (!seen.emplace(&fragment, arguments).second) return;
    const auto resolve = [&](const ir::LinkName& name) {
        return name.parameter == ir::kNone ? name.literal.text : arguments[name.parameter];
    };
    for (size_t i = 0; i < mixin.bases.size(); ++i) {
        std::vector<std::string> forwarded;
        for (const ir::LinkName& name : fragment.classes[fragment.bases[i]].arguments)
            forwarded.push_back(resolve(name));
        addProperties(*mixin.bases[i], forwarded, seen, resolver, block);
    }
    const auto firstOwn = std::ssize(block.properties);
    for (const ir::Variable& variable : fragment.variables) {
        const bool isUniform = variable.kind == ir::VariableKind::Uniform;
        if (!isUniform && (variable.kind != ir::VariableKind::Resource || variable.name.text.ends_with(".Counter")))
            continue;
        block.hasMaterialUniforms |= isUniform && ir::materialBufferOf(fragment, variable) != ir::kNone;
        block.properties.push_back(
            {{describeProperty(fragment, variable), resolver.originOf(fragment, variable.location)}, variable.type});
        block.properties.back().item.key = resolve(variable.key);
    }
    // An editor shows them as they were written, not as they are laid out.
    std::stable_sort(block.properties.begin() + firstOwn, block.properties.end(),
                     [](const auto& a, const auto& b) { return a.origin->line < b.origin->line; });
}

/// Attributes, semantics and a struct's methods are left out.
std::string definitionOf(const ast::Node& type) {
    if (type.is(ast::Kind::Struct)) {
        std::string text = ast::dump(ast::Aggregate{type}.bindings());
        for (const ast::Node* member : ast::Aggregate{type}.members()) {
            if (member->is(ast::Kind::Variable)) text += definitionOf(*member);
        }
        return text;
    }
    return fmt::format("{} {}{};", ast::dump(ast::Variable{type}.type()), type.text,
                       ast::dump(ast::Variable{type}.sizes()));
}

void addKeywordsAndTypes(CompiledBlock& block, SurfaceResolver& resolver) {
    for (const ast::Node* member : block.source.part->members()) {
        if (member->is(ast::Kind::Struct) || member->is(ast::Kind::Typedef)) {
            block.types.push_back({{std::string(member->text), definitionOf(*member)}, block.source.originOf(*member)});
        }
        if (!member->is(ast::Kind::Keyword)) continue;
        Keyword keyword{std::string(member->text)};
        const ast::Nodes words = member->children();
        for (size_t i = 0; i < words.size(); ++i) {
            const ast::Node& word = *words[i];
            if (word.is(ast::Kind::String) || (word.text == ",") != (i % 2 == 1)) {
                resolver.error(codes::kInvalidBlock, block.source.originOf(word),
                               "each value of a keyword is one number or name");
                break;
            }
            if (i % 2 == 0) keyword.values.emplace_back(word.text);
        }
        block.keywords.push_back({std::move(keyword), block.source.originOf(*member)});
    }
}

std::optional<CompiledBlock> compileBlock(const SourcePart& source, SurfaceResolver& resolver) {
    const size_t errorsBefore = resolver.errorCount();
    CompiledBlock block{source};
    const Origin origin = source.originOf(*source.part->node);
    const ir::ResolvedFragment* compiled = resolver.compile(block.mixin(), origin);
    if (!compiled) return std::nullopt;
    const std::string defaultsName = block.mixin(kDefaultsRole);
    const ir::ResolvedFragment* defaults =
        source.parse->file.findShader(defaultsName) ? resolver.compile(defaultsName, origin) : compiled;
    if (!defaults) return std::nullopt;

    const ir::Fragment& fragment = *compiled->fragment;
    size_t entry = 0;
    while (fragment.methodDetails.at(entry).name.text != kEntryMethod || fragment.methods[entry].function == ir::kNone)
        ++entry;
    const ast::Node& method = *findEntryMethod(*source.part);
    const std::vector<FieldUse> uses = fieldUses(method);
    for (size_t i = 0; i < uses.size(); ++i) {
        const ast::Node& node = *ast::Function{method}.parameters()[i];
        const ir::Type& type = fragment.methodDetails[entry].parameters[i].type;
        block.fields.push_back(
            readField(source, node, type, findVariable(*defaults->fragment, uniformName(node, i)), resolver));
        static_cast<FieldUse&>(block.fields.back()) = uses[i];
        const FieldWrites writes = findFieldWrites(*ast::Function{method}.body(), node.text);
        block.fields.back().isAssigned = writes.isAssigned;
        if (writes.endsWithWrite && !uses[i].isOutput) {
            resolver.report(
                {makeWarning(codes::kUnreadOutput,
                             fmt::format("nothing reads what block '{}' assigns to its input '{}'; did you mean to "
                                         "declare it 'out' or 'inout'?",
                                         block.name(), node.text),
                             *block.fields.back().origin)});
        }
    }
    block.code = readBlockCode(*compiled, entry);
    std::set<std::pair<const ir::Fragment*, std::vector<std::string>>> seen;
    addProperties(*compiled, {}, seen, resolver, block);
    addKeywordsAndTypes(block, resolver);
    return resolver.errorCount() == errorsBefore ? std::optional(std::move(block)) : std::nullopt;
}

}  // namespace

BlockDescription CompiledBlock::described() const {
    BlockDescription description{.name = name(), .isAlwaysKept = code.hasEffect};
    for (const Stage stage : {Stage::Vertex, Stage::Fragment}) {
        if (requiresOtherStage(*this, stage) || findMisplacedOutput(*this, stage) ||
            findMisplacedOperation(*this, stage))
            continue;
        description.stages |= maskOf(stage);
    }
    for (const TypedField& field : fields) description.fields.push_back(field.described());
    for (const PlacedProperty& property : properties) description.properties.push_back(property.item);
    for (const Placed<Keyword>& keyword : keywords) description.keywords.push_back(keyword.item);
    return description;
}

std::optional<Note> findStageObstacle(const CompiledBlock& block, Stage stage, const SurfaceResolver& resolver) {
    if (requiresOtherStage(block, stage)) {
        const ast::Node& required = *block.source.part->stage;
        return Note{fmt::format("it requires the {} stage", required.text), *block.source.originOf(required)};
    }
    if (const TypedField* output = findMisplacedOutput(block, stage)) {
        return Note{fmt::format("it writes '{}', which is no output of that stage", output->semantic), *output->origin};
    }
    const BlockCode::Restriction* use = findMisplacedOperation(block, stage);
    if (!use) return std::nullopt;
    const bool needsFragment = use->operation->allowed & maskOf(Stage::Fragment);
    return Note{fmt::format("it uses '{}', which needs {} stage", use->operation->operation,
                            needsFragment ? "the fragment" : "another"),
                *resolver.originOf(*use->owner, use->operation->location)};
}

TypedField readField(const SourcePart& owner, const ast::Node& node, const ir::Type& type, const ir::Variable* uniform,
                     SurfaceResolver& resolver) {
    TypedField field{{.isInput = node.has(ast::kIn) || !node.has(ast::kOut), .isOutput = node.has(ast::kOut)},
                     std::string(node.text),
                     type};
    field.origin = owner.originOf(node);
    if (const ast::Node* semantic = ast::find(ast::Variable{node}.bindings(), ast::Kind::Semantic))
        field.semantic = semantic->text;
    if (!uniform || !ast::Variable{node}.initialiser()) return field;

    const std::vector<double>& numbers = uniform->defaultValue;
    if (!type.isNumeric() || numbers.empty() ||
        !std::all_of(numbers.begin(), numbers.end(), [](double x) { return std::isfinite(x); })) {
        resolver.error(
            codes::kInvalidField, field.origin,
            fmt::format("the default of '{}' must be a finite, constant scalar, vector or matrix", field.name));
        return field;
    }
    std::vector<uint64_t> lanes;
    lanes.reserve(numbers.size());
    for (const double number : numbers) lanes.push_back(ir::numberToLane(type.scalarKind(), number));
    field.defaultValue = ir::Constant::fromLanes(type, std::move(lanes)).text();
    return field;
}

const ir::Variable* findVariable(const ir::Fragment& fragment, std::string_view name) {
    for (const ir::Variable& variable : fragment.variables) {
        if (variable.name.text == name) return &variable;
    }
    return nullptr;
}

const CompiledBlock* BlockCache::find(const PassStep& step, const SourcePart& asker) {
    const SourcePart block = resolver_.find(NameKind::Block, step.name, asker, step.origin);
    return block ? read(block) : nullptr;
}

const CompiledBlock* BlockCache::read(const SourcePart& block) {
    const auto [place, isNew] = blocks_.try_emplace(block.part);
    if (isNew) place->second = compileBlock(block, resolver_);
    return place->second ? &*place->second : nullptr;
}

}  // namespace spvmix::frontend::surfaces
