// The first line is `SETTINGS STAGES`. A search is `KIND ANSWER INCLUDER NAME`, and a stored fragment `f NAME`.
#include "tools/variants/build_record.h"

#include <fmt/core.h>

#include <charconv>
#include <unordered_set>

#include "frontend/cache/compiler_identity.h"
#include "frontend/cache/shader_index.h"

namespace spvmix::tools {
namespace {

using frontend::File;
using frontend::Search;

constexpr size_t kHashDigits = 16;
constexpr size_t kAnswerAt = 2;
constexpr size_t kIncluderAt = kAnswerAt + kHashDigits + 1;
constexpr size_t kNameAt = kIncluderAt + kHashDigits + 1;

uint64_t hexAt(std::string_view line, size_t at) {
    const std::string_view digits = line.substr(std::min(at, line.size()), kHashDigits);
    uint64_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
    return number;
}

/// The name counts, as it picks a file's root shader and goes into debug information. The folder does not.
ir::Hash identityOf(const File* file) {
    if (!file) return 0;
    return ir::combine(ir::hashBytes(frontend::fileNameOf(file->path())),
                       file->content() ? ir::hashBytes((*file->content())->text) : 0);
}

/// Adds the files that it finds to `found`.
ir::Hash answer(const Search& search, const frontend::Sources& sources, std::vector<const File*>& found) {
    std::vector<const File*> files;
    switch (search.kind) {
        case Search::Kind::HasFile: return sources.hasLikelyFile(search.name) ? 1 : 0;
        case Search::Kind::File: files = {sources.likelyFile(search.name)}; break;
        case Search::Kind::Include: files = {sources.findInclude(search.name, search.includer)}; break;
        case Search::Kind::Shaders: files = sources.filesDeclaring(frontend::NameKind::Shader, search.name); break;
        case Search::Kind::Effects: files = sources.filesDeclaring(frontend::NameKind::Effect, search.name); break;
        case Search::Kind::Params: files = sources.filesDeclaring(frontend::NameKind::Params, search.name); break;
        case Search::Kind::Blocks: files = sources.filesDeclaring(frontend::NameKind::Block, search.name); break;
        case Search::Kind::Templates: files = sources.filesDeclaring(frontend::NameKind::Template, search.name); break;
        case Search::Kind::Surfaces: files = sources.filesDeclaring(frontend::NameKind::Surface, search.name); break;
    }
    ir::Hash hash = 0;
    for (const File* file : files) {
        if (!file) continue;
        hash = ir::combine(hash, identityOf(file));
        found.push_back(file);
    }
    return hash;
}

ir::Hash hashOf(const EffectParameters& parameters);

ir::Hash hashOf(const EffectValue& value) {
    if (const auto* flag = value.as<bool>()) return ir::combine(1, *flag);
    if (const auto* integer = value.as<int64_t>()) return ir::combine(2, *integer);
    if (const auto* real = value.as<double>()) return ir::combine(3, ir::hashBytes(fmt::format("{}", *real)));
    if (const auto* text = value.as<std::string>()) return ir::combine(4, ir::hashBytes(*text));
    if (const auto* composition = value.as<Composition>()) return ir::combine(5, ir::hashBytes(toJson(*composition)));
    if (const auto* parameters = value.as<EffectParameters>()) return ir::combine(6, hashOf(*parameters));
    if (value.isNull()) return 0;
    ir::Hash hash = 7;
    for (const EffectValue& element : *value.as<EffectValue::List>()) hash = ir::combine(hash, hashOf(element));
    return hash;
}

ir::Hash hashOf(const EffectParameters& parameters) {
    ir::Hash sum = 0;  // Their order does not matter.
    for (const std::string& key : parameters.keys()) {
        const EffectValue* value = parameters.find(key);
        sum += ir::combine(ir::hashBytes(key), value ? hashOf(*value) : 0);
    }
    return sum;
}

}  // namespace

void describeSearches(const frontend::SearchLog& log, const frontend::Sources& sources, const BuildTarget& subject,
                      Searches& searches) {
    std::vector<const File*> found;
    std::unordered_set<ir::Hash> seen;
    for (const Search& search : log) {
        const ir::Hash question =
            ir::combine(static_cast<ir::Hash>(search.kind), ir::hashBytes(search.name), ir::hashBytes(search.includer));
        if (!seen.insert(question).second) continue;
        // A plain HLSL file is asked for by its path. It is among the settings.
        if (search.kind != Search::Kind::Include && search.name == subject.file && subject.isHlsl()) continue;
        const File* includer = search.kind == Search::Kind::Include ? sources.open(search.includer) : nullptr;
        searches.insert(fmt::format("{} {:016x} {:016x} {}", static_cast<char>(search.kind),
                                    answer(search, sources, found), identityOf(includer), search.name));
    }
}

std::string BuildRecord::text() const {
    std::string text = fmt::format("{:016x} {:x}\n", settings, stages);
    for (const std::string_view search : searches) text.append(search).append("\n");
    for (const std::string_view fragment : fragments) text.append("f ").append(fragment).append("\n");
    return text;
}

std::optional<BuildRecord> BuildRecord::parse(std::string_view text) {
    BuildRecord recipe{.settings = hexAt(text, 0), .stages = static_cast<StageMask>(hexAt(text, kHashDigits + 1))};
    if (!text.ends_with('\n') || recipe.stages == 0) return std::nullopt;
    for (text.remove_prefix(text.find('\n') + 1); !text.empty(); text.remove_prefix(text.find('\n') + 1)) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (line.starts_with("f ")) {
            recipe.fragments.push_back(line.substr(2));
        } else if (line.size() >= kNameAt) {
            recipe.searches.push_back(line);
        } else {
            return std::nullopt;
        }
    }
    return recipe;
}

