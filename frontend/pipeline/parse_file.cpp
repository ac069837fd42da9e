#include "frontend/pipeline/parse_file.h"

#include "frontend/dialects/blocks/mixins.h"
#include "frontend/dialects/hlsl/implicit_shader.h"
#include "frontend/dialects/sksl/built_in_shaders.h"
#include "frontend/dialects/sksl/sksl.h"
#include "frontend/pipeline/slips.h"
#include "frontend/preprocess/expanded_text.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/source/hlsl_settings.h"
#include "frontend/syntax/antlr/run_grammar.h"
#include "frontend/syntax/classifier.h"
#include "frontend/syntax/cpp_forms.h"
#include "frontend/syntax/direct3d_effects.h"
#include "frontend/syntax/normalise.h"
#include "ir/fragment/plain_hlsl.h"

#include <algorithm>
#include <tuple>

namespace spvmix::frontend {
namespace {

/// Runs a step that may give up, having reported why.
template <class Step>
void attempt(const Step& step) {
    try {
        step();
    } catch (const ParseAborted&) {
        return;
    }
}

/// Each step finds its errors in the order of the text, but one step runs after another.
void sortByPlace(Diagnostics& diagnostics, size_t first) {
    std::stable_sort(diagnostics.begin() + ptrdiff_t(first), diagnostics.end(),
                     [](const Diagnostic& a, const Diagnostic& b) {
                         return std::tie(a.location.file, a.location.line, a.location.column) <
                                std::tie(b.location.file, b.location.line, b.location.column);
                     });
}

/// Builds the tree of SDSL or plain HLSL. `tokens` are the preprocessor's, and are replaced by the grammar's.
void buildTree(Tokens& tokens, Parse& result, Reporter& reporter) {
    const size_t first = result.diagnostics.size();
    dropDirect3dEffectSyntax(tokens);
    tokens = classify(std::move(tokens), reporter);
    attempt([&] { runGrammar(tokens, reporter, result); });
    sortByPlace(result.diagnostics, first);
}

/// Looks up the reserved macros, so that the parse depends on them. It comes before preprocessing, which could
/// otherwise hide them with `#undef`.
void readSettings(const ParseOptions& options, MacroTable& macros, Parse& result) {
    result.isPlainHlsl = ir::isPlainHlsl(result.sources.front()->path) || hlsl::optionsFrom(options.macros).likeDxc;
    for (const std::string_view name : hlsl::settingMacros(result.isPlainHlsl)) {
        macros.find({.text = name, .location = {.line = 1, .column = 1}});
    }
    result.settings = hlsl::optionsFrom(macros.use().defined);
    if (result.isPlainHlsl) macros.predefine(hlsl::predefinedMacros(result.settings));
}

void parseSdslOrHlsl(Parse& result, const ParseOptions& options, Reporter& reporter) {
    Arena scratch;
    MacroTable macros(options.macros, scratch, reporter);
    Tokens tokens;
    tokens.reserve(std::min<size_t>(result.sources.front()->text.size() / 4, 65536) + 16);
    attempt([&] { readSettings(options, macros, result); });
    attempt([&] {
        preprocess(result.sources, macros, options.resolveInclude, scratch, reporter, tokens, result.settings,
                   &result.skipped);
    });
    result.macros = macros.use();
    if (options.expandedText) {
        *options.expandedText = expandedText(tokens, result.sources, result.settings.packsRows);
        return;
    }
    attempt([&] { substituteMemberNames(tokens, options, scratch, reporter); });
    if (tokens.size() >= kMaxTokens && reporter.hasErrors()) return;
    rewriteCppForms(tokens, result.isPlainHlsl, scratch);
    normalise(tokens, scratch);
    if (reporter.hasErrors()) {
        // Any other error after a failed directive would mostly be its echo, so only the tree is wanted.
        Diagnostics unreported;
        Reporter quiet(result.sources, unreported);
        buildTree(tokens, result, quiet);
        result.isCheckable = false;
        return;
    }
    buildTree(tokens, result, reporter);
    if (!result.isCheckable) return;

    if (!reporter.hasErrors()) warnOfSlips(result.file, reporter);
    const int syntaxErrors = reporter.errorCount();
    attempt([&] { surfaces::addMixins(result, reporter); });
    if (result.isPlainHlsl && reporter.errorCount() == syntaxErrors) {
        attempt([&] { hlsl::makeImplicitShader(result, tokens, reporter); });
    }
    result.isCheckable = reporter.errorCount() == syntaxErrors;
}

}  // namespace

std::shared_ptr<const Parse> parse(SourcePtr source, const ParseOptions& options) {
    auto result = std::make_shared<Parse>();
    result->sources.push_back(std::move(source));
    Reporter reporter(result->sources, result->diagnostics);
    if (sksl::isSkslPath(result->sources.front()->path)) {
        attempt([&] { sksl::parseProgram(*result, reporter); });
        sortByPlace(result->diagnostics, 0);
    } else {
        parseSdslOrHlsl(*result, options, reporter);
    }
    return result;
}

}  // namespace spvmix::frontend
