// spvmix_benchmark [COMPOSITION | FOLDER]... [-I DIR]... [--benchmark_filter=REGEX ...]
// With no composition it measures the sample materials.
#include <algorithm>
#include <cstdio>
#include <deque>

#include "tests/benchmarks/subject.h"

namespace {

using namespace spvmix;
using namespace spvmix::bench;
namespace fs = std::filesystem;

void addCompositions(const fs::path& path, std::vector<fs::path>& files) {
    if (!fs::is_directory(path)) return files.push_back(path);
    const auto first = static_cast<ptrdiff_t>(files.size());
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
        if (entry.path().extension() == ".json" && !entry.path().stem().has_extension()) files.push_back(entry.path());
    std::sort(files.begin() + first, files.end());
}

bool warmUp(Subject& subject) {
    Result<Composition> composition = subject.library.load(subject.path.string());
    Result<Program> program =
        composition ? subject.mixer.link(*composition) : Result<Program>{{}, composition.diagnostics};
    std::fputs(toText(program.diagnostics).c_str(), stderr);
    if (!program) return false;
    subject.composition = std::move(*composition);
    subject.program = std::move(program.value);
    return true;
}

void registerBenchmarks(const Subject& subject) {
    const auto add = [&](const std::string& name, auto function, benchmark::TimeUnit unit = benchmark::kMicrosecond) {
        const std::string title = subject.path.stem().string() + "/" + name;
        return benchmark::RegisterBenchmark(title.c_str(), function, &subject)->Unit(unit);
    };
    add("link", timeLink)->UseRealTime()->Threads(1)->Threads(2);
    add("memcpy", timeMemcpy);
    add("glslang", timeGlslang);
    add("spirv-link", timeSpirvLink);
    add("edit_and_link", timeEdit)->UseRealTime();
    add("first_link", timeFirstLink, benchmark::kMillisecond)->UseManualTime();
}

}  // namespace

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    LibraryOptions options;
    std::vector<fs::path> files;
    for (int i = 1; i < count; ++i) {
        const std::string_view word = arguments[i];
        if (word == "-I" && i + 1 < count) {
            options.searchPaths.emplace_back(arguments[++i]);
        } else if (word.starts_with('-')) {
            std::fputs("usage: spvmix_benchmark [COMPOSITION | FOLDER]... [-I DIR]... [--benchmark_filter=REGEX]\n",
                       stderr);
            return 2;
        } else {
            addCompositions(word, files);
        }
    }
    if (files.empty()) addCompositions(SPVMIX_SOURCE_DIR "/samples/materials", files);
    if (options.searchPaths.empty()) options.searchPaths.emplace_back(SPVMIX_SOURCE_DIR "/samples/shaders");
    benchmark::AddCustomContext("peak memory", measurePeakMemory(options, files));

    std::deque<Subject> subjects;
    bool allLink = true;
    for (const fs::path& file : files) {
        Subject& subject = subjects.emplace_back(file, options);
        if (warmUp(subject)) registerBenchmarks(subject);
        allLink &= subject.program.has_value();
    }
    registerVariantBenchmarks();
    registerSurfaceBenchmarks();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return allLink ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
