#include "tools/lsp/material.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.h"
#include "support/os/paths.h"

namespace spvmix::tools::lsp {
namespace {

using editor::SymbolKind;

constexpr size_t kMaxNamesShown = 3;
constexpr size_t kMaxDetails = 24;

/// Gathers names once each, and spells the first few.
class NameSet {
public:
    void add(const std::string& name) {
        if (!name.empty() && std::find(names_.begin(), names_.end(), name) == names_.end()) names_.push_back(name);
    }

    /// Appends them to a summary, after `lead`, if there are any.
    void appendTo(std::string& summary, std::string_view lead, std::string_view separator = ", ") const {
        if (names_.empty()) return;
        summary.append(summary.empty() ? "" : "; ").append(lead);
        for (size_t i = 0; i < std::min(names_.size(), kMaxNamesShown); ++i)
            summary.append(i == 0 ? "" : separator).append(names_[i]);
        if (names_.size() > kMaxNamesShown) summary += fmt::format(" and {} more", names_.size() - kMaxNamesShown);
    }

private:
    std::vector<std::string> names_;
};

bool isAt(const SourceLocation& location, const editor::Place& place) {
    return location.line == place.start.line && location.column == place.start.column && location.file == place.file;
}

template <class Fact>
std::vector<const Fact*> factsAt(const std::vector<Fact>& facts, const editor::Place& place) {
    std::vector<const Fact*> found;
    for (const Fact& fact : facts) {
        if (isAt(fact.place, place)) found.push_back(&fact);
    }
    return found;
}

std::string_view verdictOn(bool isAbstract, bool isReached, bool isOverridden) {
    if (isAbstract) return "abstract";
    if (isReached) return isOverridden ? "runs through base" : "runs";
    return isOverridden ? "never runs" : "never called";
}

Remark remarkOnMethod(const std::vector<const mixer::MethodFact*>& facts) {
    Remark remark;
    NameSet earlier;
    NameSet later;
    bool isReached = false;
    bool alwaysLoses = true;
    for (const mixer::MethodFact* fact : facts) {
        isReached = isReached || fact->isReached;
        alwaysLoses = alwaysLoses && !fact->overriddenBy.empty();
        earlier.add(fact->overrides);
        later.add(fact->overriddenBy);
        std::string line = fmt::format("`{}`: {}", fact->node,
                                       verdictOn(fact->isAbstract, fact->isReached, !fact->overriddenBy.empty()));
        if (!fact->overrides.empty()) line += fmt::format("; overrides `{}`", fact->overrides);
        if (!fact->overriddenBy.empty()) line += fmt::format("; overridden by `{}`", fact->overriddenBy);
        if (facts.size() > 1) remark.details.push_back(std::move(line));
    }
    remark.summary = verdictOn(facts.front()->isAbstract, isReached, alwaysLoses);
    earlier.appendTo(remark.summary, "overrides ");
    later.appendTo(remark.summary, "overridden by ");
    remark.isDead = !isReached && !facts.front()->isAbstract;
    return remark;
}

Remark remarkOnStream(const std::vector<const mixer::StreamFact*>& facts, const LinkWriter& link) {
    Remark remark;
    NameSet writers;
    NameSet readers;
    NameSet route;
    for (const mixer::StreamFact* fact : facts) {
        std::string stages;
        for (const mixer::StreamPort& port : fact->ports) {
            if (stages.empty() && !port.isOutput) stages = port.location ? "attribute" : "built-in";
            if (!stages.ends_with(port.stage)) stages += fmt::format("{}{}", stages.empty() ? "" : " -> ", port.stage);
            remark.details.push_back(
                fmt::format("{} {}, {}", port.stage, port.isOutput ? "output" : "input",
                            port.location ? fmt::format("location {}", *port.location) : "built in"));
        }
        if (!fact->ports.empty() && fact->ports.back().isOutput) stages += " -> output";
        route.add(stages);
        for (const mixer::StreamAccess& access : fact->accesses) {
            (access.isWrite ? writers : readers).add(access.function);
            if (!link) continue;
            remark.details.push_back(fmt::format("{} stage: {} by {}", access.stage,
                                                 access.isWrite ? "written" : "read",
                                                 link(access.function, access.place)));
        }
    }
    route.appendTo(remark.summary, "");
    writers.appendTo(remark.summary, "written by ");
    readers.appendTo(remark.summary, "read by ");
    remark.isDead = remark.summary.empty();
    if (remark.isDead) remark.summary = "never used";
    return remark;
}

Remark remarkOnParameter(const std::vector<const mixer::ParameterFact*>& facts) {
    Remark remark{.isDead = true};
    NameSet places;
    for (const mixer::ParameterFact* fact : facts) {
        if (fact->key.empty()) continue;
        remark.isDead = remark.isDead && !fact->isUsed;
        std::string where = fact->buffer.empty() ? "" : fmt::format("{}, offset {}", fact->buffer, fact->offset);
        if (fact->hasBinding)
            where += fmt::format("{}set {}, binding {}", where.empty() ? "" : ", ", fact->set, fact->binding);
        if (!fact->isUsed) where += ", unused";
        places.add(fmt::format("{}: {}", fact->key, where));
        if (facts.size() > 1) remark.details.push_back(fmt::format("`{}`: {}", fact->key, where));
    }
    places.appendTo(remark.summary, "", "; ");
    if (remark.summary.empty()) remark.summary = "never used, so it has no key";
    return remark;
}

}  // namespace

Material::Material(editor::EditedSources& sources, const std::string& path, const LoadOptions& options)
    : name_(fileNameOf(path)) {
    guard(diagnostics_, [&] {
        const LibrarySnapshot snapshot = sources.snapshotFor(path).searchingFirst(path);
        const Result<Composition> composition = snapshot.load(path, options);
        diagnostics_ = composition.diagnostics;
        if (!composition) return;
        macros_ = composition->macros;
        Result<mixer::LinkFacts> linked = mixer::gatherFacts(snapshot, *composition);
        appendNew(diagnostics_, linked.diagnostics);
        facts_ = std::move(linked.value);
    });
    for (Diagnostic& diagnostic : diagnostics_) {
        if (diagnostic.location.file.empty() || diagnostic.location.file.starts_with("<built-in>"))
            diagnostic.location = {path};
    }
}

std::optional<Remark> Material::remarkOn(const editor::Symbol& symbol, const LinkWriter& link) const {
    if (!facts_) return std::nullopt;
    std::optional<Remark> remark;
    if (symbol.kind == SymbolKind::Shader || symbol.kind == SymbolKind::Block) {
        const bool isUsed = std::any_of(facts_->mixins.begin(), facts_->mixins.end(),
                                        [&](const SourceLocation& mixin) { return isAt(mixin, symbol.place); });
        remark = {fmt::format("{} {}", isUsed ? "part of" : "not part of", name_)};
    } else if (symbol.kind == SymbolKind::Stream) {
        if (const auto streams = factsAt(facts_->streams, symbol.place); !streams.empty())
            remark = remarkOnStream(streams, link);
    } else if (symbol.kind == SymbolKind::Uniform) {
        if (const auto parameters = factsAt(facts_->parameters, symbol.place); !parameters.empty())
            remark = remarkOnParameter(parameters);
    } else if (auto methods = factsAt(facts_->methods, symbol.place); !methods.empty()) {
        // The methods that a dialect makes up stand at the place of the one that they call.
        const bool isWritten = symbol.kind == SymbolKind::Method || symbol.kind == SymbolKind::Function;
        std::erase_if(methods, [&](const mixer::MethodFact* fact) { return fact->name != symbol.name; });
        if (isWritten && !methods.empty()) remark = remarkOnMethod(methods);
    }
    if (remark && remark->details.size() > kMaxDetails) {
        const size_t omitted = remark->details.size() - kMaxDetails;
        remark->details.resize(kMaxDetails);
        remark->details.push_back(fmt::format("and {} more", omitted));
    }
    return remark;
}

}  // namespace spvmix::tools::lsp
