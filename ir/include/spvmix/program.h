// The result of a link.
#pragma once

#include <spvmix/reflection.h>

#include <memory>

namespace spvmix {

/// A module with its reflection. Immutable, cheap to copy, and independent of whatever made it.
class Program {
public:
    /// For spvmix's own use. `storage` owns all that the other two point to.
    Program(std::span<const uint32_t> words, const Reflection& reflection, std::shared_ptr<const void> storage)
        : words_(words), reflection_(reflection), storage_(std::move(storage)) {}

    /// SPIR-V, with an entry point for each stage.
    std::span<const uint32_t> words() const { return words_; }
    /// Valid for as long as this program or a copy of it lives, as are the words.
    const Reflection& reflection() const { return reflection_; }

private:
    std::span<const uint32_t> words_;
    Reflection reflection_;
    std::shared_ptr<const void> storage_;
};

}  // namespace spvmix
