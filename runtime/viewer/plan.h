// Decides which programs show an input, and how they are run.
#pragma once

#include "runtime/viewer/slots.h"

namespace spvmix::viewer {

enum class Technique : uint8_t {
    Mesh,      ///< The programs draw a mesh, which may be a quad that fills the view.
    Vertices,  ///< The program makes its own vertices.
    Picture,   ///< SkSL: the program fills a picture that has alpha.
    Compute,   ///< The program writes an image.
};

struct Plan {
    Technique technique = Technique::Mesh;
    bool hasCamera = false;
    /// Whether textures that are not set get test pictures. Those of a material are white, as they are factors.
    bool takesTestPictures = false;
    std::vector<Program> programs;  ///< In the order in which they are drawn.

    std::map<std::string, StageMask, std::less<>> usedKeys;
    std::map<std::string, Attributes> slotAttributes;  ///< By the keys of the parameters that fill slots.
    std::vector<Outline::Slot> slots;
    std::vector<std::string> streams;  ///< Those that can be shown.
    std::vector<Keyword> keywords;
    Diagnostics warnings;
};

/// Loads and links. Fails with the errors of the input.
Plan makePlan(const Device& device, ShaderLibrary& library, const Settings& settings);

}  // namespace spvmix::viewer
