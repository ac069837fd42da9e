// Summaries and interfaces, with the refusal of cycles and of chains without end.
#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include "frontend/cache/compile_session.h"
#include "frontend/syntax/queries.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

constexpr size_t kMaxCycleNotes = 8;

void setSummary(ShaderInstantiation& instance, ir::Hash interfaceHash, const Questions& questions,
                std::vector<ShaderInstantiation*> bases) {
    if (instance.depth > 0) return;
    instance.interfaceHash = interfaceHash;
    instance.questions = questions;
    instance.bases = std::move(bases);
    instance.depth = 1;
    for (const ShaderInstantiation* base : instance.bases) instance.depth = std::max(instance.depth, base->depth + 1);
}

std::vector<Substitution> substitutionsOf(const ShaderInstantiation& instance) {
    std::vector<Substitution> substitutions;
    const std::vector<ir::GenericParameter>& generics = instance.site.shader->generics;
    for (size_t i = 0; i < generics.size(); ++i) {
        if (generics[i].kind == ir::GenericKind::MemberName) {
            substitutions.push_back({generics[i].name, instance.arguments[i]});
        }
    }
    return substitutions;
}

}  // namespace

bool CompileSession::summarise(ShaderInstantiation& instance) {
    const std::lock_guard lock(declareMutex_);
    return summariseAt(instance, 0);
}

bool CompileSession::summariseAt(ShaderInstantiation& instance, uint32_t level) {
    // Records from different times can form a cycle, which ends here too.
    if (level + std::max(instance.depth, 1U) > kMaxInheritanceDepth) return false;
    if (instance.depth > 0) return true;
    if (instance.state == ShaderInstantiation::State::Faulty) return false;
    // After an edit, the record that was last used under these macros nearly always holds.
    for (const FragmentRecordPtr& record :
         store_.fragments.items(instance.subject, shaderIndex_.givenMacros().hash, {})) {
        if (const std::optional<bool> outcome = adoptSummary(instance, *record, level)) return *outcome;
    }
    for (const FragmentRecordPtr& record : recordsOf(instance, {})) {
        if (const std::optional<bool> outcome = adoptSummary(instance, *record, level)) return *outcome;
    }
    Diagnostics ignored;
    return declareInChain(instance, ignored) && level + instance.depth <= kMaxInheritanceDepth;
}

/// Takes an instantiation's summary from a record, or returns nothing if the record is out of date. Its look-ups are
/// replayed in order, up to the first new answer, so none is made that declaring would not make.
std::optional<bool> CompileSession::adoptSummary(ShaderInstantiation& instance, const FragmentRecord& record,
                                                 uint32_t level) {
    if (record.source != instance.site.shader->hash) return std::nullopt;
    std::vector<ShaderInstantiation*> bases;
    for (const RecordedLookup& question : record.declareQuestions) {
        if (!question.isFind) {
            if (shaderIndex_.exists(question.shader, &instance.site) != (question.answer != 0)) return std::nullopt;
            continue;
        }
        Diagnostics ignored;
        ShaderInstantiation* base = instantiate(question.shader, question.arguments, &instance.site, ignored);
        if (!base || !summariseAt(*base, level + 1)) return false;
        if (base->interfaceHash != question.answer) return std::nullopt;
        bases.push_back(base);
    }
    setSummary(instance, record.fragment->interfaceHash, record.declareQuestions, std::move(bases));
    return true;
}

InterfacePtr CompileSession::interfaceOf(ShaderInstantiation& instance, Diagnostics& errors) {
    const std::lock_guard lock(declareMutex_);
    return declareInChain(instance, errors);
}

