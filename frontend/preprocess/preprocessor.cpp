#include "frontend/preprocess/preprocessor.h"

#include <spvmix/source_paths.h>

#include <algorithm>

#include "frontend/preprocess/block_scope.h"
#include "frontend/preprocess/condition.h"
#include "frontend/preprocess/effect_names.h"
#include "frontend/preprocess/expander.h"
#include "frontend/preprocess/lexer.h"
#include "frontend/preprocess/literal.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;
using namespace syntax_codes;

constexpr size_t kMaxIncludeDepth = 64;
constexpr size_t kMaxIncludes = 10000;
constexpr size_t kMaxIncludedBytes = 4 * kMaxFileBytes;

std::string spell(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (token.followsSpace && !text.empty()) text += ' ';
        text += token.text;
    }
    return text;
}

struct Conditional {
    ir::Location location;
    bool isActive = false;
    bool isSettled = false;  // No later branch can be taken.
    bool hasElse = false;
};

struct OpenFile {
    Lexer lexer;
    uint16_t index = 0;
    std::vector<Conditional> conditionals;
    // What `#line` set. It reaches `__LINE__` and `__FILE__` only: diagnostics point at the text itself.
    int64_t lineShift = 0;
    std::string quotedName;

    bool isActive() const { return conditionals.empty() || conditionals.back().isActive; }
};

/// Gives the tokens of active lines, and carries out the directives between them.
class Preprocessor final : public TokenSource {
public:
    Preprocessor(std::vector<SourcePtr>& sources, MacroTable& macros, const IncludeResolver& resolveInclude,
                 Arena& arena, Reporter& reporter, const HlslOptions& settings, std::vector<SkippedLines>* skipped)
        : sources_(sources),
          resolveInclude_(resolveInclude),
          reporter_(reporter),
          skipped_(skipped),
          context_{macros, arena, reporter, [this](const Token& name) { return builtIn(name); }},
          isPlainHlsl_(settings.likeDxc || isHlslPath(sources[0]->path)),
          packsRows_(settings.packsRows) {
        open(0);
    }

    void run(Tokens& output) {
        Expander expander(context_, this);
        for (Token token = expander.next(); !token.is(End); token = expander.next()) {
            if (output.size() == kMaxTokens) reporter_.tooManyTokens(token.location);
            if (token.isWord("_Pragma")) {
                pragmaOperator(token, expander);
                continue;
            }
            token.packsRows = packsRows_;
            output.push_back(token);
        }
    }

    Token read() override {
        while (true) {
            OpenFile& file = files_.back();
            Token token = file.lexer.next();
            if (token.kind == Hash && token.startsLine) {
                Tokens line = file.lexer.restOfLine();
                directiveTokens_ += line.size();
                if (directiveTokens_ > kMaxTokens) reporter_.tooManyTokens(token.location);
                directive(std::move(line));
            } else if (token.kind == End) {
                checkClosed(file);
                if (files_.size() == 1) return token;
                files_.pop_back();
            } else if (file.isActive()) {
                const bool isKeyword = blockScope_.take(token, context_.macros, readOnce_);
                token.isPainted = effectNames_.take(token) || isKeyword;
                return token;
            }
        }
    }

private:
    void open(uint16_t index) { files_.push_back({Lexer(sources_[index]->text, index, context_.arena), index}); }

    void checkClosed(const OpenFile& file) {
        if (auto comment = file.lexer.openComment())
            reporter_.fatal(kUnterminated, *comment, "the comment has no '*/'");
        if (file.conditionals.empty()) return;
        reporter_.fatal(kUnterminated, file.conditionals.back().location, "the conditional has no '#endif'");
    }

