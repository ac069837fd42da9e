#include "frontend/pipeline/slips.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <vector>

#include "ir/fragment/semantic.h"
#include "support/diagnostics.h"
#include "support/suggest.h"

namespace spvmix::frontend {
namespace {

constexpr auto kUsualSemantics = std::to_array<std::string_view>(
    {"POSITION", "NORMAL", "TEXCOORD", "COLOR", "TANGENT", "BITANGENT", "BINORMAL", "BLENDINDICES", "BLENDWEIGHT"});
constexpr auto kVariableAttributes = std::to_array<std::string_view>({"Link", "Color", "Display", "Hidden", "Global"});

/// As in `NORMALW`, `WPOSITION` and `COLOR_0`. A plural, a doubled letter and an O for a zero are slips all the same.
bool addsAffix(std::string_view stem, std::string_view known) {
    if (stem.size() <= known.size()) return false;
    if (stem.ends_with(known)) return stem.front() != known.front();
    return stem.starts_with(known) && stem.back() != known.back() && stem.back() != 'S' && stem.back() != 'O';
}

/// `SVTarget`, `VS_Target` or `S_Target` for `SV_Target`. Empty if `semantic` is not of that kind.
std::string likelySystemValue(std::string_view semantic) {
    for (size_t length = 2; length <= 4 && length < semantic.size(); ++length) {
        std::string prefix(semantic.substr(0, length));
        std::erase(prefix, '_');
        const bool isMangled = ir::editDistance(prefix, "SV") == 0 ||
                               ir::editDistance(semantic.substr(0, length), "S_") == 0 ||
                               semantic.substr(0, length) == "VS_";
        std::string mended = fmt::format("SV_{}", semantic.substr(length));
        const ir::SystemValue value = ir::parseSemantic(mended).systemValue;
        // `VS_POSITION` is a usual name for a position in view space.
        if (prefix == "VS" && value == ir::SystemValue::Position) continue;
        if (isMangled && value != ir::SystemValue::None && value != ir::SystemValue::Unknown) return mended;
    }
    return {};
}

/// Empty if `semantic` is known, or unlike any that is.
std::string likelySemantic(std::string_view semantic) {
    if (ir::parseSemantic(semantic).systemValue != ir::SystemValue::None) return {};
    std::string stem(semantic.substr(0, semantic.find_last_not_of("0123456789") + 1));
    for (char& letter : stem) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (std::find(kUsualSemantics.begin(), kUsualSemantics.end(), stem) != kUsualSemantics.end()) return {};
    if (std::string systemValue = likelySystemValue(semantic); !systemValue.empty()) return systemValue;
    const std::string known = ir::closestName(stem, kUsualSemantics);
    if (known.empty() || ir::editDistance(stem, known) > 1 || addsAffix(stem, known)) return {};
    return fmt::format("{}{}", known, stem == known + 'O' ? "0" : semantic.substr(stem.size()));
}

class SlipFinder {
public:
    explicit SlipFinder(Reporter& reporter) : reporter_(reporter) {}

    /// Takes a declaration, or a list of them, with all that it declares outside function bodies.
    void visit(const ast::Node& root) {
        std::vector<const ast::Node*> pending{&root};
        parameters_ = root.is(ast::Kind::Shader) ? ast::Shader{&root}.parameters() : ast::Nodes();
        if (root.is(ast::Kind::Shader)) checkBases(ast::Shader{&root});
        while (!pending.empty()) {
            const ast::Node& node = *pending.back();
            pending.pop_back();
            if (node.is(ast::Kind::Semantic)) checkSemantic(node);
            if (node.is(ast::Kind::Variable)) checkAttributes(ast::Variable{node}.attributes());
            const ast::Node* body = node.is(ast::Kind::Function) ? ast::Function{node}.body() : nullptr;
            const ast::Nodes children = node.children();
            for (auto child = children.rbegin(); child != children.rend(); ++child) {
                if (*child && *child != body) pending.push_back(*child);
            }
        }
    }

private:
    /// An argument may also be a constant or a key, but those are seldom in capitals with a number at the end.
    void checkBases(const ast::Shader& shader) {
        for (const ast::Node* base : shader.bases()) {
            for (const ast::Node* argument : base->children()) {
                const std::string_view text = argument->text;
                if (argument->is(ast::Kind::Name) && std::isdigit(static_cast<unsigned char>(text.back())) &&
                    std::none_of(text.begin(), text.end(),
                                 [](char letter) { return letter >= 'a' && letter <= 'z'; })) {
                    checkSemantic(*argument);
                }
            }
        }
    }

    void warnOfSlip(std::string_view code, const ast::Node& node, std::string_view what, std::string_view likely) {
        if (reporter_.warning(code, node.location, fmt::format("'{}' is no known {}", node.text, what))) {
            suggest(reporter_.latest(), node.text, likely);
        }
    }

    void checkSemantic(const ast::Node& node) {
        const auto isNamed = [&](const ast::Node* parameter) { return parameter->text == node.text; };
        const std::string likely = likelySemantic(node.text);
        if (likely.empty() || std::any_of(parameters_.begin(), parameters_.end(), isNamed)) return;
        warnOfSlip(syntax_codes::kMisspeltSemantic, node, "semantic", likely);
    }

    void checkAttributes(ast::Nodes attributes) {
        for (const ast::Node* attribute : attributes) {
            // `float a, b;` gives both variables one list.
            if (attribute == lastWarned_) continue;
            const std::string likely = ir::closestName(attribute->text, kVariableAttributes);
            if (likely.empty() || ir::editDistance(attribute->text, likely) > 1) continue;
            lastWarned_ = attribute;
            warnOfSlip(syntax_codes::kMisspeltAttribute, *attribute, "attribute", likely);
        }
    }

    Reporter& reporter_;
    ast::Nodes parameters_;  // Of the shader that is being visited.
    const ast::Node* lastWarned_ = nullptr;
};

}  // namespace

void warnOfSlips(const ast::File& file, Reporter& reporter) {
    SlipFinder finder(reporter);
    for (const ast::Node* declaration : file.declarations) finder.visit(*declaration);
    for (const ast::Shader& shader : file.shaders) finder.visit(*shader.node);
    for (const ast::SurfaceDecl& block : file.blocks) finder.visit(*block.node);
    for (const ast::SurfaceDecl& owner : file.templates) finder.visit(*owner.node);
}

}  // namespace spvmix::frontend
