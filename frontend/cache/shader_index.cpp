#include "frontend/cache/shader_index.h"

#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/dialects/blocks/mixins.h"
#include "frontend/pipeline/parse_file.h"
#include "frontend/source/hlsl_settings.h"
#include "ir/fragment/blocks.h"
#include "ir/fragment/plain_hlsl.h"
#include "support/diagnostics.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

/// What a file must declare to hold this mixin, which may be one that a block or a template gives.
NameKind kindDeclaring(std::string_view mixin) {
    if (ir::declaredName(mixin) == mixin) return NameKind::Shader;
    return mixin.substr(mixin.rfind('.') + 1) == surfaces::kPointsRole ? NameKind::Template : NameKind::Block;
}

/// What Stride's engine defines on Vulkan, at profile 11.0.
constexpr std::pair<const char*, const char*> kPredefinedMacros[] = {
    {"STRIDE_GRAPHICS_API_VULKAN", "1"},      {"STRIDE_GRAPHICS_PROFILE", "45056"},
    {"GRAPHICS_PROFILE_LEVEL_9_1", "37120"},  {"GRAPHICS_PROFILE_LEVEL_9_2", "37376"},
    {"GRAPHICS_PROFILE_LEVEL_9_3", "37632"},  {"GRAPHICS_PROFILE_LEVEL_10_0", "40960"},
    {"GRAPHICS_PROFILE_LEVEL_10_1", "41216"}, {"GRAPHICS_PROFILE_LEVEL_11_0", "45056"},
    {"GRAPHICS_PROFILE_LEVEL_11_1", "45312"}, {"GRAPHICS_PROFILE_LEVEL_11_2", "45568"},
};

ir::Hash hashMacros(ir::Hash seed, std::span<const Macro> macros) {
    for (const Macro& macro : macros) seed = ir::combine(seed, ir::hashBytes(macro.name), ir::hashBytes(macro.value));
    return seed;
}

ShaderOutline outlineShader(const Parse& parse, const ast::Shader& shader, ir::Hash context) {
    ShaderOutline outline{.name = std::string(shader.name()), .hash = ir::combine(context, shader.hash)};
    if (Result<std::vector<ir::GenericParameter>> generics = genericParameters(parse, shader)) {
        outline.generics = std::move(*generics);
    } else {
        outline.errors = std::move(generics.diagnostics);
    }
    for (const ast::Node* base : shader.bases()) outline.likelyUses.emplace_back(base->text);
    for (const ast::Node* member : shader.members()) {
        if (member->has(ast::kCompose) && member->is(ast::Kind::Variable)) {
            outline.likelyUses.emplace_back(ast::Variable{*member}.type().text);
        }
    }
    return outline;
}

void refuseDuplicates(const Parse& parse, Diagnostics& errors) {
    std::unordered_map<std::string_view, const ast::Node*> seen;
    for (const ast::Shader& shader : parse.file.shaders) {
        const auto [first, isNew] = seen.emplace(shader.name(), shader.node);
        if (isNew) continue;
        errors.push_back(makeError(codes::kDuplicateShader, fmt::format("shader '{}' is declared twice", shader.name()),
                                   parse.locate(shader.node->location)));
        errors.back().notes.push_back({"the first declaration is here", parse.locate(first->second->location)});
    }
}

void describe(const Parse& parse, FileSummary& outline) {
    outline.macros = parse.macros;
    outline.identity = hashMacros(outline.file, outline.macros.defined);
    for (const Inclusion& inclusion : outline.inclusions) {
        outline.identity = ir::combine(outline.identity, inclusion.file);
    }
    outline.diagnostics = parse.diagnostics;
    if (!parse.isCheckable) return;
    refuseDuplicates(parse, outline.diagnostics);
    if (outline.diagnostics.size() != parse.diagnostics.size()) return;

    // A fragment names its files, and repeats their warnings.
    ir::Hash context = outline.diagnostics.empty() ? 0 : outline.identity;
    for (const SourcePtr& source : parse.sources) context = ir::combine(context, ir::hashBytes(source->path));
    // The tokens of a mixin do not show the version of its language.
    if (!parse.isPlainHlsl) context = hashMacros(context, parse.settings.toMacros());
    for (const ast::Shader& shader : parse.file.shaders) {
        outline.shaders.push_back(outlineShader(parse, shader, context));
    }
}

}  // namespace

MacroList::MacroList(std::vector<Macro> given) {
    std::stable_sort(given.begin(), given.end(), [](const Macro& a, const Macro& b) { return a.name < b.name; });
    for (Macro& macro : given) {
        if (!macros.empty() && macros.back().name == macro.name) macros.pop_back();
        macros.push_back(std::move(macro));
    }
    hash = hashMacros(0, macros);
}

bool MacroList::has(std::string_view name) const {
    const auto found =
        std::partition_point(macros.begin(), macros.end(), [&](const Macro& macro) { return macro.name < name; });
    return found != macros.end() && found->name == name;
}