    void directive(Tokens line) {
        if (line.empty()) return;
        Token name = line.front();
        line.erase(line.begin());
        const bool wasActive = files_.back().isActive();
        if (name.text == "if" || name.text == "ifdef" || name.text == "ifndef") {
            bool isSkipped = !files_.back().isActive();
            bool isActive = !isSkipped && holds(name, line);
            files_.back().conditionals.push_back({name.location, isActive, isActive || isSkipped});
        } else if (name.text == "elif" || name.text == "else" || name.text == "endif") {
            continueConditional(name, line);
        } else if (files_.back().isActive()) {
            activeDirective(name, line);
        }
        if (wasActive) {
            firstSkippedLine_ = (line.empty() ? name : line.back()).location.line + 1;
        } else if (skipped_ && files_.back().isActive()) {
            skipped_->push_back({name.location.file, firstSkippedLine_, name.location.line});
        }
    }

    void activeDirective(const Token& name, const Tokens& line) {
        if (name.text == "define") {
            if (startsWithName(name, line)) context_.macros.define(line);
        } else if (name.text == "undef") {
            if (startsWithName(name, line)) context_.macros.undefine(line[0].text);
        } else if (name.text == "include") {
            include(name, line);
        } else if (name.text == "pragma") {
            pragma(spell(line));
        } else if (name.text == "line") {
            renumber(name, Expander::expandAll(context_, line, false));
        } else if (name.text == "error") {
            reporter_.error(kErrorDirective, name.location, "#error " + cutTo(spell(line), 500));
        } else if (name.text == "warning") {
            reporter_.warning(kWarningDirective, name.location, "#warning " + cutTo(spell(line), 500));
        } else if (name.text != "region" && name.text != "endregion") {  // C#'s, which editors fold on.
            reporter_.error(kInvalidDirective, name.location, "unknown directive " + inQuotes(name.text));
        }
    }

    bool startsWithName(const Token& directive, const Tokens& line) {
        if (!line.empty() && line[0].is(Identifier)) return true;
        reporter_.error(kInvalidDirective, directive.location,
                        "expected a macro name after " + inQuotes(directive.text));
        return false;
    }

    bool holds(const Token& directive, const Tokens& line) {
        if (!directive.text.ends_with("def")) {
            return evaluateCondition(Expander::expandAll(context_, line, true), !isPlainHlsl_, directive.location,
                                     reporter_);
        }
        if (!startsWithName(directive, line)) return false;
        return (context_.macros.find(line[0]) != nullptr || isBuiltInMacro(line[0].text)) ==
               (directive.text == "ifdef");
    }

    void continueConditional(const Token& name, const Tokens& line) {
        std::vector<Conditional>& conditionals = files_.back().conditionals;
        if (conditionals.empty()) {
            reporter_.error(kInvalidDirective, name.location, "'#" + std::string(name.text) + "' has no '#if'");
        } else if (name.text == "endif") {
            conditionals.pop_back();
        } else {
            Conditional& open = conditionals.back();
            if (open.hasElse) {
                reporter_.error(kInvalidDirective, name.location, "'#" + std::string(name.text) + "' follows '#else'");
            }
            open.hasElse = name.text == "else";
            open.isActive = !open.isSettled && (open.hasElse || holds(name, line));
            open.isSettled |= open.isActive;
        }
    }

    /// The name between the quotes or angle brackets, in which a backslash is no escape.
    std::string includedName(const Token& directive, Tokens line) {
        if (!line.empty() && line[0].is(Identifier)) line = Expander::expandAll(context_, line, false);
        std::string text = spell(line);
        size_t end = text.find(text[0] == '<' ? '>' : '"', 1);
        if ((text[0] != '"' && text[0] != '<') || end == std::string::npos) {
            reporter_.fatal(kInvalidDirective, directive.location, "expected a file name in quotes after '#include'");
        }
        return text.substr(1, end - 1);
    }

