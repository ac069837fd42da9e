// SkSL runtime shaders. The file `Name.sksl` is the shader `Name : SkslProgram`, whose `Shade` calls the file's `main`.
//
// The dialect shares the lexer, the grammar and the three-address code with SDSL, and has its own keywords and its own
// rules of types. Every program has the same interface, so the file's declarations are read only when it is lowered.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/sema/sema.h"
#include "frontend/source/reporter.h"
#include "ir/tac/tac.h"

namespace spvmix::frontend::sksl {

/// The attribute that `layout(color)` becomes. No source can spell its name.
inline constexpr std::string_view kColourLayout = "layout(color)";

/// The grammar's tokens for `source`, the last an End. May throw Abandoned.
Tokens readTokens(const SourceFile& source, Arena& arena, Reporter& reporter);

/// Fills `parse.file` from its one source: the declarations as they are written, and the shader. May throw Abandoned.
void parseProgram(Parse& parse, Reporter& reporter);

/// Checks and lowers the shader that `parseProgram` made.
Result<ir::tac::Module> lowerProgram(const Interface& interface, Resolver& resolver, bool namesLocals);

}  // namespace spvmix::frontend::sksl
