// The questions about one file, or about one name in it.
#include <spvmix/internal/editor.h>

#include <algorithm>

#include "frontend/editor/model/composition_model.h"
#include "frontend/editor/session.h"

namespace spvmix::frontend::editor {

EditedSources::EditedSources(SourceOptions options, std::vector<Macro> macros, Interruption interruption)
    : session_(
          std::make_unique<Session>(SourceVersions(std::move(options)), std::move(macros), std::move(interruption))) {}

EditedSources::~EditedSources() = default;

void EditedSources::setMacros(std::vector<Macro> macros) {
    session_->setMacros(std::move(macros));
}

void EditedSources::setText(const std::string& path, std::string_view text) {
    session_->edit().setText(path, text);
}

void EditedSources::close(const std::string& path) {
    session_->edit().close(path);
}

bool EditedSources::refresh(const std::string& path) {
    return session_->refresh(path);
}

LibrarySnapshot EditedSources::snapshotFor(const std::string& path) {
    return LibrarySnapshot(session_->snapshotFor(path));
}

std::string_view EditedSources::textOf(const std::string& path) {
    const SourcePtr source = session_->sourceOf(path);
    return source ? std::string_view(source->text) : std::string_view();
}

bool EditedSources::isComposition(const std::string& path) {
    const SourcePtr source = session_->sourceOf(path);
    return source && looksLikeComposition(source);
}

Diagnostics EditedSources::check(const std::string& path) {
    return session_->check(path);
}

std::optional<Place> EditedSources::findLinkTo(const std::string& path, const std::string& other) {
    FileModel* model = session_->modelOf(path);
    if (!model) return std::nullopt;
    const auto isRead = [&](const Parse& parse) {
        return std::any_of(parse.sources.begin(), parse.sources.end(),
                           [&](const SourcePtr& source) { return source->path == other; });
    };
    for (const Mention& mention : model->mentions({})) {
        const Entity& entity = mention.entity;
        const bool isPart = entity.kind <= SymbolKind::Surface || entity.kind == SymbolKind::File;
        if (mention.isDeclaration || !isPart || !entity.parse) continue;
        if (isRead(*entity.parse)) return mention.place();
        const Interface* shader = entity.kind == SymbolKind::Shader
                                      ? session_->finderFor(path).declareShader(entity.name, entity.parse)
                                      : nullptr;
        for (size_t i = 0; shader && i < shader->ancestors.size(); ++i) {
            if (isRead(*shader->ancestors[i].interface->source.parse)) return mention.place();
        }
    }
    return std::nullopt;
}

std::vector<SourceRange> EditedSources::inactiveRegions(const std::string& path) {
    if (textOf(path).find('#') == std::string_view::npos) return {};
    const SourceModel* model = session_->sourceModelOf(path);
    return model ? model->inactiveRegions() : std::vector<SourceRange>();
}

std::vector<Fold> EditedSources::folds(const std::string& path) {
    FileModel* model = session_->sourceModelOf(path);
    return model ? model->file().folds() : std::vector<Fold>();
}

std::vector<Symbol> EditedSources::outline(const std::string& path) {
    return session_->outlineOf(path);
}

std::vector<Occurrence> EditedSources::occurrences(const std::string& path) {
    std::vector<Occurrence> found;
    FileModel* model = session_->modelOf(path);
    for (const Mention& mention : model ? model->mentions({}) : std::vector<Mention>()) {
        // A word in a macro's text can have several meanings.
        if (found.empty() || found.back().place.start != startOf(mention.location))
            found.push_back(occurrenceOf(mention));
    }
    return found;
}

std::optional<Hover> EditedSources::hover(const std::string& path, Position at) {
    const std::optional<Mention> mention = session_->mentionAt(path, at);
    if (!mention) return std::nullopt;
    Hover hover{mention->place(), symbolOf(mention->entity)};
    hover.symbol.comment = inheritedCommentOf(mention->entity);
    for (const Entity& overridden : overriddenBy(mention->entity)) hover.overridden.push_back(symbolOf(overridden));
    SourceModel* model = session_->sourceModelOf(path);
    if (std::optional<std::string> typed = model ? model->typedDeclaration(*mention) : std::nullopt) {
        hover.symbol.declaration = std::move(*typed);
    }
    return hover;
}

Completions EditedSources::complete(const std::string& path, Position at) {
    FileModel* model = session_->modelOf(path);
    return model ? model->complete(at, *session_) : Completions();
}

SignatureHelp EditedSources::signatures(const std::string& path, Position at) {
    SourceModel* model = session_->sourceModelOf(path);
    return model ? model->signatures(at) : SignatureHelp();
}

std::optional<Place> EditedSources::typeDefinition(const std::string& path, Position at) {
    const std::optional<Mention> mention = session_->mentionAt(path, at);
    if (!mention) return std::nullopt;
    SourceModel* model = session_->sourceModelOf(path);
    if (!model) model = session_->sourceModelOf(placeOf(mention->entity).file);
    const std::optional<Entity> type = model ? model->typeOf(*mention) : std::nullopt;
    return type ? std::optional(placeOf(*type)) : std::nullopt;
}

std::vector<Occurrence> EditedSources::highlights(const std::string& path, Position at) {
    std::vector<Occurrence> found;
    const std::optional<Mention> one = session_->mentionAt(path, at);
    if (!one) return found;
    const Place identity = identityOf(one->entity);
    for (const Mention& mention : session_->modelOf(path)->mentions(one->entity.name)) {
        if (mention.file == one->file && isSameEntity(one->entity, identity, mention.entity))
            found.push_back(occurrenceOf(mention));
    }
    return found;
}

}  // namespace spvmix::frontend::editor
