#include "frontend/syntax/antlr/run_grammar.h"

#include "frontend/syntax/antlr/tree_builder.h"
#include "frontend/syntax/repair.h"
#include "frontend/syntax/syntax_errors.h"

namespace spvmix::frontend {
namespace {

using Context = antlr4::ParserRuleContext;

/// Each repair costs another parse, so these bound the time that a broken file takes.
constexpr size_t kMaxRepairs = 256;
constexpr size_t kMaxReparsedTokens = 2 * kMaxTokens;

bool holdsMembers(size_t rule) {
    return rule == Grammar::RuleItem || rule == Grammar::RuleShader || rule == Grammar::RuleBlock ||
           rule == Grammar::RuleStructure || rule == Grammar::RuleParams;
}

bool hasBody(size_t rule) {
    return holdsMembers(rule) || rule == Grammar::RuleCompound || rule == Grammar::RuleControl ||
           rule == Grammar::RuleClauses || rule == Grammar::RuleClause;
}

/// Whether a `broken` can stand for the whole rule.
bool canBeBroken(size_t rule) {
    return rule == Grammar::RuleStatement || rule == Grammar::RuleMember || rule == Grammar::RuleItem ||
           rule == Grammar::RuleClause;
}

SyntaxError::Within classifyRule(size_t rule) {
    switch (rule) {
        case Grammar::RuleShader: return SyntaxError::Within::ShaderHeader;
        case Grammar::RuleFunction: return SyntaxError::Within::FunctionHeader;
        case Grammar::RuleParameter: return SyntaxError::Within::Parameters;
        case Grammar::RuleAttributeGroup: return SyntaxError::Within::Attributes;
        default: return SyntaxError::Within::Other;
    }
}

/// Ends the parse at the first error, by throwing a SyntaxError.
class ErrorStrategy final : public antlr4::ANTLRErrorStrategy {
public:
    explicit ErrorStrategy(const Tokens& tokens) : tokens_(tokens) {}

    void reportError(antlr4::Parser* parser, const antlr4::RecognitionException&) override { throw describe(*parser); }
    antlr4::Token* recoverInline(antlr4::Parser* parser) override { throw describe(*parser); }
    void recover(antlr4::Parser*, std::exception_ptr) override {}
    void sync(antlr4::Parser*) override {}
    void reset(antlr4::Parser*) override {}
    void reportMatch(antlr4::Parser*) override {}
    bool inErrorRecoveryMode(antlr4::Parser*) override { return false; }

private:
    SyntaxError describe(antlr4::Parser& parser) const {
        SyntaxError error{.found = parser.getTokenStream()->index()};
        Grammar::loadStateMachine();
        const antlr4::misc::IntervalSet expected = parser.getExpectedTokens();
        error.expected[size_t(TokenKind::End)] = expected.contains(size_t(antlr4::Token::EOF));
        for (size_t kind = 1; kind < error.expected.size(); ++kind) error.expected[kind] = expected.contains(kind);

        const size_t rule = parser.getContext()->getRuleIndex();
        const bool isBetweenItems =
            rule == Grammar::RuleFile || (hasBody(rule) && error.expects(TokenKind::RightBrace));
        if (!isBetweenItems || tokens_[error.found].is(TokenKind::BrokenOpen)) {
            findSurroundings(parser.getContext(), error);
            return error;
        }
        error.start = error.found;
        error.within = rule == Grammar::RuleFile ? SyntaxError::Within::File : SyntaxError::Within::Body;
        // Having left a loop, ANTLR knows only what ends it. What the loop repeats is the more helpful thing to name.
        if (rule == Grammar::RuleFile || holdsMembers(rule)) error.expected.set(size_t(TokenKind::Cbuffer));
        if (rule == Grammar::RuleCompound) error.expected.set(size_t(TokenKind::If));
        return error;
    }

    void findSurroundings(const Context* context, SyntaxError& error) const {
        using Within = SyntaxError::Within;
        if (context->getRuleIndex() == Grammar::RulePostfix && error.expects(TokenKind::Identifier)) {
            error.within = Within::MemberName;
        } else if (context->getRuleIndex() == Grammar::RuleFunction && error.expects(TokenKind::RightParen)) {
            error.within = Within::Parameters;
        }
        for (; context->parent && !canBeBroken(context->getRuleIndex());
             context = static_cast<const Context*>(context->parent)) {
            const Within within = classifyRule(context->getRuleIndex());
            if (error.within == Within::Other || within == Within::ShaderHeader) error.within = within;
        }
        error.start = size_t(&ours(context->start) - tokens_.data());
    }

    const Tokens& tokens_;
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
        Grammar::loadStateMachine();
        return ParserATNSimulator::adaptivePredict(input, decision, context);
    }
};

class BoundedParser final : public Grammar {
public:
    BoundedParser(TokenStream& stream, const Tokens& tokens, Reporter& reporter)
        : Grammar(&stream), reporter_(reporter) {
        setBuildParseTree(false);
        setErrorHandler(std::make_shared<ErrorStrategy>(tokens));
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

void runGrammar(Tokens& tokens, Reporter& reporter, Parse& result) {
    bool hasSurplusBrace = false;
    for (size_t repairs = 0; repairs <= kMaxRepairs && repairs * tokens.size() <= kMaxReparsedTokens; ++repairs) {
        try {
            TokenStream stream(tokens);
            BoundedParser parser(stream, tokens, reporter);
            result.file = TreeBuilder(result, reporter).file(*parser.file());
            // A surplus '}' ends a body early, and leaves what follows in the wrong scope.
            result.isCheckable = !hasSurplusBrace && !reporter.isFull();
            return;
        } catch (const SyntaxError& error) {
            if (!reporter.hasErrors() || !followsRepair(error, tokens)) report(error, tokens, reporter);
            hasSurplusBrace |=
                error.within == SyntaxError::Within::File && tokens[error.found].is(TokenKind::RightBrace);
            repair(error, tokens);
        }
    }
    throw ParseAborted();
}

}  // namespace spvmix::frontend
