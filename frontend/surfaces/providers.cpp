#include "frontend/surfaces/providers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/syntax/parts.h"
#include "frontend/types/builtin_types.h"
#include "ir/composition/literal.h"

namespace spvmix::frontend::surfaces {
namespace {

void setDefault(TypedField& field, const std::string& text, SurfaceResolver& resolver) {
    const auto value = field.type.isNumeric() ? ir::parseLiteral(text, field.type) : std::nullopt;
    if (value) field.defaultValue = value->text();
    if (value) return;
    resolver.error(codes::kInvalidField, field.origin,
                   fmt::format("'{}' is no default for '{} {}'", text, field.type.text(), field.name));
}

void addPoint(const std::string& name, std::vector<TypedField> fields, const Origin& origin, ConfiguredTemplate& result,
              SurfaceResolver& resolver) {
    std::set<std::pair<std::string, bool>> seen;
    for (const TypedField& field : fields) {
        if ((field.isInput && !seen.emplace(field.name, false).second) ||
            (field.isOutput && !seen.emplace(field.name, true).second)) {
            resolver.error(codes::kInvalidField, field.origin,
                           fmt::format("point '{}' has two fields named '{}'", name, field.name));
        }
    }
    if (result.points.emplace(name, std::move(fields)).second) return;
    resolver.error(codes::kInvalidClause, origin,
                   fmt::format("template '{}' has two points named '{}'", result.name, name));
}

void checkPassesAndSteps(const ConfiguredTemplate& result, SurfaceResolver& resolver) {
    std::set<std::string> names;
    for (const TemplatePass& pass : result.content->passes) {
        if (names.insert(pass.name).second) continue;
        resolver.error(codes::kInvalidClause, pass.origin,
                       fmt::format("template '{}' has two passes named '{}'", result.name, pass.name));
    }
    for (const PassStep& step : result.omittedSteps) {
        if (step.isPoint) result.requirePoint(step.name, step.origin, resolver);
    }
}

/// Reads both branches of each `if`, so that a mistake shows under any settings.
class TemplateReader {
public:
    TemplateReader(const SourcePart& source, const ir::Fragment& points, SurfaceResolver& resolver)
        : source_(source), uniforms_(points), resolver_(resolver), result_{source, source.part->fullName()} {}

    ConfiguredTemplate run(std::span<const GivenSetting> given) {
        content_.name = result_.name;
        for (const ast::Node* clause : source_.part->node->children()) {
            if (clause->is(ast::Kind::Setting)) declareSetting(*clause);
        }
        values_ = settle(result_.name, result_.settings, given, resolver_);
        for (const ast::Node* clause : source_.part->node->children()) {
            if (!clause->is(ast::Kind::Setting)) read(*clause, {});
        }
        result_.content = std::make_shared<const Template>(std::move(content_));
        return std::move(result_);
    }

private:
    struct Context {
        bool isActive = true;
        TemplatePass* pass = nullptr;
        std::string_view section;
    };

    void refuse(const ast::Node& node, std::string message) {
        resolver_.error(codes::kInvalidClause, source_.originOf(node), std::move(message));
    }

    void declareSetting(const ast::Node& node) {
        const ast::SettingClause clause(node);
        TemplateSetting setting{std::string(clause.type().text), std::string(node.text), textOf(clause.defaultWords())};
        if (setting.type != "bool" && setting.type != "int" && setting.type != "float" && setting.type != "string") {
            refuse(clause.type(), "a setting's type is 'bool', 'int', 'float' or 'string'");
            setting.type = "string";
        }
        for (const TemplateSetting& earlier : result_.settings) {
            if (earlier.name == setting.name)
                return refuse(node, fmt::format("setting '{}' is declared twice", node.text));
        }
        if (clause.defaultWords().empty() && setting.type != "string") setting.defaultValue = "0";
        setting.defaultValue =
            settingValue(setting, {{setting.name, setting.defaultValue}, source_.originOf(node)}, resolver_)
                .value_or("0");
        result_.settings.push_back(std::move(setting));
    }

    void readAll(const ast::Node& holder, const Context& context) {
        for (const ast::Node* clause : holder.children()) read(*clause, context);
    }

