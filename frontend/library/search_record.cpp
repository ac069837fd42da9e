// Writes the searches of a compilation as text, and repeats them later. A line is `KIND ANSWER INCLUDER NAME`.
#include <fmt/core.h>
#include <spvmix/internal/batch_library.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "frontend/cache/source_snapshot.h"

namespace spvmix::frontend {
namespace {

constexpr size_t kHashDigits = 16;
constexpr size_t kAnswerAt = 2;
constexpr size_t kIncluderAt = kAnswerAt + kHashDigits + 1;
constexpr size_t kNameAt = kIncluderAt + kHashDigits + 1;
static_assert(kNameAt == kSearchPrefixLength);

uint64_t hexAt(std::string_view line, size_t at) {
    const std::string_view digits = line.substr(std::min(at, line.size()), kHashDigits);
    uint64_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
    return number;
}

/// Hashes a file. Its name counts, as it picks a file's root shader and goes into debug information. The folder does
/// not.
ir::Hash identityOf(const File* file) {
    if (!file) return 0;
    return ir::combine(ir::hashBytes(fileNameOf(file->path())),
                       file->content() ? ir::hashBytes((*file->content())->text) : 0);
}

/// Makes a search, and hashes its result. It adds the files that it finds to `found`.
ir::Hash answer(const Search& search, const Sources& sources, std::vector<const File*>& found) {
    std::vector<const File*> files;
    switch (search.kind) {
        case Search::Kind::HasFile: return sources.hasLikelyFile(search.name) ? 1 : 0;
        case Search::Kind::File: files = {sources.likelyFile(search.name)}; break;
        case Search::Kind::Include: files = {sources.findInclude(search.name, search.includer)}; break;
        case Search::Kind::Shaders: files = sources.filesDeclaring(NameKind::Shader, search.name); break;
        case Search::Kind::Effects: files = sources.filesDeclaring(NameKind::Effect, search.name); break;
        case Search::Kind::Params: files = sources.filesDeclaring(NameKind::Params, search.name); break;
        case Search::Kind::Blocks: files = sources.filesDeclaring(NameKind::Block, search.name); break;
        case Search::Kind::Templates: files = sources.filesDeclaring(NameKind::Template, search.name); break;
        case Search::Kind::Surfaces: files = sources.filesDeclaring(NameKind::Surface, search.name); break;
    }
    ir::Hash hash = 0;
    for (const File* file : files) {
        if (!file) continue;
        hash = ir::combine(hash, identityOf(file));
        found.push_back(file);
    }
    return hash;
}

}  // namespace

uint64_t InputSources::hashFile() const {
    return file_.empty() ? 0 : identityOf(snapshot_.state().sources().open(file_));
}

Searches InputSources::searches() const {
    const Sources& sources = snapshot_.state().sources();
    // A copy, as `answer` searches again and so adds to the log.
    const SearchLog log = *sources.settings().log;
    Searches lines;
    std::vector<const File*> found;
    std::unordered_set<ir::Hash> seen;
    for (const Search& search : log) {
        const ir::Hash question =
            ir::combine(static_cast<ir::Hash>(search.kind), ir::hashBytes(search.name), ir::hashBytes(search.includer));
        if (!seen.insert(question).second) continue;
        // A plain HLSL file is asked for by its path, which must not be recorded. `hashFile` covers it.
        if (search.kind != Search::Kind::Include && search.name == file_ && isHlslPath(file_)) continue;
        const File* includer = search.kind == Search::Kind::Include ? sources.open(search.includer) : nullptr;
        lines.insert(fmt::format("{} {:016x} {:016x} {}", static_cast<char>(search.kind),
                                 answer(search, sources, found), identityOf(includer), search.name));
    }
    return lines;
}

bool InputSources::findsTheSame(std::span<const std::string_view> searches) const {
    const Sources& sources = snapshot_.state().sources();
    std::vector<const File*> found;
    if (const File* root = file_.empty() ? nullptr : sources.open(file_)) found.push_back(root);
    const auto holds = [&](std::string_view line, const std::string& includer) {
        const Search search{static_cast<Search::Kind>(line[0]), std::string(line.substr(kNameAt)), includer};
        return answer(search, sources, found) == hexAt(line, kAnswerAt);
    };

    std::unordered_multimap<ir::Hash, std::string_view> includes;
    for (const std::string_view line : searches) {
        if (static_cast<Search::Kind>(line[0]) == Search::Kind::Include) {
            includes.emplace(hexAt(line, kIncluderAt), line);
        } else if (!holds(line, {})) {
            return false;
        }
    }
    // An include is searched for from its includer, whose path is known only once that has been found.
    std::unordered_set<const File*> visited;
    std::unordered_set<std::string_view> checked;
    while (!found.empty() && !includes.empty()) {
        const File* file = found.back();
        found.pop_back();
        if (!visited.insert(file).second) continue;
        for (auto [at, end] = includes.equal_range(identityOf(file)); at != end; ++at) {
            if (!holds(at->second, file->path())) return false;
            checked.insert(at->second);
        }
    }
    return checked.size() == includes.size();
}

}  // namespace spvmix::frontend
