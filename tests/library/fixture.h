// A library with a few small shaders, and short ways to link from it.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include "tests/support/support.h"

namespace spvmix::test {

using Words = std::vector<uint32_t>;

inline constexpr const char* kTerm = "shader Term { float Value() { return 1; } };";
inline constexpr const char* kSum = R"(shader Sum : Term {
    stream float4 Colour : SV_Target0;
    compose Term Terms[];
    void PSMain() { float s = Value(); foreach (var t in Terms) s += t.Value(); streams.Colour = s; }
};)";

/// A shader that adds `amount` to its base's value.
inline std::string adder(const std::string& name, const std::string& amount, const std::string& base = "Term") {
    return "shader " + name + " : " + base + " { override float Value() { return base.Value() + " + amount + "; } };\n";
}

inline Result<Program> linkFrom(const FragmentSource& source, const Composition& composition) {
    return ShaderMixer(source).link(composition, {.supplyVertexStage = true});
}

inline Words wordsOf(const FragmentSource& source, const Composition& composition) {
    const Program program = valueOf(linkFrom(source, composition));
    return {program.words().begin(), program.words().end()};
}

/// What the program draws.
inline double sumOf(const FragmentSource& source, const Composition& composition) {
    const Program program = valueOf(linkFrom(source, composition));
    checkValid(program);
    return draw(program).at(0);
}

inline Diagnostic onlyError(const Diagnostics& diagnostics) {
    INFO(toText(diagnostics));
    REQUIRE(diagnostics.size() == 1);
    REQUIRE(diagnostics[0].severity == Severity::Error);
    return diagnostics[0];
}

inline size_t countOf(std::string_view text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

inline bool mentions(const Diagnostic& diagnostic, const std::string& text) {
    return diagnostic.message.find(text) != std::string::npos;
}

/// Writes the recorded fragments to a subfolder, and reads them back.
inline std::unique_ptr<FragmentSource> storeAndLoad(const FragmentRecorder& recorder, const TemporaryFolder& folder) {
    for (const FragmentFile& file : recorder.files()) {
        folder.write("fragments/" + file.name,
                     {reinterpret_cast<const char*>(file.words.data()), file.words.size() * sizeof(uint32_t)});
    }
    return valueOf(loadFragments(folder.path() + "/fragments"));
}

inline void addBasics(ShaderLibrary& library) {
    library.setSource("Term.sdsl", kTerm);
    library.setSource("Sum.sdsl", kSum);
}

inline void writeBasics(const TemporaryFolder& folder, const std::string& subfolder = ".") {
    folder.write(subfolder + "/Term.sdsl", kTerm);
    folder.write(subfolder + "/Sum.sdsl", kSum);
}

}  // namespace spvmix::test
