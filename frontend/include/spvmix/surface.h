// Blocks, templates and surfaces as tools see them, and the two places where a host can step in. docs/templates.md
// has the rules. `ShaderLibrary` finds and describes all three, and surface_builder.h makes them from C++.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/program.h>
#include <spvmix/render_state.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace spvmix {

/// A value that a block or a customization point reads, writes, or both.
struct BlockField {
    std::string type;  ///< As HLSL spells it.
    std::string name;
    std::string semantic;      ///< May be empty.
    std::string defaultValue;  ///< A constant such as "float3(0, 0, 1)", or empty.
    bool isInput = false;
    bool isOutput = false;
};

/// Who sets a property.
enum class PropertyScope : uint8_t {
    Material,  ///< The artist.
    Hidden,    ///< The material holds it, but an editor does not show it.
    Global,    ///< The engine, for all materials.
};

/// A uniform or resource of a block, or of a mixin that it inherits.
struct Property {
    /// `[Name(arguments)]`. A string argument comes without its quotes.
    struct Attribute {
        std::string name;
        std::vector<std::string> arguments;
    };

    std::string key;          ///< `Block.Property`, or the text of its `[Link]`.
    std::string displayName;  ///< The text of its `[Display]`, or else its name.
    std::string type;         ///< As HLSL spells it.
    PropertyScope scope = PropertyScope::Material;
    bool isResource = false;
    bool isColour = false;
    std::vector<double> defaultValue;  ///< Every scalar in source order; empty if none.
    std::vector<Attribute> attributes;
};

/// A macro that blocks are compiled with, in one variant for each value.
struct Keyword {
    std::string name;
    std::vector<std::string> values;  ///< The first is the default. With none, it is undefined or 1.
};

/// What a block offers and needs.
struct BlockDescription {
    std::string name;           ///< With its namespace.
    StageMask stages = 0;       ///< Those in which it can run.
    bool isAlwaysKept = false;  ///< It discards, or writes a resource or a mixin's stream.
    std::vector<BlockField> fields;
    std::vector<Property> properties;
    std::vector<Keyword> keywords;
};

/// One entry of a stage: a block, or the place of a customization point.
struct PassStep {
    /// A block's `field` goes by `name` here.
    struct Rename {
        std::string field;
        std::string name;
        Composition::Origin origin;
    };

    std::string name;
    std::vector<Rename> renames;
    bool isPoint = false;
    Composition::Origin origin;
};

/// A pass before anything is linked into it.
struct TemplatePass {
    std::string name;
    std::vector<NamedText> tags;  ///< These two add to the template's, and win over them.
    RenderState state;
    std::vector<PassStep> vertex;
    std::vector<PassStep> fragment;
    Composition::Origin origin;
};

/// Where a surface may put blocks.
struct CustomizationPoint {
    std::string name;
    std::vector<BlockField> fields;
};

/// The passes and points that a provider makes from its settings.
struct Template {
    std::string name;
    std::vector<NamedText> tags;
    RenderState state;
    std::vector<CustomizationPoint> points;
    std::vector<TemplatePass> passes;
    std::vector<std::string> omittedPasses;  ///< Other settings would give these, so a link may name them.
};

/// One `link`: a block for a point.
struct BlockLink {
    std::string point;
    PassStep block;
    std::vector<std::string> passes;  ///< Empty for all.
    Composition::Origin origin;
};

/// A surface shader: templates, each with its settings and its links.
struct Surface {
    /// One `use`.
    struct Use {
        std::string templateName;
        std::vector<NamedText> settings;
        std::vector<BlockLink> links;
        std::string alias;  ///< If not empty, its passes go by this in place of the template's name.
        Composition::Origin origin;
    };

    std::string name;
    std::vector<Use> uses;
    std::string fallback;
};

/// A setting that a provider accepts.
struct TemplateSetting {
    std::string type;  ///< "bool", "int", "float" or "string".
    std::string name;
    std::string defaultValue;
};

/// Makes a template from settings. Any number of threads may call it at once, also threads that the library started.
class TemplateProvider {
public:
    virtual ~TemplateProvider() = default;

    /// The library refuses any other setting, and any value that is not of its setting's type.
    virtual std::vector<TemplateSetting> settings() const = 0;
    /// `values` has each of `settings()`, in that order, with defaults filled in. A bool is "true" or "false".
    virtual Result<std::shared_ptr<const Template>> provide(std::span<const NamedText> values) const = 0;
};

/// Takes the place of the library's linker for one template. It is called from any thread, as a provider is.
class TemplateLinker {
public:
    /// The library's own linker, which takes any pass and links for the same template.
    using Standard = std::function<Result<Composition>(const TemplatePass&, std::span<const BlockLink>)>;

    virtual ~TemplateLinker() = default;

    /// `links` are those that hold for this pass.
    virtual Result<Composition> link(const Template& owner, const TemplatePass& pass, std::span<const BlockLink> links,
                                     const Standard& standard) const = 0;
};

/// A template under some settings, for an editor.
struct TemplateDescription {
    /// One place of a point.
    struct Site {
        std::string point;
        std::string pass;
        Stage stage = Stage::Vertex;
        std::vector<BlockField> available;  ///< What a linked block can read by name.
        std::vector<BlockField> wanted;     ///< What the rest of the pass needs of the point's outputs.
    };

    std::vector<TemplateSetting> settings;
    std::shared_ptr<const Template> configured;
    std::vector<Site> sites;
};

/// The passes, properties and keywords of a surface. A plain value, which outlives its library.
struct ShaderDescription {
    /// One pass of one template.
    struct Pass {
        std::shared_ptr<const PassInfo> info;  ///< Its names, tags and state.
        Composition composition;
        std::vector<std::string> blocks;         ///< Those that run, in order.
        std::vector<std::string> droppedBlocks;  ///< Those that nothing needs.
        std::optional<Program> program;          ///< Set by `generateShader`, not by `ShaderLibrary::describe`.
    };

    std::string name;
    std::vector<Pass> passes;
    std::vector<Property> properties;  ///< Of all passes, each key once.
    std::vector<Keyword> keywords;
    std::string fallback;  ///< The shader to use where this one cannot run, or empty.

    /// Finds the first pass that fits "Pass" or "Template.Pass", or returns null.
    const Pass* findPass(std::string_view pass) const;
};

}  // namespace spvmix
