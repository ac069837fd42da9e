// How the commands write files: whole or not at all, and never over an input.
#pragma once

#include <spvmix/diagnostic.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace spvmix::cli {

struct Output {
    std::string path;  // "-" is standard output.
    std::string_view bytes;
};

/// Replaces each file whole, or returns why not. Writes none if one is among `inputs` or cannot be made.
Diagnostics writeOutputs(std::span<const Output> outputs, std::span<const std::filesystem::path> inputs);

}  // namespace spvmix::cli
