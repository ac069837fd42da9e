// A folder with a small template and a surface, whose pixels say which blocks ran.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <filesystem>

#include "tests/support/support.h"

namespace spvmix::test {

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

class SurfaceProject : public TemporaryFolder {
public:
    SurfaceProject() {
        saveTemplate("Cull = Off;");
        saveSurface("");
    }

    std::string at(std::string_view name) const { return fmt::format("{}/{}", path(), name); }
    /// By renaming, which no watcher can see half done.
    void save(std::string_view name, std::string_view text) const {
        std::filesystem::create_directories(at("shaders"));
        std::filesystem::rename(write("saving", text), at("shaders/" + std::string(name)));
    }

    /// `state` is that of the second pass.
    void saveTemplate(std::string_view state) const {
        save("Simple.sdsl", fmt::format(R"(
            block Place {{ void Main(in float4 P : POSITION, out float4 Clip : SV_Position) {{ Clip = P; }} }};
            block Write {{ void Main(in float Red, out float4 T : SV_Target0) {{ T = float4(Red, 0, 0, 1); }} }};
            block Invert {{ void Main(inout float Red) {{ Red = 1 - Red; }} }};
            template Simple {{
                setting bool Extra = false;
                customization Surface(out float Red = 0);
                tags {{ Queue = "Opaque"; }}
                pass Main {{ vertex {{ Place; }} fragment {{ customize Surface; Write; }} }}
                pass Negative {{ state {{ {} }} vertex {{ Place; }} fragment {{ customize Surface; Invert; Write; }} }}
                pass Depth {{ vertex {{ Place; }} }}
            }};)",
                                        state));
    }

    void saveSurface(std::string_view more) const {
        save("Wall.sdsl", fmt::format(R"(
            block Paint {{
                keyword BRIGHT;
                keyword STEPS = 2, 1;
                [Display("How red")] [Range(0, 1)] float Level = 0.1;
                void Main(out float Red) {{
                    Red = STEPS / 16.0;
                #if BRIGHT
                    Red += 0.5 + Level;
                #endif
                }}
            }};
            surface Wall {{ use Simple {{ link Surface = Paint; }} {} }};)",
                                      more));
    }
};

}  // namespace spvmix::test
