// The language server.
#pragma once

#include <spvmix/composition.h>

#include <cstdio>
#include <string>
#include <vector>

namespace spvmix::tools {

struct LanguageServerOptions {
    /// Absolute. They are searched after those of the workspace or of a project.
    std::vector<std::string> searchFolders;
    /// They override a project's.
    std::vector<Composition::Macro> macros;
};

/// Speaks the Language Server Protocol on two binary streams, until the client says `exit` or closes the input.
/// Returns whether it had asked for a shutdown first.
bool serveLanguage(std::FILE* input, std::FILE* output, const LanguageServerOptions& options);

}  // namespace spvmix::tools
