#include "tools/variants/depfile.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/diagnostics.h"
#include "support/hash.h"
#include "support/os/files.h"
#include "tools/codes.h"

namespace spvmix::tools {
namespace {

namespace fs = std::filesystem;

bool isControlCharacter(char letter) {
    return static_cast<unsigned char>(letter) < ' ' || letter == '\x7F';
}

/// Whether make and Ninja both read `escaped(path)` as this path.
bool isListable(const fs::path& path) {
    const std::string text = pathText(path);
    // To make, a leading `~` is a home folder, and `a(b)` is a member of an archive.
    return !text.empty() && text.find_first_of("=;|%&'\"`*?[<>^\\") == std::string::npos && text.front() != '~' &&
           text.back() != ')' && text.back() != ':' && text.back() != ' ' &&
           std::none_of(text.begin(), text.end(), isControlCharacter);
}

std::string escaped(const fs::path& path) {
    std::string text;
    for (const char letter : pathText(path)) {
        if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

/// `path`, or else the way to it from the working folder. Empty if neither is listable.
fs::path listableSpelling(const fs::path& path) {
    if (isListable(path)) return path;
    std::error_code error;
    const fs::path relative = path.lexically_relative(fs::current_path(error));
    return isListable(relative) && isSameFile(pathText(relative), pathText(path)) ? relative : fs::path();
}

std::vector<fs::path> inputsOf(const BuildOptions& options, const BuildResult& result) {
    std::vector<fs::path> inputs = result.files;
    if (!options.projectFile.empty()) inputs.push_back(options.projectFile);
    // A folder's time changes when a file appears in it. That goes for the outputs too, so theirs are left out.
    for (const fs::path& folder : result.folders) {
        const auto holds = [&](const fs::path& file) {
            return isSameFile(pathText(folder), std::string(folderOf(absolutePath(pathText(file)))));
        };
        if (!holds(options.output) && !holds(options.depfile)) inputs.push_back(folder);
    }
    return inputs;
}

/// Symbolic links with plain names, each named by a hash of where it leads.
class InputLinks {
public:
    /// Searches for shaders skip a folder whose name starts with a dot.
    explicit InputLinks(const fs::path& depfile)
        : folder_(depfile.parent_path() / fmt::format(".inputs-{:08x}", shortHash(depfile.filename()))) {}

    fs::path add(const fs::path& input, std::error_code& error) {
        const fs::path target = fs::absolute(input, error);
        fs::path link = folder_ / fmt::format("{:016x}", ir::hashBytes(pathText(target)));
        used_.insert(link);
        if (!error) fs::create_directory(folder_, error);
        if (std::error_code ignored; !error && !fs::is_symlink(link, ignored)) fs::create_symlink(target, link, error);
        return link;
    }

    void removeUnused() const {
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
            if (entry.is_symlink(ignored) && !used_.contains(entry.path())) fs::remove(entry.path(), ignored);
        }
        if (used_.empty()) fs::remove(folder_, ignored);
    }

private:
    static uint32_t shortHash(const fs::path& name) { return static_cast<uint32_t>(ir::hashBytes(pathText(name))); }

    fs::path folder_;
    std::set<fs::path> used_;
};

/// The rule's target must be spelled as the build tool spells it, so no link can stand in for it.
Diagnostics checkTarget(const fs::path& output) {
    const std::string text = pathText(output);
    if (text.find(';') != std::string::npos || std::any_of(text.begin(), text.end(), isControlCharacter)) {
        return {makeError(codes::kDepfilePath, "a depfile cannot name an output that has ';' or a control character",
                          {text})};
    }
    const size_t at = text.find_first_of("=%");
    if (at == std::string::npos) return {};
    return {makeWarning(
        codes::kDepfilePath,
        fmt::format("Ninja can use the depfile, but make cannot, as the output's path has '{}'", text[at]), {text})};
}

}  // namespace

Result<std::string> prepareDepfile(const BuildOptions& options, const BuildResult& result) {
    Diagnostics diagnostics = checkTarget(options.output);
    if (hasErrors(diagnostics)) return {.diagnostics = std::move(diagnostics)};

    InputLinks links(options.depfile);
    std::string rule = escaped(options.output) + ":";
    std::string emptyRules;  // Without these, make would stop when an input has been deleted.
    for (const fs::path& input : inputsOf(options, result)) {
        std::error_code error;
        fs::path listed = listableSpelling(input);
        if (listed.empty()) listed = listableSpelling(links.add(input, error));
        if (error || listed.empty()) {
            const std::string obstacle = error ? error.message() : "the depfile's folder has such a character too";
            return {.diagnostics = {makeError(
                        codes::kDepfilePath,
                        "this path has a character that make or Ninja would misread, and no link beside the depfile "
                        "can stand in for it: " +
                            obstacle,
                        {pathText(input)})}};
        }
        rule += " \\\n  " + escaped(listed);
        emptyRules += "\n" + escaped(listed) + ":\n";
    }
    links.removeUnused();
    return {rule + "\n" + emptyRules, std::move(diagnostics)};
}

}  // namespace spvmix::tools
