// The code that the manual shows.
#pragma once

#include <sstream>

#include "tests/support/support.h"

namespace spvmix::test {

/// The text of each block in `language` of the page docs/`name`.
inline std::vector<std::string> codeBlocksOf(const std::string& name, const std::string& language) {
    std::istringstream page(readFile(SPVMIX_SOURCE_DIR "/docs/" + name));
    std::vector<std::string> blocks;
    bool isWanted = false;
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with("```")) {
            isWanted = line == "```" + language;
            if (isWanted) blocks.emplace_back();
        } else if (isWanted) {
            blocks.back() += line + "\n";
        }
    }
    return blocks;
}

}  // namespace spvmix::test
