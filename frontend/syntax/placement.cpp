#include "frontend/syntax/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "frontend/syntax/parts.h"
#include "frontend/syntax/words.h"
#include "ir/types/stage_traits.h"
#include "ir/types/type_names.h"
#include "support/suggest.h"

namespace spvmix::frontend {
namespace placement {

using ast::Kind;
using ast::Node;

/// Each is one bit, so that a rule can list several.
enum Place : uint32_t {
    kParameterMember = 1U << 0,  // A uniform, a resource or a slot.
    kStaticMember = 1U << 1,     // Also a constant, and what is `groupshared`.
    kStream = 1U << 2,
    kField = 1U << 3,
    kArgument = 1U << 4,
    kLocal = 1U << 5,
    kTypedef = 1U << 6,
    kFunction = 1U << 7,
    kCBuffer = 1U << 8,
    kRGroup = 1U << 9,
    kType = 1U << 10,  // A struct or a shader.
    kLoop = 1U << 11,
    kBranch = 1U << 12,
    kStatement = 1U << 13,
};
constexpr auto kPlaceNames = std::to_array<std::string_view>(
    {"a uniform, resource or slot", "a constant, 'static' or 'groupshared' variable", "a stream", "a field",
     "a parameter", "a local variable", "a 'typedef'", "a function", "a 'cbuffer'", "an 'rgroup'", "a struct or shader",
     "a loop", "a branch", "this statement"});

constexpr uint32_t kMembers = kParameterMember | kStaticMember | kStream;
constexpr uint32_t kVariables = kMembers | kField | kArgument | kLocal;
constexpr uint32_t kVaryings = kStream | kField | kArgument | kFunction;

struct ModifierRule {
    std::string_view word;
    uint32_t places;
};

/// The words that are missing here may stand anywhere. A struct takes those of the variable that is declared with it.
constexpr auto kModifierRules = std::to_array<ModifierRule>({
    {"static", kVariables | kFunction},
    {"uniform", kParameterMember | kStaticMember | kArgument | kLocal},
    {"groupshared", kStaticMember | kLocal},
    {"in", kArgument},
    {"out", kArgument},
    {"precise", kVariables | kFunction},
    {"globallycoherent", kParameterMember | kStaticMember | kArgument | kLocal},
    {"nointerpolation", kVaryings},
    {"linear", kVaryings},
    {"centroid", kVaryings},
    {"noperspective", kVaryings},
    {"sample", kVaryings},
    {"point", kArgument},
    {"line", kArgument},
    {"lineadj", kArgument},
    {"triangle", kArgument},
    {"triangleadj", kArgument},
    {"stage", kMembers | kLocal | kFunction | kCBuffer | kRGroup | kTypedef},
    {"stream", kStream | kLocal},
    {"patchstream", kStream | kLocal},
    {"compose", kParameterMember | kLocal},
    {"override", kFunction},
    {"abstract", kFunction},
    {"clone", kFunction | kParameterMember},
});

struct AttributeRule {
    std::string_view name;  // In lower case, unless it starts with `vk::`.
    uint32_t places = 0;    // None if it is not supported.
    /// On an entry method, the first letters of the names of those that may have it.
    std::string_view stages;
    bool isHarmless = false;
};

/// Any other name is the user's own, unless it starts with `vk::`.
constexpr auto kAttributeRules = std::to_array<AttributeRule>({
    {"vk::binding", kParameterMember | kCBuffer},
    {"vk::push_constant", kParameterMember | kCBuffer},
    {"vk::shader_record_ext", kParameterMember | kCBuffer},
    {"vk::shader_record_nv", kParameterMember | kCBuffer},
    {"vk::image_format", kParameterMember},
    {"vk::index", kField | kArgument | kFunction},
    {"vk::constant_id", kParameterMember | kStaticMember},
    {"vk::counter_binding", kParameterMember},
    {"vk::input_attachment_index", kParameterMember},
    {"vk::combinedImageSampler", kParameterMember},
    {"vk::offset", kParameterMember | kField},
    {"vk::location", kField | kArgument | kFunction},
    {"vk::builtin", kVaryings},
    {"numthreads", kFunction, "CAM"},
    {"maxvertexcount", kFunction, "G"},
    {"instance", kFunction, "G"},
    {"domain", kFunction, "HD"},
    {"outputcontrolpoints", kFunction, "H"},
    {"partitioning", kFunction, "H"},
    {"outputtopology", kFunction, "HM"},
    {"patchconstantfunc", kFunction, "H"},
    {"maxtessfactor", kFunction, "H"},
    {"earlydepthstencil", kFunction, "P"},
    {"streamoutput", kFunction, "G"},
    {"clipplanes"},
    {"wavesize"},
    {"waveopsincludehelperlanes"},
    {"link", kParameterMember, "", true},
    // Stride's lights mark fields too, for the host, which sets such a struct as a whole.
    {"color", kParameterMember | kField, "", true},
    {"unroll", kLoop, "", true},
    {"loop", kLoop, "", true},
    {"fastopt", kLoop, "", true},
    {"allow_uav_condition", kLoop, "", true},
    {"branch", kBranch, "", true},
    {"flatten", kBranch, "", true},
    {"forcecase", kBranch, "", true},
    {"call", kBranch, "", true},
});

std::string_view nameOf(Place place) {
    size_t bit = 0;
    while ((place >> bit) != 1) ++bit;
    return kPlaceNames[bit];
}

bool isSpelt(std::string_view text, std::string_view lowerCase) {
    return std::equal(text.begin(), text.end(), lowerCase.begin(), lowerCase.end(),
                      [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

std::string suggestionFor(std::string_view attribute) {
    std::vector<std::string_view> names;
    names.reserve(kAttributeRules.size());
    for (const AttributeRule& rule : kAttributeRules) names.push_back(rule.name);
    return ir::closestName(attribute, names);
}

/// The semantic that a `vk::builtin` attribute stands for, or nothing.
std::string_view builtInSemantic(const Node& attribute) {
    static constexpr auto kBuiltIns = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"PointSize", "SV_PointSize"},
        {"BaseVertex", "SV_StartVertexLocation"},
        {"BaseInstance", "SV_StartInstanceLocation"},
        {"DrawIndex", "SV_DrawIndex"},
    });
    const ast::Nodes arguments = ast::WithArguments(attribute).arguments();
    if (attribute.text != "vk::builtin" || arguments.size() != 1) return {};
    for (const auto& [name, semantic] : kBuiltIns)
        if (arguments.front()->text == name) return semantic;
    return {};
}

/// Whether the type's name is that of a resource that shaders cannot write, or of a number. A typedef is neither.
bool isNeverWritableResource(std::string_view type) {
    return ir::splitNumericName(type) || type.starts_with("Sampler") || type == "ByteAddressBuffer" ||
           (ir::takesTypeArguments(type) && !type.starts_with("RW") && !type.starts_with("Append") &&
            !type.starts_with("Consume"));
}

Place placeOfMember(const Node& variable) {
    if (variable.has(ast::kStream | ast::kPatchStream))
        return variable.has(ast::kGroupShared) ? kStaticMember : kStream;
    if (variable.has(ast::kGroupShared)) return kStaticMember;
    const Node* initialiser = ast::Variable{variable}.initialiser();
    const std::string_view type = ast::Variable{variable}.type().text;
    // A `static` resource is still a descriptor.
    const bool isResource =
        ir::takesTypeArguments(type) || type.starts_with("Sampler") || type.ends_with("ByteAddressBuffer");
    const bool isConstant = variable.has(ast::kConst) && !variable.has(ast::kUniform) && initialiser != nullptr;
    const bool isValue = !isResource || type == "vector" || type == "matrix";
    return isValue && (isConstant || variable.has(ast::kStatic)) ? kStaticMember : kParameterMember;
}

Place placeOfStatement(const Node& statement) {
    if (statement.is(Kind::If) || statement.is(Kind::Switch)) return kBranch;
    const bool isLoop = statement.is(Kind::For) || statement.is(Kind::While) || statement.is(Kind::DoWhile);
    return isLoop || statement.is(Kind::Foreach) ? kLoop : kStatement;
}

class Checker {
public:
    Checker(bool isPlainHlsl, const std::function<void(Misplacement)>& report)
        : isPlainHlsl_(isPlainHlsl), report_(report) {}

