#include "frontend/dialects/sksl/built_in_shaders.h"
#include "frontend/dialects/sksl/sksl.h"
#include "frontend/sema/codes.h"
#include "frontend/syntax/antlr/run_grammar.h"
#include "frontend/syntax/node_factory.h"
#include "support/os/files.h"

namespace spvmix::frontend::sksl {
namespace {

/// `shader Name : SkslProgram { override float4 Shade(float2 frag) {} }`. Lowering supplies the body.
const ast::Node* programShader(std::string_view name, Arena& arena) {
    using ast::Kind;
    using ast::NodeList;
    constexpr ir::Location kStart{1, 1};
    ast::NodeFactory factory(arena);
    const ast::Node* none = factory.list({});
    const auto named = [&](std::string_view text) { return factory.make(Kind::Name, kStart, text); };

    const ast::Node* frag = factory.make(Kind::Variable, kStart, "frag", {none, named("float2"), none, none, nullptr});
    ast::Node* shade =
        factory.make(Kind::Function, kStart, "Shade",
                     {none, named("float4"), factory.list(NodeList{frag}), none, factory.make(Kind::Block, kStart)});
    shade->modifiers = ast::kOverride;
    return factory.make(Kind::Shader, kStart, name,
                        {none, none, factory.list(NodeList{named(kBaseShader)}), factory.list(NodeList{shade})});
}

}  // namespace

void parseProgram(Parse& parse, Reporter& reporter) {
    const SourceFile& source = *parse.sources.front();
    const std::string_view name = stemOf(source.path);
    if (name == kBaseShader || name == kPassShader) {
        reporter.fatal(sema::codes::kRedefinition, {1, 1},
                       inQuotes(name) + " is built in, so the file needs another name");
    }
    Tokens tokens = readTokens(source, parse.arena, reporter);
    // Text of another language would be echoed by errors all over, so it is not checked.
    const bool isSksl = !reporter.hasErrors();
    runGrammar(tokens, reporter, parse);
    parse.isCheckable = parse.isCheckable && isSksl;
    parse.file.shaders = {{programShader(name, parse.arena), ir::hashBytes(source.text), 0, ir::ShaderKind::Sksl}};
}

}  // namespace spvmix::frontend::sksl
