// One program for many materials, derived from their compositions. See docs/families.md.
#pragma once

#include <spvmix/choices.h>
#include <spvmix/shader_mixer.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace spvmix {

/// A linked composition with choices, which can say how it draws a material. Immutable, and cheap to copy.
class Family {
public:
    /// Links it. The family does not need `source` afterwards.
    static Result<Family> link(const FragmentSource& source, const Composition& composition,
                               const LinkOptions& options = {});

    /// What was linked, with a key on each choice.
    const Composition& composition() const;
    const Program& program() const;
    std::span<const Selector> selectors() const;

    /// The selection that computes what the material's own program does, or an error that names the part that the
    /// family lacks. It compiles and links nothing.
    Result<Selection> select(const Composition& material) const;

    /// For spvmix's own use.
    struct Content;
    explicit Family(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

private:
    std::shared_ptr<const Content> content_;
};

/// How families are made. What these point to is needed only during the call.
struct FamilyOptions {
    LinkOptions link;
    std::string from;                    ///< Where every selector comes from: see `Choice::from`.
    std::span<const std::string> names;  ///< Of the materials, for diagnostics. By default they are numbered.
};

/// Makes the family that covers all the materials, and every recombination of their parts. Each material that cannot
/// share a program with the others gets an error with the reason.
Result<Family> makeFamily(const FragmentSource& source, std::span<const Composition> materials,
                          const FamilyOptions& options = {});

/// One family of a game, and its materials.
struct FamilyMembers {
    Family family;
    std::vector<size_t> materials;  ///< Their indices, rising.
};

/// Puts each material into the first family that it can share a program with. It fails only if a material does not
/// link.
Result<std::vector<FamilyMembers>> sortIntoFamilies(const FragmentSource& source,
                                                    std::span<const Composition> materials,
                                                    const FamilyOptions& options = {});

}  // namespace spvmix
