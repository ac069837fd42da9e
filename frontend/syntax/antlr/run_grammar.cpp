#include "frontend/syntax/antlr/run_grammar.h"

#include "frontend/syntax/antlr/tree_builder.h"
#include "frontend/syntax/syntax_errors.h"

namespace spvmix::frontend {
namespace {

bool holdsMembers(size_t rule) {
    return rule == Grammar::RuleItem || rule == Grammar::RuleShader || rule == Grammar::RuleBlock ||
           rule == Grammar::RuleStructure || rule == Grammar::RuleParams;
}

/// Reports an error once, unwinds to the nearest statement or declaration, and skips the rest of that.
class ErrorStrategy final : public antlr4::ANTLRErrorStrategy {
public:
    ErrorStrategy(const Tokens& tokens, Reporter& reporter) : tokens_(tokens), reporter_(reporter) {}

    void reportError(antlr4::Parser* parser, const antlr4::RecognitionException&) override {
        size_t found = parser->getTokenStream()->index();
        if (found == reported_) return;
        reported_ = found;
        antlr4::misc::IntervalSet expected = parser->getExpectedTokens();
        // Having left a loop, ANTLR knows only what ends it. What the loop repeats is the more helpful thing to name.
        size_t rule = parser->getContext()->getRuleIndex();
        if (rule == Grammar::RuleFile || (expected.contains(size_t(Grammar::RightBrace)) && holdsMembers(rule))) {
            expected.add(Grammar::Cbuffer);
        }
        if (rule == Grammar::RuleCompound && expected.contains(size_t(Grammar::RightBrace))) expected.add(Grammar::If);
        auto isExpected = [&](TokenKind kind) {
            return expected.contains(kind == TokenKind::End ? size_t(antlr4::Token::EOF) : size_t(kind));
        };
        reportUnexpected(tokens_, found, isExpected, reporter_);
    }

    void recover(antlr4::Parser* parser, std::exception_ptr error) override {
        antlr4::ParserRuleContext* context = parser->getContext();
        if (!context->parent || tokens_[reported_].is(TokenKind::End)) throw ParseAborted();
        size_t rule = context->getRuleIndex();
        if (rule != Grammar::RuleStatement && rule != Grammar::RuleMember && rule != Grammar::RuleItem) {
            std::rethrow_exception(error);
        }
        size_t next = findResumption(tokens_, size_t(&ours(context->start) - tokens_.data()), reported_);
        // With the end swallowed by the error, a complaint about the missing '}' would mislead.
        if (tokens_[next].is(TokenKind::End)) throw ParseAborted();
        parser->getTokenStream()->seek(std::max(next, reported_));
    }

    antlr4::Token* recoverInline(antlr4::Parser* parser) override { throw antlr4::InputMismatchException(parser); }
    void sync(antlr4::Parser*) override {}
    void reset(antlr4::Parser*) override {}
    void reportMatch(antlr4::Parser*) override {}
    bool inErrorRecoveryMode(antlr4::Parser*) override { return false; }

private:
    const Tokens& tokens_;
    Reporter& reporter_;
    size_t reported_ = SIZE_MAX;
};

/// An `else` belongs to the nearest `if`. That is the grammar's only choice that ANTLR leaves to its simulator, which
/// would take locks and build up shared state to find the same answer.
class ElsePredictor final : public antlr4::atn::ParserATNSimulator {
public:
    ElsePredictor(antlr4::Parser* parser, antlr4::atn::ParserATNSimulator& original)
        : ParserATNSimulator(parser, original.atn, original.decisionToDFA, original.getSharedContextCache()) {
        setPredictionMode(antlr4::atn::PredictionMode::SLL);
    }

    size_t adaptivePredict(antlr4::TokenStream* input, size_t decision, antlr4::ParserRuleContext* context) override {
        const size_t rule = context->getRuleIndex();
        if (rule == Grammar::RuleControl || rule == Grammar::RuleChoice) return input->LA(1) == Grammar::Else ? 1 : 2;
        return ParserATNSimulator::adaptivePredict(input, decision, context);
    }
};

class BoundedParser final : public Grammar {
public:
    BoundedParser(TokenStream& stream, const Tokens& tokens, Reporter& reporter)
        : Grammar(&stream), reporter_(reporter) {
        setBuildParseTree(false);
        setErrorHandler(std::make_shared<ErrorStrategy>(tokens, reporter));
        setInterpreter(new ElsePredictor(this, *getInterpreter<antlr4::atn::ParserATNSimulator>()));
    }

    // Statements and conditionals nest without brackets, so the classifier's limit does not bound them.
    void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t rule) override {
        antlr4::ParserRuleContext** top = open_.get();
        while (depth_ > 0 && top[depth_ - 1] != context->parent) --depth_;
        if (depth_ == kMaxRuleDepth) reportTooDeep(ours(getCurrentToken()).location, reporter_);
        top[depth_++] = context;
        Grammar::enterRule(context, state, rule);
    }

private:
    static constexpr size_t kMaxRuleDepth = 2 * size_t(ast::kMaxDepth) + 64;

    Reporter& reporter_;
    std::unique_ptr<antlr4::ParserRuleContext* []> open_ { new antlr4::ParserRuleContext*[kMaxRuleDepth] };
    size_t depth_ = 0;
};

}  // namespace

void runGrammar(const Tokens& tokens, StartRule rule, Reporter& reporter, Parse& result) {
    TokenStream stream(tokens);
    BoundedParser parser(stream, tokens, reporter);
    TreeBuilder builder(result.arena, reporter);
    if (rule == StartRule::File) {
        Grammar::FileContext* file = parser.file();
        if (!reporter.hasErrors()) result.file = builder.file(*file);
    } else {
        result.expression = builder.checked(builder.expression(parser.loneExpression()->value));
    }
}

}  // namespace spvmix::frontend
