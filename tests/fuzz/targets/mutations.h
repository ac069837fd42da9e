// Changes that respect the shape of an input, so that the fuzzer gets past the syntax to what lies behind it.
#pragma once

#include "tests/fuzz/targets/target.h"

namespace spvmix::fuzz {

/// The lines of words.txt. The words of one line can stand in each other's place.
const std::vector<Inputs>& wordFamilies();

bool isWordLetter(char letter);

/// Replaces a word, or moves, copies or drops a bracketed group or a statement.
void mutateText(std::string& input, Random& random);

/// Replaces one aligned 32-bit number, so that lengths and offsets stay right.
void mutateNumbers(std::string& input, Random& random);

}  // namespace spvmix::fuzz
