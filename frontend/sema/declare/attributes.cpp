#include "frontend/sema/declare/attributes.h"

#include <algorithm>
#include <charconv>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/declare/plain_bindings.h"
#include "frontend/sema/declare/stream_output.h"
#include "frontend/syntax/placement.h"
#include "frontend/types/builtin_types.h"
#include "ir/fragment/blocks.h"
#include "ir/types/image_formats.h"
#include "support/ascii.h"
#include "support/suggest.h"

namespace spvmix::frontend::sema {
namespace {

std::string sourceText(const Node& node);

std::string listText(ast::Nodes nodes) {
    std::string text;
    for (const Node* node : nodes) text += (text.empty() ? "" : ", ") + sourceText(*node);
    return text;
}

/// An expression as written, but for its spacing.
std::string sourceText(const Node& node) {
    using namespace ast;
    switch (node.kind) {
        case Kind::String: return fmt::format("\"{}\"", node.text);
        case Kind::Paren: return fmt::format("({})", sourceText(ParenExpr(node).inner()));
        case Kind::Member: return fmt::format("{}.{}", sourceText(MemberExpr(node).object()), node.text);
        case Kind::Index:
            return fmt::format("{}[{}]", sourceText(IndexExpr(node).object()), sourceText(IndexExpr(node).index()));
        case Kind::Call:
            return fmt::format("{}({})", sourceText(CallExpr(node).callee()), listText(CallExpr(node).arguments()));
        case Kind::Unary: return fmt::format("{}{}", spelling(node.op), sourceText(UnaryExpr(node).operand()));
        case Kind::Cast:
            return fmt::format("({}){}", sourceText(CastExpr(node).type()), sourceText(CastExpr(node).operand()));
        case Kind::Comma: return listText(node.children());
        case Kind::Braces: return fmt::format("{{{}}}", listText(node.children()));
        case Kind::Binary:
            return fmt::format("{} {} {}", sourceText(BinaryExpr(node).left()), spelling(node.op),
                               sourceText(BinaryExpr(node).right()));
        case Kind::Assign:
            return fmt::format("{} {}= {}", sourceText(AssignExpr(node).target()), spelling(node.op),
                               sourceText(AssignExpr(node).value()));
        case Kind::Conditional: {
            const ConditionalExpr parts(node);
            return fmt::format("{} ? {} : {}", sourceText(parts.condition()), sourceText(parts.whenTrue()),
                               sourceText(parts.whenFalse()));
        }
        default:
            return node.childCount == 0 ? std::string(node.text)
                                        : fmt::format("{}<{}>", node.text, listText(node.children()));
    }
}

void reject(const DeclContext& level, const Node& node, std::string message) {
    level.context.error(codes::kInvalidAttribute, node.location, std::move(message));
}

std::optional<uint32_t> parseNumber(std::string_view digits) {
    uint32_t number = 0;
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return result.ec == std::errc() && result.ptr == digits.data() + digits.size() ? std::optional(number)
                                                                                   : std::nullopt;
}

/// Empty, after an error, unless the attribute has one string or dotted name.
std::string textArgument(const DeclContext& level, const Node& attribute) {
    std::string text = attribute.childCount == 1 ? ast::dottedName(ast::WithArguments(attribute).argument(0)) : "";
    if (text.empty()) reject(level, attribute, fmt::format("'{}' takes one string", attribute.text));
    return text;
}

uint32_t numberArgument(const DeclContext& level, const Node& attribute, size_t index, uint32_t lowest,
                        uint32_t highest) {
    const std::optional<int64_t> number =
        level.checker.integerConstant(ast::WithArguments(attribute).argument(index), "an attribute's argument");
    if (number && *number >= lowest && *number <= highest) return static_cast<uint32_t>(*number);
    if (number) {
        reject(level, ast::WithArguments(attribute).argument(index),
               fmt::format("'{}' takes a number from {} to {}, not {}", attribute.text, lowest, highest, *number));
    }
    return lowest;
}

bool hasArguments(const DeclContext& level, const Node& attribute, uint32_t count) {
    if (attribute.childCount == count) return true;
    reject(level, attribute, fmt::format("'{}' takes {} argument{}", attribute.text, count, count == 1 ? "" : "s"));
    return false;
}

/// Stride reads no register, so a working shader may have a wrong one. A plain HLSL file's host relies on each.
void refuseRegister(const DeclContext& level, const Node& part, char wanted) {
    std::string message = fmt::format("this needs a '{}' register, not '{}'", wanted, part.text);
    if (level.interface.isPlainHlsl()) return reject(level, part, std::move(message));
    level.context.warning(codes::kIgnoredAttribute, part.location, message + ", which is ignored");
}

void requestSet(const DeclContext& level, uint32_t set, ir::RequestedBinding& requested) {
    requested.set = set;
    // Plain HLSL has no groups, so there a set that is left out is 0 as well.
    requested.namesSetZero = set == 0 && !level.interface.isPlainHlsl();
}

void applyRegister(const DeclContext& level, const Node& node, char letter, ir::RequestedBinding& requested) {
    // The space decides the shift, so it is read first.
    std::vector<const Node*> parts(node.children().begin(), node.children().end());
    std::stable_partition(parts.begin(), parts.end(),
                          [](const Node* part) { return lowerCase(part->text).starts_with("space"); });
    for (const Node* part : parts) {
        const std::string text = lowerCase(part->text);
        const bool isSpace = text.starts_with("space");
        // Such as `ps_5_0`, which limits the register to one profile.
        if (text.find('_') != std::string::npos || text == "ps" || text == "vs" || text.empty()) continue;
        const std::optional<uint32_t> number = parseNumber(std::string_view(text).substr(isSpace ? 5 : 1));
        if (!number || *number > (isSpace ? kMaxSet : kMaxBinding) || text.find_first_of("btusc") != 0) {
            reject(level, *part,
                   fmt::format("'{}' is no register such as 't0' and no space up to 'space65535'", part->text));
        } else if (isSpace) {
            requestSet(level, *number, requested);
        } else if (text[0] != letter) {
            refuseRegister(level, *part, letter);
        } else if (std::string fault = bindRegister(level, letter, *number, requested); !fault.empty()) {
            reject(level, *part, std::move(fault));
        }
    }
}

void applyBinding(const DeclContext& level, const Node& attribute, ir::RequestedBinding& requested) {
    if (attribute.childCount != 1 && !hasArguments(level, attribute, 2)) return;
    requested.binding = numberArgument(level, attribute, 0, 0, kMaxBinding);
    requested.set = defaultSet(level);
    requested.namesSetZero = false;
    if (attribute.childCount == 2) requestSet(level, numberArgument(level, attribute, 1, 0, kMaxSet), requested);
}

void applyPackOffset(const DeclContext& level, const Node& node, ir::Variable& variable) {
    const std::string text = lowerCase(node.text);
    const size_t dot = std::min(text.find('.'), text.size());
    const uint32_t row = text.starts_with('c') ? parseNumber(text.substr(1, dot - 1)).value_or(ir::kNone) : ir::kNone;
    size_t component = dot == text.size() ? 0 : std::string_view("xyzwrgba").find(text.substr(dot + 1));
    if (dot != text.size() && text.size() != dot + 2) component = std::string_view::npos;
    if (row >= 4096 || component == std::string_view::npos) {
        return reject(level, node, fmt::format("'{}' is no offset from 'c0' to 'c4095.w'", node.text));
    }
    variable.packOffset = row * 16 + static_cast<uint32_t>(component % 4) * 4;
}

/// `register(cN)` places a value among the loose uniforms of a plain HLSL file.
void applyValueRegister(const DeclContext& level, const Node& declaration, const Node& node, ir::Variable& variable) {
    const ast::Nodes members = level.interface.source.shader->members();
    const bool isLoose = std::find(members.begin(), members.end(), &declaration) != members.end();
    const ast::Nodes parts = node.children();
    const auto offset = std::find_if(parts.begin(), parts.end(),
                                     [](const Node* part) { return lowerCase(part->text).starts_with('c'); });
    if (isLoose && offset != parts.end() && level.interface.isPlainHlsl())
        return applyPackOffset(level, **offset, variable);
    level.context.warning(
        codes::kIgnoredAttribute, node.location,
        fmt::format("the register of '{}' is ignored; 'packoffset' places a value in a 'cbuffer'", declaration.text));
}

Type withElement(const Type& type, const Type& element) {
    return type.is(TypeKind::Array) ? Type::array(withElement(type.element(), element), type.count()) : element;
}

void applyImageFormat(const DeclContext& level, const Node& attribute, ir::Variable& variable) {
    const Type image = innermost(variable.type);
    if (!image.is(TypeKind::Resource) || !image.traits().isWritable || isStorageBuffer(image)) {
        return reject(level, attribute, "only an 'RWTexture' or 'RWBuffer' has an image format");
    }
    const std::string name = lowerCase(textArgument(level, attribute));
    const auto apply = [&](uint32_t format) {
        ir::ResourceTraits traits = image.traits();
        traits.format = format;
        variable.type = withElement(variable.type, Type::resource(traits, image.element()));
    };
    std::vector<std::string_view> fitting{"unknown"};
    if (name == fitting.front()) return apply(spv::ImageFormatUnknown);
    for (const ir::ImageFormat& format : ir::kImageFormats) {
        const Scalar scalar = ir::resized(ir::scalarOf(format.encoding), format.has64BitChannels() ? 8 : 4);
        if (scalar != texelScalar(image)) continue;
        if (format.name == name) return apply(format.format);
        fitting.push_back(format.name);
    }
    if (name.empty()) return;
    level.context.suggest(
        level.context.error(codes::kInvalidAttribute, ast::WithArguments(attribute).argument(0).location,
                            fmt::format("'{}' is no image format for '{}'", name, image.text())),
        name, fitting);
}

void applyColour(const DeclContext& level, const Node& attribute, ir::Variable& variable) {
    const Type element = innermost(variable.type);
    variable.isColour = element.is(TypeKind::Vector) && element.scalarKind() == Scalar::Float && element.count() > 2;
    if (variable.isColour) return;
    reject(level, attribute, fmt::format("'Color' needs a 'float3' or 'float4', not '{}'", variable.type.text()));
}

struct Choice {
    std::string_view name;
    uint32_t mode;
};

uint32_t choose(const DeclContext& level, const Node& attribute, std::initializer_list<Choice> choices) {
    const std::string text = lowerCase(textArgument(level, attribute));
    std::string names;
    for (const Choice& choice : choices) {
        if (choice.name == text) return choice.mode;
        names += fmt::format("{}'{}'", names.empty() ? "" : ", ", choice.name);
    }
    if (!text.empty())
        reject(level, ast::WithArguments(attribute).argument(0),
               fmt::format("'{}' is one of {}, not '{}'", attribute.text, names, text));
    return 0;
}

uint32_t countOf(const DeclContext& level, const Node& attribute, uint32_t highest) {
    return hasArguments(level, attribute, 1) ? numberArgument(level, attribute, 0, 1, highest) : 1;
}

void applyStageAttribute(const DeclContext& level, const Node& attribute, ir::StageAttributes& result) {
    static constexpr std::array<std::string_view, 10> kKnown{
        "numthreads",   "maxvertexcount", "instance",          "outputcontrolpoints", "domain",
        "partitioning", "outputtopology", "patchconstantfunc", "earlydepthstencil",   "maxtessfactor"};
    const std::string name = lowerCase(attribute.text);
    if (name == "numthreads") {
        if (!hasArguments(level, attribute, 3)) return;
        for (size_t i = 0; i < 3; ++i) result.threads[i] = numberArgument(level, attribute, i, 1, 1024);
        const std::string& profile = level.interface.settings().profile;
        result.hasSquareQuads = profile.size() > 3 && profile.substr(profile.size() - 3) >= "6_6";
    } else if (name == "maxvertexcount") {
        result.maxVertexCount = countOf(level, attribute, 1024);
    } else if (name == "instance") {
        result.instances = countOf(level, attribute, 32);
    } else if (name == "outputcontrolpoints") {
        result.outputControlPoints = countOf(level, attribute, 32);
    } else if (name == "domain") {
        result.domain = choose(level, attribute,
                               {{"tri", spv::ExecutionModeTriangles},
                                {"quad", spv::ExecutionModeQuads},
                                {"isoline", spv::ExecutionModeIsolines}});
    } else if (name == "partitioning") {
        result.partitioning = choose(level, attribute,
                                     {{"integer", spv::ExecutionModeSpacingEqual},
                                      {"fractional_odd", spv::ExecutionModeSpacingFractionalOdd},
                                      {"fractional_even", spv::ExecutionModeSpacingFractionalEven}});
    } else if (name == "outputtopology") {
        result.topology = choose(level, attribute,
                                 {{"triangle_cw", spv::ExecutionModeVertexOrderCw},
                                  {"triangle_ccw", spv::ExecutionModeVertexOrderCcw},
                                  {"point", spv::ExecutionModePointMode},
                                  {"triangle", spv::ExecutionModeOutputTrianglesEXT},
                                  {"line", 0}});
    } else if (name == "patchconstantfunc") {
        result.patchConstantFunction = ir::Name(textArgument(level, attribute));
    } else if (name == "streamoutput") {
        const std::string text = textArgument(level, attribute);
        std::string fault = text.empty() ? "" : parseStreamOutput(text, result.streamOutput);
        if (!fault.empty()) reject(level, ast::WithArguments(attribute).argument(0), std::move(fault));
    } else if (name == "earlydepthstencil") {
        result.earlyDepthStencil = true;
    } else if (name != "maxtessfactor" && !ir::closestName(name, kKnown).empty()) {
        // Any other name may be the user's own, but one so close to a known name is probably a slip.
        level.context.suggest(level.context.warning(codes::kIgnoredAttribute, attribute.location,
                                                    fmt::format("attribute '{}' has no effect", attribute.text)),
                              name, kKnown);
    }
}

}  // namespace

ir::UserAttribute userAttribute(const Node& attribute) {
    ir::UserAttribute result{std::string(attribute.text), {}};
    for (const Node* argument : attribute.children()) {
        result.arguments.push_back(argument->is(Kind::String) ? std::string(argument->text) : sourceText(*argument));
    }
    return result;
}

std::string defaultKey(const DeclContext& level, std::string_view member) {
    const std::string_view shader = level.interface.name();
    return level.interface.isPlainHlsl() ? std::string(member) : fmt::format("{}.{}", ir::declaredName(shader), member);
}

void applyVariableAttributes(const DeclContext& level, const Node& node, ir::Variable& variable) {
    const bool isResource = variable.kind == ir::VariableKind::Resource;
    variable.key.literal = ir::Name(defaultKey(level, variable.name.text));
    if (isResource) variable.requested.set = defaultSet(level);
    const bool isAttachment = isResourceOf(variable.type, ResourceKind::InputAttachment);
    bool hasAttachmentIndex = false;
    for (const Node* binding : ast::Variable{node}.bindings()) {
        if (binding->is(Kind::Register) && isResource)
            applyRegister(level, *binding, registerClassOf(variable.type), variable.requested);
        if (binding->is(Kind::Register) && !isResource) applyValueRegister(level, node, *binding, variable);
        if (binding->is(Kind::PackOffset)) applyPackOffset(level, *binding, variable);
    }
    for (const Node* attribute : ast::Variable{node}.attributes()) {
        if (attribute->text == "Link") {
            variable.key = level.context.linkName(textArgument(level, *attribute));
        } else if (attribute->text == "Color" && !isResource) {
            applyColour(level, *attribute, variable);
        } else if (attribute->text == "vk::binding") {
            if (!isResource) reject(level, *attribute, "'vk::binding' belongs on a resource or a 'cbuffer'");
            applyBinding(level, *attribute, variable.requested);
        } else if (attribute->text == "vk::constant_id") {
            if (attribute->childCount != 0 && hasArguments(level, *attribute, 1))
                variable.requested.binding = numberArgument(level, *attribute, 0, 0, kNone - 1);
        } else if (attribute->text == "vk::input_attachment_index") {
            if (!isAttachment) reject(level, *attribute, "'vk::input_attachment_index' belongs on a 'SubpassInput'");
            if (hasArguments(level, *attribute, 1))
                variable.attachmentIndex = numberArgument(level, *attribute, 0, 0, kMaxBinding);
            hasAttachmentIndex = true;
        } else if (attribute->text == "vk::combinedImageSampler") {
            const Type element = innermost(variable.type);
            variable.requested.isShared =
                isResourceOf(element, ResourceKind::Texture) || isResourceOf(element, ResourceKind::Sampler);
            if (!variable.requested.isShared)
                reject(level, *attribute, "'vk::combinedImageSampler' belongs on a texture or sampler");
        } else if (attribute->text == "vk::counter_binding") {
            if (!hasCounter(innermost(variable.type)))
                reject(level, *attribute, "'vk::counter_binding' belongs on a buffer that has a counter");
        } else if (attribute->text == "vk::offset") {
            if (variable.kind != ir::VariableKind::Uniform)
                reject(level, *attribute, "'vk::offset' belongs on a value in a buffer");
            if (hasArguments(level, *attribute, 1))
                variable.packOffset = numberArgument(level, *attribute, 0, 0, kMaxBinding);
        } else if (attribute->text == "vk::image_format") {
            applyImageFormat(level, *attribute, variable);
        } else if (attribute->text == "vk::push_constant" || attribute->text.starts_with("vk::shader_record")) {
            reject(level, *attribute, fmt::format("'{}' belongs on a 'cbuffer'", attribute->text));
        } else {
            variable.attributes.push_back(userAttribute(*attribute));
        }
    }
    if (isAttachment && !hasAttachmentIndex)
        reject(level, node, fmt::format("'{}' needs a '[[vk::input_attachment_index(N)]]'", node.text));
    // Mixins that ask for one table by its binding get the same one.
    const bool isTable = variable.type.is(TypeKind::Array) && variable.type.count() == 0;
    if (isTable && !level.interface.isPlainHlsl()) variable.requested.isShared = true;
}

ir::RequestedBinding counterBinding(const DeclContext& level, const Node& node, const ir::Variable& buffer) {
    for (const Node* attribute : ast::Variable{node}.attributes()) {
        if (attribute->text != "vk::counter_binding" || !hasArguments(level, *attribute, 1)) continue;
        return {buffer.requested.set, numberArgument(level, *attribute, 0, 0, kMaxBinding),
                buffer.requested.namesSetZero};
    }
    return {};
}

void applyBlockAttributes(const DeclContext& level, const Node& node, ir::ParameterGroup& block) {
    const ast::Aggregate aggregate{node};
    block.requested.set = defaultSet(level);
    if (const Node* binding = ast::find(aggregate.bindings(), Kind::Register)) {
        applyRegister(level, *binding, node.is(Kind::TBuffer) ? 't' : 'b', block.requested);
    }
    for (const Node* attribute : aggregate.attributes()) {
        if (attribute->text == "vk::binding") applyBinding(level, *attribute, block.requested);
        if (attribute->text == "vk::push_constant") block.isPushConstant = true;
        if (attribute->text.starts_with("vk::shader_record")) block.isShaderRecord = level.interface.isPlainHlsl();
    }
    if (block.isShaderRecord && block.isPushConstant)
        reject(level, node, "a shader record cannot be push constants too");
}

uint8_t blendIndex(const DeclContext& level, const Node& parameter) {
    for (const Node* attribute : ast::Variable{parameter}.attributes()) {
        if (attribute->text != "vk::index" || !hasArguments(level, *attribute, 1)) continue;
        if (!parameter.has(ast::kOut) ||
            ir::parseSemantic(semanticOf(parameter)).systemValue != ir::SystemValue::Target)
            reject(level, *attribute, "'vk::index' belongs on an 'SV_Target'");
        return static_cast<uint8_t>(numberArgument(level, *attribute, 0, 0, 1));
    }
    return 0;
}

uint32_t explicitLocation(const DeclContext& level, const Node& parameter) {
    for (const Node* attribute : ast::Variable{parameter}.attributes()) {
        if (attribute->text == "vk::location" && hasArguments(level, *attribute, 1)) {
            return numberArgument(level, *attribute, 0, 0, kMaxBinding);
        }
    }
    return kNone;
}

ir::StageAttributes stageAttributes(const DeclContext& level, const Node& function) {
    ir::StageAttributes result;
    for (const Node* attribute : ast::Function{function}.attributes()) applyStageAttribute(level, *attribute, result);
    return result;
}

}  // namespace spvmix::frontend::sema
