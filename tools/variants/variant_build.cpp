// A build from start to end: plan, reuse, compile, write.
#include <fmt/core.h>
#include <spvmix/source_paths.h>

#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/os/files.h"
#include "tools/codes.h"
#include "tools/variants/compile_tasks.h"
#include "tools/variants/depfile.h"
#include "tools/variants/run_build.h"

namespace spvmix {
namespace {

using namespace tools;
namespace fs = std::filesystem;

class Build {
public:
    Build(const BuildOptions& options, frontend::DiskSnapshot disk, BuildResult& result)
        : options_(options), result_(result), disk_(std::move(disk)) {
        if (!options.output.empty()) output_.emplace(pathText(options.output));
        if (!options.depfile.empty()) depfile_.emplace(pathText(options.depfile));
    }

    void run() {
        if (options_.shardIndex >= options_.shardCount) {
            fail(codes::kBadShard, fmt::format("there is no shard {} of {}; they count from 0", options_.shardIndex,
                                               options_.shardCount));
            return;
        }
        plan_ = makePlan(options_, disk_, result_.diagnostics);
        listInputs();
        if (hasErrors(result_.diagnostics) || !checkOutputs()) return;

        const Pack* previous = options_.previous ? options_.previous : openOutput();
        Reuse reuse(options_.force ? nullptr : previous);
        const std::vector<Task> stale = findStale(reuse);
        PackWriter writer(nameOf(options_.target.target));
        const Diagnostics diagnostics = compileTasks(options_, plan_, settings_, stale, disk_, writer);
        result_.diagnostics.insert(result_.diagnostics.end(), diagnostics.begin(), diagnostics.end());
        result_.compiledCount = stale.size();
        listInputs();
        if (hasErrors(result_.diagnostics) || !checkOutputs()) return;

        const bool isInPlace = !output_ || !options_.previous;
        if (stale.empty() && isInPlace && reuse.adoptedAll(plan_) &&
            previous->target() == nameOf(options_.target.target)) {
            if (writeFiles(nullptr)) result_.pack = *previous;
            return;
        }
        reuse.copyAdopted(plan_, writer);
        for (const auto& [surface, json] : plan_.descriptions) writer.addDescription(surface, json);
        finish(writer, previous);
    }

private:
    bool fail(std::string_view code, std::string message, const fs::path& file = {}) {
        result_.diagnostics.push_back(makeError(code, std::move(message), {pathText(file)}));
        return false;
    }

    template <class T>
    std::optional<T> take(Result<T> outcome) {
        appendNew(result_.diagnostics, outcome.diagnostics);
        return std::move(outcome.value);
    }

    /// A damaged pack is simply built again. The pack is read, not mapped, as a server keeps it for long and anyone may
    /// write into the file meanwhile.
    const Pack* openOutput() {
        std::string bytes;
        if (output_ && isFile(pathText(options_.output)) && !readFile(pathText(options_.output), SIZE_MAX - 1, bytes)) {
            onDisk_ = Pack::fromBytes(std::move(bytes), pathText(options_.output)).value;
        }
        return onDisk_ ? &*onDisk_ : nullptr;
    }

    /// A shard takes one run of each subject's variants, which keeps groups together. The runs rotate from subject to
    /// subject, so that those with few variants are spread too.
    std::vector<Task> findStale(Reuse& reuse) {
        std::vector<Task> stale;
        frontend::BatchLibrary library(options_.library, disk_);
        for (uint32_t index = 0; index < plan_.subjects.size(); ++index) {
            const BuildTarget& subject = plan_.subjects[index];
            const frontend::InputSources sources = library.open(subject.input());
            settings_.push_back(hashSettings(options_, subject, sources.hashFile()));
            const uint64_t run = (uint64_t{options_.shardIndex} + index) % options_.shardCount;
            const auto startOf = [&](uint64_t which) {
                return static_cast<uint32_t>(subject.variantCount() * which / options_.shardCount);
            };
            for (uint32_t number = startOf(run); number < startOf(run + 1); ++number) {
                ++result_.variantCount;
                if (!reuse.adopt({subject, number}, {index, number}, settings_.back(), sources))
                    stale.push_back({index, number});
            }
        }
        return stale;
    }

