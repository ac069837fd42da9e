// The options that 'render' and 'view' share.
#pragma once

#include <spvmix/preview.h>

#include "cli/workspace.h"

namespace spvmix::cli {

class PreviewOptions {
public:
    std::string input;
    std::vector<std::string> settings;
    bool encodesSrgb = false;
    bool validates = false;

    /// Lists the options, which point into this object.
    std::vector<Option> options();
    /// Prints why not, if the options make no scene.
    std::optional<PreviewScene> scene() const;

private:
    std::string shape_;
    std::string size_ = "512x512";
    double yaw_ = PreviewScene{}.yaw;
    double pitch_ = PreviewScene{}.pitch;
    double time_ = 0;
};

/// A depth or shadow pass leaves the picture empty, which would look like a fault.
void warnIfColourless(const Program& program, Workspace& workspace);

/// Reports what the validation layer has said. True if it said nothing.
bool reportValidation(const Device& device, Workspace& workspace);

}  // namespace spvmix::cli