    void run(ast::Nodes declarations) {
        add(declarations, kParameterMember);
        while (!pending_.empty()) {
            const Pending next = pending_.back();
            pending_.pop_back();
            visit(*next.node, next.placeOfVariables);
        }
    }

private:
    struct Pending {
        const Node* node;
        Place placeOfVariables;
    };

    void add(ast::Nodes nodes, Place placeOfVariables) {
        for (size_t i = nodes.size(); i-- > 0;)
            if (nodes[i] != nullptr) pending_.push_back({nodes[i], placeOfVariables});
    }

    void visit(const Node& node, Place place) {
        switch (node.kind) {
            case Kind::Variable: return checkDeclaration(node, place == kParameterMember ? placeOfMember(node) : place);
            case Kind::Typedef: return checkDeclaration(node, kTypedef);
            case Kind::Function:
                // The adapter of a plain file's entry point repeats what its function says.
                if (node.text.find('.') != std::string_view::npos) return;
                checkDeclaration(node, kFunction);
                add(std::array{ast::Function{node}.body()}, kLocal);
                return add(ast::Function{node}.parameters(), kArgument);
            case Kind::Struct: checkAttributes(node, kType); return add(ast::Aggregate{node}.members(), kField);
            case Kind::Template: return add(ast::Aggregate{node}.members(), place);
            case Kind::Shader: checkAttributes(node, kType); return add(ast::Shader{&node}.members(), kParameterMember);
            case Kind::CBuffer:
            case Kind::TBuffer:
            case Kind::RGroup:
                checkDeclaration(node, node.is(Kind::RGroup) ? kRGroup : kCBuffer);
                return add(ast::Aggregate{node}.members(), kParameterMember);
            case Kind::Attributed:
                checkAttributes(node, placeOfStatement(ast::AttributedStmt(node).statement()));
                return add(std::array{&ast::AttributedStmt(node).statement()}, place);
            default:
                if (!ast::isExpression(node)) add(node.children(), place);
        }
    }

