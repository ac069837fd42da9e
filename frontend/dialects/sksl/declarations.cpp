// Types as they are written, structs, uniforms and variables.
#include <algorithm>

#include "frontend/dialects/sksl/sksl.h"
#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {
namespace {

constexpr uint64_t kMaxScalars = 16'000;
constexpr uint32_t kMaxTypeDepth = 16;

bool isChild(const Node& uniform) {
    return ast::Variable{uniform}.type().text == "shader";
}

/// Whether the runtime fills in this uniform. Such uniforms belong to the base shader, so that a program has them only
/// if it reads them.
bool isFilledIn(const Node& uniform) {
    return uniform.text == "uSize" || uniform.text == "uTime";
}

bool nestsDeeperThan(const Type& type, uint32_t depth) {
    if (type.isNumeric()) return false;
    if (depth == 0) return true;
    if (type.is(TypeKind::Array)) return nestsDeeperThan(type.element(), depth - 1);
    return std::any_of(type.fields().begin(), type.fields().end(),
                       [&](const ir::Field& field) { return nestsDeeperThan(field.type, depth - 1); });
}

}  // namespace

/// Makes room for the uniforms. They form one block, which lies together among the variables and is kept whole.
void Translator::reserveUniforms(ast::Nodes declarations) {
    const auto count =
        static_cast<uint32_t>(std::count_if(declarations.begin(), declarations.end(), [](const Node* node) {
            return node->is(Kind::Variable) && node->has(ast::kUniform) && !isChild(*node) && !isFilledIn(*node);
        }));
    if (count == 0) return;
    module_.declarations.variables.resize(count);
    module_.declarations.blocks.push_back(
        {.name = ir::Name("Globals"), .variables = {0, count}, .location = module_.declarations.location});
}

std::optional<SkType> Translator::namedType(const Node& name) {
    if (std::optional<SkType> type = builtInType(name.text)) return type;
    const Symbol* meaning = names_.find(name.text);
    if (meaning && meaning->is == Symbol::Is::Type) return meaning->type;
    if (meaning && meaning->is == Symbol::Is::Broken) return std::nullopt;
    if (name.text == "shader") {
        fail(codes::kInvalidDeclaration, name.location, "only a global 'uniform' can be a 'shader'");
    } else if (name.text == "colorFilter" || name.text == "blender" || name.text.starts_with("sampler")) {
        fail(sksl_codes::kNotSksl, name.location,
             fmt::format("type '{}' is not supported; use 'uniform shader'", name.text));
    } else {
        fail(codes::kUnknownType, name.location, fmt::format("there is no type named '{}'", name.text));
    }
    return std::nullopt;
}

bool Translator::checkSize(const Type& type, Location location) {
    if (type.scalarCount() <= kMaxScalars && !nestsDeeperThan(type, kMaxTypeDepth)) return true;
    fail(codes::kTooLarge, location,
         fmt::format("a type can hold at most {} numbers, and nest {} deep", kMaxScalars, kMaxTypeDepth));
    return false;
}

std::optional<SkType> Translator::arrayType(const SkType& element, const Node* size, Location location) {
    if (size == nullptr || element.is(TypeKind::Void)) {
        fail(codes::kInvalidArraySize, location, size ? "an array cannot hold 'void'" : "an array must state its size");
        return std::nullopt;
    }
    const std::optional<int64_t> count = integerConstant(*size, "the size of an array");
    if (count && *count <= 0) fail(codes::kInvalidArraySize, size->location, "the size of an array must be positive");
    if (!count || *count <= 0) return std::nullopt;
    const Type type = Type::array(element.type, static_cast<uint32_t>(*count));
    return checkSize(type, location) ? std::optional(SkType{type, element.precision}) : std::nullopt;
}

