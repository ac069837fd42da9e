// Puts a transition into words.
#pragma once

#include <spvmix/transition.h>

namespace spvmix::ir {

std::map<std::string, std::string> findStaleNames(const Transition& transition);

std::string summarise(const Transition& transition);

}  // namespace spvmix::ir
