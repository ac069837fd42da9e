// Any bytes as a file that includes itself under any name, and the variant comments in it.
#include "frontend/preprocess/preprocessor.h"

#include <algorithm>

#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"
#include "tools/variants/plan.h"

namespace spvmix::fuzz {
namespace {

bool runPreprocessor(std::string_view input) {
    using namespace frontend;
    const Result<SourcePtr> file = decodeSource("Fuzz.sdsl", input);
    if (!isAccepted(file)) return false;

    const std::vector<Macro> outside = {{"A", "1"}, {"EMPTY", ""}, {"TWICE(x)", "x x"}, {"BROKEN(", "\""}};
    const IncludeResolver resolve = [&](std::string_view name, const SourceFile&) {
        return name.ends_with(".h") ? file : Result<SourcePtr>();
    };
    std::vector<SourcePtr> sources = {*file};
    Diagnostics diagnostics;
    Reporter reporter(sources, diagnostics);
    Arena arena;
    MacroTable macros(outside, arena, reporter);
    Tokens tokens;
    try {
        preprocess(sources, macros, resolve, arena, reporter, tokens);
    } catch (const ParseAborted&) {
        promise(reporter.hasErrors(), "giving up comes with an error");
    }
    const size_t lines = std::count((*file)->text.begin(), (*file)->text.end(), '\n') + 1;
    const auto isSound = [&](const Token& token) {
        return !token.text.empty() && token.location.file < sources.size() && token.location.line <= lines;
    };
    promise(std::all_of(tokens.begin(), tokens.end(), isSound), "a token has a text and a place in a file");
    promise(macros.use().holdsFor(outside), "the result can be reused under the same macros");

    tools::BuildTarget subject;
    tools::readVariantComments("Fuzz.sdsl", (*file)->text, subject, diagnostics);
    checkDiagnostics(diagnostics);
    return !hasErrors(diagnostics);
}

Inputs preprocessorSeeds() {
    return textsWith({"#if", "#define", "#include \"", "#pragma", "#line", "// $"});
}

}  // namespace

const Target kPreprocessor = {"preprocessor", runPreprocessor, preprocessorSeeds, mutateText};

}  // namespace spvmix::fuzz
