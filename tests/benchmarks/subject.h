// One composition to measure, and the benchmarks that take it.
#pragma once

#include <benchmark/benchmark.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

namespace spvmix::bench {

/// Loaded and linked once, so that its library is warm.
struct Subject {
    Subject(std::filesystem::path file, const LibraryOptions& libraryOptions)
        : path(std::move(file)), options(libraryOptions), library(libraryOptions) {}

    std::filesystem::path path;
    LibraryOptions options;
    ShaderLibrary library;
    ShaderMixer mixer{library};
    Composition composition;
    std::optional<Program> program;
};

void timeLink(benchmark::State& state, const Subject* subject);
void timeFirstLink(benchmark::State& state, const Subject* subject);
void timeEdit(benchmark::State& state, const Subject* subject);

void timeGlslang(benchmark::State& state, const Subject* subject);
void timeSpirvLink(benchmark::State& state, const Subject* subject);
void timeMemcpy(benchmark::State& state, const Subject* subject);

/// They build the plain HLSL sample, whatever the compositions.
void registerVariantBenchmarks();

/// A pass of a sample surface, against the same program written as mixins.
void registerSurfaceBenchmarks();

/// How often this thread has called `operator new`.
size_t allocationCount();

/// Compiles every source file below the search paths and links `compositions`, in a process of its own, and describes
/// that process's peak memory. Call it before any thread is started.
std::string measurePeakMemory(const LibraryOptions& options, const std::vector<std::filesystem::path>& compositions);

}  // namespace spvmix::bench
