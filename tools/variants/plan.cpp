// Turns a build's inputs into subjects, and counts their variants.
#include "tools/variants/plan.h"

#include <fmt/core.h>
#include <spvmix/choices.h>
#include <spvmix/source_paths.h>

#include <algorithm>
#include <map>

#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/os/allowed_roots.h"
#include "support/os/files.h"
#include "tools/codes.h"
#include "tools/variants/surfaces.h"

namespace spvmix::tools {
namespace {

namespace fs = std::filesystem;

class Planner {
public:
    Planner(const BuildOptions& options, const frontend::DiskSnapshot& disk, Diagnostics& errors)
        : disk_(disk), allowedRoots_(options.library.confinedTo), surfaces_(options, disk), errors_(errors) {
        defaults_.searchPaths = pathTexts(options.library.searchPaths);
        defaults_.load = options.load;
        defaults_.hasDebugInfo = options.library.debugInfo;
        defaults_.storesFragments = options.storeFragments;
        defaults_.hostLayoutFile = pathText(options.hostLayoutFile);
    }

    void add(const std::string& input) {
        if (allowedRoots_.contains(input) && isFolder(input)) return addFolder(input);
        const std::optional<std::string_view> text = read(input, {});
        if (!text) return;
        if (hasExtension(input, ".json")) {
            if (auto listed = readManifest(input, *text, defaults_, errors_)) {
                for (BuildTarget& subject : *listed) addListed(std::move(subject));
                return;
            }
        }
        BuildTarget subject = subjectFor(input, std::string(stemOf(input)));
        readVariantComments(input, *text, subject, errors_);
        noteFamily(subject, *text);
        if (!surfaces_.add(subject, plan, errors_)) plan.subjects.push_back(std::move(subject));
    }

    /// It comes after all inputs, as manifests can list libraries too.
    void addLibraries(const BuildOptions& options) {
        const auto addLibrary = [&](const std::string& folder) -> StoredMixins& {
            BuildTarget& library = plan.subjects.emplace_back(defaults_);
            library.name = kLibraryName;
            library.place.file = folder;
            return library.mixins.emplace(StoredMixins{folder});
        };
        for (const fs::path& folder : options.libraries) addLibrary(pathText(folder));
        StoredMixins& listed = addLibrary({});
        for (const std::string& text : options.instantiations)
            listed.instantiations.push_back(Composition::Mixin::parse(text));
        planLibraries(plan, allowedRoots_, disk_, errors_);
    }

    void readHostLayouts() {
        std::map<std::string, std::shared_ptr<const HostLayout>> layouts;
        for (BuildTarget& subject : plan.subjects) {
            if (subject.hostLayoutFile.empty()) continue;
            const auto [known, isNew] = layouts.try_emplace(subject.hostLayoutFile);
            if (const auto text = isNew ? read(subject.hostLayoutFile, {}) : std::nullopt) {
                Result<HostLayout> layout = parseHostLayout(*text, subject.hostLayoutFile);
                appendNew(errors_, layout.diagnostics);
                if (layout) known->second = std::make_shared<const HostLayout>(std::move(*layout));
            }
            subject.hostLayout = known->second;
        }
    }

    Plan plan;

private:
    /// Reads a file's text. Returns nothing after an error.
    std::optional<std::string_view> read(const std::string& path, const SourceLocation& asker) {
        const Result<std::string_view> text = disk_.read(path);
        if (text) return *text;
        Diagnostic& error = errors_.emplace_back(text.diagnostics.front());
        if (error.notes.empty() && !allowedRoots_.contains(path))
            error.notes.push_back({"it is outside the search folders, and nothing else may be read"});
        if (!asker.file.empty()) error.notes.push_back({"it is listed here", asker});
        return std::nullopt;
    }

    BuildTarget subjectFor(const std::string& path, std::string name) const {
        BuildTarget subject = defaults_;
        subject.name = std::move(name);
        subject.file = subject.place.file = path;
        return subject;
    }

    /// A game selects from a family and links its materials, so it needs the composition and the fragments.
    void noteFamily(BuildTarget& subject, std::string_view text) {
        std::optional<Composition> family =
            hasExtension(subject.file, ".json") ? parseComposition(text).value : subject.composition;
        if (!family || !hasChoices(*family)) return;
        family->macros.insert(family->macros.end(), subject.load.macros.begin(), subject.load.macros.end());
        subject.storesFragments = true;
        plan.descriptions.push_back({subject.name, toJson(*family)});
    }

    void addListed(BuildTarget subject) {
        const std::optional<std::string_view> text =
            subject.file.empty() ? std::nullopt : read(subject.file, subject.place);
        if (text) readVariantComments(subject.file, *text, subject, errors_);
        noteFamily(subject, text.value_or(""));
        if (subject.mixins || !surfaces_.add(subject, plan, errors_)) plan.subjects.push_back(std::move(subject));
    }

