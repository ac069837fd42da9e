#include "tools/watch/watch_plan.h"
#include "support/os/files.h"

#include <deque>

namespace spvmix::tools {

void addToPlan(const std::filesystem::path& path, WatchPlan& plan) {
    namespace fs = std::filesystem;
    constexpr int kMaxLinks = 40;  // Where Linux gives up too.

    // Windows reports each name as the disk has it, so there the way is that of the real path.
    const std::string absolute = kIsWindows ? realPath(pathText(path)) : absolutePath(pathText(path));
    if (absolute.empty()) return;
    const std::string_view root = rootOf(absolute);
    const fs::path way = toPath(absolute.substr(root.size()));
    std::deque<fs::path> names(way.begin(), way.end());
    fs::path folder = toPath(root);
    std::error_code error;
    for (int links = 0; !names.empty() && links <= kMaxLinks;) {
        const fs::path name = std::move(names.front());
        names.pop_front();
        if (name.empty() || name == ".") continue;
        if (name == ".." || name.has_root_path()) {
            folder = name == ".." ? folder.parent_path() : folder / name;
            continue;
        }
        plan[folder].names.insert(name);
        fs::path next = folder / name;
        // What is in the plan is known to be a folder, which saves asking again for each path below it.
        const fs::file_type type =
            plan.contains(next) ? fs::file_type::directory : fs::symlink_status(next, error).type();
        if (type == fs::file_type::directory) {
            folder = std::move(next);
        } else if (type == fs::file_type::symlink) {
            const fs::path target = fs::read_symlink(next, error);
            names.insert(names.begin(), target.begin(), target.end());
            ++links;
        } else {
            break;
        }
    }
    plan[folder].isEverything = true;
}

}  // namespace spvmix::tools