InterfacePtr CompileSession::declareInChain(ShaderInstantiation& instance, Diagnostics& errors) {
    if (chain_.empty()) {
        refusal_.reset();
        instantiationCount_ = 0;
    }
    if (!refusal_) refusal_ = findRefusal(instance);

    if (!refusal_ && instance.state == ShaderInstantiation::State::Undeclared) {
        chain_.push_back(&instance);
        instance.state = ShaderInstantiation::State::Declaring;
        Diagnostics diagnostics;
        guard(diagnostics, [&] {
            if (!reuseInterface(instance)) diagnostics = declareAnew(instance);
        });
        chain_.pop_back();
        if (refusal_) {
            instance.state = ShaderInstantiation::State::Undeclared;
            instance.interface = nullptr;
            passRefusalUp(instance, diagnostics);
        } else if (instance.state != ShaderInstantiation::State::Declared) {
            instance.state = ShaderInstantiation::State::Faulty;
            noteInstantiation(instance, diagnostics);
            appendNew(instance.declareErrors, diagnostics);
        } else {
            refusal_ = findRefusal(instance);  // Only now is its depth known.
        }
    }

    // During a refusal, what was settled before still answers, so that the first base to fail is the one to blame.
    if (instance.state == ShaderInstantiation::State::Declared &&
        chain_.size() + instance.depth <= kMaxInheritanceDepth) {
        return instance.interface;
    }
    if (instance.state == ShaderInstantiation::State::Faulty) {
        appendNew(errors, instance.declareErrors);
    } else if (refusal_) {
        errors.push_back(refusal_->error);
    }
    return nullptr;
}

/// Refuses the chain, whose last shader has at least `below` more under it. Those that this puts past the limit are
/// marked, so that no later chain walks through them again.
CompileSession::InheritanceError CompileSession::refuseDepth(size_t below) {
    for (size_t i = 0; i < chain_.size() && chain_.size() - i + below > kMaxInheritanceDepth; ++i)
        chain_[i]->isTooDeep = true;
    return {
        makeError(codes::kInheritanceTooDeep, fmt::format("the chain of bases of '{}' is longer than the limit of {}",
                                                          chain_.front()->text, kMaxInheritanceDepth))};
}

std::optional<CompileSession::InheritanceError> CompileSession::findRefusal(const ShaderInstantiation& instance) {
    if (!chain_.empty()) {
        if (instance.isTooDeep) return refuseDepth(kMaxInheritanceDepth);
        const bool isPastLimit = chain_.size() + std::max(instance.depth, 1U) > kMaxInheritanceDepth;
        // An undeclared chain is followed to twice the limit, so that one walk marks half of the shaders that it meets.
        const bool goesOn = instance.state == ShaderInstantiation::State::Undeclared &&
                            chain_.size() < size_t{2} * kMaxInheritanceDepth;
        if (isPastLimit && !goesOn) return refuseDepth(std::max(instance.depth, 1U));
    }
    if (instance.state == ShaderInstantiation::State::Declaring) {
        const size_t start = std::find(chain_.begin(), chain_.end(), &instance) - chain_.begin();
        std::string path;
        ir::Hash cycle = 0;
        for (size_t i = start; i < chain_.size(); ++i) {
            path += fmt::format("'{}' -> ", chain_[i]->text);
            cycle += chain_[i]->subject;
        }
        for (size_t i = start; i < chain_.size(); ++i) chain_[i]->cycle = cycle;
        const std::string message = fmt::format("these shaders' bases form a cycle: {}'{}'", path, instance.text);
        return InheritanceError{makeError(codes::kInheritanceCycle, message), start};
    }
    if (instance.state != ShaderInstantiation::State::Undeclared || instance.arguments.empty()) return std::nullopt;

    const auto isSameShader = [&](const ShaderInstantiation* other) {
        return other->site.shader == instance.site.shader;
    };
    if (static_cast<uint32_t>(std::count_if(chain_.begin(), chain_.end(), isSameShader)) >= kMaxGenericDepth) {
        const size_t first = std::find_if(chain_.begin(), chain_.end(), isSameShader) - chain_.begin();
        return InheritanceError{makeError(codes::kTooManyInstantiations,
                                          fmt::format("'{}' derives from more than {} other instantiations of itself",
                                                      chain_[first]->text, kMaxGenericDepth - 1)),
                                first};
    }
    if (++instantiationCount_ <= kMaxInstantiations) return std::nullopt;
    return InheritanceError{makeError(codes::kTooManyInstantiations,
                                      fmt::format("the bases of '{}' need more than {} generic instantiations",
                                                  chain_.front()->text, kMaxInstantiations))};
}

