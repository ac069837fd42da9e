// The passes of a link, in the order that they run. Each reports all the errors that it finds.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::ir {
class ModuleWriter;
}

namespace spvmix::mixer {

/// Runs all of the passes but the last, and stops after the first group that finds errors.
bool runPasses(Link& link, ir::ModuleWriter& writer);

/// Linearises each node, fills its slots, and hoists `stage` members into the root.
void buildTree(Link& link);

/// What `buildTree` turns to if it meets a choice: one tree for all selections. It sets `choices`.
[[gnu::cold]] void overlayTree(Link& link);

/// Numbers the entries in merged order, which decides every order in the output.
void orderEntries(Link& link);

/// Sets `policy` by the kinds of the shaders, and `plainFile`, which must be the only shader.
void choosePolicy(Link& link);

/// Makes one variable of the streams that share a semantic.
void mergeStreams(Link& link);

/// The first step of `findEntryPoints`, which checks nothing.
void pickEntryMethods(Link& link);

/// Picks each stage's entry method, and checks that the stages make a pipeline.
void findEntryPoints(Link& link);

/// Binds every symbol that the entry points reach, unrolling `foreach`. Nothing else is touched from here on.
void bindSymbols(Link& link);

/// Takes the place of `bindSymbols` if there are choices.
[[gnu::cold]] void bindChoices(Link& link);

/// Replays the functions' summaries to learn what each stage reads, writes and mentions.
void analyseUsage(Link& link);

/// If there are choices, makes a stage take each stream that it takes in any selection.
[[gnu::cold]] void uniteStreamUses(Link& link);

/// The streams and uniforms that `LinkOptions::keep` names.
std::vector<LinkedVariable*> findKept(Link& link);

/// Decides each stage's inputs and outputs, from the last stage to the first.
void deriveInterfaces(Link& link);

/// Picks the uniforms and resources to keep, gives them keys, and merges and packs the constant buffers.
void collectParameters(Link& link);

void numberBindings(Link& link);

/// Copies and relocates the live code, and wraps each entry method.
void emitModule(Link& link, ir::ModuleWriter& writer);

/// Describes functions, lines and variables to debuggers, if the fragments have debug information.
void addDebugInfo(Link& link, ir::ModuleWriter& writer);

SharedInterface describeSharedInterface(Link& link);

/// For `LinkOptions::sources`.
std::vector<UsedSource> listSources(Link& link);

/// Copies the module and its reflection out of the scratch arena.
Program makeProgram(const Link& link, const ir::ModuleWriter& writer);

}  // namespace spvmix::mixer
