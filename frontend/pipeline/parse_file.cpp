#include "frontend/syntax/parse.h"

#include "frontend/dialects/blocks/mixins.h"
#include "frontend/dialects/hlsl/implicit_shader.h"
#include "frontend/dialects/sksl/built_in_shaders.h"
#include "frontend/dialects/sksl/sksl.h"
#include "frontend/pipeline/slips.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/syntax/antlr/run_grammar.h"
#include "frontend/syntax/node_factory.h"
#include "frontend/syntax/normalise.h"
#include "ir/fragment/plain_hlsl.h"

namespace spvmix::frontend {
namespace {

/// The shaders, effects and params of a file that has errors, all empty. With their names known, a caller can report
/// the errors and not that a shader is missing.
ast::File outline(const Tokens& tokens, Arena& arena) {
    ast::NodeFactory factory(arena);
    const ast::Node* none = factory.list({});
    ast::File file;
    for (size_t i = 1; i < tokens.size(); ++i) {
        const Token& name = tokens[i];
        if (!name.is(TokenKind::Identifier)) continue;
        TokenKind keyword = tokens[i - 1].kind;
        if (keyword == TokenKind::Shader) {
            file.shaders.push_back(
                {factory.make(ast::Kind::Shader, name.location, name.text, {none, none, none, none})});
        } else if (keyword == TokenKind::Effect) {
            file.effects.push_back(factory.make(ast::Kind::Effect, name.location, name.text));
        } else if (keyword == TokenKind::Params && (i == 1 || !tokens[i - 2].is(TokenKind::Using))) {
            file.params.push_back(factory.make(ast::Kind::Params, name.location, name.text));
        }
    }
    return file;
}

/// Runs a step that may give up, having reported why.
template <class Step>
void attempt(const Step& step) {
    try {
        step();
    } catch (const ParseAborted&) {
        return;
    }
}

std::shared_ptr<const Parse> parseAs(StartRule rule, SourcePtr source, const ParseOptions& options) {
    auto result = std::make_shared<Parse>();
    Reporter reporter(result->sources, result->diagnostics);
    Arena scratch;
    MacroTable macros(options.macros, scratch, reporter);
    Tokens tokens, classified;
    tokens.reserve(std::min<size_t>(source->text.size() / 4, 65536) + 16);
    const bool isPlainHlsl = rule == StartRule::File && ir::isPlainHlsl(source->path);
    result->sources.push_back(std::move(source));

    if (isPlainHlsl) attempt([&] { hlsl::readSettings(macros); });
    attempt([&] { preprocess(result->sources, macros, options.resolveInclude, scratch, reporter, tokens); });
    result->macros = macros.use();
    attempt([&] { substituteMemberNames(tokens, options, scratch, reporter); });
    normalise(tokens, scratch);
    attempt([&] { classify(std::move(tokens), rule, reporter, classified); });
    // Syntax errors after a failed directive would mostly be its echo.
    if (!reporter.hasErrors()) attempt([&] { runGrammar(classified, rule, reporter, *result); });
    if (!reporter.hasErrors()) warnOfSlips(result->file, reporter);
    if (!reporter.hasErrors()) attempt([&] { surfaces::addMixins(*result, reporter); });
    if (isPlainHlsl && !reporter.hasErrors()) attempt([&] { hlsl::makeImplicitShader(*result, classified, reporter); });
    if (reporter.hasErrors()) {
        result->file = outline(classified, result->arena);
        result->expression = nullptr;
    }
    return result;
}

std::shared_ptr<const Parse> parseSksl(SourcePtr source) {
    auto result = std::make_shared<Parse>();
    result->sources.push_back(std::move(source));
    Reporter reporter(result->sources, result->diagnostics);
    attempt([&] { sksl::parseProgram(*result, reporter); });
    if (reporter.hasErrors()) result->file = {};
    return result;
}

}  // namespace

std::shared_ptr<const Parse> parse(SourcePtr source, const ParseOptions& options) {
    if (sksl::isSkslPath(source->path)) return parseSksl(std::move(source));
    return parseAs(StartRule::File, std::move(source), options);
}

std::shared_ptr<const Parse> parseExpression(std::string_view text, std::string path) {
    Result<SourcePtr> source = decodeSource(std::move(path), text);
    if (source) return parseAs(StartRule::Expression, *source, {});
    auto result = std::make_shared<Parse>();
    result->diagnostics = std::move(source.diagnostics);
    return result;
}

}  // namespace spvmix::frontend
