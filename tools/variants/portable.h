// Takes the folders out of the file names in modules and fragments, so that a pack is the same wherever it is built.
#pragma once

#include <spvmix/fragment_recorder.h>
#include <spvmix/program.h>

namespace spvmix::tools {

Program withoutFolders(const Program& program);

/// The result is named by its content, as the recorder's names are unique only among the links that it saw.
FragmentFile withoutFolders(const FragmentFile& file);

}  // namespace spvmix::tools
