// Blocks as the linker needs them: compiled, with the types of their fields and what their code does.
#pragma once

#include "frontend/dialects/blocks/mixins.h"
#include "frontend/surfaces/block_code.h"
#include "frontend/surfaces/surface_resolver.h"

namespace spvmix::frontend::surfaces {

/// A field of a block or of a customization point, with its type.
struct TypedField : FieldUse {
    std::string name;
    ir::Type type;
    std::string semantic;
    std::string defaultValue;  // As `Constant::text` spells it.
    Origin origin;
    bool isAssigned = false;

    BlockField described() const { return {type.text(), name, semantic, defaultValue, isInput, isOutput}; }
};

/// Something that the blocks of a surface must agree on, if several have one of its name.
template <class T>
struct Placed {
    T item;
    Origin origin;
};

struct CompiledBlock {
    struct PlacedProperty : Placed<Property> {
        ir::Type type;
    };

    SourcePart source;
    std::vector<TypedField> fields;
    std::vector<PlacedProperty> properties;
    std::vector<Placed<Keyword>> keywords;
    std::vector<Placed<NamedText>> types;  // Each with its definition.
    bool hasMaterialUniforms = false;
    BlockCode code;

    std::string name() const { return source.part->fullName(); }
    std::string mixin(std::string_view role = {}) const { return mixinName(*source.parse, *source.part, role); }
    BlockDescription described() const;
};

/// Gives the reason why the block cannot run in that stage, or nothing if it can.
std::optional<Note> findStageObstacle(const CompiledBlock& block, Stage stage, const SurfaceResolver& resolver);

/// Reads a field whose type is known. `uniform` holds its default, and may be null.
TypedField readField(const SourcePart& owner, const ast::Node& node, const ir::Type& type, const ir::Variable* uniform,
                     SurfaceResolver& resolver);
/// Finds a fragment's variable by name, or returns null.
const ir::Variable* findVariable(const ir::Fragment& fragment, std::string_view name);

/// Reads each block once.
class BlockCache {
public:
    explicit BlockCache(SurfaceResolver& resolver) : resolver_(resolver) {}

    /// Compiles the block of a step, or reuses it. Returns null after errors.
    const CompiledBlock* find(const PassStep& step, const SourcePart& asker);
    const CompiledBlock* read(const SourcePart& block);

private:
    SurfaceResolver& resolver_;
    std::map<const ast::SurfaceDecl*, std::optional<CompiledBlock>> blocks_;
};

}  // namespace spvmix::frontend::surfaces
