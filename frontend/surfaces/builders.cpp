// A template or a surface from C++ is the data that the linker reads. A block has code, so it becomes source.
#include <fmt/core.h>
#include <fmt/format.h>
#include <spvmix/surface_builder.h>

#include "frontend/surfaces/providers.h"

namespace spvmix {
namespace {

std::string prefixed(std::string_view prefix, std::string_view text) {
    return text.empty() ? "" : fmt::format("{}{}", prefix, text);
}

std::string declarationOf(const BlockField& field) {
    const std::string_view direction = !field.isOutput ? "in" : field.isInput ? "inout" : "out";
    return fmt::format("{} {} {}{}{}", direction, field.type, field.name, prefixed(" : ", field.semantic),
                       prefixed(" = ", field.defaultValue));
}

}  // namespace

BlockBuilder& BlockBuilder::require(Stage stage) {
    stage_ = fmt::format("{} ", nameOf(stage));
    return *this;
}

BlockBuilder& BlockBuilder::inherit(std::string_view mixin) {
    bases_.append(bases_.empty() ? " : " : ", ").append(mixin);
    return *this;
}

BlockBuilder& BlockBuilder::include(std::string_view file) {
    members_ += fmt::format("#include \"{}\"\n", file);
    return *this;
}

BlockBuilder& BlockBuilder::define(std::string_view macro, std::string_view value) {
    members_ += fmt::format("#define {} {}\n", macro, value);
    return *this;
}

BlockBuilder& BlockBuilder::keyword(const Keyword& keyword) {
    members_ += fmt::format("keyword {}{}{};\n", keyword.name, keyword.values.empty() ? "" : " = ",
                            fmt::join(keyword.values, ", "));
    return *this;
}

BlockBuilder& BlockBuilder::property(std::string_view type, std::string_view name, std::string_view defaultValue,
                                     PropertyScope scope, std::string_view attributes) {
    const std::string_view mark = scope == PropertyScope::Global   ? "[Global] "
                                  : scope == PropertyScope::Hidden ? "[Hidden] "
                                                                   : "";
    members_ += fmt::format("{}{}{}{} {}{};\n", mark, attributes, attributes.empty() ? "" : " ", type, name,
                            prefixed(" = ", defaultValue));
    return *this;
}

BlockBuilder& BlockBuilder::code(std::string text) {
    pieces_.push_back({fmt::format("{}.code{}", name_, pieces_.size() + 1), std::move(text)});
    return include(pieces_.back().name);
}

BlockBuilder& BlockBuilder::field(BlockField field) {
    fields_.push_back(std::move(field));
    return *this;
}

BlockBuilder& BlockBuilder::input(std::string type, std::string name, std::string semantic) {
    return field({std::move(type), std::move(name), std::move(semantic), {}, true, false});
}

BlockBuilder& BlockBuilder::output(std::string type, std::string name, std::string semantic) {
    return field({std::move(type), std::move(name), std::move(semantic), {}, false, true});
}

BlockBuilder& BlockBuilder::body(std::string text) {
    body_ = std::move(text);
    return *this;
}

std::shared_ptr<const Block> BlockBuilder::build() const {
    const size_t nameStart = name_.rfind('.') + 1;
    std::string text = nameStart == 0 ? "" : fmt::format("namespace {};\n", name_.substr(0, nameStart - 1));
    text += fmt::format("{}block {}{}\n{{\n{}void Main(", stage_, name_.substr(nameStart), bases_, members_);
    for (const BlockField& field : fields_) text += (&field == fields_.data() ? "\n" : ",\n") + declarationOf(field);
    text += fmt::format(")\n{{\n#include \"{}.body\"\n}}\n}};\n", name_);

    // With `.block`, the file hides no shader or file that is named like the block.
    Block block{name_, {{name_ + ".block.sdsl", std::move(text)}, {name_ + ".body", body_}}};
    block.files.insert(block.files.end(), pieces_.begin(), pieces_.end());
    return std::make_shared<const Block>(std::move(block));
}

PassStep useBlock(std::string block, const std::vector<NamedText>& renames) {
    PassStep step{std::move(block)};
    for (const NamedText& rename : renames) step.renames.push_back({rename.name, rename.value});
    return step;
}

PassStep customize(std::string point) {
    return {.name = std::move(point), .isPoint = true};
}

TemplateBuilder& TemplateBuilder::point(std::string name, std::vector<BlockField> fields) {
    template_.points.push_back({std::move(name), std::move(fields)});
    return *this;
}

TemplateBuilder& TemplateBuilder::pass(std::string name, std::vector<PassStep> vertex, std::vector<PassStep> fragment) {
    template_.passes.push_back({.name = std::move(name), .vertex = std::move(vertex), .fragment = std::move(fragment)});
    return *this;
}

TemplateBuilder& TemplateBuilder::omitPass(std::string name) {
    template_.omittedPasses.push_back(std::move(name));
    return *this;
}

TemplateBuilder& TemplateBuilder::tag(std::string name, std::string value) {
    frontend::surfaces::setTag(template_.passes.empty() ? template_.tags : template_.passes.back().tags,
                               {std::move(name), std::move(value)});
    return *this;
}

TemplateBuilder& TemplateBuilder::state(const RenderState& state) {
    (template_.passes.empty() ? template_.state : template_.passes.back().state).overlay(state);
    return *this;
}

SurfaceBuilder& SurfaceBuilder::use(std::string templateName, std::vector<NamedText> settings, std::string alias) {
    surface_.uses.push_back({std::move(templateName), std::move(settings), {}, std::move(alias)});
    return *this;
}

SurfaceBuilder& SurfaceBuilder::link(std::string point, PassStep block, std::vector<std::string> passes) {
    // Without a `use`, the library reports a template that has no name.
    if (surface_.uses.empty()) surface_.uses.emplace_back();
    surface_.uses.back().links.push_back({std::move(point), std::move(block), std::move(passes)});
    return *this;
}

SurfaceBuilder& SurfaceBuilder::fallback(std::string shader) {
    surface_.fallback = std::move(shader);
    return *this;
}

}  // namespace spvmix