/// The grammar is SDSL's too, and so takes more than SkSL has.
bool Translator::checkDecorations(const Node& node, uint32_t allowed, std::string_view role) {
    const size_t errorsBefore = scope_.errorCount();
    constexpr std::array<std::pair<uint32_t, std::string_view>, 4> kWords{
        {{ast::kConst, "const"}, {ast::kUniform, "uniform"}, {ast::kOut, "out"}, {ast::kIn, "in"}}};
    for (const auto& [modifier, word] : kWords) {
        if (!node.has(modifier & ~allowed)) continue;
        fail(codes::kInvalidDeclaration, node.location, fmt::format("{} cannot be '{}'", role, word));
        break;
    }
    for (const Node* attribute : ast::attributesOf(node)) {
        if (attribute->text != kColourLayout) {
            fail(sksl_codes::kNotSksl, attribute->location, "SkSL has no attributes");
        } else if (!node.has(ast::kUniform)) {
            fail(codes::kInvalidDeclaration, attribute->location, "only a uniform can be 'layout(color)'");
        }
    }
    const ast::Nodes bindings = node.is(Kind::Struct)     ? ast::Aggregate{node}.bindings()
                                : node.is(Kind::Function) ? ast::Function{node}.bindings()
                                                          : ast::Variable{node}.bindings();
    for (const Node* binding : bindings) {
        fail(sksl_codes::kNotSksl, binding->location,
             "SkSL has no semantics and no bases, so nothing can follow ':' here");
    }
    return scope_.errorCount() == errorsBefore;
}

std::optional<SkType> Translator::variableType(const Node& node, uint32_t allowed, std::string_view role) {
    const ast::Variable variable{node};
    checkDecorations(node, allowed, role);
    std::optional<SkType> type = namedType(variable.type());
    if (!type) return std::nullopt;
    if (type->is(TypeKind::Void) || variable.sizes().size() > 1) {
        fail(codes::kInvalidDeclaration, node.location,
             fmt::format("{} cannot be {}", role, type->is(TypeKind::Void) ? "'void'" : "an array of arrays"));
        return std::nullopt;
    }
    return variable.sizes().empty() ? type : arrayType(*type, variable.sizes()[0], node.location);
}

void Translator::declareStruct(const Node& node) {
    bool isValid = checkDecorations(node, 0, "a struct");
    std::vector<ir::Field> fields;
    std::vector<SkType> types;
    std::unordered_set<std::string_view> seen;
    for (const Node* member : ast::Aggregate{node}.members()) {
        std::optional<SkType> type;
        if (!member->is(Kind::Variable) || ast::Variable{*member}.initialiser() != nullptr) {
            fail(sksl_codes::kNotSksl, member->location, "a struct holds only fields, without initial values");
        } else if (!seen.insert(member->text).second) {
            fail(codes::kRedefinition, member->location, fmt::format("field '{}' is already declared", member->text));
        } else {
            type = variableType(*member, 0, "a field");
        }
        isValid = isValid && type;
        if (!type) continue;
        fields.push_back({std::string(member->text), type->type});
        types.push_back(std::move(*type));
    }
    if (ast::Aggregate{node}.members().empty()) {
        isValid = fail(codes::kInvalidDeclaration, node.location, fmt::format("struct '{}' needs a field", node.text))
                      .isValid;
    }
    const Type type = Type::structure(node.text, std::move(fields));
    if (!isValid || !checkSize(type, node.location)) return addName(node, {});
    fieldTypes_[type.hash()] = std::move(types);
    addName(node, {.is = Symbol::Is::Type, .type = {type}});
}

Translator::Symbol Translator::global(const Node& node, const SkType& type, uint32_t index) {
    ir::Variable& variable = module_.declarations.variables[index];
    variable.name = ir::Name(node.text);
    variable.type = type.type;
    variable.location = node.location;
    Symbol meaning{.is = Symbol::Is::Global, .type = type, .owner = &module_.declarations, .index = index};
    if (node.has(ast::kConst)) meaning.readOnlyBecause = "'const'";
    if (node.has(ast::kUniform)) {
        meaning.readOnlyBecause = "a uniform";
        variable.key.literal = variable.name;
    }
    return meaning;
}

Translator::Symbol Translator::builtInUniform(const Node& node, const SkType& type) {
    const sema::LookupResult found = scope_.find(node.text, sema::kVariable);
    const Type& expected = found.declarations().variables[found.member->index].type;
    if (!(type.type == expected)) {
        fail(codes::kTypeMismatch, node.location,
             fmt::format("'{}' is filled in as a '{}', so it cannot be a '{}'", node.text, expected.text(),
                         type.text()));
        return {};
    }
    return {.is = Symbol::Is::Global,
            .type = type,
            .owner = &found.declarations(),
            .ownerClass = scope_.classOf(*found.owner.ref),
            .index = found.member->index,
            .readOnlyBecause = "a uniform"};
}

