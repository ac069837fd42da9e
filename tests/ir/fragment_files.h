// A scene compiled to fragment files, and ways to change them.
#pragma once

#include <spvmix/fragment_recorder.h>
#include <spvmix/shader_library.h>

#include <algorithm>
#include <cstring>

#include "ir/storage/fragment_file/format.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "tests/support/support.h"

namespace spvmix::ir::stored {

using Words = std::vector<uint32_t>;

// Every kind of symbol and of late step.
inline constexpr const char* kSource = R"(
#ifndef COUNT
#define COUNT 2
#endif
float twice(float x) { return 2 * x; }
shader Light { float Power = 1; float shine() { return Power; } }
shader Lamp<int N, LinkType Key> : Light {
    [Link(Key)] Texture2D Map;
    SamplerState Nearest { Filter = MIN_MAG_MIP_POINT; };
    override float shine() { return base.shine() * N + Map.Sample(Nearest, 0).x; }
}
shader Scene {
    struct Item { float3 at; float4x4 turn; };
    cbuffer PerDraw { [Summary("Two")] Item Items[COUNT]; row_major int2x3 Grid; bool IsOn; }
    StructuredBuffer<float> Weights;
    RWStructuredBuffer<uint> Log;
    static float total = 1;
    compose Light lights[];
    stream float4 Position : SV_Position;
    stream float4 Place : POSITION;
    stream float4 Colour : SV_Target;

    float first(StructuredBuffer<float> numbers) { return numbers[0]; }
    void VSMain() { streams.Position = mul(streams.Place, Items[1].turn); }
    [maxvertexcount(1)]
    void GSMain(line Input ends[2], inout PointStream<Output> points) {
        streams = ends[0] * 0.5 + ends[1] * 0.5;
        streams.Position.x = ends[1].Position.x;
        points.Append(streams);
    }
    void PSMain() {
        foreach (var light in lights) {
            foreach (var other in lights) total += light.shine() * other.Power;
        }
        Streams before = streams;
        streams.Colour = twice(total) + first(Weights) + lights[0].shine() + before.Position;
        if (IsOn) Log[Log.IncrementCounter()] = Grid[1][2];
    }
})";

inline Composition scene(const char* lamp = "Lamp<3, Sky.Map>") {
    return Composition("Scene").append("lights", "Light").append("lights", lamp);
}

inline Words wordsOf(const FragmentSource& source, const Composition& composition) {
    const Program program = test::valueOf(ShaderMixer(source).link(composition));
    return {program.words().begin(), program.words().end()};
}

inline void save(const std::vector<FragmentFile>& files, const test::TemporaryFolder& folder) {
    for (const FragmentFile& file : files) {
        folder.write(file.name, {reinterpret_cast<const char*>(file.words.data()), file.words.size() * 4});
    }
}

struct Compiled {
    ShaderLibrary library;
    std::vector<FragmentFile> files;
    test::TemporaryFolder folder;

    explicit Compiled(const std::vector<Composition>& compositions = {scene()}, bool debugInfo = false)
        : library({.debugInfo = debugInfo}) {
        library.setSource("Scene.sdsl", kSource);
        const FragmentRecorder recorder(library);
        for (const Composition& composition : compositions) wordsOf(recorder, composition);
        files = recorder.files();
        save(files, folder);
    }

    const Words& largest() const {
        return std::max_element(files.begin(), files.end(),
                                [](const auto& a, const auto& b) { return a.words.size() < b.words.size(); })
            ->words;
    }
};

/// Of the word in which `text` starts.
inline size_t positionOf(const Words& words, std::string_view text) {
    return std::string_view(reinterpret_cast<const char*>(words.data()), words.size() * 4).find(text) / 4;
}

inline Words withRightChecksum(Words words) {
    const size_t checksum = positionOf(words, fragment_file::kChecksumPrefix) + 2;
    std::memcpy(&words[checksum], fragment_file::checksumOf(words, checksum).data(), 16);
    return words;
}

inline Variable& uniformOf(Fragment& fragment) {
    return fragment.variables[fragment.blocks[0].variables.first];
}

inline std::string refusalOf(const Words& words) {
    const Result<Fragment> read = readFragment(words);
    return read ? "" : read.diagnostics.at(0).code;
}

template <class Change>
std::string refusalWith(Fragment fragment, Change change) {
    change(fragment);
    return refusalOf(writeFragment(fragment));
}

}  // namespace spvmix::ir::stored
