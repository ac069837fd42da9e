#include "frontend/preprocess/expander.h"

#include "frontend/preprocess/lexer.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

// Work is counted in tokens copied, and in bytes for the text that `#` and `##` make.
constexpr size_t kMaxWork = size_t(1) << 20;
constexpr int kMaxArgumentNesting = 256;

}  // namespace

bool isBuiltInMacro(std::string_view name) {
    return name == "__LINE__" || name == "__FILE__" || name == "__COUNTER__";
}

Tokens Expander::expandAll(ExpansionContext& context, const Tokens& tokens, bool isCondition) {
    Expander expander(context);
    expander.isCondition_ = isCondition;
    expander.pending_.assign(tokens.rbegin(), tokens.rend());
    Tokens result;
    for (Token token = expander.next(); !token.is(End); token = expander.next()) result.push_back(token);
    return result;
}

Token Expander::next() {
    while (true) {
        Token token = read();
        if (!token.is(Identifier) || token.isPainted) return token;
        if (isCondition_ && token.text == "defined") return readDefined(token);
        MacroDefinition* macro = context_.macros.find(token);
        if (!macro) {
            if (token.text[0] != '_' || !isBuiltInMacro(token.text)) return token;
            return lexAll(context_.builtIn(token), token.location, context_.arena).front();
        }
        token.isPainted = macro->isExpanding;
        if (token.isPainted || !expand(token, *macro)) return token;
    }
}

Token Expander::read() {
    while (!expansions_.empty() && pending_.size() <= expansions_.back().floor) {
        expansions_.back().macro->isExpanding = false;
        expansions_.pop_back();
    }
    if (pending_.empty()) return source_ ? source_->read() : Token();
    Token token = pending_.back();
    pending_.pop_back();
    return token;
}

// False if the name of a macro that takes arguments stands alone.
bool Expander::expand(const Token& name, MacroDefinition& macro) {
    std::optional<std::vector<Tokens>> arguments = std::vector<Tokens>();
    if (macro.takesArguments) {
        Token following = read();
        if (!following.is(LeftParen)) {
            pending_.push_back(following);
            return false;
        }
        arguments = readArguments(name, macro);
        if (!arguments) return true;
    }
    Tokens replacement = substitute(name, macro, *arguments);
    if (!replacement.empty()) replacement.front().followsSpace = name.followsSpace;
    macro.isExpanding = true;
    expansions_.push_back({&macro, pending_.size()});
    pending_.insert(pending_.end(), replacement.rbegin(), replacement.rend());
    return true;
}

