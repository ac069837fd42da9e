#include "frontend/library/loader.h"

#include <fmt/core.h>

#include "frontend/dialects/blocks/codes.h"
#include "frontend/dialects/sksl/built_in_shaders.h"
#include "frontend/surfaces/generator.h"
#include "frontend/surfaces/keywords.h"
#include "ir/composition/literal.h"
#include "ir/fragment/blocks.h"
#include "ir/fragment/plain_hlsl.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

constexpr size_t kMaxRootNotes = 8;

/// Lists a file's shaders, without the mixins that its blocks and templates give.
std::vector<const ast::Node*> writtenShaders(const Parse& parse) {
    std::vector<const ast::Node*> nodes;
    for (const ast::Shader& shader : parse.file.shaders) {
        if (ir::declaredName(shader.name()) == shader.name()) nodes.push_back(shader.node);
    }
    return nodes;
}

/// The surface named like the file. Failing that, its only surface, unless an effect or shader has the file's name.
const ast::SurfaceDecl* findRootSurface(const Parse& parse, std::string_view name) {
    for (const ast::SurfaceDecl& surface : parse.file.surfaces) {
        if (surface.name() == name) return &surface;
    }
    const bool hasOtherRoot = findDefinition(parse, ast::Kind::Effect, name) || parse.file.findShader(name);
    return parse.file.surfaces.size() == 1 && !hasOtherRoot ? &parse.file.surfaces.front() : nullptr;
}

/// The effect or shader named like the file. Failing that, its only effect, or its only shader if it has no effect.
const ast::Node* findRoot(const Parse& parse, std::string_view name) {
    if (const Definition effect = findDefinition(parse, ast::Kind::Effect, name)) return effect.node;
    if (const ast::Shader* shader = parse.file.findShader(name)) return shader->node;
    if (!parse.file.surfaces.empty() || !parse.file.templates.empty() || !parse.file.blocks.empty()) return nullptr;
    if (parse.file.effects.size() == 1) return parse.file.effects.front();
    return parse.file.effects.empty() && parse.file.shaders.size() == 1 ? parse.file.shaders.front().node : nullptr;
}

Diagnostic noRoot(const Parse& parse, const std::string& path) {
    Diagnostic error = makeError(
        codes::kNoRoot, fmt::format("the file has no surface, effect or shader named '{}'", stemOf(path)), {path});
    std::vector<const ast::Node*> declared = parse.file.effects;
    for (const ast::SurfaceDecl& surface : parse.file.surfaces) declared.push_back(surface.node);
    for (const ast::Node* shader : writtenShaders(parse)) declared.push_back(shader);
    declared.resize(std::min(declared.size(), kMaxRootNotes));
    for (const ast::Node* node : declared) {
        error.notes.push_back({fmt::format("it declares '{}'", node->text), parse.locate(node->location)});
    }
    return error;
}

}  // namespace

std::string spellInput(const std::string& input) {
    const bool mayBePath = input.find_first_of("./\\") != std::string::npos && input.find('<') == std::string::npos;
    return mayBePath ? storedSpelling(input) : input;
}

InputKind classifyInput(const std::string& input, const Sources& sources) {
    if (ir::isPlainHlsl(input)) return InputKind::HlslFile;
    if (isSourcePath(input)) return InputKind::SourceFile;
    if (hasExtension(input, ".json")) return InputKind::CompositionFile;
    // A file that merely shares a shader's name, such as a program, is not meant.
    const std::string_view name = std::string_view(input).substr(0, input.find('<'));
    if (name.find_first_of("./") == std::string_view::npos) return InputKind::Name;
    const File* file = sources.open(input);
    if (!file) return name.find('/') == std::string_view::npos ? InputKind::Name : InputKind::SourceFile;
    const bool isJson = file->content() && trimmed((*file->content())->text).starts_with('{');
    return isJson ? InputKind::CompositionFile : InputKind::SourceFile;
}

Diagnostic missingFile(const std::string& path) {
    return makeError(codes::kCannotRead, isFolder(path) ? "this is a folder, not a file" : "there is no such file",
                     {path});
}

void appendMacros(Composition& composition, const std::vector<Macro>& macros) {
    composition.macros.insert(composition.macros.end(), macros.begin(), macros.end());
}

Result<Composition> loadInput(const SourceSnapshot& snapshot, const std::string& input, InputKind kind,
                              const LoadOptions& options) {
    Result<Composition> result = Loader(snapshot, options.macros).load(input, kind, options.parameters, options.pass);
    if (result) appendMacros(*result, options.macros);
    return result;
}

