#include "tools/watch/watch_plan.h"

#include <deque>

namespace spvmix::tools {

void addToPlan(const std::filesystem::path& path, WatchPlan& plan) {
    namespace fs = std::filesystem;
    constexpr int kMaxLinks = 40;  // Where Linux gives up too.

    std::error_code error;
    const fs::path absolute = fs::absolute(path.empty() ? "." : path, error);
    if (error) return;
    std::deque<fs::path> names(absolute.begin(), absolute.end());
    fs::path folder;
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
