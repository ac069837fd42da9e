#include "frontend/dialects/hlsl/signature.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/dialects/hlsl/codes.h"
#include "frontend/syntax/namespaces.h"
#include "frontend/syntax/placement.h"
#include "frontend/types/builtin_types.h"
#include "ir/fragment/plain_hlsl.h"
#include "ir/fragment/semantic.h"
#include "ir/types/stage_traits.h"
#include "ir/types/type_names.h"

namespace spvmix::frontend::hlsl {
namespace {

using ast::Kind;
using ast::Node;

/// Each becomes a parameter, and SPIR-V allows fewer than 255.
constexpr size_t kMaxLeaves = 250;
/// Types have not been checked yet, so they may be cyclic, or grow exponentially.
constexpr size_t kMaxVisits = 1024;

constexpr uint32_t kInterpolationModifiers =
    ast::kNoInterpolation | ast::kLinear | ast::kCentroid | ast::kNoPerspective | ast::kSample;

std::string describe(const Node& declaration) {
    return (declaration.is(Kind::Function) ? "the result of " : "") + inQuotes(declaration.text);
}

/// Counts how many semantic indices a value takes, as far as its spelling tells.
uint32_t indicesOf(const Node& declaration) {
    uint32_t count = ir::splitNumericName(itemTypeOf(declaration).text).value_or(ir::NumericName()).rows;
    for (const Node* size : itemSizesOf(declaration)) {
        if (size && size->is(Kind::Integer)) count *= static_cast<uint32_t>(size->integer);
    }
    return count;
}

class Flattener {
public:
    Flattener(const Node& function, Stage stage, const TypeNodes& types, Reporter& reporter)
        : function_(function), stage_(stage), types_(types), reporter_(reporter) {}

    std::vector<Leaf> run() {
        if ((maskOf(stage_) & ir::kRayStages) != 0) return {};
        if (typeOf(function_).text != "void") addRoot(function_, true);
        for (const Node* parameter : ast::Function{function_}.parameters()) {
            if (parameter->has(ast::kUniform)) {
                refuse(*parameter, "an entry point cannot have a 'uniform' parameter; make it a global variable");
                continue;
            }
            if (addSeveral(*parameter)) continue;
            if (isInput(*parameter)) addRoot(*parameter, false);
            if (parameter->has(ast::kOut)) addRoot(*parameter, true);
        }
        return std::move(leaves_);
    }

private:
    /// A semantic on a whole struct replaces those of its fields, and counts up through them.
    struct Numbering {
        std::string_view stem;
        uint32_t index = 0;
    };

    void addRoot(const Node& root, bool isOutput) { add({.root = &root, .isOutput = isOutput}, nullptr); }

    /// False unless the parameter stands for several vertices or primitives, or is a payload.
    bool addSeveral(const Node& parameter) {
        const uint32_t word = parameter.modifiers & ast::kPrimitiveModifiers;
        if (word == ast::kMeshIndices || word == ast::kMeshPayload) return true;
        if (isHandedOn(parameter, stage_)) {
            const uint32_t stream = word == 0 ? outputStreams_++ : 0;
            if (stream >= ir::kMaxVertexStreams) {
                refuse(parameter, fmt::format("a stage has at most {} output streams", ir::kMaxVertexStreams));
                return true;
            }
            add({.root = &parameter,
                 .isOutput = true,
                 .rate = word == ast::kMeshPrimitives ? ir::PortRate::Primitive : ir::rateOfVertexStream(stream)},
                nullptr);
            return true;
        }
        const Node* count = vertexCountOf(parameter);
        if (count == nullptr) return false;
        if (parameter.has(ast::kOut)) refuse(parameter, "a stage cannot write to the vertices that it is given");
        const bool isOwn = stage_ == Stage::TessControl && typeOf(parameter).text == "OutputPatch";
        add({.root = &parameter,
             .rate = isOwn ? ir::PortRate::OutputVertices : ir::PortRate::InputVertices,
             .vertexCount = count},
            nullptr);
        return true;
    }

    void add(Leaf leaf, Numbering* numbering) {
        const Node& declaration = leaf.declaration();
        countVisit();
        if (declaration.has(kInterpolationModifiers)) leaf.modifiers &= ~kInterpolationModifiers;
        leaf.modifiers |= declaration.modifiers & (kInterpolationModifiers | ast::kPrecise);
        const std::string_view semantic = semanticOf(declaration);
        if (const Node* structure =
                structOf(itemTypeOf(declaration), declaration, !itemSizesOf(declaration).empty(), declaration)) {
            if (numbering || semantic.empty()) return addFields(leaf, *structure, numbering);
            Numbering own{semantic.substr(0, semantic.find_last_not_of("0123456789") + 1),
                          ir::parseSemantic(semantic).index};
            return addFields(leaf, *structure, &own);
        }
        if (numbering) {
            leaf.semantic = fmt::format("{}{}", numbering->stem, numbering->index);
            numbering->index += indicesOf(declaration);
        } else if (!semantic.empty()) {
            leaf.semantic = semantic;
        } else {
            return refuse(declaration, fmt::format("{} is an {} of {}, so it needs a semantic", describe(declaration),
                                                   leaf.isOutput ? "output" : "input", inQuotes(function_.text)));
        }
        addLeaf(std::move(leaf));
    }

