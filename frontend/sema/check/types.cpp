// From the syntax of a type to the type. Array sizes are expressions, which is why this is the checker's job.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/syntax/cpp_forms.h"
#include "frontend/types/builtin_types.h"
#include "frontend/types/ray_types.h"
#include "ir/types/type_names.h"

namespace spvmix::frontend::sema {
namespace {

struct Size {
    uint64_t leaves = 0;  // Scalars, and whatever has no parts.
    uint32_t depth = 0;
    uint64_t fields = 0;  // With those of nested structs, which reflection spells out.
};

Size measure(const Type& type) {
    if (type.is(TypeKind::Array)) {
        const Size element = measure(type.element());
        return {element.leaves * type.count(), element.depth + 1, element.fields};
    }
    if (type.fields().empty()) return {std::max<uint64_t>(type.scalarCount(), 1), 0};
    Size size;
    for (const ir::Field& field : type.fields()) {
        if (size.leaves > kMaxScalars || size.fields > kMaxFields) break;
        const Size inner = measure(field.type);
        size = {size.leaves + inner.leaves, std::max(size.depth, inner.depth + 1), size.fields + inner.fields + 1};
    }
    return size;
}

}  // namespace

LookupResult Checker::findType(const Node& name) {
    const Search::Area area = setting_.isFileLevel ? Search::Area::File : Search::Area::Everywhere;
    return context_.find(name.text, kType | kBroken, {.area = area, .qualifier = ast::qualifierOf(name)});
}

bool Checker::namesType(const Node& name) {
    if (name.is(Kind::Member)) return name.has(ast::kScoped);
    if (const LocalName* local = findLocal(name)) return local->isType;
    if (const ScopedLookup scoped = findScoped(name, false); scoped && name.childCount == 0)
        return scoped.is(ScopedName::Is::Type);
    if (isBuiltinType(name.text) || name.text == "var" || findType(name) || rayTypeNamed(name.text) ||
        name.text == "RayQuery")
        return true;
    const std::vector<FoundTemplate> templates = findTemplates(name, true);
    return !templates.empty() && !ast::TemplateDecl(*templates[0].node).declaration().is(Kind::Function);
}

Type Checker::withRealPrecision(const Type& type) const {
    if (!type.isLowPrecision() || !context_.interface().has16BitTypes()) return type;
    return type.withScalar(ir::resized(type.scalarKind(), 2));
}

bool Checker::staticAssertion(const Node& name) {
    const ast::Nodes arguments = name.children();
    const std::optional<Constant> holds =
        constant(*arguments.front(), boolType(), "the condition of a 'static_assert'");
    if (!holds || holds->lane(0) != 0) return holds.has_value();
    context_.error(codes::kFailedAssertion, name.location,
                   fmt::format("the assertion does not hold{}{}", arguments.size() > 1 ? ": " : "",
                               arguments.size() > 1 ? arguments[1]->text : ""));
    return false;
}

std::optional<Type> Checker::namedType(const Node& name) {
    if (name.is(Kind::Error)) {
        context_.noteBrokenUse();
        return std::nullopt;
    }
    if (name.is(Kind::Member) && name.has(ast::kScoped)) return nestedType(name);
    if (!name.is(Kind::Name)) {
        context_.error(codes::kUnknownType, name.location, "a type is needed here");
        return std::nullopt;
    }
    if (name.childCount == 0) {
        if (std::optional<Type> numeric = numericType(name.text)) return withRealPrecision(*numeric);
        const LocalName* local = findLocal(name);
        if (local != nullptr && (local->isType || local->node->is(Kind::Error))) return local->type;
        if (const ScopedLookup scoped = findScoped(name, false);
            scoped.is(ScopedName::Is::Type) || scoped.is(ScopedName::Is::Broken)) {
            return scoped.is(ScopedName::Is::Type) ? std::optional(scoped.found->value.type) : std::nullopt;
        }
        if (const LookupResult found = findType(name)) {
            return found.member->kind == kType ? std::optional(found.member->value.type) : std::nullopt;
        }
    }
    if (ast::qualifierOf(name) == "vk::" && name.text.starts_with("SampledTexture")) {
        if (const auto traits = resourceTraits(name.text.substr(name.text.find('T'))))
            return sampledTextureType(name, *traits);
    }
    const bool isHidden = streamsKind(name.text) && context_.isPlainHlsl();
    if (isBuiltinType(name.text) && !isHidden) return builtinType(name);
    if (name.text == kStaticAssertType && name.childCount != 0)
        return staticAssertion(name) ? std::optional(boolType()) : std::nullopt;
    if (const std::vector<FoundTemplate> templates = findTemplates(name, true); !templates.empty())
        return templateType(templates, name);

    if (name.text == "RayQuery") return rayQueryType(name);
    if (std::optional<Type> builtIn = rayTypeNamed(name.text); builtIn && name.childCount == 0) return builtIn;
    if (name.text == "var") {
        context_.error(codes::kUnknownType, name.location, "'var' needs a variable with an initialiser");
    } else if (context_.resolver().exists(name.text)) {
        context_.error(codes::kUnknownType, name.location,
                       fmt::format("shader '{}' can be the type of a slot only", name.text));
    } else {
        std::vector<std::string_view> names = context_.namesIn(kType, {Search::Area::Everywhere});
        if (!isHidden) collectBuiltinTypeNames(names);
        Diagnostic& unknown = context_.error(codes::kUnknownType, name.location,
                                             fmt::format("unknown type '{}{}'", ast::qualifierOf(name), name.text));
        if (!context_.suggestNamespace(unknown, name, kType, searchFor(name)))
            context_.suggest(unknown, name.text, names);
    }
    return std::nullopt;
}

std::optional<Type> Checker::builtinType(const Node& name) {
    if (const auto traits = resourceTraits(name.text)) return resourceTypeOf(name, *traits);
    if (name.text == "ConstantBuffer") return constantBufferContent(name);
    if (name.text == "vector" || name.text == "matrix") return shapedType(name);
    if (isPatch(name.text)) return patchType(name);
    if (outputPrimitive(name.text) != Primitive::None) {
        context_.error(codes::kUnknownType, name.location, fmt::format("only a parameter can be a '{}'", name.text));
    } else if (name.childCount != 0) {
        context_.error(codes::kUnknownType, name.location, fmt::format("type '{}' takes no arguments", name.text));
    } else {
        const std::optional<ir::StreamsKind> kind = streamsKind(name.text);
        return kind ? Type::streams(*kind) : Type();
    }
    return std::nullopt;
}

std::optional<Type> Checker::shapedType(const Node& name) {
    const uint32_t dimensions = name.text == "vector" ? 1 : 2;
    const std::optional<Type> element =
        name.childCount == 0 ? floatType() : namedType(ast::WithArguments(name).argument(0));
    if (!element) return std::nullopt;
    std::array<uint32_t, 2> sizes{4, 4};
    bool isValid = element->is(TypeKind::Scalar) && name.childCount <= 1 + dimensions;
    for (uint32_t i = 1; isValid && i < name.childCount; ++i) {
        const std::optional<int64_t> size = integerConstant(ast::WithArguments(name).argument(i), "a size");
        if (!size) return std::nullopt;
        isValid = *size >= 1 && *size <= 4;
        sizes[i - 1] = static_cast<uint32_t>(*size);
    }
    if (!isValid) {
        context_.error(codes::kUnknownType, name.location,
                       fmt::format("'{}' takes a scalar type and {} from 1 to 4", name.text,
                                   dimensions == 1 ? "a size" : "two sizes"));
        return std::nullopt;
    }
    const Scalar scalar = element->scalarKind();
    const Type type = dimensions == 1 ? Type::vector(scalar, sizes[0]) : matrixType(scalar, sizes[0], sizes[1]);
    return type.withPrecision(element->precision());
}

std::optional<Type> Checker::resourceTypeOf(const Node& name, const ir::ResourceTraits& traits) {
    const bool isStorage = traits.kind == ResourceKind::StorageBuffer;
    const bool takesElement = ir::takesElement(traits);
    const uint32_t most = traits.isMultisampled ? 2 : (takesElement ? 1 : 0);
    if (name.childCount > most || (name.childCount == 0 && isStorage && takesElement)) {
        context_.error(
            codes::kUnknownType, name.location,
            fmt::format("'{}' takes {}", name.text, takesElement ? "the type of its elements" : "no arguments"));
        return std::nullopt;
    }
    const auto complete = [&](const Type& element, uint32_t modifiers) {
        // As in DXC, a plain file's image has the format of its element. As in Stride, a mixin's has none unless it
        // says so.
        const bool hasFormat = context_.isPlainHlsl() || (modifiers & (ast::kUnorm | ast::kSnorm)) != 0 ||
                               (element.is(TypeKind::Scalar) && ir::traitsOf(element.scalarKind()).bytes == 8);
        ir::ResourceTraits full = traits;
        full.packsVectors = isStorage && takesElement && context_.packsVectors();
        full.packsScalars = isStorage && takesElement && context_.storageRules() == ir::LayoutRules::Scalar;
        return hasFormat ? resourceType(full, element, modifiers) : Type::resource(full, element);
    };
    if (name.childCount == 0) return complete(defaultElement(traits), 0);

    std::optional<Type> element = namedType(ast::WithArguments(name).argument(0));
    if (!element) return std::nullopt;
    // Vulkan's only 64-bit formats have one integer.
    const bool isTexel = element->isNumeric() && !element->is(TypeKind::Matrix) &&
                         (ir::traitsOf(element->scalarKind()).bytes != 8 ||
                          (element->is(TypeKind::Scalar) && isInteger(element->scalarKind())));
    if (isStorage ? !isData(*element) || element->scalarCount() == 0 : !isTexel) {
        context_.error(codes::kUnknownType, ast::WithArguments(name).argument(0).location,
                       fmt::format("a '{}' cannot hold '{}'", name.text, element->text()));
        return std::nullopt;
    }
    return complete(*element, ast::WithArguments(name).argument(0).modifiers);
}

std::optional<Type> Checker::patchType(const Node& name) {
    constexpr int64_t kMaxControlPoints = 32;
    if (context_.isPlainHlsl() && name.childCount == 2) {
        const std::optional<Type> vertex = namedType(ast::WithArguments(name).argument(0));
        const std::optional<int64_t> size = integerConstant(ast::WithArguments(name).argument(1), "a patch's size");
        if (!vertex || !size) return std::nullopt;
        if (*size <= kMaxControlPoints) return arrayOf(*vertex, *size, name.location);
    }
    const std::optional<ir::StreamsKind> kind =
        name.childCount == 2 ? streamsKind(ast::WithArguments(name).argument(0).text) : std::nullopt;
    const std::optional<int64_t> count =
        kind ? integerConstant(ast::WithArguments(name).argument(1), "a patch's size") : 0;
    if (!count) return std::nullopt;
    if (kind && *count >= 1 && *count <= kMaxControlPoints) {
        return Type::array(Type::streams(*kind), static_cast<uint32_t>(*count));
    }
    context_.error(codes::kUnknownType, name.location,
                   fmt::format("'{}' takes {}, and a size from 1 to {}", name.text,
                               context_.isPlainHlsl() ? "a type" : "'Input' or 'Output'", kMaxControlPoints));
    return std::nullopt;
}

std::optional<Type> Checker::declaredType(const Node& declaration) {
    context_.enter(declaration);
    const ast::Variable variable{declaration};
    return withSizes(declaration, namedType(variable.type()), variable.sizes());
}

std::optional<Type> Checker::variableType(const Node& declaration) {
    if (!isInferred(declaration)) return declaredType(declaration);
    const ExprId first = initialValue(declaration);
    lateConstants_.clear();
    return isError(first) ? std::nullopt : std::optional(typeOf(first));
}

std::optional<Type> Checker::withSizes(const Node& owner, std::optional<Type> element, ast::Nodes sizes) {
    for (size_t i = sizes.size(); element && i-- > 0;) {
        if (sizes[i] == nullptr && element->is(TypeKind::Resource) && sizes.size() == 1)
            return Type::array(*element, 0);
        if (sizes[i] == nullptr) {
            context_.error(
                codes::kInvalidArraySize, owner.location,
                owner.text.empty() ? "the array needs a size" : fmt::format("array '{}' needs a size", owner.text));
            return std::nullopt;
        }
        const std::optional<int64_t> count = integerConstant(*sizes[i], "an array's size");
        element = count ? arrayOf(*element, *count, sizes[i]->location) : std::nullopt;
    }
    return element;
}

std::optional<Type> Checker::arrayOf(const Type& element, int64_t count, Location location) {
    if (element.is(TypeKind::Void) || element.is(TypeKind::RayQuery)) {
        context_.error(codes::kInvalidDeclaration, location, fmt::format("an array cannot hold '{}'", element.text()));
    } else if (holdsResources(element)) {
        context_.error(
            codes::kUnsupported, location,
            fmt::format("'{}' holds resources, so there can be no array of it: put the arrays inside", element.text()));
    } else if (count < 1) {
        context_.error(codes::kInvalidArraySize, location,
                       fmt::format("an array's size must be positive, not {}", count));
    } else if (count > kMaxArrayLength) {
        context_.error(codes::kTooLarge, location,
                       fmt::format("an array can have at most {} elements, not {}", kMaxArrayLength, count));
    } else {
        return withinLimits(Type::array(element, static_cast<uint32_t>(count)), location);
    }
    return std::nullopt;
}

std::optional<Type> Checker::withinLimits(const Type& type, Location location) {
    const Size size = measure(type);
    if (size.leaves <= kMaxScalars && size.depth <= kMaxTypeDepth && size.fields <= kMaxFields) return type;
    context_.error(
        codes::kTooLarge, location,
        fmt::format("a type can have at most {} scalars, {} fields in all and {} levels of arrays and structs",
                    kMaxScalars, kMaxFields, kMaxTypeDepth));
    return std::nullopt;
}

bool Checker::isRowMajor(const Node& declaration) {
    if (declaration.has(ast::kRowMajor | ast::kColumnMajor)) return !declaration.has(ast::kColumnMajor);
    const Node& typeName = ast::Variable{declaration}.type();
    if (numericType(typeName.text)) return false;
    if (const LocalName* local = findLocal(typeName)) return local->isRowMajor;
    if (const ScopedLookup scoped = findScoped(typeName, false))
        return scoped.found->node != nullptr && scoped.found->node->has(ast::kRowMajor);
    const LookupResult found = findType(typeName);
    return found && found.member->isRowMajor;
}

}  // namespace spvmix::frontend::sema
