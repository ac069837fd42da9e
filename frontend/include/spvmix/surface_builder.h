// Blocks, templates and surfaces made in C++, as a node editor does. A builder's result is immutable, and is checked
// when a library first uses it. Give it to `ShaderLibrary::add`.
#pragma once

#include <spvmix/surface.h>

namespace spvmix {

/// A block as source files, of which the first includes the others: one for each piece of code that was given, so that
/// an error has that piece's own line number.
struct Block {
    std::string name;
    std::vector<NamedText> files;
};

/// Each member adds to the block, in the order of the calls.
class BlockBuilder {
public:
    /// `name` may have a namespace, as in "Graph.Tint".
    explicit BlockBuilder(std::string name) : name_(std::move(name)) {}

    /// `Stage::Vertex` or `Stage::Fragment`.
    BlockBuilder& require(Stage stage);
    /// A mixin, with any generic arguments.
    BlockBuilder& inherit(std::string_view mixin);
    BlockBuilder& include(std::string_view file);
    BlockBuilder& define(std::string_view macro, std::string_view value = "1");
    BlockBuilder& keyword(const Keyword& keyword);
    /// `attributes` are as in source, such as `[Color] [Display("Base colour")]`.
    BlockBuilder& property(std::string_view type, std::string_view name, std::string_view defaultValue = {},
                           PropertyScope scope = PropertyScope::Material, std::string_view attributes = {});
    /// Types, constants and functions.
    BlockBuilder& code(std::string text);
    /// A parameter of the entry method.
    BlockBuilder& field(BlockField field);
    BlockBuilder& input(std::string type, std::string name, std::string semantic = {});
    BlockBuilder& output(std::string type, std::string name, std::string semantic = {});
    /// The statements of the entry method.
    BlockBuilder& body(std::string text);

    std::shared_ptr<const Block> build() const;

private:
    std::string name_;
    std::string stage_;
    std::string bases_;
    std::string members_;
    std::vector<NamedText> pieces_;
    std::vector<BlockField> fields_;
    std::string body_;
};

/// The step that runs a block. Each rename is a field's own name, then the name that it goes by.
PassStep useBlock(std::string block, const std::vector<NamedText>& renames = {});
/// The step where a point's blocks run.
PassStep customize(std::string point);

/// After `pass`, tags and state go to that pass, and before it to the template.
class TemplateBuilder {
public:
    explicit TemplateBuilder(std::string name) : template_{.name = std::move(name)} {}

    /// The fields' types must be scalars, vectors or matrices.
    TemplateBuilder& point(std::string name, std::vector<BlockField> fields);
    TemplateBuilder& pass(std::string name, std::vector<PassStep> vertex, std::vector<PassStep> fragment = {});
    /// A pass that other settings would give.
    TemplateBuilder& omitPass(std::string name);
    TemplateBuilder& tag(std::string name, std::string value);
    TemplateBuilder& state(const RenderState& state);

    std::shared_ptr<const Template> build() const { return std::make_shared<const Template>(template_); }

private:
    Template template_;
};

/// Links go to the latest `use`.
class SurfaceBuilder {
public:
    explicit SurfaceBuilder(std::string name) : surface_{.name = std::move(name)} {}

    SurfaceBuilder& use(std::string templateName, std::vector<NamedText> settings = {}, std::string alias = {});
    /// Without `passes` it holds for all.
    SurfaceBuilder& link(std::string point, PassStep block, std::vector<std::string> passes = {});
    SurfaceBuilder& fallback(std::string shader);

    std::shared_ptr<const Surface> build() const { return std::make_shared<const Surface>(surface_); }

private:
    Surface surface_;
};

}  // namespace spvmix
