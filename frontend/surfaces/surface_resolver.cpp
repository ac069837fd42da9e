#include "frontend/surfaces/surface_resolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "frontend/dialects/blocks/codes.h"
#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/os/files.h"

namespace spvmix::frontend::surfaces {
namespace {

constexpr size_t kMaxErrors = 50;

const std::vector<ast::SurfaceDecl>& partsOf(const Parse& parse, NameKind kind) {
    return kind == NameKind::Block      ? parse.file.blocks
           : kind == NameKind::Template ? parse.file.templates
                                        : parse.file.surfaces;
}

std::string_view wordFor(NameKind kind) {
    return kind == NameKind::Block ? "block" : kind == NameKind::Template ? "template" : "surface";
}

void addCandidates(const Parse& parse, NameKind kind, std::string_view name, std::vector<SourcePart>& candidates) {
    const std::string ending = fmt::format(".{}", name);
    for (const ast::SurfaceDecl& part : partsOf(parse, kind)) {
        if (('.' + part.fullName()).ends_with(ending)) candidates.push_back({&parse, &part});
    }
}

/// Says whether any fits. If none does, all are kept.
template <class Fits>
bool prefer(std::vector<SourcePart>& candidates, const Fits& fits) {
    if (std::none_of(candidates.begin(), candidates.end(), fits)) return false;
    std::erase_if(candidates, [&](const SourcePart& candidate) { return !fits(candidate); });
    return true;
}

void preferVisible(std::vector<SourcePart>& candidates, std::string_view name, const SourcePart& asker) {
    const auto isIn = [&](const SourcePart& candidate, std::string_view space) {
        return candidate.part->fullName() == std::string(space).append(name);
    };
    std::string_view space = asker ? std::string_view(asker.part->space) : "";
    for (;; space = space.substr(0, space.rfind('.', space.size() - 2) + 1)) {
        if (prefer(candidates, [&](const SourcePart& candidate) { return isIn(candidate, space); })) return;
        if (space.empty()) break;
    }
    if (!asker) return;
    const std::vector<std::string>& used = asker.parse->file.usedSpaces;
    prefer(candidates, [&](const SourcePart& candidate) {
        return std::any_of(used.begin(), used.end(), [&](const std::string& each) { return isIn(candidate, each); });
    });
}

}  // namespace

SourceLocation placeOf(const Origin& origin) {
    return origin ? *origin : SourceLocation();
}

const HostParts& SurfaceResolver::hostParts() const {
    static const HostParts kNone;
    const std::shared_ptr<const HostParts>& parts = shaderIndex_.sources().settings().hostParts;
    return parts ? *parts : kNone;
}

SourcePart SurfaceResolver::tryFind(NameKind kind, std::string_view name, const SourcePart& asker,
                                    const Origin& origin) {
    const std::string_view shortName = name.substr(name.rfind('.') + 1);
    std::vector<SourcePart> candidates;
    if (asker) addCandidates(*asker.parse, kind, name, candidates);
    if (candidates.empty()) {
        // A faulty file may hold the very one that is meant.
        for (const File* file : shaderIndex_.sources().filesDeclaring(kind, shortName)) {
            const FileSummary& outline = shaderIndex_.outlineOf(*file);
            if (hasErrors(outline.diagnostics)) {
                report(outline.diagnostics);
                return {};
            }
            addCandidates(*shaderIndex_.parseOf(*file), kind, name, candidates);
        }
    }
    preferVisible(candidates, name, asker);
    const auto isNamesake = [&](const SourcePart& each) { return each.part->space == candidates.front().part->space; };
    if (std::all_of(candidates.begin(), candidates.end(), isNamesake)) {
        prefer(candidates,
               [&](const SourcePart& each) { return stemOf(each.parse->sources.front()->path) == shortName; });
    }
    if (candidates.size() < 2) return candidates.empty() ? SourcePart() : candidates.front();

    std::vector<Note> notes;
    notes.reserve(candidates.size());
    for (const SourcePart& each : candidates) {
        notes.push_back(
            {fmt::format("'{}' is declared here", each.part->fullName()), *each.originOf(*each.part->node)});
    }
    error(codes::kAmbiguousPart, origin,
          fmt::format("'{}' could be several {}s; tell them apart by a namespace", name, wordFor(kind)),
          std::move(notes));
    return {};
}

SourcePart SurfaceResolver::find(NameKind kind, std::string_view name, const SourcePart& asker, const Origin& origin) {
    const size_t errorsBefore = errorCount_;
    const SourcePart found = tryFind(kind, name, asker, origin);
    if (found || errorCount_ != errorsBefore) return found;
    std::vector<std::string> names;
    for (const File* file : shaderIndex_.sources().allFiles()) {
        names.insert(names.end(), file->names(kind).begin(), file->names(kind).end());
    }
    unknownName(codes::kUnknownPart, origin, fmt::format("unknown {} '{}'", wordFor(kind), name), name, names);
    return {};
}

std::vector<std::string> SurfaceResolver::namesOf(NameKind kind) {
    std::set<std::string> names;
    for (const File* file : shaderIndex_.sources().allFiles()) {
        if (file->names(kind).empty()) continue;
        for (const ast::SurfaceDecl& part : partsOf(*shaderIndex_.parseOf(*file), kind)) names.insert(part.fullName());
    }
    return {names.begin(), names.end()};
}

const ir::ResolvedFragment* SurfaceResolver::compile(const std::string& mixin, const Origin& origin) {
    const MacroList& given = shaderIndex_.givenMacros();
    std::vector<const Macro*> macros;
    macros.reserve(given.macros.size());
    for (const Macro& macro : given.macros) macros.push_back(&macro);
    Diagnostics errors;
    const ir::ResolvedFragment* found = version_.find({.name = mixin, .macros = {macros, given.hash}}, errors);
    report(errors, origin);
    return found;
}

Origin SurfaceResolver::originOf(const ir::Fragment& fragment, ir::Location location) const {
    const std::string& file = fragment.files[location.file].path;
    return std::make_shared<SourceLocation>(SourceLocation{file, location.line, location.column, location.length,
                                                           version_.sourceLine(file, location.line)});
}

void SurfaceResolver::error(const char* code, const Origin& origin, std::string message, std::vector<Note> notes) {
    report({makeError(code, std::move(message), placeOf(origin), std::move(notes))});
}

void SurfaceResolver::unknownName(const char* code, const Origin& origin, std::string message, std::string_view name,
                                  std::span<const std::string> candidates) {
    Diagnostic diagnostic = makeError(code, std::move(message), placeOf(origin));
    suggestClosest(diagnostic, name, candidates);
    report({diagnostic});
}

void SurfaceResolver::report(const Diagnostics& found, const Origin& origin) {
    for (Diagnostic diagnostic : found) {
        if (diagnostic.location.file.empty()) diagnostic.location = placeOf(origin);
        const bool isFirstError = diagnostic.severity == Severity::Error && ++errorCount_ == 1;
        if (diagnostics_.size() < kMaxErrors || isFirstError) appendNew(diagnostics_, {diagnostic});
    }
}

}  // namespace spvmix::frontend::surfaces
