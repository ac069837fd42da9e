// Seeds are gathered from the checkout, so they follow the tests, samples and docs.
#pragma once

#include <filesystem>
#include <initializer_list>

#include "tests/fuzz/targets/target.h"

namespace spvmix::fuzz {

/// `folder` is relative to the checkout. Sorted.
std::vector<std::filesystem::path> filesBelow(std::string_view folder);
std::string readBytes(const std::filesystem::path& path);

/// The data files, the tests' string literals and the docs' code blocks that hold one of the words.
Inputs textsWith(std::initializer_list<std::string_view> words);

/// Without the comments at its top: changes to the cases there would be wasted.
std::string withoutHeader(std::string_view source);

bool mentions(std::string_view text, std::initializer_list<std::string_view> words);

/// The last few names that follow `keyword`. In a file of tests the roots come last.
Inputs namesAfter(std::string_view keyword, std::string_view source);

}  // namespace spvmix::fuzz