ShaderIndex::ShaderIndex(CompileCache& store, const Sources& sources, uint64_t version, MacroList macros)
    : store_(store),
      sources_(sources),
      version_(version),
      given_(std::move(macros)),
      isLikeDxc_(hlsl::optionsFrom(given_.macros).likeDxc) {
    for (const auto& [name, value] : kPredefinedMacros) {
        if (!isLikeDxc_ && !given_.has(name)) macros_.push_back({name, value});
    }
    macros_.insert(macros_.end(), given_.macros.begin(), given_.macros.end());
}

const FileSummary* ShaderIndex::outlineAtHand(const File& file) {
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = outlines_.find(&file); found != outlines_.end()) return found->second.get();
    }
    const ir::Hash subject = ir::hashBytes(file.path());
    // After an edit, nearly every file still has the outline that it last had under these macros.
    for (const std::shared_ptr<const FileSummary>& outline : store_.outlines.items(subject, given_.hash, {})) {
        if (isCurrent(*outline, file)) return &remember(file, outline);
    }
    const std::vector<std::shared_ptr<const FileSummary>> latest =
        store_.outlines.items(subject, given_.hash, {file.hash()});
    for (const std::shared_ptr<const FileSummary>& outline : latest) {
        if (isCurrent(*outline, file)) return &remember(file, outline);
    }
    // The latest show which macros the file asks about, and the values of those lead to any older one.
    std::unordered_set<ir::Hash> tried;
    for (const std::shared_ptr<const FileSummary>& sample : latest) {
        const ir::Hash tag = tagOf(file, sample->macros);
        if (!tried.insert(tag).second) continue;
        for (const std::shared_ptr<const FileSummary>& outline : store_.outlines.items(subject, given_.hash, {tag})) {
            if (isCurrent(*outline, file)) return &remember(file, outline);
        }
    }
    return nullptr;
}

/// A hash of the file, and of the given macros that `use` asks for.
ir::Hash ShaderIndex::tagOf(const File& file, const MacroUse& use) const {
    ir::Hash tag = ir::combine(file.hash(), 0);
    for (const Macro& macro : given_.macros) {
        if (use.asksFor(macro.name)) tag = hashMacros(tag, {&macro, 1});
    }
    return tag;
}

const FileSummary& ShaderIndex::outlineOf(const File& file) {
    if (const FileSummary* outline = outlineAtHand(file)) return *outline;
    const std::shared_ptr<std::mutex> work = store_.outlines.workLock(ir::hashBytes(file.path()));
    const std::lock_guard lock(*work);
    if (const FileSummary* outline = outlineAtHand(file)) return *outline;

    const ir::Hash cacheKey = ir::combine(file.hash(), given_.hash);
    if (!given_.macros.empty())
        store_.variants.charge(VariantBudget::Cost::Parse, ir::combine(ir::hashBytes(file.path()), given_.hash));
    std::shared_ptr<const FileSummary> outline = store_.cache ? store_.cache->loadOutline(cacheKey) : nullptr;
    if (!outline || !isCurrent(*outline, file)) {
        outline = makeOutline(file);
        if (store_.cache) store_.cache->saveOutline(cacheKey, *outline);
    }
    return remember(file, outline);
}

bool ShaderIndex::isCurrent(const FileSummary& outline, const File& file) const {
    const auto isUnchanged = [&](const Inclusion& inclusion) {
        const File* included = sources_.findInclude(inclusion.name, inclusion.includer);
        return inclusion.file == (included ? included->hash() : 0);
    };
    return outline.file == file.hash() && outline.macros.holdsFor(macros_) &&
           std::all_of(outline.inclusions.begin(), outline.inclusions.end(), isUnchanged);
}

const FileSummary& ShaderIndex::remember(const File& file, const std::shared_ptr<const FileSummary>& outline) {
    store_.outlines.put(ir::hashBytes(file.path()), file.path(), cacheUser(),
                        {file.hash(), tagOf(file, outline->macros)}, outline);
    const std::lock_guard lock(mutex_);
    return *outlines_.emplace(&file, outline).first->second;
}

std::shared_ptr<const FileSummary> ShaderIndex::makeOutline(const File& file) {
    auto outline = std::make_shared<FileSummary>();
    outline->file = file.hash();
    if (!file.content()) {
        outline->diagnostics = file.content().diagnostics;
        return outline;
    }
    outline->parse = runParser(file, {}, outline->inclusions);
    describe(*outline->parse, *outline);
    return outline;
}

const std::shared_ptr<const Parse>& ShaderIndex::parseOf(const File& file) {
    const FileSummary& outline = outlineOf(file);
    std::call_once(outline.parsed, [&] {
        std::vector<Inclusion> inclusions;
        if (!outline.parse && file.content()) outline.parse = runParser(file, {}, inclusions);
    });
    return outline.parse;
}

std::shared_ptr<const Parse> ShaderIndex::parseSubstituted(const ShaderSite& site,
                                                           std::span<const Substitution> substitutions) {
    std::vector<Inclusion> inclusions;
    return runParser(*site.file, {.substitutedShader = site.shader->name, .substitutions = substitutions}, inclusions);
}