/// `diagnostics` hold the refusal, located where `instance` names the next shader of the chain.
void CompileSession::passRefusalUp(const ShaderInstantiation& instance, const Diagnostics& diagnostics) {
    if (!refusal_ || chain_.size() < refusal_->blamed) return;
    Diagnostic& error = refusal_->error;
    const auto located = std::find_if(diagnostics.begin(), diagnostics.end(),
                                      [&](const Diagnostic& other) { return other.code == error.code; });
    SourceLocation location = located != diagnostics.end() ? located->location : SourceLocation();
    if (location.file.empty()) location.file = instance.site.file->path();

    if (chain_.size() == refusal_->blamed) {
        error.location = std::move(location);
    } else if (error.code == codes::kInheritanceCycle && chain_.size() - refusal_->blamed <= kMaxCycleNotes) {
        error.notes.insert(error.notes.begin(), {fmt::format("'{}' continues it here", instance.text), location});
    }
}

/// An interface points into those of its bases, so it is good only with those very objects.
bool CompileSession::reuseInterface(ShaderInstantiation& instance) {
    for (const std::shared_ptr<const InterfaceRecord>& record : store_.interfaces.items(
             instance.subject, shaderIndex_.givenMacros().hash, {instance.site.outline->identity})) {
        if (record->outline != instance.site.outline->identity) continue;
        std::vector<ShaderInstantiation*> bases;
        const auto holds = [&](const RecordedLookup& question) {
            if (!question.isFind) return shaderIndex_.exists(question.shader, &instance.site) == (question.answer != 0);
            Diagnostics ignored;
            bases.push_back(instantiate(question.shader, question.arguments, &instance.site, ignored));
            return bases.back() && declareInChain(*bases.back(), ignored) == record->bases[bases.size() - 1];
        };
        if (!std::all_of(record->questions.begin(), record->questions.end(), holds)) continue;
        setInterface(instance, record, std::move(bases));
        return true;
    }
    return false;
}

Diagnostics CompileSession::declareAnew(ShaderInstantiation& instance) {
    const std::vector<Substitution> substitutions = substitutionsOf(instance);
    Instantiation instantiation{.arguments = instance.arguments, .layout = store_.layout};
    instantiation.parse = substitutions.empty() ? shaderIndex_.parseOf(*instance.site.file)
                                                : shaderIndex_.parseSubstituted(instance.site, substitutions);
    const Parse& parse = *instantiation.parse;
    if (parse.isCheckable) {
        instantiation.shader = substitutions.empty() ? &instance.site.outline->treeOf(*instance.site.shader, parse)
                                                     : parse.file.findShader(instance.site.shader->name);
    }
    if (!instantiation.shader) {
        Diagnostics errors = parse.diagnostics;
        if (errors.empty()) errors.push_back(makeError(codes::kBadGenericArgument, "the arguments hide the shader"));
        return errors;
    }

    const TimeTrace::Span span(store_.trace, "declare", instance.text);
    RecordingResolver asker(*this, instance, true);
    Declared declared = declare(instantiation, asker);
    instance.interface = declared.interface;
    // Syntax errors in bodies leave the interface whole, so derived shaders can be checked. Compiling reports those.
    if (hasErrors(parse.diagnostics) && (hasErrors(declared.diagnostics) || !declared.interface ||
                                         ast::hasErrorOutsideBodies(parse.file, *instantiation.shader))) {
        return withSyntaxErrors(parse, std::move(declared.diagnostics));
    }
    if (refusal_ || hasErrors(declared.diagnostics) || !declared.interface) return std::move(declared.diagnostics);

    auto record = std::make_shared<InterfaceRecord>();
    record->outline = instance.site.outline->identity;
    record->questions = std::move(asker.questions);
    for (const ShaderInstantiation* base : asker.found) record->bases.push_back(base->interface);
    record->interface = std::move(declared.interface);
    setInterface(instance, std::move(record), std::move(asker.found));
    return {};
}

void CompileSession::setInterface(ShaderInstantiation& instance, std::shared_ptr<const InterfaceRecord> record,
                                  std::vector<ShaderInstantiation*> bases) {
    setSummary(instance, declarationsOf(*record->interface).interfaceHash, record->questions, std::move(bases));
    instance.interface = record->interface;
    instance.state = ShaderInstantiation::State::Declared;
    store_.interfaces.put(instance.subject, instance.site.file->path(), shaderIndex_.cacheUser(),
                          {instance.site.outline->identity}, std::move(record));
}

}  // namespace spvmix::frontend