std::optional<std::vector<Tokens>> Expander::readArguments(const Token& name, const MacroDefinition& macro) {
    size_t wanted = macro.parameters.size();
    std::vector<Tokens> arguments(1);
    int depth = 0;
    for (Token token = read(); depth > 0 || !token.is(RightParen); token = read()) {
        if (token.is(End)) {
            context_.reporter.fatal(syntax_codes::kMacroArguments, name.location,
                                    "the arguments of macro " + inQuotes(name.text) + " have no closing ')'");
        }
        spend(1, name);
        depth += token.is(LeftParen) ? 1 : token.is(RightParen) ? -1 : 0;
        if (depth == 0 && token.is(Comma) && !(macro.isVariadic && arguments.size() == wanted)) {
            arguments.emplace_back();
            continue;
        }
        // The expansion that this name came from may be over by the time the argument is rescanned.
        if (token.is(Identifier) && !expansions_.empty()) {
            const MacroDefinition* named = context_.macros.find(token);
            if (named && named->isExpanding) token.isPainted = true;
        }
        arguments.back().push_back(token);
    }
    if (wanted == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (macro.isVariadic && arguments.size() + 1 == wanted) arguments.emplace_back();
    if (arguments.size() == wanted) return arguments;
    context_.reporter.error(syntax_codes::kMacroArguments, name.location,
                            "macro " + inQuotes(name.text) + " takes " + std::to_string(wanted) +
                                (wanted == 1 ? " argument" : " arguments") + ", not " +
                                std::to_string(arguments.size()));
    if (macro.location.line != 0) context_.reporter.note(macro.location, "it is defined here");
    return std::nullopt;
}

Tokens Expander::substitute(const Token& name, const MacroDefinition& macro, const std::vector<Tokens>& arguments) {
    if (++context_.depth > kMaxArgumentNesting) {
        context_.reporter.fatal(syntax_codes::kMacroLimit, name.location, "macro arguments nest more than 256 deep");
    }
    const Tokens& body = macro.body;
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens result;
    bool hasLeftSide = false;  // Whether a `##` here would have a token to its left; an empty argument gives none.
    for (size_t i = 0; i < body.size(); ++i) {
        bool followsPaste = body[i].is(Paste);
        if (followsPaste) ++i;
        Token own = body[i];
        own.location = name.location;
        std::span<const Token> part(&own, 1);
        int parameter = macro.parameterAt[i];
        if (own.is(Hash) && macro.takesArguments) {
            own = stringify(arguments[macro.parameterAt[++i]], name);
        } else if (parameter >= 0 && (followsPaste || (i + 1 < body.size() && body[i + 1].is(Paste)))) {
            part = arguments[parameter];
        } else if (parameter >= 0) {
            std::optional<Tokens>& argument = expanded[parameter];
            if (!argument) argument = expandAll(context_, arguments[parameter], isCondition_);
            part = *argument;
        }
        spend(part.size() + 1, name);
        bool joins = followsPaste && hasLeftSide;
        hasLeftSide = joins || !part.empty();
        if (joins && result.back().is(Comma) && macro.isVariadic && size_t(parameter) + 1 == arguments.size()) {
            // `, ## __VA_ARGS__` drops the comma when there are no such arguments.
            if (part.empty()) result.pop_back();
            hasLeftSide = !part.empty();
            joins = false;
        }
        if (part.empty()) continue;
        if (joins) {
            paste(result, part.front(), name);
        } else {
            result.push_back(part.front());
            result.back().followsSpace = body[i].followsSpace;
        }
        result.insert(result.end(), part.begin() + 1, part.end());
    }
    --context_.depth;
    return result;
}

// Text that makes no single token, as in `a.##b`, stays several: Direct3D's compilers allow that.
void Expander::paste(Tokens& result, const Token& right, const Token& name) {
    Token left = result.back();
    spend(left.text.size() + right.text.size(), name);
    Tokens joined = lexAll(std::string(left.text).append(right.text), name.location, context_.arena);
    if (joined.empty()) joined = {left, right};
    joined.front().followsSpace = left.followsSpace;
    result.pop_back();
    result.insert(result.end(), joined.begin(), joined.end());
}

Token Expander::stringify(const Tokens& argument, const Token& name) {
    std::string text = "\"";
    for (const Token& token : argument) {
        spend(token.text.size(), name);
        if (token.followsSpace && &token != argument.data()) text += ' ';
        for (char c : token.text) {
            if (c == '"' || c == '\\') text += '\\';
            text += c;
        }
    }
    return {context_.arena.copy(text + '"'), name.location, String};
}

Token Expander::readDefined(const Token& keyword) {
    Token name = read();
    bool isParenthesised = name.is(LeftParen);
    if (isParenthesised) name = read();
    if (!name.is(Identifier) || (isParenthesised && !read().is(RightParen))) {
        context_.reporter.fatal(syntax_codes::kInvalidCondition, keyword.location, "'defined' takes one macro name");
    }
    return {context_.macros.find(name) || isBuiltInMacro(name.text) ? "1" : "0", keyword.location, Integer};
}

void Expander::spend(size_t work, const Token& name) {
    context_.work += work;
    if (context_.work <= kMaxWork) return;
    context_.reporter.fatal(syntax_codes::kMacroLimit, name.location,
                            "the file's macros expand to more than the limit of a million tokens");
}

}  // namespace spvmix::frontend
