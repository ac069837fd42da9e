// Our own times: warm, cold and after an edit.
#include <fmt/core.h>
#include <spvmix/time_trace.h>

#include <fstream>

#include "tests/benchmarks/subject.h"

namespace spvmix::bench {

namespace {

/// A source file, and where a statement can go at the start of its last method.
struct EditableFile {
    std::string name;
    std::string text;
    size_t place = 0;

    std::string edited(uint64_t version) const {
        return fmt::format("{} float benchmarkEdit = {};{}", text.substr(0, place), version, text.substr(place));
    }
};

// A brace that follows a parenthesis opens the body of a method, or of a statement in one.
size_t findBody(const std::string& text) {
    for (size_t brace = text.rfind('{'); brace != std::string::npos && brace > 0; brace = text.rfind('{', brace - 1))
        if (text[text.find_last_not_of(" \t\r\n", brace - 1)] == ')') return brace + 1;
    return 0;
}

// Those whose edit really recompiles something: the place found may lie in a comment or an inactive branch.
std::vector<EditableFile> findEditable(ShaderLibrary& library, const ShaderMixer& mixer,
                                       const Composition& composition) {
    std::vector<EditableFile> files;
    for (const std::filesystem::path& path : library.filesRead()) {
        std::ifstream stream(path, std::ios::binary);
        EditableFile file{path.filename().string(), {std::istreambuf_iterator<char>(stream), {}}};
        file.place = path.extension() == ".sdsl" ? findBody(file.text) : 0;
        if (!file.place) continue;
        const auto compilesFor = [&](uint64_t version) {
            const size_t before = library.statistics().compiles;
            library.setSource(file.name, file.edited(version));
            return mixer.link(composition) && library.statistics().compiles > before;
        };
        if (compilesFor(0) && compilesFor(1)) {
            files.push_back(std::move(file));
        } else {
            library.removeSource(file.name);
        }
    }
    return files;
}

}  // namespace

void timeLink(benchmark::State& state, const Subject* subject) {
    const size_t before = allocationCount();
    while (state.KeepRunning()) benchmark::DoNotOptimize(subject->mixer.link(subject->composition));
    const auto allocations = static_cast<double>(allocationCount() - before);
    state.counters["allocations"] = {allocations, benchmark::Counter::kAvgIterations};
    state.counters["links"] = {static_cast<double>(state.iterations()), benchmark::Counter::kIsRate};
}

void timeFirstLink(benchmark::State& state, const Subject* subject) {
    std::map<std::string, double> phases;
    while (state.KeepRunning()) {
        TimeTrace trace;
        LibraryOptions options = subject->options;
        options.trace = &trace;
        const auto start = TimeTrace::Clock::now();
        ShaderLibrary library(options);
        const Result<Composition> composition = library.load(subject->path.string());
        if (!composition || !ShaderMixer(library).link(*composition)) state.SkipWithError("it no longer links");
        state.SetIterationTime(std::chrono::duration<double>(TimeTrace::Clock::now() - start).count());
        for (const auto& [phase, milliseconds] : trace.millisecondsByPhase()) phases[phase] += milliseconds;
    }
    std::string label = "ms, over all threads:";
    for (const auto& [phase, total] : phases)
        label += fmt::format(" {} {:.2f};", phase, total / static_cast<double>(state.iterations()));
    state.SetLabel(label);
}

// The mean over the material's files, each edited in turn.
void timeEdit(benchmark::State& state, const Subject* subject) {
    ShaderLibrary library(subject->options);
    const ShaderMixer mixer(library);
    (void)mixer.link(subject->composition);
    const std::vector<EditableFile> files = findEditable(library, mixer, subject->composition);
    if (files.empty() || !mixer.link(subject->composition)) return state.SkipWithError("no method body to edit");

    const size_t compilesBefore = library.statistics().compiles;
    for (uint64_t version = 2; state.KeepRunning(); ++version) {
        const EditableFile& file = files[version % files.size()];
        library.setSource(file.name, file.edited(version));
        if (!mixer.link(subject->composition)) state.SkipWithError("the edit does not link");
    }
    state.counters["files"] = static_cast<double>(files.size());
    state.counters["compiles"] = {static_cast<double>(library.statistics().compiles - compilesBefore),
                                  benchmark::Counter::kAvgIterations};
}

}  // namespace spvmix::bench
