// Rewrites blocks and templates as mixins. Each is made when its file is parsed, from the user's own nodes and places:
//
//   Tint@File             The block as it is written.
//   Tint@File.vertex      An override of `VSMain` or `PSMain` that calls the one before it and then the block's `Main`.
//   Tint@File.fragment    Each field is a stream whose semantic is a generic parameter, so wiring compiles nothing.
//   Tint@File.defaults    A uniform for each field that has a default. Compiling it evaluates those.
//   Unlit@File.points     The same for every field of a template's points, which also gives their types.
#pragma once

#include <spvmix/reflection.h>

#include "frontend/source/reporter.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend::surfaces {

inline constexpr std::string_view kEntryMethod = "Main";
inline constexpr std::string_view kDefaultsRole = "defaults";
inline constexpr std::string_view kPointsRole = "points";

/// Adds them to `parse.file.shaders`.
void addMixins(Parse& parse, Reporter& reporter);

/// `role` is one of those above, the name of a stage, or empty.
std::string mixinName(const Parse& parse, const ast::SurfaceDecl& part, std::string_view role = {});

/// How `Main` uses a parameter. A stage's mixin has a generic parameter for each read, then each write, in the order of
/// the fields. If it writes none it has one more, which tells two uses of the block apart.
struct FieldUse {
    bool isInput = false;
    bool isOutput = false;
    bool isRead = false;  // Also an output that has a default, or that `Main` may leave as it was.
    bool isWritten = false;
};

/// Finds a block's `Main`, or returns null. A block in a file without errors always has one.
const ast::Node* findEntryMethod(const ast::SurfaceDecl& block);
std::vector<FieldUse> fieldUses(const ast::Node& entryMethod);

/// The fields of all points, whatever the conditions around them.
std::vector<const ast::Node*> pointFields(const ast::SurfaceDecl& owner);
/// The uniform for field number `index` of those, or of `Main`.
std::string uniformName(const ast::Node& field, size_t index);
/// The setting that is the whole of a field's default, or null.
const ast::Node* settingAsDefault(const ast::SurfaceDecl& owner, const ast::Node& field);

// The built-in mixins.

/// The source text of all built-in mixins, as one file.
std::string_view builtInSource();
/// The base mixin and the method that the mixins of a stage override.
std::string_view stageBase(Stage stage);
std::string_view stageMethod(Stage stage);
/// Each makes a mixin that writes the stream whose semantic is `to`, from a constant or from another stream.
Composition::Mixin constantMixin(Stage stage, std::string type, std::string value, std::string to);
Composition::Mixin copyMixin(Stage stage, std::string type, std::string from, std::string to);

}  // namespace spvmix::frontend::surfaces
