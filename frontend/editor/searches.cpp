// The questions that look through all files.
#include <spvmix/internal/editor.h>

#include <algorithm>
#include <set>

#include "frontend/editor/session.h"
#include "support/ascii.h"
#include "support/os/files.h"

namespace spvmix::frontend::editor {

std::vector<Occurrence> EditedSources::references(const std::string& path, Position at) {
    std::vector<Occurrence> found;
    const std::optional<Mention> one = session_->mentionAt(path, at);
    for (const Mention& mention : one ? session_->findMentions(*one) : std::vector<Mention>())
        found.push_back(occurrenceOf(mention));
    return found;
}

std::vector<Place> EditedSources::implementations(const std::string& path, Position at) {
    std::vector<Place> found;
    const std::optional<Mention> one = session_->mentionAt(path, at);
    if (!one) return found;
    const Entity& entity = one->entity;
    const Place place = placeOf(entity);
    if (entity.kind == SymbolKind::Shader || entity.kind == SymbolKind::Slot) {
        const std::string_view name =
            entity.kind == SymbolKind::Slot && entity.node ? ast::Variable{*entity.node}.type().text : entity.name;
        for (const Symbol& shader : session_->familyOf(name)) {
            if (shader.name != name) found.push_back(shader.place);
        }
    }
    if (entity.kind != SymbolKind::Method) return found;
    // Overrides from unrelated shaders can come after this one in a program, so all but its own bases' are listed.
    std::set<Place> earlier{place};
    for (const Entity& overridden : overriddenBy(entity)) earlier.insert(placeOf(overridden));
    for (const Mention& mention : session_->findMentions(*one)) {
        if (mention.isDeclaration && !earlier.contains(mention.place())) found.push_back(mention.place());
    }
    return found;
}

std::vector<Symbol> EditedSources::basesOf(const std::string& path, Position at) {
    std::vector<Symbol> bases;
    const std::optional<Mention> one = session_->mentionAt(path, at);
    if (!one) return bases;
    for (const std::string& name : symbolOf(one->entity).bases) {
        const std::optional<Entity> base = session_->finderFor(path).find(NameKind::Shader, name, one->entity.parse);
        if (base) bases.push_back(symbolOf(*base));
    }
    return bases;
}

std::vector<Symbol> EditedSources::derivedFrom(const std::string& path, Position at) {
    const std::optional<Mention> one = session_->mentionAt(path, at);
    if (!one || one->entity.kind != SymbolKind::Shader) return {};
    std::vector<Symbol> derived = session_->familyOf(one->entity.name);
    std::erase_if(derived, [&](const Symbol& shader) {
        return std::find(shader.bases.begin(), shader.bases.end(), one->entity.name) == shader.bases.end();
    });
    return derived;
}

std::vector<Symbol> EditedSources::findSymbols(std::string_view query, size_t limit) {
    const std::string wanted = lowerCase(query);
    std::vector<std::pair<size_t, const Symbol*>> found;
    for (const std::string& path : session_->paths()) {
        session_->allowInterruption();
        for (const Symbol& symbol : session_->outlineOf(path)) {
            if (!holdsLetters(symbol.name, query)) continue;
            // Names that start with the query come first, then those that hold it whole, each with the shortest first.
            const size_t position = lowerCase(symbol.name).find(wanted);
            const size_t tier = position == 0 ? 0 : position != std::string::npos ? 1 : 2;
            found.emplace_back(tier * 1000 + std::min<size_t>(symbol.name.size(), 999), &symbol);
        }
    }
    std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    found.resize(std::min(found.size(), limit));
    std::vector<Symbol> symbols;
    symbols.reserve(found.size());
    for (const auto& [rank, symbol] : found) symbols.push_back(*symbol);
    return symbols;
}

std::vector<std::string> EditedSources::dependantsOf(const std::string& path) {
    // A file depends on those whose names, or whose shaders' names, it holds as words.
    const std::vector<std::string> all = session_->paths();
    std::unordered_map<std::string_view, std::vector<size_t>> holders;
    const auto namesOf = [&](const std::string& each) {
        std::vector<std::string_view> names{stemOf(each)};
        const File* file = session_->snapshotFor({})->sources().open(each);
        for (auto kind = NameKind::Shader; file && isSourcePath(each) && kind <= NameKind::Surface;
             kind = NameKind(int(kind) + 1)) {
            names.insert(names.end(), file->names(kind).begin(), file->names(kind).end());
        }
        return names;
    };
    for (const std::string& each : all) {
        for (const std::string_view name : namesOf(each)) holders[name];
    }
    const auto isLetter = [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || (lowerCase(c) >= 'a' && lowerCase(c) <= 'z');
    };
    for (size_t i = 0; i < all.size(); ++i) {
        session_->allowInterruption();
        const std::string_view text = textOf(all[i]);
        for (size_t first = 0, end = 0; first < text.size(); first = end + 1) {
            for (end = first; end < text.size() && isLetter(text[end]);) ++end;
            const auto named = end > first ? holders.find(text.substr(first, end - first)) : holders.end();
            if (named != holders.end() && (named->second.empty() || named->second.back() != i))
                named->second.push_back(i);
        }
    }

    std::vector<const std::string*> reached{&path};
    std::vector<bool> isReached(all.size());
    std::vector<std::string> dependants;
    for (size_t next = 0; next < reached.size(); ++next) {
        for (const std::string_view name : namesOf(*reached[next])) {
            for (const size_t i : std::exchange(holders[name], {})) {
                if (isReached[i] || all[i] == path) continue;
                isReached[i] = true;
                reached.push_back(&all[i]);
                dependants.push_back(all[i]);
            }
        }
    }
    return dependants;
}

std::vector<std::string> EditedSources::materials() {
    std::vector<std::string> all = session_->paths();
    std::erase_if(all, [&](const std::string& path) {
        if (!isSourcePath(path)) return !hasExtension(path, ".json");
        const File& file = *session_->snapshotFor({})->sources().open(path);
        return file.names(NameKind::Surface).empty() && file.names(NameKind::Effect).empty();
    });
    return all;
}

}  // namespace spvmix::frontend::editor
