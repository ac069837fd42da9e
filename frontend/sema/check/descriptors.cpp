// Descriptors that are not declared as ordinary resources: `ConstantBuffer<T>`, sampled textures and the two heaps.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "frontend/sema/check/checker.h"
#include "frontend/syntax/queries.h"

namespace spvmix::frontend::sema {
namespace {

constexpr std::string_view kResourceHeap = "ResourceDescriptorHeap";
constexpr std::string_view kSamplerHeap = "SamplerDescriptorHeap";

/// Types that take the same descriptors have one key, such as `ResourceDescriptorHeap.Texture2D`.
std::string heapKey(const Type& resource) {
    const ir::ResourceTraits& traits = resource.traits();
    const std::string text = resource.text();
    const std::string stem = text.substr(0, text.find('<'));
    std::string key = fmt::format("{}.{}", traits.kind == ResourceKind::Sampler ? kSamplerHeap : kResourceHeap, stem);
    if (stem == text) return key;
    if (traits.kind != ResourceKind::Texture) return fmt::format("{}.{}", key, resource.element().text());
    const Scalar texel = texelScalar(resource);
    return texel == Scalar::Float ? key : fmt::format("{}.{}", key, Type::scalar(texel).text());
}

/// The bytes that a scalar of the type is aligned to.
uint32_t scalarAlignmentOf(const Type& type) {
    const Type element = innermost(type);
    return element.isNumeric() ? ir::traitsOf(element.scalarKind()).bytes : 4;
}

}  // namespace

std::optional<Type> Checker::constantBufferContent(const Node& name) {
    std::optional<Type> content = name.childCount == 1 ? namedType(ast::WithArguments(name).argument(0)) : Type();
    if (!content || (content->is(TypeKind::Struct) && isData(*content) && content->scalarCount() != 0)) return content;
    context_.error(codes::kUnknownType, name.location, "'ConstantBuffer' takes a struct of numbers");
    return std::nullopt;
}

Type Checker::constantBufferOf(const Type& content) const {
    return Type::resource({.kind = ResourceKind::ConstantBuffer, .layout = context_.interface().declarations.layout},
                          content);
}

std::optional<Type> Checker::constantBufferType(const Node& declaration) {
    const ast::Variable variable{declaration};
    const std::optional<Type> content = constantBufferContent(variable.type());
    return content ? withSizes(declaration, constantBufferOf(*content), variable.sizes()) : std::nullopt;
}

ExprId Checker::throughConstantBuffer(ExprId id) {
    if (!isResourceOf(typeOf(id), ResourceKind::ConstantBuffer)) return id;
    return add(
        {.kind = ExprKind::BufferElement,
         .category = Category::Place,
         .type = typeOf(id).element(),
         .isCheap = false,
         .place = {.variable = at(id).place.variable, .readOnlyBecause = "a uniform", .storage = ir::Storage::Uniform},
         .declaration = at(id).declaration},
        {id});
}

std::optional<Type> Checker::sampledTextureType(const Node& name, const ir::ResourceTraits& traits) {
    const std::optional<Type> texture = resourceTypeOf(name, traits);
    if (!texture) return std::nullopt;
    return Type::structure("vk::Sampled" + texture->text(),
                           {{"sampler", Type::resource({.kind = ResourceKind::Sampler}, {})}, {"texture", *texture}});
}

ExprId Checker::callOnSampledTexture(const Node& node, ExprId object) {
    const Node& access = ast::CallExpr(node).callee();
    const intrinsics::Intrinsic* method = intrinsics::findMethod({typeOf(object).part(1)}, access.text);
    if (method == nullptr)
        return fail(codes::kUnknownMember, access.location,
                    fmt::format("'{}' has no method '{}'", typeOf(object).text(), access.text));
    std::vector<ExprId> given = arguments(node);
    if (access.text.starts_with("Sample") || access.text.starts_with("Gather") ||
        access.text.starts_with("Calculate")) {
        // The object is evaluated once for each of its halves.
        if (!at(object).isCheap)
            return fail(codes::kUnsupported, access.location, "put this sampled texture in a local first");
        const bool compares = access.text.find("Cmp") != std::string_view::npos;
        given.insert(given.begin(),
                     converted(fieldAt(object, 0),
                               Type::resource({.kind = ResourceKind::Sampler, .isComparison = compares}, {})));
    }
    return callIntrinsic(*method, assigned(fieldAt(object, 1)), given, access);
}

ir::Heap Checker::heapOf(const Node& node) {
    if (node.is(Kind::Paren)) return heapOf(ast::ParenExpr(node).inner());
    if (!node.is(Kind::Index)) return ir::Heap::None;
    const Node& name = ast::IndexExpr(node).object();
    if (!name.is(Kind::Name) || (name.text != kResourceHeap && name.text != kSamplerHeap)) return ir::Heap::None;
    if (findLocal(name) != nullptr || context_.find(name.text, kValues, searchFor(name))) return ir::Heap::None;
    return name.text == kResourceHeap ? ir::Heap::Resources : ir::Heap::Samplers;
}

uint32_t Checker::heapView(ir::Heap heap, const Type& resource, const std::string& key, Location location,
                           bool isCoherent) {
    const HlslOptions& settings = context_.interface().settings();
    const std::optional<HlslOptions::Descriptor>& place =
        heap == ir::Heap::Resources ? settings.resourceHeap
                                    : (heap == ir::Heap::Samplers ? settings.samplerHeap : settings.counterHeap);
    const bool isStage = setting_.isStage || setting_.isFileLevel;
    const uint32_t view = context_.hiddenVariable(
        {.name = ir::Name(fmt::format("{}.{}.{:x}", isStage ? "stage" : "node", key, resource.hash())),
         .kind = ir::VariableKind::Resource,
         .isStage = isStage,
         .type = Type::array(resource, 0),
         .location = location,
         .key = {.literal = ir::Name(key)},
         .requested = {.set = place ? place->set : 0,
                       .binding = place ? place->binding : kNone,
                       .isShared = place || settings.likeDxc},
         .heap = heap});
    context_.output().variables[view].isCoherent = isCoherent;
    return view;
}

ExprId Checker::heapElement(const Node& node, const Type& type, const Node* target) {
    if (node.is(Kind::Paren)) return heapElement(ast::ParenExpr(node).inner(), type, target);
    const ir::Heap heap = heapOf(node);
    const Node& given = ast::IndexExpr(node).index();
    const ExprId position = convert(value(given), uintType(), given.location);
    if (isError(position)) return position;
    const bool isContent = type.is(TypeKind::Struct) && isData(type) && type.scalarCount() != 0;
    const Type resource = isContent ? constantBufferOf(type) : type;
    if (!resource.is(TypeKind::Resource) || isResourceOf(resource, ResourceKind::InputAttachment) ||
        isResourceOf(resource, ResourceKind::Sampler) != (heap == ir::Heap::Samplers)) {
        return fail(codes::kTypeMismatch, node.location,
                    fmt::format("'{}' holds no '{}'", ast::IndexExpr(node).object().text, type.text()));
    }
    const bool isCoherent = target != nullptr && target->has(ast::kGloballyCoherent) && resource.traits().isWritable;
    const std::string key = heapKey(resource) + (isCoherent ? ".globallycoherent" : "");
    const uint32_t view = heapView(heap, resource, key, node.location, isCoherent);
    if (hasCounter(resource)) {
        const uint32_t counters = heapView(ir::Heap::Counters, counterType(), key + ".Counter", node.location, false);
        context_.output().variables[view].counter = counters;
    }
    const ExprId array = ownVariable(view, node.location);
    Expression element = partOf(array, ExprKind::Element, resource);
    element.isCheap = false;
    element.place.variable = ast::IndexExpr(node).object().text;

    return throughConstantBuffer(add(std::move(element), {array, position}));
}

std::optional<uint32_t> Checker::requestedOffset(const Node& field) {
    constexpr int64_t kMaxOffset = 1 << 24;
    for (const Node* attribute : ast::Variable{field}.attributes()) {
        if (attribute->text != "vk::offset") continue;
        const std::optional<int64_t> offset =
            attribute->childCount == 1 ? integerConstant(ast::WithArguments(*attribute).argument(0), "an offset") : -1;
        if (offset && *offset >= 0 && *offset <= kMaxOffset) return static_cast<uint32_t>(*offset);
        if (offset)
            context_.error(codes::kInvalidAttribute, attribute->location,
                           fmt::format("'vk::offset' takes one number from 0 to {}", kMaxOffset));
    }
    return std::nullopt;
}

void Checker::checkOffsets(const Type& laidOut, Location location) {
    const Type structure = innermost(laidOut);
    if (structure.is(TypeKind::Resource)) return checkOffsets(structure.bufferElement(), location);
    uint32_t end = 0;
    for (const ir::Field& field : structure.fields()) {
        if (field.requestedOffset && (field.offset < end || field.offset % scalarAlignmentOf(field.type) != 0)) {
            context_.error(
                codes::kInvalidAttribute, location,
                fmt::format(
                    "at its 'vk::offset', '{}' of '{}' is misaligned or starts before the end of the field above it",
                    field.name, structure.text()));
        }
        end = field.offset + field.size;
        checkOffsets(field.type, location);
    }
}

}  // namespace spvmix::frontend::sema
