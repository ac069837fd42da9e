// Fragments: taken from a record whose questions still get the same answers, or else compiled.
#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include "frontend/cache/compile_session.h"
#include "frontend/sema/names/interface.h"
#include "ir/tac/passes/compile.h"
#include "support/errors.h"

namespace spvmix::frontend {
namespace {

ir::Hash cacheKeyOf(const ShaderInstantiation& instance) {
    return ir::combine(instance.subject, instance.site.shader->hash);
}

/// Tells apart the fragments of one source whose bases differ.
ir::Hash tagWithBases(ir::Hash source, const Questions& declareQuestions) {
    for (const RecordedLookup& question : declareQuestions) source = ir::combine(source, question.answer);
    return source;
}

/// Warnings quote lines, also of other files, which can change although the fragment does not.
bool quotesCurrentLines(const Diagnostics& warnings, const Sources& sources) {
    const auto isCurrent = [&](const SourceLocation& place) {
        if (place.lineText.empty()) return true;
        const File* file = sources.open(place.file);
        return file && file->content() &&
               locate({&*file->content(), 1}, {.line = place.line, .column = place.column}).lineText == place.lineText;
    };
    for (const Diagnostic& warning : warnings) {
        if (!isCurrent(warning.location)) return false;
        for (const Note& note : warning.notes) {
            if (!isCurrent(note.location)) return false;
        }
    }
    return true;
}

/// Checks and lowers the bodies. A file with syntax errors gives no code, whichever of its shaders they lie in.
Result<ir::tac::Module> lowerUnlessBroken(const Interface& interface, Resolver& resolver, bool namesLocals) {
    const Parse& parse = *interface.source.parse;
    Result<ir::tac::Module> module = compileMixin(interface, resolver, namesLocals);
    if (!hasErrors(parse.diagnostics)) return module;
    return {.diagnostics = withSyntaxErrors(parse, std::move(module.diagnostics))};
}

}  // namespace

void noteInstantiation(const ShaderInstantiation& instance, Diagnostics& errors) {
    const std::vector<ir::GenericParameter>& generics = instance.site.shader->generics;
    if (std::all_of(generics.begin(), generics.end(), [](const auto& generic) { return generic.isBoundAtLink(); })) {
        return;
    }
    const std::string text = fmt::format("while compiling '{}'", instance.text);
    for (Diagnostic& error : errors) {
        const bool isNoted = !error.notes.empty() && error.notes.back().message == text;
        if (error.location.file == instance.site.file->path() && !isNoted) error.notes.push_back({text, {}});
    }
}

std::vector<FragmentRecordPtr> CompileSession::recordsOf(ShaderInstantiation& instance,
                                                         const Questions& declareQuestions) {
    const ir::Hash source = instance.site.shader->hash;
    std::vector<FragmentRecordPtr> records = store_.fragments.items(instance.subject, shaderIndex_.givenMacros().hash,
                                                                    {tagWithBases(source, declareQuestions), source});
    std::erase_if(records, [&](const auto& record) { return record->source != source; });
    if (!store_.cache) return records;
    std::call_once(instance.cacheRead, [&] {
        if (records.empty()) instance.cached = store_.cache->loadFragments(cacheKeyOf(instance));
    });
    records.insert(records.end(), instance.cached.begin(), instance.cached.end());
    return records;
}

bool CompileSession::isCurrent(const FragmentRecord& record, ShaderInstantiation& instance) {
    const auto answerTo = [&](const RecordedLookup& question) -> ir::Hash {
        if (!question.isFind) return shaderIndex_.exists(question.shader, &instance.site) ? 1 : 0;
        Diagnostics ignored;
        ShaderInstantiation* other = instantiate(question.shader, question.arguments, &instance.site, ignored);
        return other && summarise(*other) ? other->interfaceHash : 0;
    };
    return record.source == instance.site.shader->hash && record.declareQuestions == instance.questions &&
           std::all_of(record.lowerQuestions.begin(), record.lowerQuestions.end(),
                       [&](const RecordedLookup& question) { return answerTo(question) == question.answer; }) &&
           quotesCurrentLines(record.fragment->warnings, shaderIndex_.sources());
}

bool CompileSession::reuse(ShaderInstantiation& instance) {
    if (instance.isCompiled) return true;
    const std::unique_lock lock(*instance.work, std::try_to_lock);
    return lock.owns_lock() && reuseLocked(instance);
}

bool CompileSession::reuseLocked(ShaderInstantiation& instance) {
    if (instance.isCompiled) return true;
    std::vector<FragmentRecordPtr> records = recordsOf(instance, instance.questions);
    const ir::Hash stamp = stampOf(instance);
    std::stable_partition(records.begin(), records.end(), [&](const auto& record) { return record->stamp == stamp; });
    for (const FragmentRecordPtr& record : records) {
        if (!isCurrent(*record, instance)) continue;
        const bool isFromDisk = std::count(instance.cached.begin(), instance.cached.end(), record) > 0;
        if (isFromDisk) {
            ++store_.cacheHits;
            charge(VariantBudget::Cost::Fragment, instance);
        }
        if (record->stamp != stamp) {
            charge(VariantBudget::Cost::Fragment, instance);
            setFragment(instance, *record, *record->fragment);
        } else if (isFromDisk) {
            auto tracked = std::make_shared<FragmentRecord>(*record);
            tracked->fragment = store_.liveFragments.track(record->fragment);
            setFragment(instance, tracked);
        } else {
            setFragment(instance, record);
        }
        return true;
    }
    return false;
}

void CompileSession::compile(ShaderInstantiation& instance) {
    if (instance.isCompiled) return;
    const std::lock_guard lock(*instance.work);
    Diagnostics errors;
    guard(errors, [&] {
        if (reuseLocked(instance)) return;
        charge(VariantBudget::Cost::Fragment, instance);
        FragmentRecord record{.source = instance.site.shader->hash, .declareQuestions = instance.questions};
        Result<ir::tac::Module> module = lowerBodies(instance, record.lowerQuestions);
        ++store_.compiles;
        if (!module) {
            errors = std::move(module.diagnostics);
            return;
        }
        const TimeTrace::Span span(store_.trace, "passes+emit", instance.text);
        ir::Fragment fragment = ir::tac::compile(std::move(*module), {.sourceLines = store_.debugInfo});
        appendNew(fragment.warnings, instance.site.outline->diagnostics);
        const FragmentRecordPtr made = setFragment(instance, std::move(record), std::move(fragment));
        if (store_.cache) store_.cache->saveFragment(cacheKeyOf(instance), *made);
    });
    if (instance.isCompiled) return;
    noteInstantiation(instance, errors);
    instance.compileErrors = std::move(errors);
    instance.isCompiled = true;
}

Result<ir::tac::Module> CompileSession::lowerBodies(ShaderInstantiation& instance, Questions& questions) {
    Result<ir::tac::Module> module;
    const InterfacePtr interface = interfaceOf(instance, module.diagnostics);
    if (!interface) return module;
    const TimeTrace::Span span(store_.trace, "lower", instance.text);
    RecordingResolver asker(*this, instance, false);
    module = lowerUnlessBroken(*interface, asker, store_.debugInfo);
    questions = std::move(asker.questions);
    return module;
}

void CompileSession::reportFaults(ShaderInstantiation& instance, Diagnostics& errors) {
    Diagnostics faults;
    InterfacePtr partial;
    {
        const std::lock_guard lock(declareMutex_);
        declareInChain(instance, faults);
        if (instance.state == ShaderInstantiation::State::Faulty) partial = instance.interface;
    }
    if (partial) {
        RecordingResolver asker(*this, instance, false);
        appendNew(faults, lowerUnlessBroken(*partial, asker, false).diagnostics);
    }
    noteInstantiation(instance, faults);
    appendNew(errors, faults);
}

Result<std::string> CompileSession::dumpCode(ShaderInstantiation& instance) {
    Questions questions;
    Result<ir::tac::Module> module = lowerBodies(instance, questions);
    if (!module) return {.diagnostics = std::move(module.diagnostics)};
    std::string text;
    ir::Fragment fragment = ir::tac::compile(std::move(*module), {.sourceLines = store_.debugInfo, .dump = &text});
    return {std::move(text), std::move(fragment.warnings)};
}

ir::Hash CompileSession::stampOf(const ShaderInstantiation& instance) const {
    ir::Hash stamp = instance.site.outline->identity;
    for (const Macro& macro : instance.site.outline->macros.defined) {
        stamp = ir::combine(stamp, shaderIndex_.givenMacros().has(macro.name));
    }
    return stamp;
}

/// Stamps the fragment with the macros and the text that its file has in this session.
FragmentRecordPtr CompileSession::setFragment(ShaderInstantiation& instance, FragmentRecord record,
                                              ir::Fragment fragment) {
    const MacroUse& use = instance.site.outline->macros;
    fragment.macrosAsked = use.asked;
    fragment.macros.clear();
    for (const Macro& macro : use.defined) {
        fragment.macros.push_back({.name = macro.name});
        if (shaderIndex_.givenMacros().has(macro.name)) fragment.macros.back().value = macro.value;
    }
    for (ir::SourceFile& source : fragment.files) {
        const File* file = store_.debugInfo ? shaderIndex_.sources().open(source.path) : nullptr;
        if (file && file->content()) source.text = (*file->content())->text;
    }
    record.stamp = stampOf(instance);
    record.fragment = store_.liveFragments.track(store_.allocator.compact(std::move(fragment)));
    FragmentRecordPtr shared = std::make_shared<FragmentRecord>(std::move(record));
    setFragment(instance, shared);
    return shared;
}

void CompileSession::setFragment(ShaderInstantiation& instance, const FragmentRecordPtr& record) {
    store_.fragments.put(instance.subject, instance.site.file->path(), shaderIndex_.cacheUser(),
                         {record->source, tagWithBases(record->source, record->declareQuestions)}, record);
    instance.resolved.fragment = record->fragment;
    instance.resolved.session = this;
    instance.resolved.instance = &instance;
    instance.isCompiled = true;
}

const ir::ResolvedFragment& CompileSession::resolveBases(ShaderInstantiation& instance) {
    if (instance.hasResolvedBases) return instance.resolved;
    const ir::Fragment& fragment = *instance.resolved.fragment;
    std::vector<const ir::ResolvedFragment*> bases;
    std::unordered_map<ir::Hash, ShaderInstantiation*> declared;
    for (ShaderInstantiation* base : instance.bases) declared.emplace(base->resolved.fragment->self().compileKey, base);
    for (const ir::ClassIndex index : fragment.bases) {
        const auto base = declared.find(fragment.classes[index].compileKey);
        if (base == declared.end()) throw std::logic_error("a base of '" + instance.text + "' was not declared");
        bases.push_back(&resolveBases(*base->second));
    }
    const std::lock_guard lock(instancesMutex_);
    if (!instance.hasResolvedBases) instance.resolved.bases = std::move(bases);
    instance.hasResolvedBases = true;
    return instance.resolved;
}

}  // namespace spvmix::frontend
