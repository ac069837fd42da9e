// The table of DXC's flags.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/dxc/arguments.h"

namespace spvmix::cli::dxc {

/// A flag as it was given.
struct Use {
    std::string_view spelling;
    std::span<const std::string> values;
};

struct Flag {
    /// Without the leading '-'. A '-' in it may be written as '_'.
    std::string_view name;
    /// A word for each value. One value may follow the name directly, after an '=', or as the next argument. If the
    /// name ends in '=', the value is the rest of the argument.
    std::string_view values;
    void (*apply)(Arguments& arguments, const Use& use);
    std::string_view help;
};

std::span<const Flag> flags();

}  // namespace spvmix::cli::dxc