    void checkDeclaration(const Node& node, Place place) {
        checkAttributes(node, place);
        if (node.modifiers == 0) return;
        for (const ModifierRule& rule : kModifierRules) {
            if ((rule.places & place) != 0 || !node.has(findModifier(rule.word)->flags)) continue;
            return report_({node.location, fmt::format("{} cannot be '{}'", nameOf(place), rule.word)});
        }
        if (node.has(ast::kGloballyCoherent) && isNeverWritableResource(ast::Variable{node}.type().text))
            report_({node.location, "only a resource that shaders can write can be 'globallycoherent'"});
    }

    void checkAttributes(const Node& owner, Place place) {
        for (const Node* attribute : ast::attributesOf(owner)) {
            const auto rule =
                std::find_if(kAttributeRules.begin(), kAttributeRules.end(), [&](const AttributeRule& each) {
                    return attribute->text == each.name || isSpelt(attribute->text, each.name);
                });
            const bool isKnown = rule != kAttributeRules.end();
            if (!isKnown && !attribute->text.starts_with("vk::")) continue;
            const std::string fault = isKnown ? findFault(*attribute, *rule, owner, place) : "is not supported";
            if (fault.empty()) continue;
            report_({attribute->location, fmt::format("attribute '{}' {}", attribute->text, fault), true,
                     isKnown && rule->isHarmless, attribute->text, isKnown ? "" : suggestionFor(attribute->text)});
        }
    }

    std::string findFault(const Node& attribute, const AttributeRule& rule, const Node& owner, Place place) const {
        if (rule.places == 0 || (rule.name.starts_with("vk::") && attribute.text != rule.name))
            return "is not supported";
        if ((rule.name == "vk::location" || rule.name == "vk::index") && !isPlainHlsl_)
            return "is not supported in a mixin, whose locations the link chooses";
        if (rule.name.starts_with("vk::shader_record") && !isPlainHlsl_)
            return "is not supported in a mixin, whose layout would depend on the composition";
        if (rule.name == "streamoutput" && isPlainHlsl_) return "is not supported in plain HLSL";
        if (rule.name == "vk::builtin" && builtInSemantic(attribute).empty())
            return R"(is supported for "PointSize", "BaseVertex", "BaseInstance" and "DrawIndex" only)";
        if ((rule.places & place) == 0) return fmt::format("has no effect on {}", nameOf(place));
        const auto isOwner = [&](const ir::StageTraits& stage) { return stage.entryMethod == owner.text; };
        const bool isEntry = !isPlainHlsl_ && std::any_of(ir::kStages.begin(), ir::kStages.end(), isOwner);
        if (!isEntry || rule.stages.empty() || rule.stages.find(owner.text[0]) != std::string_view::npos) return {};
        return fmt::format("has no effect on '{}'", owner.text);
    }

    bool isPlainHlsl_;
    const std::function<void(Misplacement)>& report_;
    std::vector<Pending> pending_;
};

}  // namespace placement

void checkPlacement(ast::Nodes declarations, bool isPlainHlsl, const std::function<void(Misplacement)>& report) {
    placement::Checker(isPlainHlsl, report).run(declarations);
}

std::vector<std::string_view> knownAttributes() {
    std::vector<std::string_view> names;
    for (const placement::AttributeRule& rule : placement::kAttributeRules) {
        if (rule.places != 0) names.push_back(rule.name);
    }
    return names;
}

std::string_view semanticOf(const ast::Node& declaration) {
    // A function has its attributes and bindings where a variable has.
    const ast::Variable variable{declaration};
    for (const ast::Node* attribute : variable.attributes())
        if (const std::string_view named = placement::builtInSemantic(*attribute); !named.empty()) return named;
    const ast::Node* semantic = ast::find(variable.bindings(), ast::Kind::Semantic);
    return semantic != nullptr ? semantic->text : std::string_view();
}

}  // namespace spvmix::frontend
