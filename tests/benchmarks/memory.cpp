// Counts allocations, and measures peak memory.
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "tests/benchmarks/subject.h"

namespace {

thread_local size_t allocations = 0;

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
    ++allocations;
    if (void* memory = std::malloc(bytes)) return memory;
    throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept {
    std::free(memory);
}

namespace spvmix::bench {

namespace {

std::string compileEverything(const LibraryOptions& options, const std::vector<std::filesystem::path>& compositions) {
    ShaderLibrary library(options);
    size_t files = 0;
    for (const std::filesystem::path& folder : options.searchPaths) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            if (entry.path().extension() != ".sdsl") continue;
            ++files;
            // A generic shader cannot be compiled by its bare name, and is checked with stand-in arguments.
            if (!library.compile({entry.path().stem().string()})) library.check(entry.path());
        }
    }
    const ShaderMixer mixer(library);
    for (const std::filesystem::path& path : compositions)
        if (const Result<Composition> composition = library.load(path.string())) (void)mixer.link(*composition);

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return fmt::format("{:.1f} MiB resident, with {} files compiled and {} fragments held",
                       static_cast<double>(usage.ru_maxrss) / 1024, files, library.statistics().liveFragments);
}

}  // namespace

size_t allocationCount() {
    return allocations;
}

std::string measurePeakMemory(const LibraryOptions& options, const std::vector<std::filesystem::path>& compositions) {
    std::array<int, 2> channel{};
    if (pipe(channel.data()) != 0) return "not measured";
    const pid_t child = fork();
    if (child == 0) {
        const std::string figure = compileEverything(options, compositions);
        _exit(write(channel[1], figure.data(), figure.size()) < 0);
    }
    close(channel[1]);
    std::array<char, 256> text{};
    const ssize_t length = read(channel[0], text.data(), text.size());
    close(channel[0]);
    if (child > 0) waitpid(child, nullptr, 0);
    return length > 0 ? std::string(text.data(), static_cast<size_t>(length)) : "not measured";
}

}  // namespace spvmix::bench