Translator::Symbol Translator::uniform(const Node& node) {
    const auto refuse = [&](std::string_view problem) {
        fail(codes::kInvalidDeclaration, node.location, fmt::format("uniform '{}' {}", node.text, problem));
        return Symbol();
    };
    const ast::Variable declared{node};
    const bool isColour = !declared.attributes().empty();
    if (declared.initialiser() != nullptr) return refuse("cannot have an initial value");

    std::optional<SkType> type;
    if (!isChild(node)) {
        type = variableType(node, ast::kUniform, "a uniform");
    } else if (checkDecorations(node, ast::kUniform, "a uniform")) {
        if (!declared.sizes().empty()) return refuse("cannot be an array of shaders");
        type = SkType{Type::resource({.shape = TextureShape::Plane}, floatType(4))};
    }
    if (!type) return {};
    const Type element = innermost(type->type);
    if (isColour && !(element == floatType(3)) && !(element == floatType(4))) {
        return refuse("is 'layout(color)', so it must be a vector of 3 or 4 floats or halves");
    }
    if (isFilledIn(node)) return builtInUniform(node, *type);

    std::vector<ir::Variable>& variables = module_.declarations.variables;
    if (isChild(node)) {
        variables.push_back({.kind = ir::VariableKind::Resource});
        return global(node, *type, static_cast<uint32_t>(variables.size() - 1));
    }
    if (!element.isNumeric() || element.scalarKind() == Scalar::Bool) {
        return refuse(fmt::format("cannot be a '{}': a uniform holds floats or integers", type->text()));
    }
    const uint32_t index = nextUniform_++;
    // Stored with each of SkSL's columns in one piece.
    variables[index] = {.block = 0,
                        .layout = ir::layOut(type->type, ir::rulesOf(module_.declarations.layout), true),
                        .rowMajor = element.is(TypeKind::Matrix),
                        .isColour = isColour};
    Symbol meaning = global(node, *type, index);
    // A host can then check what is set on any of them, whether or not the code reads it.
    if (index == 0) code_->note(referenceTo(meaning).value.id, ir::Access::Mention);
    return meaning;
}

Translator::Symbol Translator::local(const Node& node, const SkType& type, const RValue& firstValue) {
    const Operand pointer = code_->local(type.type);
    code_->perform(spv::OpStore, {pointer, firstValue.id});
    if (namesLocals_) code_->nameLocal(pointer, node.text, node.location);
    return {.is = Symbol::Is::Local,
            .type = type,
            .pointer = pointer,
            .readOnlyBecause = node.has(ast::kConst) ? "'const'" : nullptr};
}

Translator::Symbol Translator::variable(const Node& node, bool isGlobal) {
    const std::optional<SkType> type =
        variableType(node, ast::kConst, isGlobal ? "a global variable" : "a local variable");
    const Node* initialiser = ast::Variable{node}.initialiser();
    Value value = initialiser != nullptr ? computed(*initialiser) : Value();
    if (!type) return {};
    if (initialiser != nullptr) {
        value = convert(value, *type, initialiser->location);
    } else if (node.has(ast::kConst)) {
        fail(codes::kInvalidInitialiser, node.location, fmt::format("'{}' is 'const', so it needs a value", node.text));
    }
    if (node.has(ast::kConst) && !value) return {};
    if (node.has(ast::kConst) && value.id.isConstant()) {
        return {.is = Symbol::Is::Constant,
                .type = *type,
                .constant = code_->constantOf(value.id),
                .readOnlyBecause = "'const'"};
    }
    if (!value) value = code_->zero(type->type);
    if (!isGlobal) return local(node, *type, value);

    // `Shade` sets it, since a material may ask for several colours at one pixel.
    std::vector<ir::Variable>& variables = module_.declarations.variables;
    variables.push_back({.kind = ir::VariableKind::Static});
    Symbol meaning = global(node, *type, static_cast<uint32_t>(variables.size() - 1));
    store(referenceTo(meaning), value);
    return meaning;
}

void Translator::addName(const Node& node, Symbol meaning) {
    if (builtInType(node.text)) {
        fail(codes::kRedefinition, node.location, fmt::format("'{}' is the name of a type", node.text));
    } else if (const Symbol* earlier = names_.findInInnermostBlock(node.text);
               earlier && !earlier->node->is(Kind::Error)) {
        scope_.error(codes::kRedefinition, node.location, fmt::format("'{}' is already declared", node.text))
            .notes.push_back({"the first declaration is here", scope_.locate(earlier->node->location)});
    } else {
        meaning.node = &node;
        names_.add(node.text, std::move(meaning));
    }
}

}  // namespace spvmix::frontend::sksl