    void read(const ast::Node& clause, const Context& context) {
        using ast::Kind;
        if (clause.is(Kind::Block)) return readAll(clause, context);
        if (clause.is(Kind::If)) {
            const ast::IfStmt choice(clause);
            const bool isTrue = holds(choice.condition(), source_, result_.settings, values_, resolver_);
            read(choice.then(), {context.isActive && isTrue, context.pass, context.section});
            if (choice.otherwise())
                read(*choice.otherwise(), {context.isActive && !isTrue, context.pass, context.section});
        } else if (context.section == "tags" || context.section == "state") {
            readEntry(clause, context);
        } else if (!context.section.empty()) {
            readStageStep(clause, context);
        } else if (clause.is(Kind::Section)) {
            readSection(clause, context);
        } else if (context.pass) {
            refuse(clause, "a pass holds only 'tags', 'state', 'vertex' and 'fragment'");
        } else if (clause.is(Kind::Pass)) {
            readPass(clause, context.isActive);
        } else if (clause.is(Kind::Point)) {
            readPoint(clause, context.isActive);
        } else if (clause.is(Kind::Setting)) {
            refuse(clause, "a setting cannot stand under a condition or in braces");
        } else {
            refuse(clause, "a template holds only 'setting', 'customization', 'tags', 'state' and 'pass'");
        }
    }

    void readSection(const ast::Node& section, const Context& context) {
        const bool isStage = section.text == "vertex" || section.text == "fragment";
        if (isStage && !context.pass) return refuse(section, fmt::format("'{}' belongs in a pass", section.text));
        if (!isStage && section.text != "tags" && section.text != "state") {
            return refuse(section,
                          fmt::format("expected 'tags', 'state', 'vertex' or 'fragment', found '{}'", section.text));
        }
        readAll(section, {context.isActive, context.pass, section.text});
    }

    void readEntry(const ast::Node& entry, const Context& context) {
        if (!entry.is(ast::Kind::Entry))
            return refuse(entry, fmt::format("an entry of '{}' is written 'Name = value;'", context.section));
        const std::string value = textOf(entry.children(), values_);
        if (context.section == "tags") {
            if (context.isActive)
                setTag(context.pass ? context.pass->tags : content_.tags, {std::string(entry.text), value});
            return;
        }
        // A condition may well guard against the value that a setting has now.
        if (!context.isActive && value != textOf(entry.children())) return;
        RenderState unused;
        RenderState& state = !context.isActive ? unused : context.pass ? context.pass->state : content_.state;
        if (std::string fault = state.set(entry.text, value); !fault.empty()) refuse(entry, std::move(fault));
    }

    void readStageStep(const ast::Node& clause, const Context& context) {
        const bool isPoint = clause.is(ast::Kind::Customize);
        if (!isPoint && !clause.is(ast::Kind::Step)) return refuse(clause, "a stage holds only blocks and 'customize'");
        std::vector<PassStep>& stage = context.section == "vertex" ? context.pass->vertex : context.pass->fragment;
        std::vector<PassStep>& steps = context.isActive ? stage : result_.omittedSteps;
        steps.push_back(readStep(source_, clause, resolver_));
        steps.back().isPoint = isPoint;
    }

    void readPass(const ast::Node& node, bool isActive) {
        TemplatePass pass{.name = std::string(node.text), .origin = source_.originOf(node)};
        readAll(node, {isActive, &pass});
        if (isActive) return content_.passes.push_back(std::move(pass));
        content_.omittedPasses.push_back(pass.name);
    }

    void readPoint(const ast::Node& node, bool isActive) {
        CustomizationPoint point{std::string(node.text)};
        std::vector<TypedField> fields;
        for (const ast::Node* field : node.children()) {
            const size_t index = std::find(allFields_.begin(), allFields_.end(), field) - allFields_.begin();
            const ir::Variable* uniform = findVariable(uniforms_, uniformName(*field, index));
            if (!uniform)
                return refuse(*field, fmt::format("the type of field '{}' must be that of a value", field->text));
            const ast::Node* setting = settingAsDefault(*source_.part, *field);
            fields.push_back(readField(source_, *field, uniform->type, setting ? nullptr : uniform, resolver_));
            if (setting)
                setDefault(fields.back(), textOf(std::array{ast::Variable{*field}.initialiser()}, values_), resolver_);
            point.fields.push_back(fields.back().described());
        }
        if (!isActive) return result_.omittedPoints.push_back(point.name);
        addPoint(point.name, std::move(fields), source_.originOf(node), result_, resolver_);
        content_.points.push_back(std::move(point));
    }

