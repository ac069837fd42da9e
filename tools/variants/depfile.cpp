#include "tools/variants/depfile.h"

namespace spvmix::tools {
namespace {

namespace fs = std::filesystem;

std::string escaped(const fs::path& path) {
    std::string text;
    for (const char letter : path.generic_string()) {
        if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

}  // namespace

std::string toDepfile(const BuildOptions& options, const BuildResult& result) {
    std::vector<fs::path> inputs = result.files;
    // A folder's time changes when a file appears in it. That goes for the outputs too, so theirs are left out.
    for (const fs::path& folder : result.folders) {
        std::error_code ignored;
        const auto holds = [&](const fs::path& file) {
            return fs::equivalent(folder, fs::absolute(file, ignored).parent_path(), ignored);
        };
        if (!holds(options.output) && !holds(options.depfile)) inputs.push_back(folder);
    }
    std::string text = escaped(options.output) + ":";
    for (const fs::path& input : inputs) text += " \\\n  " + escaped(input);
    text += "\n";
    // Without these, make would stop when an input has been deleted.
    for (const fs::path& input : inputs) text += "\n" + escaped(input) + ":\n";
    return text;
}

}  // namespace spvmix::tools