void checkFile(const SourceSnapshot& snapshot, const std::string& path, const std::vector<Macro>& macros,
               Diagnostics& diagnostics) {
    const File* source = snapshot.sources().open(path);
    if (!source) return diagnostics.push_back(missingFile(path));

    CompileSession& scope = snapshot.scope(MacroList(macros));
    snapshot.check(*source, scope, diagnostics);
    appendNew(diagnostics, surfaces::checkParts(*source, snapshot, scope.shaderIndex()));
    const bool hasEffects = !source->names(NameKind::Effect).empty() || !source->names(NameKind::Params).empty();
    if (!hasEffects) return;
    Loader loader(snapshot, macros);
    appendNew(diagnostics, checkEffects(*scope.shaderIndex().parseOf(*source), loader));
}

Result<Composition> Loader::load(const std::string& input, InputKind kind, const EffectParameters& parameters,
                                 const std::string& pass) {
    if (const WiredSurface surface = wire(input, kind)) return surfaces::choosePass(*surface, pass);
    Result<Composition> loaded = loadMixins(input, kind, parameters);
    if (!loaded || pass.empty()) return loaded;
    return {.diagnostics = {makeError(surfaces::codes::kUnknownPass,
                                      fmt::format("'{}' is no surface, so it has no pass '{}'", input, pass))}};
}

std::optional<Result<ShaderDescription>> Loader::describe(const std::string& input, InputKind kind) {
    const WiredSurface surface = wire(input, kind);
    if (!surface) return std::nullopt;
    Result<ShaderDescription> result = *surface;
    if (!result || result->keywords.empty()) return result;
    // A material keeps its values when a keyword changes. Another variant's errors wait until it is asked for.
    for (const surfaces::Macros& macros : surfaces::variantsOf(result->keywords, shaderIndex_.givenMacros().macros)) {
        const WiredSurface variant = Loader(version_, macros).wire(input, kind);
        if (variant && *variant) surfaces::addNewProperties(**variant, *result);
    }
    return result;
}

std::vector<surfaces::SourcePart> Loader::surfacesIn(const File& file) {
    std::vector<surfaces::SourcePart> surfaces;
    if (hasErrors(shaderIndex_.outlineOf(file).diagnostics)) return surfaces;
    const Parse& parse = *shaderIndex_.parseOf(file);
    for (const ast::SurfaceDecl& surface : parse.file.surfaces) surfaces.push_back({&parse, &surface});
    return surfaces;
}

WiredSurface Loader::wire(const std::string& input, InputKind kind) {
    const ir::Hash key =
        ir::combine(ir::hashBytes(input), static_cast<uint64_t>(kind), shaderIndex_.givenMacros().hash);
    if (WiredSurface known = version_.findSurface(key)) return known;
    std::optional<Result<ShaderDescription>> generated = generateSurface(input, kind);
    if (!generated) return nullptr;
    auto surface = std::make_shared<const Result<ShaderDescription>>(std::move(*generated));
    // A host's provider or linker may answer differently next time.
    const auto& host = shaderIndex_.sources().settings().hostParts;
    if (*surface && (!host || (host->providers.empty() && host->linkers.empty()))) version_.keepSurface(key, surface);
    return surface;
}

std::optional<Result<ShaderDescription>> Loader::generateSurface(const std::string& input, InputKind kind) {
    surfaces::SurfaceResolver resolver(version_, shaderIndex_);
    if (kind == InputKind::Name) {
        const auto& built = resolver.hostParts().surfaces;
        if (const auto found = built.find(input); found != built.end()) return generate(*found->second, resolver);
        if (const auto surface = resolver.tryFind(NameKind::Surface, input, {}, nullptr))
            return generate(surface, resolver);
        if (resolver.errorCount() != 0) return Result<ShaderDescription>{.diagnostics = resolver.diagnostics()};
    }
    const File* file = kind == InputKind::SourceFile ? shaderIndex_.sources().open(input) : nullptr;
    if (!file || (file->names(NameKind::Surface).empty() && shaderIndex_.outlineOf(*file).inclusions.empty()))
        return std::nullopt;
    const FileSummary& outline = shaderIndex_.outlineOf(*file);
    if (hasErrors(outline.diagnostics)) {
        if (file->names(NameKind::Surface).empty() && !outline.shaders.empty()) return std::nullopt;
        return Result<ShaderDescription>{.diagnostics = outline.diagnostics};
    }
    const Parse& parse = *shaderIndex_.parseOf(*file);
    const ast::SurfaceDecl* root = findRootSurface(parse, stemOf(file->path()));
    return root ? std::optional(generate(surfaces::SourcePart{&parse, root}, resolver)) : std::nullopt;
}

