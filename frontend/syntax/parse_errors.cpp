#include "frontend/syntax/parse.h"

#include <algorithm>

#include "support/errors.h"

namespace spvmix::frontend {

Diagnostics withSyntaxErrors(const Parse& parse, Diagnostics found) {
    std::erase_if(found, [&](const Diagnostic& diagnostic) {
        const SourceLocation& place = diagnostic.location;
        return std::any_of(parse.errorNodes.begin(), parse.errorNodes.end(), [&](ir::Location node) {
            return node.line == place.line && node.column == place.column &&
                   parse.sources[node.file]->path == place.file;
        });
    });
    Diagnostics all = parse.diagnostics;
    appendNew(all, found);
    return all;
}

}  // namespace spvmix::frontend
