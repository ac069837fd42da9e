// Shaders for the tests of choices. Each folds what it does into `streams.Hash`, so a pixel tells what ran, and in
// which order.
#pragma once

#include <spvmix/shader_library.h>

#include "tests/families/selections.h"

namespace spvmix::test {

inline constexpr const char* kChoiceShaders = R"(
shader Trace
{
    stage stream float4 Position : POSITION;
    stage stream float4 Clip : SV_Position;
    stage stream uint4 Pixel : SV_Target0;
    stage stream uint Hash;
    stage stream uint Early;
    stage stream uint2 Pair : PAIR;
    stage static uint Count;
    stage void Add(uint value) { streams.Hash = streams.Hash * 31 + value; }
    stage uint Next(uint step) { Count = Count * 7 + step; return Count; }
    stage void Deform() {}
    stage void Shade() {}
    stage void Light() {}
};
shader Part : Trace { uint Amount; void Apply() { Add(1); } };
shader Root : Trace
{
    compose Part layers[];
    compose Part last;
    stage void VSMain() { streams.Clip = streams.Position; streams.Early = 1; Deform(); }
    stage void PSMain()
    {
        streams.Hash = streams.Early;
        foreach (var layer in layers) layer.Apply();
        last.Apply();
        Shade();
        Light();
        streams.Pixel = uint4(streams.Hash, Count, 0, 1);
    }
};
shader Plain<int N> : Part { override void Apply() { base.Apply(); Add(N + Amount); } };
shader Group : Part
{
    compose Part parts[];
    override void Apply() { Add(2); foreach (var part in parts) { part.Apply(); if (Amount % 4 == 0) return; } }
};
shader First : Part { compose Part parts[]; override void Apply() { Add(parts[0].Amount); parts[0].Apply(); } };
shader Hoists<int N> : Part
{
    stage override void Shade() { Add(N); base.Shade(); Add(N); }
    stage override void Deform() { base.Deform(); streams.Early = streams.Early * 5 + N; }
};
shader Replaces : Part { stage override void Shade() { Add(77); } };
shader Cloned : Part { stage clone override void Light() { base.Light(); Add(9); } };
shader Shared : Part { uint Own; stage override void Light() { base.Light(); Add(Own); } };
shader Discards : Part { override void Apply() { if (Amount > 0) discard; } };
shader Counts<int N> : Part { static uint Ticket = Next(N); };
shader Waits<int N> : Part { static uint Ticket = Next(N); override void Apply() { Add(Ticket); } };
shader Reads : Part { override void Apply() { Add(streams.Pair.x); Add(streams.Pair.y); } };
shader WritesHalf : Part { override void Apply() { streams.Pair.x = 4; Add(streams.Pair.y); } };
shader Sometimes : Part { override void Apply() { if (Amount == 0) streams.Pair = 6; } };
shader Moves : Part { stage override void Deform() { base.Deform(); streams.Pair.y = 8; } };
shader Attribute : Part { stream uint Extra : EXTRA; override void Apply() { Add(streams.Extra); } };
shader ShadeLights : Part { stage override void Shade() { Add(11); Light(); } };
shader LightShades : Part { stage override void Light() { Add(12); Shade(); } };
shader Abstract : Part { abstract uint Missing(); override void Apply() { Add(Missing()); } };
shader Supplies : Abstract { override uint Missing() { return 13; } };
shader WritesDepth : Part { stage stream float Depth : SV_Depth; override void Apply() { streams.Depth = 0.5; } };
shader Flat : Part { stream nointerpolation float Level : LEVEL; override void Apply() { Add(uint(streams.Level)); } };
shader Smooth : Part { stream float Level : LEVEL; override void Apply() { Add(uint(streams.Level)); } };
shader AsFloat : Part { [Link("Key")] stage float Value; override void Apply() { Add(uint(Value)); } };
shader AsUint : Part { [Link("Key")] stage uint Value; override void Apply() { Add(Value); } };
shader Table : Trace
{
    stage stream uint Material : MATERIAL;
    StructuredBuffer<uint2> Rows;
    uint Pick(uint number) { return Rows[streams.Material][number]; }
    uint Circular() { Deform(); return 0; }
};
shader Threads<int N> { RWStructuredBuffer<uint> Out; [numthreads(N, 1, 1)] void CSMain() { Out[0] = N; } };
)";

// All shaders of a file count as reading its macros.
inline constexpr const char* kScaledShader = R"(
shader Scaled : Part
{
#ifndef SCALE
#define SCALE 1
#endif
    override void Apply() { Add(SCALE); }
};
)";

/// A library of those shaders, and compositions as JSON in which `'` stands for `"`.
struct ChoiceLibrary {
    ChoiceLibrary() {
        library.setSource("Choices.sdsl", kChoiceShaders);
        library.setSource("Scaled.sdsl", kScaledShader);
    }

    static Composition parse(std::string json) {
        std::replace(json.begin(), json.end(), '\'', '"');
        return valueOf(parseComposition(json, "test.json"));
    }
    /// The root with these layers.
    static Composition layers(const std::string& list) {
        return parse("{'mixins': ['Root'], 'compose': {'layers': [" + list + "]}}");
    }

    Result<Family> link(const Composition& composition) const {
        return Family::link(library, composition, kWithVertexStage);
    }
    size_t checkAll(const Composition& composition) const {
        return checkAllSelections(library, valueOf(link(composition)));
    }

    ShaderLibrary library;
};

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The code and message of the first error.
template <class T>
std::string firstError(const Result<T>& result) {
    for (const Diagnostic& found : result.diagnostics)
        if (found.severity == Severity::Error) return found.code + ": " + found.message;
    return "no error";
}

}  // namespace spvmix::test