bool BuildRecord::findsTheSame(const frontend::Sources& sources, const File* root) const {
    std::vector<const File*> found;
    if (root) found.push_back(root);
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

ir::Hash hashSettings(const BuildOptions& options, const BuildTarget& subject, const File* root) {
    const TargetOptions& target = options.target;
    std::string text =
        fmt::format("{} {} {} {} {} {} {} {} {} {} {}\n{}\n{}\n", frontend::compilerIdentity(), builderIdentity(),
                    nameOf(target.target), static_cast<int>(target.optimisation), target.strip, target.splitStages,
                    nameOf(options.library.layout), options.setPerGroup, subject.hasDebugInfo, subject.storesFragments,
                    subject.hasSides(), subject.effect, subject.composition ? toJson(*subject.composition) : "");
    text += fmt::format("{} {}\n", options.noDemote, options.fixedImageFormats);
    text += fmt::format("{} {} {} {} {} {} {} {} {}\n", target.namesBuffers, target.invertY, target.dxPositionW,
                        target.zeroBasedInstance, target.zeroBasedVertex, target.strictFloats, target.hlslDecorations,
                        target.spirvMinorVersion, target.entryPointName);
    for (const std::string& extension : target.extensions) text += extension + '\n';
    text += subject.load.pass + '\n';
    for (const Composition::Macro& macro : frontend::MacroList(subject.load.macros).macros)
        text += fmt::format("{}={}\n", macro.name, macro.value);
    for (const Axis& axis : subject.axes) {
        text += fmt::format("{} {} {}\n", axis.name, static_cast<int>(axis.kind), static_cast<int>(axis.side));
        // The variants of one side shape the interface that both share.
        for (uint64_t i = 0; axis.side != Side::Both && i < axis.count; ++i) text += axis.label(i) + ",";
    }
    return ir::combine(ir::hashBytes(text), identityOf(root), hashOf(subject.load.parameters));
}

ir::Hash hashSettings(ir::Hash ofSubject, const Variant& variant) {
    for (size_t i = 0; i < variant.choices().size(); ++i) {
        const Axis& axis = variant.subject().axes[i];
        if (axis.kind != Axis::Kind::Parameter) continue;
        ofSubject = ir::combine(ofSubject, hashOf(axis.values[variant.choices()[i]]));
    }
    return ofSubject;
}

std::string recordNameOf(const Variant& variant) {
    return variant.subject().name + '\t' + variant.fullKey();
}

}  // namespace spvmix::tools
