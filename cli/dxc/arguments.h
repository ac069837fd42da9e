// DXC's command line, as the options of our libraries.
#pragma once

#include <spvmix/hlsl.h>
#include <spvmix/shader_library.h>
#include <spvmix/target.h>

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace spvmix::cli::dxc {

/// The command line is wrong, or asks for something that spvmix cannot do.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Arguments {
    std::string input;
    std::string entry;
    std::vector<Composition::Macro> macros;
    HlslOptions hlsl{.shiftS = 0, .shiftB = 0, .shiftU = 0, .version = 2021, .spirvMinorVersion = 0, .likeDxc = true};
    LibraryOptions library{.threads = 1};
    TargetOptions target;
    bool asksForSpirv = false;

    std::string moduleFile;
    std::string headerFile;
    std::string headerVariable;
    std::string listingFile;
    std::string messageFile;
    bool onlyPreprocesses = false;
    std::string preprocessedFile;
    bool onlyListsIncludes = false;
    bool writesDepfile = false;
    std::string depfile;

    /// The flags that start with -W, in order and without those two letters.
    std::vector<std::string> warningFlags;
    bool showsHelp = false;
    bool showsVersion = false;
};

/// Reads response files too. Throws UsageError.
Arguments readArguments(std::span<const std::string> words);

/// The flags that have an effect, for `-help`.
std::string describeFlags();

}  // namespace spvmix::cli::dxc