    void addFields(const Leaf& owner, const Node& structure, Numbering* numbering) {
        countVisit();
        for (const Node* name : ast::Aggregate{structure}.bindings()) {
            if (const Node* base = structOf(*name, structure, false, structure)) addFields(owner, *base, numbering);
        }
        for (const Node* member : ast::Aggregate{structure}.members()) {
            if (!member->is(Kind::Variable) || member->has(ast::kStatic)) continue;
            Leaf leaf = owner;
            leaf.fields.push_back(member);
            add(std::move(leaf), numbering);
        }
    }

    void addLeaf(Leaf leaf) {
        const auto [first, isNew] =
            taken_.emplace(ir::portName(leaf.isOutput, leaf.rate, leaf.semantic), &leaf.declaration());
        leaf.isRepeat = !isNew && !leaf.isOutput && leaf.rate == ir::PortRate::Single &&
                        ir::parseSemantic(leaf.semantic).systemValue > ir::SystemValue::Unknown &&
                        typeOf(*first->second).text == typeOf(leaf.declaration()).text &&
                        typeOf(*first->second).childCount == 0;
        if (isNew || leaf.isRepeat) return leaves_.push_back(std::move(leaf));
        refuse(leaf.declaration(),
               fmt::format("two {} of {} have the semantic {}", leaf.isOutput ? "outputs" : "inputs",
                           inQuotes(function_.text), inQuotes(ir::canonicalSemantic(leaf.semantic))));
        reporter_.note(first->second->location, "the first is here");
    }

    /// The struct or typedef that a name in the declaration `user` means, or null.
    const Node* typeNamed(const Node& name, const Node& user) const {
        const auto found = types_.find(name.text);
        if (found == types_.end()) return nullptr;
        const Node* best = nullptr;
        std::optional<size_t> nearest;
        for (const Node* candidate : found->second) {
            const std::optional<size_t> each = ast::nearness(*candidate, ast::qualifierOf(name), user.enclosure);
            if (each <= nearest) continue;
            nearest = each;
            best = candidate;
        }
        return best;
    }

    /// The struct that a type stands for, or null for any other type.
    const Node* structOf(const Node& type, const Node& user, bool isArray, const Node& declaration) {
        const Node* found = typeNamed(type, user);
        if (found == nullptr) return nullptr;
        const Node& named = *found;
        if (named.is(Kind::Typedef)) {
            countVisit();
            return structOf(typeOf(named), named, isArray || !sizesOf(named).empty(), declaration);
        }
        if (isArray) refuse(declaration, "an array of structs cannot be an input or output of an entry point");
        return &named;
    }

    void countVisit() {
        if (++visits_ <= kMaxVisits && leaves_.size() <= kMaxLeaves) return;
        reporter_.fatal(hlsl_codes::kInvalidSemantic, function_.location,
                        fmt::format("{} has more than {} inputs and outputs, or a struct that contains itself",
                                    inQuotes(function_.text), kMaxLeaves));
    }

    void refuse(const Node& node, std::string message) {
        reporter_.error(hlsl_codes::kInvalidSemantic, node.location, std::move(message));
    }

    const Node& function_;
    Stage stage_;
    const TypeNodes& types_;
    Reporter& reporter_;
    std::vector<Leaf> leaves_;
    std::unordered_map<std::string, const Node*> taken_;
    size_t visits_ = 0;
    uint32_t outputStreams_ = 0;
};

}  // namespace

std::vector<Leaf> flattenSignature(const Node& function, Stage stage, const TypeNodes& types, Reporter& reporter) {
    return Flattener(function, stage, types, reporter).run();
}

const Node& typeOf(const Node& declaration) {
    return declaration.is(Kind::Function) ? ast::Function{declaration}.result() : ast::Variable{declaration}.type();
}

ast::Nodes sizesOf(const Node& declaration) {
    return declaration.is(Kind::Function) ? ast::Nodes() : ast::Variable{declaration}.sizes();
}

const Node* findAttribute(const Node& declaration, std::string_view name) {
    const ast::Nodes attributes = ast::Variable{declaration}.attributes();
    const auto found =
        std::find_if(attributes.begin(), attributes.end(), [&](const Node* each) { return each->text == name; });
    return found == attributes.end() ? nullptr : *found;
}

bool isHandedOn(const Node& parameter, Stage stage) {
    const bool isOfMesh = parameter.has(ast::kPoint) && parameter.has(ast::kPrimitiveModifiers & ~ast::kPoint);
    return (maskOf(stage) & ir::kRayStages) != 0 || isOfMesh ||
           outputPrimitive(typeOf(parameter).text) != Primitive::None;
}

const Node* vertexCountOf(const Node& parameter) {
    const Node& type = typeOf(parameter);
    if (isPatch(type.text) && type.childCount == 2) return &ast::WithArguments(type).argument(1);
    return parameter.has(ast::kPrimitiveModifiers) && !sizesOf(parameter).empty() ? sizesOf(parameter).front()
                                                                                  : nullptr;
}

const Node& itemTypeOf(const Node& declaration) {
    const Node& type = typeOf(declaration);
    const bool holdsItems = isPatch(type.text) || outputPrimitive(type.text) != Primitive::None;
    return holdsItems && type.childCount != 0 ? ast::WithArguments(type).argument(0) : type;
}

ast::Nodes itemSizesOf(const Node& declaration) {
    const ast::Nodes sizes = sizesOf(declaration);
    return sizes.subspan(declaration.has(ast::kPrimitiveModifiers) && !sizes.empty() ? 1 : 0);
}

bool isInput(const Node& parameter) {
    return parameter.has(ast::kIn) || !parameter.has(ast::kOut);
}

}  // namespace spvmix::frontend::hlsl
