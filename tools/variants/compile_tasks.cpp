// Variants are taken in batches of whole groups. A batch is surveyed, linked and checked, and then its build records
// are written: where a group's variants have to fit each other, each depends on what the others read.
#include "tools/variants/compile_tasks.h"

#include <spvmix/internal/target_json.h>
#include <spvmix/internal/translate_apart.h>

#include <deque>
#include <mutex>

#include "support/diagnostics.h"
#include "support/errors.h"
#include "support/parallel/parallel.h"
#include "tools/codes.h"
#include "tools/variants/diagnostic_merger.h"
#include "tools/variants/portable.h"
#include "tools/variants/variant_compiler.h"

namespace spvmix::tools {
namespace {

/// Enough to keep many cores busy between two waits.
constexpr size_t kBatchSize = 4096;

struct Group {
    Task base;
    StageInterfaceMatcher fit;
    Searches searches;                  // Of the variants that all others depend on.
    backend::SlotCounts vertexSlots{};  // The most that any vertex variant takes.
    bool hasFailed = false;
};

struct Job {
    Task task;
    bool isStored = true;    // Otherwise it is up to date or another shard's, and linked only for its group's sake.
    Group* group = nullptr;  // Only if the subject has sides.
    const std::string* buildRecord = nullptr;
};

struct StageCode {
    Stage stage = Stage::Vertex;
    std::string code;
    std::string reflection;
    std::string targetBindings;
};

std::string_view bytesOf(const std::vector<uint32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

/// `vertexSlots` holds those of the parts before this one, or of the whole group, and gains this part's.
void translatePart(const Variant& variant, const LinkedVariant::Part& part, TargetOptions options,
                   backend::SlotCounts& vertexSlots, std::vector<StageCode>& stages, Diagnostics& diagnostics) {
    const Reflection& reflection = part.program.reflection();
    const bool hasSides = variant.subject().hasSides();
    options.splitStages = (options.splitStages || hasSides) && reflection.entryPoints.size() > 1;
    const Result<std::vector<TargetCode>> modules = hasSides || variant.subject().isHlsl()
                                                        ? backend::translateApart(part.program, options, vertexSlots)
                                                        : translate(part.program, options);
    appendNew(diagnostics, modules.diagnostics);
    if (!modules) return;
    backend::reserveSlots(*modules, vertexSlots);
    for (const TargetCode& module : *modules) {
        for (const EntryPoint& entry : reflection.entryPoints) {
            if (!(module.stages & stagesOf(variant.side()) & maskOf(entry.stage))) continue;
            stages.push_back(
                {entry.stage, module.bytes,
                 hasSides ? encodeStageReflection(reflection, part.shared, entry.stage) : encodeReflection(reflection),
                 options.target == Target::Spirv ? "" : backend::bindingsToJson(options.target, {&module, 1})});
        }
    }
}

class Compilation {
public:
    Compilation(const BuildOptions& options, const Plan& plan, std::span<const ir::Hash> settings,
                frontend::DiskSnapshot disk, PackWriter& writer)
        : options_(options), plan_(plan), settings_(settings), disk_(std::move(disk)), writer_(writer) {}

    Diagnostics run(std::span<const Task> tasks) {
        total_ = tasks.size();
        reportProgress();
        while (!tasks.empty() && !isCancelled_) {
            while (!tasks.empty() && jobs_.size() < kBatchSize) tasks = tasks.subspan(addJobs(tasks));
            runBatch();
        }
        if (isCancelled_) return {makeError(codes::kCancelled, "the build was cancelled")};
        return merger_.finish(plan_);
    }

private:
    const BuildTarget& subjectOf(Task task) const { return plan_.subjects[task.subject]; }

    /// Takes the first task, with the others of its group. Returns how many it took.
    size_t addJobs(std::span<const Task> tasks) {
        const Task first = tasks.front();
        const BuildTarget& subject = subjectOf(first);
        if (!subject.hasSides()) {
            jobs_.push_back({first});
            return 1;
        }
        Group& group = groups_.emplace_back();
        group.base = {first.subject, first.variant - first.variant % subject.groupSize()};
        size_t taken = 0;
        for (uint32_t i = 0; i < subject.groupSize(); ++i) {
            const Task task{first.subject, group.base.variant + i};
            const bool isWanted =
                taken < tasks.size() && tasks[taken].subject == task.subject && tasks[taken].variant == task.variant;
            taken += isWanted ? 1 : 0;
            if (isWanted || isNeededByGroup(task)) jobs_.push_back({task, isWanted, &group});
        }
        return taken;
    }

    /// In plain HLSL it is enough to hold each fragment variant against the vertex variants.
    bool isNeededByGroup(Task task) const {
        const BuildTarget& subject = subjectOf(task);
        return !subject.isHlsl() || task.variant % subject.groupSize() < subject.vertexCount;
    }

    void runBatch() {
        forEachJob([&](Job& job, VariantCompiler& compiler) { survey(job, compiler); });
        for (Group& group : groups_) group.fit.settle(options_.setPerGroup, subjectOf(group.base).hostLayout.get());
        forEachJob([&](Job& job, VariantCompiler& compiler) { compile(job, compiler); });
        for (const Group& group : groups_) {
            if (group.hasFailed || isCancelled_) continue;
            if (const auto misfit = group.fit.findMisfit(subjectOf(group.base))) merger_.add(group.base, {*misfit});
        }
        for (const Job& job : jobs_)
            if (job.buildRecord && !merger_.hasErrors()) writeRecord(job);
        jobs_.clear();
        groups_.clear();
        buildRecords_.clear();
    }

    template <class Work>
    void forEachJob(const Work& work) {
        forEachInParallel(jobs_.size(), options_.library.threads, [&](size_t i) {
            if (isCancelled_) return;
            Diagnostics failure;
            guard(failure, [&] {
                std::unique_ptr<VariantCompiler> compiler = takeCompiler();
                work(jobs_[i], *compiler);
                const std::lock_guard lock(mutex_);
                idleCompilers_.push_back(std::move(compiler));
            });
            if (failure.empty()) return;
            const std::lock_guard lock(mutex_);
            merger_.add(jobs_[i].task, failure);
        });
    }

    std::unique_ptr<VariantCompiler> takeCompiler() {
        const std::lock_guard lock(mutex_);
        if (idleCompilers_.empty()) return std::make_unique<VariantCompiler>(options_, disk_);
        std::unique_ptr<VariantCompiler> compiler = std::move(idleCompilers_.back());
        idleCompilers_.pop_back();
        return compiler;
    }

    /// Errors are left for the second link to meet.
    void survey(const Job& job, VariantCompiler& compiler) {
        const BuildTarget& subject = subjectOf(job.task);
        if (!job.group) return;
        const Variant variant(subject, job.task.variant);
        const bool takesSlots =
            backend::sharesSlotsBetweenStages(options_.target.target) && variant.side() != Side::Fragment;
        if (subject.isHlsl() && !takesSlots) return;
        const LinkedVariant linked = compiler.link(variant, nullptr, false);
        if (linked.parts.empty()) return;
        // Which textures meet which samplers is known only after translation. The vertex stage is in the first part.
        Result<std::vector<TargetCode>> code;
        if (takesSlots) code = backend::translateApart(linked.parts.front().program, options_.target, {});

        const std::lock_guard lock(mutex_);
        if (code) backend::reserveSlots(*code, job.group->vertexSlots);
        if (!subject.isHlsl())
            job.group->fit.survey(job.task.variant, linked.parts.front().shared,
                                  linked.parts.front().program.reflection());
        reportProgress();
    }

    void compile(Job& job, VariantCompiler& compiler) {
        const BuildTarget& subject = subjectOf(job.task);
        const Variant variant(subject, job.task.variant);
        const StageInterfaceMatcher* fit = job.group && !subject.isHlsl() ? &job.group->fit : nullptr;
        const bool wantsFragments = subject.mixins || (job.isStored && subject.storesFragments && !subject.isHlsl());
        LinkedVariant linked = compiler.link(variant, fit, wantsFragments);

        // After a failure the rest are still compiled for their errors, but nothing is optimised in vain.
        std::vector<StageCode> stages;
        if (hasErrors(linked.diagnostics)) isDoomed_ = true;
        if (job.isStored && !isDoomed_) {
            backend::SlotCounts vertexSlots = job.group ? job.group->vertexSlots : backend::SlotCounts();
            for (const LinkedVariant::Part& part : linked.parts)
                translatePart(variant, part, options_.target, vertexSlots, stages, linked.diagnostics);
        }
        std::set<std::string> fragments;
        for (const FragmentFile& file : linked.fragments) fragments.insert(storeFragment(file));

        const std::lock_guard lock(mutex_);
        merger_.add(job.task, linked.diagnostics);
        if (job.group) noteInGroup(job, variant, linked);
        if (!job.isStored) return;
        BuildRecord buildRecord{.searches = {linked.searches.begin(), linked.searches.end()},
                                .fragments = {fragments.begin(), fragments.end()}};
        for (const StageCode& each : stages) {
            writer_.add({subject.name, each.stage, variant.keyFor(each.stage), each.code, each.reflection,
                         each.targetBindings});
            buildRecord.stages |= maskOf(each.stage);
        }
        if (!stages.empty() || subject.mixins) job.buildRecord = &*buildRecords_.insert(buildRecord.text()).first;
        ++done_;
        reportProgress();
    }

    void noteInGroup(const Job& job, const Variant& variant, const LinkedVariant& linked) {
        Group& group = *job.group;
        group.hasFailed |= linked.parts.empty();
        if (isNeededByGroup(job.task)) group.searches.insert(linked.searches.begin(), linked.searches.end());
        for (const LinkedVariant::Part& part : linked.parts)
            group.fit.note(job.task.variant, variant.side(), part.shared, part.program.reflection());
    }

    /// Returns its name in the pack.
    std::string storeFragment(const FragmentFile& file) {
        const ir::Hash hash = ir::hashBytes(bytesOf(file.words));
        {
            const std::lock_guard lock(mutex_);
            if (const auto found = fragmentNames_.find(hash); found != fragmentNames_.end()) return found->second;
        }
        const FragmentFile portable = withoutFolders(file);
        const std::lock_guard lock(mutex_);
        writer_.addFragment({portable.name, bytesOf(portable.words)});
        return fragmentNames_[hash] = portable.name;
    }

    void writeRecord(const Job& job) {
        const Variant variant(subjectOf(job.task), job.task.variant);
        BuildRecord buildRecord = BuildRecord::parse(*job.buildRecord).value();
        buildRecord.settings = hashSettings(settings_[job.task.subject], variant);
        if (job.group) {
            std::set<std::string_view> all(buildRecord.searches.begin(), buildRecord.searches.end());
            all.insert(job.group->searches.begin(), job.group->searches.end());
            buildRecord.searches.assign(all.begin(), all.end());
        }
        writer_.addRecord({recordNameOf(variant), buildRecord.text()});
    }

    void reportProgress() {
        if (options_.progress && !options_.progress(done_, total_)) isCancelled_ = true;
    }

    const BuildOptions& options_;
    const Plan& plan_;
    std::span<const ir::Hash> settings_;
    frontend::DiskSnapshot disk_;
    std::vector<Job> jobs_;
    std::atomic<bool> isCancelled_ = false;
    std::atomic<bool> isDoomed_ = false;

    std::mutex mutex_;  // Guards all below while jobs run.
    PackWriter& writer_;
    std::deque<Group> groups_;
    std::set<std::string> buildRecords_;
    std::unordered_map<ir::Hash, std::string> fragmentNames_;
    std::vector<std::unique_ptr<VariantCompiler>> idleCompilers_;
    DiagnosticMerger merger_;
    size_t done_ = 0;
    size_t total_ = 0;
};

}  // namespace

Diagnostics compileTasks(const BuildOptions& options, const Plan& plan, std::span<const ir::Hash> settings,
                         std::span<const Task> tasks, const frontend::DiskSnapshot& disk, PackWriter& writer) {
    return Compilation(options, plan, settings, disk, writer).run(tasks);
}

}  // namespace spvmix::tools
