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
    HlslOptions hlsl;
    LibraryOptions library;
    TargetOptions target;
    bool asksForSpirv = false;
    bool asksForDebugVariables = false;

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

/// Starts from DXC's defaults, and reads response files too. Throws UsageError.
Arguments readArguments(std::span<const std::string> words);

/// Applies the flags of another command's `--dxc` on top of `arguments`. Those about files and messages are refused.
void readCompileFlags(std::string_view text, Arguments& arguments);

/// The flags that have an effect, for `-help`.
std::string describeFlags();

}  // namespace spvmix::cli::dxc