    void listInputs() {
        result_.files = toPaths(disk_.files());
        std::vector<std::string> asked = disk_.folders();
        asked.insert(asked.end(), plan_.folders.begin(), plan_.folders.end());
        std::set<fs::path> folders;
        for (const std::string& name : asked) {
            // One that does not exist yet will appear in its nearest parent that does.
            std::string folder(folderOf(normalPath(joinPath(name, ""))));
            while (folder != rootOf(folder) && !isFolder(folder)) folder.resize(folderOf(folder).size());
            folders.insert(toPath(folder.empty() ? "." : folder));
        }
        result_.folders.assign(folders.begin(), folders.end());
    }

    bool checkOutput(const Replacement& output, const fs::path& given) {
        const std::string& target = output.target();
        if (isFolder(target)) return cannotWrite(given, std::make_error_code(std::errc::is_a_directory));
        if (!isDevice(target) && !isFolder(joinPath(folderOf(target), ".")))
            return cannotWrite(given, std::make_error_code(std::errc::no_such_file_or_directory));
        if (!isFile(target)) return true;
        const auto isTarget = [&](const fs::path& file) { return isSameFile(pathText(file), target); };
        if (isSourcePath(target) || isHlslPath(target) ||
            std::any_of(result_.files.begin(), result_.files.end(), isTarget))
            return fail(codes::kOutputIsInput, "the output would replace an input", given);
        return true;
    }

    bool checkOutputs() {
        if (output_ && depfile_ && output_->target() == depfile_->target())
            return fail(codes::kOutputIsInput, "two outputs share a file", options_.depfile);
        return (!output_ || checkOutput(*output_, options_.output)) &&
               (!depfile_ || checkOutput(*depfile_, options_.depfile));
    }

    bool cannotWrite(const fs::path& file, const std::error_code& error) {
        return fail(codes::kCannotWrite, "cannot write the output: " + error.message(), file);
    }

    /// The pack comes last, so that any failure leaves it as it was. `pack` is null if it is up to date.
    bool writeFiles(const std::string* pack) {
        const auto succeeds = [&](const fs::path& file, const std::error_code& error) {
            return !error || cannotWrite(file, error);
        };
        const bool writesPack = pack && output_;
        if (writesPack && !succeeds(options_.output, output_->write(*pack))) return false;
        if (depfile_) {
            const std::optional<std::string> rule = take(prepareDepfile(options_, result_));
            if (!rule || !succeeds(options_.depfile, depfile_->write(*rule)) ||
                !succeeds(options_.depfile, depfile_->commit()))
                return false;
        }
        return !writesPack || succeeds(options_.output, output_->commit());
    }

    void finish(PackWriter& writer, const Pack* previous) {
        std::optional<std::string> bytes = take(writer.finish());
        if (!bytes || !writeFiles(&*bytes)) return;
        result_.pack = take(Pack::fromBytes(std::move(*bytes), pathText(options_.output)));
        if (result_.pack) result_.changes = comparePacks(previous, *result_.pack);
    }

    const BuildOptions& options_;
    BuildResult& result_;
    frontend::DiskSnapshot disk_;  // Each file is read once, so an edit midway cannot mix two versions.
    std::optional<Replacement> output_;
    std::optional<Replacement> depfile_;
    std::optional<Pack> onDisk_;
    Plan plan_;
    std::vector<ir::Hash> settings_;
};

}  // namespace

BuildResult tools::runBuild(const BuildOptions& options, const frontend::DiskSnapshot& disk) {
    BuildResult result;
    guard(result.diagnostics, [&] { Build(options, disk, result).run(); });
    return result;
}

BuildResult buildVariants(const BuildOptions& options) {
    BuildResult result;
    guard(result.diagnostics, [&] { result = runBuild(options, frontend::DiskSnapshot(options.library)); });
    return result;
}

}  // namespace spvmix
