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

/// Builds a block in code. Each member adds to the block, in the order of the calls. Like the other builders, it is for
/// one thread at a time.
class BlockBuilder {
public:
    /// `name` may have a namespace, as in "Graph.Tint".
    explicit BlockBuilder(std::string name) : name_(std::move(name)) {}

    /// Lets it run only in `Stage::Vertex`, or only in `Stage::Fragment`.
    BlockBuilder& require(Stage stage);
    /// A mixin, with any generic arguments.
    BlockBuilder& inherit(std::string_view mixin);
    /// Includes a file, as `#include` does.
    BlockBuilder& include(std::string_view file);
    /// Defines a macro for this block only, as `#define` does.
    BlockBuilder& define(std::string_view macro, std::string_view value = "1");
    /// A macro with a variant for each value.
    BlockBuilder& keyword(const Keyword& keyword);
    /// `attributes` are as in source, such as `[Color] [Display("Base colour")]`.
    BlockBuilder& property(std::string_view type, std::string_view name, std::string_view defaultValue = {},
                           PropertyScope scope = PropertyScope::Material, std::string_view attributes = {});
    /// Types, constants and functions.
    BlockBuilder& code(std::string text);
    /// A parameter of the entry method.
    BlockBuilder& field(BlockField field);
    /// A `field` that is only read.
    BlockBuilder& input(std::string type, std::string name, std::string semantic = {});
    /// A `field` that is only written.
    BlockBuilder& output(std::string type, std::string name, std::string semantic = {});
    /// The statements of the entry method.
    BlockBuilder& body(std::string text);

    /// The block as it is now. The builder stays usable.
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

/// Builds a template in code. After `pass`, tags and state go to that pass, and before it to the template.
class TemplateBuilder {
public:
    /// `name` is what a surface uses it by.
    explicit TemplateBuilder(std::string name) : template_{.name = std::move(name)} {}

    /// A customization point. The fields' types must be scalars, vectors or matrices.
    TemplateBuilder& point(std::string name, std::vector<BlockField> fields);
    /// A pass with the steps of its two stages. One that only writes depth needs no `fragment`.
    TemplateBuilder& pass(std::string name, std::vector<PassStep> vertex, std::vector<PassStep> fragment = {});
    /// A pass that other settings would give.
    TemplateBuilder& omitPass(std::string name);
    /// Sets a tag, replacing one of its name.
    TemplateBuilder& tag(std::string name, std::string value);
    /// Sets each entry that `state` has.
    TemplateBuilder& state(const RenderState& state);

    /// The template as it is now. The builder stays usable.
    std::shared_ptr<const Template> build() const { return std::make_shared<const Template>(template_); }

private:
    Template template_;
};

/// Links go to the latest `use`.
class SurfaceBuilder {
public:
    /// `name` is what a library loads it by.
    explicit SurfaceBuilder(std::string name) : surface_{.name = std::move(name)} {}

    /// Adds the passes of a template, as `Surface::Use` describes.
    SurfaceBuilder& use(std::string templateName, std::vector<NamedText> settings = {}, std::string alias = {});
    /// Puts a block at a point. Without `passes` it holds for all.
    SurfaceBuilder& link(std::string point, PassStep block, std::vector<std::string> passes = {});
    /// Names the shader to use where this one cannot run.
    SurfaceBuilder& fallback(std::string shader);

    /// The surface as it is now. The builder stays usable.
    std::shared_ptr<const Surface> build() const { return std::make_shared<const Surface>(surface_); }

private:
    Surface surface_;
};

}  // namespace spvmix