Result<Composition> Loader::loadMixins(const std::string& input, InputKind kind, const EffectParameters& parameters) {
    if (kind == InputKind::Name) return loadName(input, parameters);
    // Without its extension, only a folder tells the name of a plain HLSL file from that of a mixin.
    const std::string path = kind != InputKind::HlslFile || ir::isFileName(input) ? input : "./" + input;
    const File* file = shaderIndex_.sources().open(path);
    if (!file) return {.diagnostics = {missingFile(input)}};
    if (!file->content()) return {.diagnostics = file->content().diagnostics};
    if (kind == InputKind::HlslFile) {
        Composition composition;
        composition.mixins.push_back({.name = path});
        return {std::move(composition)};
    }
    if (kind == InputKind::SourceFile) return loadSource(*file, parameters);

    Result<Composition> parsed = parseComposition((*file->content())->text, input);
    if (!parsed) return parsed;
    Result<Composition> expanded = expandEffects(*parsed, parameters, *this);
    appendNew(expanded.diagnostics, parsed.diagnostics);
    return expanded;
}

/// A name that is no effect's is left for the link, which may have fragments that these sources lack.
Result<Composition> Loader::loadName(const std::string& name, const EffectParameters& parameters) {
    Diagnostics errors;
    const size_t dot = name.find('.');
    const bool hasArguments = name.find('<') != std::string::npos;
    const Definition effect = hasArguments ? Definition() : find(ast::Kind::Effect, name.substr(0, dot), errors);
    if (effect) return runEffect(effect, dot == std::string::npos ? "" : name.substr(dot + 1), parameters, *this);
    if (!errors.empty()) return {.diagnostics = std::move(errors)};
    if (hasArguments || dot == std::string::npos || ir::declaredName(name) != name) return {Composition(name)};

    const std::string main = name.substr(0, dot);
    Diagnostic error =
        makeError(codes::kUnknownShader, fmt::format("there is no file '{}' and no effect '{}'", name, main));
    spvmix::suggest(error, main, suggest(main));
    return {.diagnostics = {std::move(error)}};
}

Result<Composition> Loader::loadSource(const File& file, const EffectParameters& parameters) {
    const FileSummary& outline = shaderIndex_.outlineOf(file);
    // A shader with syntax errors is left to the link, which reports its other errors with them.
    const bool isBroken = hasErrors(outline.diagnostics);
    if (isBroken && outline.shaders.empty()) return {.diagnostics = outline.diagnostics};
    const std::string name(stemOf(file.path()));
    if (sksl::isSkslPath(file.path())) {
        Composition picture;
        picture.mixins = {{.name = std::string(sksl::kPassShader)}, {.name = name}};
        return {std::move(picture)};
    }
    const ShaderOutline* shader = outline.find(name);
    // The usual case needs no syntax tree, which an outline from the disk cache lacks.
    if (shader && shader->generics.empty() && file.names(NameKind::Effect).empty() && outline.inclusions.empty()) {
        return {Composition(name)};
    }

    const Parse& parse = *shaderIndex_.parseOf(file);
    const ast::Node* root = findRoot(parse, name);
    if (isBroken && (!root || !root->is(ast::Kind::Shader))) return {.diagnostics = outline.diagnostics};
    if (!root) return {.diagnostics = {noRoot(parse, file.path())}};
    if (root->is(ast::Kind::Effect)) return runEffect({&parse, root}, {}, parameters, *this);
    Composition composition;
    composition.mixins.push_back(
        {.name = std::string(root->text), .origin = std::make_shared<SourceLocation>(parse.locate(root->location))});
    return {std::move(composition)};
}

Definition Loader::find(ast::Kind kind, std::string_view name, Diagnostics& errors) {
    const NameKind nameKind = kind == ast::Kind::Effect ? NameKind::Effect : NameKind::Params;
    for (const File* file : shaderIndex_.sources().filesDeclaring(nameKind, name)) {
        const FileSummary& outline = shaderIndex_.outlineOf(*file);
        if (hasErrors(outline.diagnostics)) {
            appendNew(errors, outline.diagnostics);
            break;
        }
        if (const Definition found = findDefinition(*shaderIndex_.parseOf(*file), kind, name)) return found;
    }
    return {};
}

bool Loader::hasShader(std::string_view name) {
    if (ir::declaredName(name) != name) return true;
    const File* file = shaderIndex_.sources().likelyFile(name);
    // `X.sdsl` may hold only the effect `X`.
    if (file && (file->mayDeclare(NameKind::Shader, name) || !file->mayDeclare(NameKind::Effect, name))) return true;
    return !shaderIndex_.sources().filesDeclaring(NameKind::Shader, name).empty();
}

}  // namespace spvmix::frontend
