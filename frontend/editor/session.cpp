#include "frontend/editor/session.h"

#include <algorithm>

#include "frontend/editor/model/composition_model.h"
#include "frontend/library/loader.h"
#include "support/errors.h"
#include "support/os/files.h"

namespace spvmix::frontend::editor {
namespace {

bool isJsonPath(std::string_view path) {
    return hasExtension(path, ".json");
}

}  // namespace

SourceVersions& Session::edit() {
    models_.clear();
    finders_.clear();
    return versions_;
}

bool Session::refresh(const std::string& path) {
    includers_.clear();
    return edit().refresh(path);
}

void Session::setMacros(std::vector<Macro> macros) {
    if (MacroList(macros).hash == MacroList(macros_).hash) return;
    edit();
    outlines_.clear();
    macros_ = std::move(macros);
}

Finder& Session::finderFor(const std::string& path) {
    const SnapshotPtr& snapshot = snapshotFor(path);
    return finders_.try_emplace(snapshot.get(), snapshot, macros_).first->second;
}

SourcePtr Session::sourceOf(const std::string& path) {
    const File* file = versions_.current()->sources().open(path);
    return file && file->content() ? *file->content() : nullptr;
}

std::pair<const Parse*, uint16_t> Session::parseFor(const std::string& path) {
    const auto parseOf = [&](const std::string& each) {
        Finder& finder = finderFor(each);
        const File* file = finder.sources().open(each);
        return file ? finder.parseOf(*file).get() : nullptr;
    };
    if (isSourcePath(path) || hasExtension(path, ".hlsl")) return {parseOf(path), 0};

    const auto [known, isNew] = includers_.try_emplace(path);
    if (isNew) {
        // An include may be reached only through others.
        std::vector<std::string> reached{path};
        for (size_t i = 0; i < reached.size(); ++i) {
            for (const std::string& other : pathsWith(fileNameOf(reached[i]))) {
                std::vector<std::string>& list = hasExtension(other, ".hlsli") ? reached : known->second;
                if (!isJsonPath(other) && std::find(list.begin(), list.end(), other) == list.end())
                    list.push_back(other);
            }
        }
    }
    for (const std::string& includer : known->second) {
        const Parse* parse = parseOf(includer);
        for (size_t i = 1; parse && i < parse->sources.size(); ++i) {
            if (parse->sources[i]->path == path) return {parse, static_cast<uint16_t>(i)};
        }
    }
    return {parseOf(path), 0};
}

FileModel* Session::modelOf(const std::string& path) {
    if (const auto known = models_.find(path); known != models_.end()) return known->second.get();
    const SourcePtr source = sourceOf(path);
    std::unique_ptr<FileModel> model;
    if (source && !isJsonPath(path)) {
        const auto [parse, index] = parseFor(path);
        model = std::make_unique<SourceModel>(finderFor(parse->sources.front()->path), *parse, index);
    } else if (source && looksLikeComposition(source)) {
        model = std::make_unique<CompositionModel>(finderFor(path), source);
    }
    return (models_[path] = std::move(model)).get();
}

std::optional<Mention> Session::mentionAt(const std::string& path, Position at) {
    FileModel* model = modelOf(path);
    return model ? model->mentionAt(at) : std::nullopt;
}

Diagnostics Session::check(const std::string& path) {
    Diagnostics diagnostics;
    guard(diagnostics, [&] { checkFile(*snapshotFor(path), path, macros_, diagnostics); });
    if (!hasErrors(diagnostics) || !sourceOf(path)) return diagnostics;
    const auto [parse, index] = parseFor(path);
    if (index == 0) return diagnostics;
    diagnostics = check(parse->sources.front()->path);
    std::erase_if(diagnostics, [&](const Diagnostic& each) { return each.location.file != path; });
    return diagnostics;
}

std::vector<std::string> Session::paths() {
    std::vector<std::string> all = versions_.paths();
    std::erase_if(all, [&](const std::string& path) {
        const SourcePtr source = sourceOf(path);
        return !source || (isJsonPath(path) && !looksLikeComposition(source));
    });
    return all;
}

std::vector<std::string> Session::pathsWith(std::string_view word) {
    std::vector<std::string> all = paths();
    std::erase_if(all, [&](const std::string& path) { return sourceOf(path)->text.find(word) == std::string::npos; });
    return all;
}

const std::vector<Symbol>& Session::outlineOf(const std::string& path) {
    const File* file = versions_.current()->sources().open(path);
    Outline& outline = outlines_[path];
    if (outline.file == (file ? file->hash() : 0)) return outline.symbols;
    outline = {};
    if (!file || !file->content() || isJsonPath(path)) return outline.symbols;

    const auto [parse, index] = parseFor(path);
    const NameIndex names(*parse);
    std::vector<std::optional<size_t>> positions;
    for (const IndexedName& name : names.names()) {
        const bool isListed = !name.isLocal() && name.entity.location.file == index && !name.entity.name.empty();
        positions.push_back(isListed ? std::optional(outline.symbols.size()) : std::nullopt);
        if (!isListed) continue;
        outline.symbols.push_back(symbolOf(name.entity));
        if (name.parent) outline.symbols.back().parent = positions[*name.parent];
    }
    outline.file = file->hash();
    return outline.symbols;
}

std::vector<Symbol> Session::familyOf(std::string_view shader) {
    std::vector<Symbol> family;
    std::unordered_multimap<std::string_view, const Symbol*> derived;
    for (const std::string& path : versions_.paths()) {
        if (!isSourcePath(path)) continue;
        allowInterruption();
        for (const Symbol& symbol : outlineOf(path)) {
            if (symbol.kind == SymbolKind::Shader && symbol.name == shader) family.push_back(symbol);
            for (const std::string& base : symbol.bases) derived.emplace(base, &symbol);
        }
    }
    std::vector<std::string_view> names{shader};
    std::unordered_set<const Symbol*> seen;
    for (size_t i = 0; i < names.size(); ++i) {
        for (auto [at, end] = derived.equal_range(names[i]); at != end; ++at) {
            if (at->second->name == shader || !seen.insert(at->second).second) continue;
            family.push_back(*at->second);
            names.emplace_back(at->second->name);
        }
    }
    std::sort(family.begin(), family.end(), [](const Symbol& a, const Symbol& b) { return a.place < b.place; });
    return family;
}

bool isSameEntity(const Entity& first, const Place& identity, const Entity& second) {
    if (first.name != second.name) return false;
    // Any file may define a macro, and a host may too, so only its name can identify it.
    if (!first.parse || first.kind == SymbolKind::Macro)
        return first.kind == second.kind && (first.kind == SymbolKind::Macro || !second.parse);
    return identityOf(second) == identity;
}

std::vector<Mention> Session::findMentions(const Mention& one, std::vector<Mention>* doubtful) {
    const Entity& entity = one.entity;
    const Place identity = identityOf(entity);
    const bool isLocal = entity.kind == SymbolKind::Local || entity.kind == SymbolKind::Parameter ||
                         entity.kind == SymbolKind::GenericParameter || entity.kind > SymbolKind::File;
    std::vector<std::string> searched = isLocal ? std::vector<std::string>() : pathsWith(entity.name);
    searched.push_back(one.file->source().path);
    if (entity.parse) searched.push_back(identity.file);

    std::map<Place, Mention> found;
    std::vector<Mention> unresolvedSlots;
    bool isOnlySlot = true;
    for (const std::string& path : searched) {
        allowInterruption();
        FileModel* model = modelOf(path);
        for (const Mention& mention : model ? model->mentions(entity.name) : std::vector<Mention>()) {
            if (isSameEntity(entity, identity, mention.entity)) {
                found.emplace(mention.place(), mention);
            } else if (entity.kind == SymbolKind::Slot && mention.entity.kind == SymbolKind::Slot) {
                isOnlySlot = isOnlySlot && !mention.entity.parse;
                if (!mention.entity.parse) unresolvedSlots.push_back(mention);
            }
        }
    }
    // An effect may fill a slot of a shader that another effect mixes in. That is this one if no other has its name.
    for (const Mention& mention : isOnlySlot ? unresolvedSlots : std::vector<Mention>())
        found.emplace(mention.place(), mention);
    if (doubtful && !isOnlySlot) *doubtful = std::move(unresolvedSlots);
    std::vector<Mention> mentions;
    mentions.reserve(found.size());
    for (const auto& [place, mention] : found) mentions.push_back(mention);
    return mentions;
}

Occurrence occurrenceOf(const Mention& mention) {
    Occurrence occurrence{mention.place(), mention.entity.kind, mention.isDeclaration,
                          mention.isWrite, mention.isCall,      placeOf(mention.entity)};
    if (const Node* function = mention.function) {
        occurrence.function = {occurrence.place.file, startOf(function->location), function->location.length};
    }
    return occurrence;
}

}  // namespace spvmix::frontend::editor