Result<std::string> ShaderIndex::preprocess(const File& file) {
    std::vector<Inclusion> inclusions;
    std::string text;
    Diagnostics diagnostics = runParser(file, {.expandedText = &text}, inclusions)->diagnostics;
    if (hasErrors(diagnostics)) return {.diagnostics = std::move(diagnostics)};
    return {std::move(text), std::move(diagnostics)};
}

std::shared_ptr<const Parse> ShaderIndex::runParser(const File& file, ParseOptions options,
                                                    std::vector<Inclusion>& inclusions) {
    const TimeTrace::Span span(store_.trace, "preprocess+parse", file.path());
    options.macros = macros_;
    const auto find = [&](std::string_view name, const std::string& includer) {
        const File* included = sources_.findInclude(name, includer);
        inclusions.push_back({std::string(name), includer, included ? included->hash() : 0});
        return included;
    };
    std::vector<std::string> openFiles;  // Each includes the next.
    options.resolveInclude = [&](std::string_view name, const SourceFile& includer) {
        openFiles.erase(std::find(openFiles.begin(), openFiles.end(), includer.path), openFiles.end());
        openFiles.push_back(includer.path);
        const auto holdsIt = [&](const std::string& path) { return sources_.findBeside(name, path) != nullptr; };
        const auto nearest =
            isLikeDxc_ ? std::find_if(openFiles.rbegin(), openFiles.rend(), holdsIt) : openFiles.rend();
        const File* included = find(name, nearest == openFiles.rend() ? includer.path : *nearest);
        // The folder of a plain HLSL file is no search folder, but serves the includes of its includes.
        if (!included && (isLikeDxc_ || ir::isPlainHlsl(file.path()))) included = find(name, file.path());
        return included ? included->content() : Result<SourcePtr>();
    };
    ++store_.parses;
    return store_.liveParses.track(parse(*file.content(), options));
}

bool ShaderIndex::exists(std::string_view shader, const ShaderSite* asker) const {
    if (asker && (isLikeDxc_ || ir::isPlainHlsl(asker->file->path()))) return false;
    return (asker && asker->outline->find(shader)) || sources_.hasLikelyFile(shader);
}

ShaderSite ShaderIndex::locate(std::string_view shader, const ShaderSite* asker, Diagnostics& errors) {
    if (const ShaderOutline* sibling = asker ? asker->outline->find(shader) : nullptr) {
        return {asker->file, asker->outline, sibling};
    }
    const File* file = sources_.likelyFile(ir::fileStemOf(shader));
    if (file) {
        const FileSummary& outline = outlineOf(*file);
        if (const ShaderOutline* found = outline.find(shader)) return {file, &outline, found};
        if (hasErrors(outline.diagnostics)) {
            appendNew(errors, outline.diagnostics);
            return {};
        }
    }
    return locateByScan(shader, file, errors);
}

ShaderSite ShaderIndex::locateByScan(std::string_view shader, const File* namesake, Diagnostics& errors) {
    ShaderSite site;
    Diagnostics faults;
    for (const File* file : sources_.filesDeclaring(kindDeclaring(shader), ir::declaredName(shader))) {
        const FileSummary& outline = outlineOf(*file);
        if (faults.empty() && hasErrors(outline.diagnostics)) faults = outline.diagnostics;
        const ShaderOutline* found = outline.find(shader);
        if (!found) continue;
        if (!site.shader) {
            site = {file, &outline, found};
            continue;
        }
        errors.push_back(
            makeError(codes::kAmbiguousShader,
                      fmt::format("several files declare shader '{0}', and none is named '{0}.sdsl'", shader)));
        errors.back().notes = {{"this file declares it", {site.file->path()}}, {"so does this one", {file->path()}}};
        return {};
    }
    if (site.shader) return site;
    if (!faults.empty()) {
        appendNew(errors, faults);
        return {};
    }

    const std::vector<const File*> effects = sources_.filesDeclaring(NameKind::Effect, shader);
    if (namesake && effects.empty()) {
        // Stride looks at nothing but the file's name.
        const FileSummary& outline = outlineOf(*namesake);
        const bool hasOne =
            outline.shaders.size() == 1 && ir::declaredName(outline.shaders[0].name) == outline.shaders[0].name;
        if (hasOne && stemOf(namesake->path()) == shader) return {namesake, &outline, outline.shaders.data()};
    }

    Diagnostic error = makeError(codes::kUnknownShader, fmt::format("cannot find shader '{}'", shader));
    suggest(error, shader, sources_.suggest(shader));
    if (namesake) error.notes.push_back({"this file declares no shader of that name", {namesake->path()}});
    if (!effects.empty()) {
        error.notes.push_back({"an effect has that name, but a shader is needed here", {effects.front()->path()}});
    }
    errors.push_back(std::move(error));
    return {};
}

}  // namespace spvmix::frontend