    void include(const Token& directive, const Tokens& line) {
        std::string name = includedName(directive, line);
        ir::Location location = line[0].location;
        Result<SourcePtr> found;
        if (resolveInclude_) found = resolveInclude_(name, *sources_[files_.back().index]);
        if (!found && found.diagnostics.empty()) {
            reporter_.fatal(kIncludeNotFound, location, "cannot find the included file '" + cutTo(name, 500) + '\'');
        }
        if (!found) reporter_.fatal(std::move(found.diagnostics), location, "it is included here");

        auto known = std::find_if(sources_.begin(), sources_.end(),
                                  [&](const SourcePtr& source) { return source->path == (*found)->path; });
        auto index = uint16_t(known - sources_.begin());
        if (known == sources_.end()) sources_.push_back(*found);
        // A build may reach one file by two paths, such as a relative and an absolute one.
        const auto isThisFile = [&](uint16_t other) {
            return other == index || (isPlainHlsl_ && sources_[other]->text == sources_[index]->text);
        };
        if (std::any_of(readOnce_.begin(), readOnce_.end(), isThisFile)) return;
        if (files_.size() > kMaxIncludeDepth) {
            reporter_.fatal(kIncludeLimit, location, "includes nest more than 64 deep; does a file include itself?");
        }
        includedBytes_ += sources_[index]->text.size();
        if (++includeCount_ > kMaxIncludes || includedBytes_ > kMaxIncludedBytes) {
            reporter_.fatal(kIncludeLimit, location, "the includes exceed the limit of 10000 files or 64 MiB");
        }
        open(index);
    }

    // Any other pragma is meant for another compiler.
    void pragma(const std::string& text) {
        if (text == "once") readOnce_.push_back(files_.back().index);
        if (text.starts_with("pack_matrix")) packsRows_ = text.find("row_major") != std::string::npos;
    }

    void pragmaOperator(const Token& name, Expander& expander) {
        const Token text = expander.next().is(LeftParen) ? expander.next() : Token();
        if (!text.is(String) || !expander.next().is(RightParen)) {
            reporter_.fatal(kInvalidDirective, name.location, "'_Pragma' takes one string in parentheses");
        }
        pragma(spell(lexAll(std::string(text.text.substr(1, text.text.size() - 2)), name.location, context_.arena)));
    }

    void renumber(const Token& directive, const Tokens& line) {
        std::optional<ir::ScannedNumber> number;
        if (!line.empty() && line[0].is(Integer)) number = readNumber(line[0]);
        if (!number || number->isFloat || number->integer > INT32_MAX) {
            reporter_.error(kInvalidDirective, directive.location, "expected a line number after '#line'");
            return;
        }
        files_.back().lineShift = int64_t(number->integer) - directive.location.line - 1;
        if (line.size() > 1 && line[1].is(String)) files_.back().quotedName = line[1].text;
    }

    std::string builtIn(const Token& name) {
        if (name.text == "__COUNTER__") return std::to_string(counter_++);
        const OpenFile& file = files_.back();
        if (name.text == "__LINE__") return std::to_string(name.location.line + file.lineShift);
        if (!file.quotedName.empty()) return file.quotedName;
        // Without its folder, so that the output does not depend on where the sources lie.
        const std::string& path = sources_[file.index]->path;
        return '"' + path.substr(path.find_last_of("/\\") + 1) + '"';
    }

    std::vector<SourcePtr>& sources_;
    const IncludeResolver& resolveInclude_;
    Reporter& reporter_;
    std::vector<SkippedLines>* skipped_;
    uint32_t firstSkippedLine_ = 0;
    ExpansionContext context_;
    EffectNames effectNames_;
    BlockScope blockScope_;
    std::vector<OpenFile> files_;
    std::vector<uint16_t> readOnce_;
    size_t directiveTokens_ = 0;
    size_t includeCount_ = 0;
    size_t includedBytes_ = 0;
    uint32_t counter_ = 0;
    bool isPlainHlsl_;
    bool packsRows_;
};

}  // namespace

void preprocess(std::vector<SourcePtr>& sources, MacroTable& macros, const IncludeResolver& resolveInclude,
                Arena& arena, Reporter& reporter, Tokens& output, const HlslOptions& settings,
                std::vector<SkippedLines>* skipped) {
    Preprocessor(sources, macros, resolveInclude, arena, reporter, settings, skipped).run(output);
}

}  // namespace spvmix::frontend