    /// Most SDSL files are mixins that are no program on their own, so only surfaces and those that ask are built.
    void addFolder(const std::string& folder) {
        const FolderListing listing = allowedRoots_.list(folder, true);
        plan.folders.insert(plan.folders.end(), listing.folders.begin(), listing.folders.end());
        const size_t countBefore = plan.subjects.size();
        const size_t errorsBefore = errors_.size();
        Diagnostics warnings;
        for (const std::string& path : listing.files) {
            const bool isHlsl = hasExtension(path, ".hlsl");
            const std::optional<std::string_view> text = isHlsl || isSourcePath(path) ? read(path, {}) : std::nullopt;
            if (!text) continue;
            const fs::path relative = toPath(path.substr(joinPath(folder, "").size()));
            BuildTarget subject = subjectFor(path, pathText(relative.parent_path() / relative.stem()));
            subject.searchPaths.insert(subject.searchPaths.begin(), folder);
            const bool isMarked = readVariantComments(path, *text, subject, errors_);
            const bool isSurface = surfaces_.add(subject, plan, errors_);
            surfaces_.noteOthers(subject, warnings);
            if (!isSurface && (isMarked || isHlsl)) plan.subjects.push_back(std::move(subject));
        }
        if (plan.subjects.size() == countBefore && !hasErrors(std::span(errors_).subspan(errorsBefore))) {
            errors_.push_back(makeError(
                codes::kNothingToBuild,
                "this folder holds no '.hlsl' file, no surface, and no SDSL file with a '// $variants' comment",
                {folder}));
        }
        errors_.insert(errors_.end(), warnings.begin(), warnings.end());
    }

    frontend::DiskSnapshot disk_;
    AllowedRoots allowedRoots_;
    SurfacePlanner surfaces_;
    Diagnostics& errors_;
    BuildTarget defaults_;
};

void checkNames(const std::vector<BuildTarget>& sorted, Diagnostics& errors) {
    for (size_t i = 0; i < sorted.size(); ++i) {
        const BuildTarget& subject = sorted[i];
        const auto isControl = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
        if (subject.name.empty() || std::any_of(subject.name.begin(), subject.name.end(), isControl)) {
            errors.push_back(
                makeError(codes::kShaderName, "a name cannot be empty, or hold a control character", subject.place));
        } else if (i > 0 && sorted[i - 1].name == subject.name) {
            errors.push_back(makeError(codes::kShaderName,
                                       fmt::format("two shaders would be named '{}' in the pack", subject.name),
                                       subject.place));
            errors.back().notes.push_back(
                {"this is the other; a manifest can give either another name", sorted[i - 1].place});
        }
    }
}

/// Counts variants in floating point, as 64 names already overflow an integer.
double countOf(const BuildTarget& subject, Side side) {
    double count = 1;
    for (const Axis& axis : subject.axes) count *= axis.side == side ? static_cast<double>(axis.count) : 1;
    return count;
}

double countOf(const BuildTarget& subject) {
    return countOf(subject, Side::Both) * (countOf(subject, Side::Vertex) + countOf(subject, Side::Fragment) - 1);
}

std::string countText(double count) {
    constexpr double kLargestExact = 0x1p53;
    constexpr double kLargestShown = 1e300;
    if (count > kLargestShown) return fmt::format("over {}", kLargestShown);
    return count <= kLargestExact ? fmt::format("{:.0f}", count) : fmt::format("about {:.3g}", count);
}

void countVariants(std::vector<BuildTarget>& subjects, Diagnostics& errors) {
    double total = 0;
    for (const BuildTarget& subject : subjects) total += countOf(subject);
    if (total > kMaxVariants) {
        const BuildTarget& largest =
            *std::max_element(subjects.begin(), subjects.end(),
                              [](const BuildTarget& a, const BuildTarget& b) { return countOf(a) < countOf(b); });
        errors.push_back(makeError(
            codes::kTooManyVariants,
            fmt::format("the build has {} variants, more than the limit of {}", countText(total), kMaxVariants),
            largest.axes.empty() ? largest.place : largest.axes.front().place));
        if (subjects.size() > 1)
            errors.back().notes.push_back(
                {fmt::format("'{}' has {} of them", largest.name, countText(countOf(largest))), {}});
        return;
    }
    for (BuildTarget& subject : subjects) {
        subject.groupCount = static_cast<uint32_t>(countOf(subject, Side::Both));
        subject.vertexCount = static_cast<uint32_t>(countOf(subject, Side::Vertex));
        subject.fragmentCount = static_cast<uint32_t>(countOf(subject, Side::Fragment));
    }
}

}  // namespace

Plan makePlan(const BuildOptions& options, const frontend::DiskSnapshot& disk, Diagnostics& errors) {
    Planner planner(options, disk, errors);
    std::vector<std::string> seen;
    for (const fs::path& given : options.inputs) {
        const std::string input = storedSpelling(pathText(given));
        if (std::find(seen.begin(), seen.end(), input) == seen.end()) planner.add(seen.emplace_back(input));
    }
    planner.addLibraries(options);
    planner.readHostLayouts();
    std::vector<BuildTarget>& subjects = planner.plan.subjects;
    std::stable_sort(subjects.begin(), subjects.end(),
                     [](const BuildTarget& a, const BuildTarget& b) { return a.name < b.name; });
    if (!hasErrors(errors)) checkNames(subjects, errors);
    if (!hasErrors(errors)) countVariants(subjects, errors);
    return std::move(planner.plan);
}

}  // namespace spvmix::tools