    const SourcePart& source_;
    const ir::Fragment& uniforms_;
    SurfaceResolver& resolver_;
    ConfiguredTemplate result_;
    std::vector<const ast::Node*> allFields_ = pointFields(*source_.part);
    std::vector<NamedText> values_;
    Template content_;
};

TypedField typeHostField(const BlockField& given, const Origin& origin, SurfaceResolver& resolver) {
    TypedField field{{.isInput = given.isInput || !given.isOutput, .isOutput = given.isOutput}, given.name};
    field.semantic = given.semantic;
    field.origin = origin;
    if (const std::optional<ir::Type> type = numericType(given.type)) {
        field.type = *type;
        if (!given.defaultValue.empty()) setDefault(field, given.defaultValue, resolver);
    } else {
        resolver.error(codes::kInvalidField, origin,
                       fmt::format("field '{}' must be a scalar, vector or matrix, not '{}'", given.name, given.type));
    }
    return field;
}

std::optional<ConfiguredTemplate> askProvider(const std::string& name, const TemplateProvider& provider,
                                              std::span<const GivenSetting> given, const Origin& origin,
                                              SurfaceResolver& resolver) {
    const size_t errorsBefore = resolver.errorCount();
    ConfiguredTemplate result{.name = name, .settings = provider.settings()};
    const std::vector<NamedText> values = settle(name, result.settings, given, resolver);
    if (resolver.errorCount() != errorsBefore) return std::nullopt;

    const Result<std::shared_ptr<const Template>> provided = provider.provide(values);
    resolver.report(provided.diagnostics, origin);
    if (resolver.errorCount() != errorsBefore) return std::nullopt;
    if (!provided || !*provided) {
        resolver.error(codes::kHostFailure, origin, fmt::format("the provider of '{}' gave no template", name));
        return std::nullopt;
    }
    result.content = *provided;
    for (const CustomizationPoint& point : result.content->points) {
        std::vector<TypedField> fields;
        fields.reserve(point.fields.size());
        for (const BlockField& field : point.fields) fields.push_back(typeHostField(field, origin, resolver));
        addPoint(point.name, std::move(fields), origin, result, resolver);
    }
    checkPassesAndSteps(result, resolver);
    return resolver.errorCount() == errorsBefore ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace

bool ConfiguredTemplate::requirePoint(const std::string& point, const Origin& origin, SurfaceResolver& resolver) const {
    std::vector<std::string> known = omittedPoints;
    for (const auto& [each, fields] : points) known.push_back(each);
    if (std::find(known.begin(), known.end(), point) != known.end()) return true;
    resolver.unknownName(codes::kUnknownPoint, origin,
                         fmt::format("unknown customization point '{}' of template '{}'", point, name), point, known);
    return false;
}

std::optional<ConfiguredTemplate> configure(const std::string& name, std::span<const GivenSetting> given,
                                            const SourcePart& asker, const Origin& origin, SurfaceResolver& resolver) {
    const auto& providers = resolver.hostParts().providers;
    if (const auto found = providers.find(name); found != providers.end()) {
        return askProvider(name, *found->second, given, origin, resolver);
    }
    const SourcePart source = resolver.find(NameKind::Template, name, asker, origin);
    return source ? configure(source, given, resolver) : std::nullopt;
}

std::optional<ConfiguredTemplate> configure(const SourcePart& source, std::span<const GivenSetting> given,
                                            SurfaceResolver& resolver) {
    const size_t errorsBefore = resolver.errorCount();
    const ir::ResolvedFragment* points =
        resolver.compile(mixinName(*source.parse, *source.part, kPointsRole), source.originOf(*source.part->node));
    if (!points) return std::nullopt;
    ConfiguredTemplate result = TemplateReader(source, *points->fragment, resolver).run(given);
    checkPassesAndSteps(result, resolver);
    return resolver.errorCount() == errorsBefore ? std::optional(std::move(result)) : std::nullopt;
}

PassStep readStep(const SourcePart& owner, const ast::Node& step, SurfaceResolver& resolver) {
    PassStep result{.name = std::string(step.text), .origin = owner.originOf(step)};
    for (const ast::Node* entry : step.children()) {
        const ast::Node& word = *entry->children().front();
        const bool isName =
            word.is(ast::Kind::Name) && (std::isalpha(static_cast<unsigned char>(word.text[0])) || word.text[0] == '_');
        if (entry->children().size() != 1 || !isName) {
            resolver.error(codes::kInvalidClause, owner.originOf(word),
                           fmt::format("'{}' can be given only the name of another field", entry->text));
        }
        result.renames.push_back({std::string(entry->text), std::string(word.text), owner.originOf(*entry)});
    }
    return result;
}

void setTag(std::vector<NamedText>& tags, NamedText tag) {
    const auto found =
        std::find_if(tags.begin(), tags.end(), [&](const NamedText& each) { return each.name == tag.name; });
    (found != tags.end() ? *found : tags.emplace_back()) = std::move(tag);
}

}  // namespace spvmix::frontend::surfaces
