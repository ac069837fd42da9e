// A folder of sources that tests build.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/variant_build.h>

#include "support/os/paths.h"
#include "tests/support/support.h"

namespace spvmix::test {

inline bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// An SDSL shader that draws `value`.
inline std::string drawing(const std::string& heading, const std::string& value) {
    return "shader " + heading +
           "\n{\n stream float4 Position : SV_Position; stream float4 Corner : POSITION;"
           " stream float4 Colour : SV_Target0;\n void VSMain() { streams.Position = streams.Corner; }\n"
           " void PSMain() { streams.Colour = " +
           value + "; }\n};\n";
}

class Project : public TemporaryFolder {
public:
    std::string at(const std::string& name) const { return path() + "/" + name; }
    std::string read(const std::string& name) const { return readFile(at(name)); }

    BuildResult tryBuild(const std::string& input) const {
        BuildOptions given = options;
        given.inputs = {at(input)};
        if (!given.output.empty()) given.output = at(pathText(given.output));
        return buildVariants(given);
    }

    BuildResult build(const std::string& input) const {
        BuildResult result = tryBuild(input);
        requireNoErrors(result.diagnostics);
        REQUIRE(result.pack);
        return result;
    }

    /// The one diagnostic of a build that must fail.
    Diagnostic refusal(const std::string& input) const {
        const BuildResult result = tryBuild(input);
        INFO(toText(result.diagnostics));
        CHECK(!result.pack);
        REQUIRE(result.diagnostics.size() == 1);
        return result.diagnostics.front();
    }

    BuildOptions options{.output = "out.pack", .target = {.validate = true}};
};

}  // namespace spvmix::test
