// The options that 'render' and 'view' share.
#pragma once

#include <spvmix/viewer.h>

#include <cmath>

#include "cli/workspace.h"

namespace spvmix::cli {

class PreviewOptions {
public:
    std::string valuesFile;
    bool validates = false;

    /// Lists the options, which point into this object.
    std::vector<Option> options();
    /// Fills `settings` from the values file, and then from the other options. Prints why not, if it cannot.
    ExitCode read(Workspace& workspace, viewer::Settings& settings) const;

private:
    viewer::Settings given_;
    std::vector<std::string> values_;
    std::vector<std::string> slots_;
    std::string shape_;
    std::string size_ = "512x512";
    double yaw_ = NAN;  ///< These are NaN unless they are given.
    double pitch_ = NAN;
    double distance_ = NAN;
    double time_ = NAN;
};

}  // namespace spvmix::cli
