// What the back end's tests share: the samples, their pictures, and glslang as the judge of generated text.
#pragma once

#include <spvmix/target.h>

#include "tests/support/support.h"

namespace spvmix::test {

inline constexpr std::array kSamples{"unlit", "lambert", "marble", "pbr"};

Program linkSample(const std::string& name, BufferLayout layout = BufferLayout::Direct3D);
/// Links the shader `Test`.
Program linkWithLayout(std::string_view source, BufferLayout layout);

/// `program`'s reflection with another module.
Program withModule(const Program& program, std::string_view bytes);

/// Fails the test unless both draw the same picture, and one that shows something.
void checkSamePicture(const Program& expected, const Program& actual);

/// Fails the test, with what it printed, unless the shell command succeeds in `folder`.
void runTool(const TemporaryFolder& folder, const std::string& command);

/// Writes the stage as NAME.vert, NAME.frag and so on, which tells glslang its stage, and returns that name.
std::string writeStage(const TemporaryFolder& folder, const std::string& name, const TargetCode& code);

/// The command that has glslang compile the files named after it.
std::string glslangFor(Target target);

}  // namespace spvmix::test
