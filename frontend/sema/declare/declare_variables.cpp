// Declares a shader's slots, streams, uniforms, resources and statics, and the blocks that group them.
#include <algorithm>

#include "frontend/sema/check/checker.h"
#include "frontend/sema/declare/attributes.h"
#include "frontend/syntax/placement.h"
#include "frontend/types/builtin_types.h"
#include "ir/composition/literal.h"

namespace spvmix::frontend::sema {
namespace {

using ir::VariableKind;

struct Draft {
    const Node* node = nullptr;
    ir::Variable variable;
};

std::string nameOf(const DeclContext& level, const Node& node) {
    return level.context.hasNamespaces(level.table) ? level.context.uniqueName(node) : std::string(node.text);
}

bool isPending(const DeclContext& level, const Node& node) {
    const std::span<const Member> sameName = level.table.find(ir::hashBytes(node.text));
    return std::any_of(sameName.begin(), sameName.end(),
                       [&](const Member& member) { return member.kind == kPending && member.node == &node; });
}

bool isStatic(const DeclContext& level, const Node& node) {
    if (node.has(ast::kGroupShared | ast::kStream | ast::kPatchStream) || isSpecialisationConstant(node)) return false;
    if (looksConstant(node)) return true;
    if (!node.has(ast::kStatic) || level.isFile()) return false;
    const ast::Variable variable{node};
    if (!resourceTraits(variable.type().text)) return true;
    if (variable.initialiser() != nullptr) return !variable.initialiser()->is(Kind::StateBlock);
    // As in Stride, a mixin's `static` texture or sampler without a value is still a descriptor.
    return level.interface.isPlainHlsl() && variable.bindings().empty() && variable.attributes().empty();
}

void refuse(const DeclContext& level, const Node& node, std::string message) {
    level.context.error(codes::kInvalidDeclaration, node.location, std::move(message));
    level.addBroken(node);
}

void publish(const DeclContext& level, Draft draft, bool isReadOnly = false) {
    const bool isStream =
        draft.variable.kind == VariableKind::Stream || draft.variable.kind == VariableKind::PatchStream;
    level.table.add({.kind = isStream ? kStream : kVariable,
                     .name = std::string(draft.node->text),
                     .node = draft.node,
                     .index = level.addVariable(std::move(draft.variable), draft.node),
                     .isReadOnly = isReadOnly});
}

class VariableDeclarer {
public:
    explicit VariableDeclarer(const DeclContext& level) : level_(level), declarations_(level.interface.declarations) {}

    void run(ast::Nodes members) {
        const bool isPlainHlsl = level_.interface.isPlainHlsl();
        std::vector<Draft> samplers;
        std::vector<Draft> globals;
        for (const Node* member : members) {
            std::optional<Draft> draft = draftOf(*member);
            if (!draft) continue;
            const Type element = innermost(draft->variable.type);
            if (element.is(TypeKind::Resource) && element.traits().kind == ResourceKind::Sampler) {
                samplers.push_back(std::move(*draft));
            } else if (isPlainHlsl && draft->variable.kind == VariableKind::Uniform) {
                globals.push_back(std::move(*draft));
            } else {
                publishOutsideBlock(std::move(*draft));
            }
        }
        addGlobalsBlock(globals);
        for (const Node* member : members) {
            if (isBlock(*member)) declareBlock(*member);
        }
        for (Draft& sampler : samplers) publishOutsideBlock(std::move(sampler));
        addCounters();
    }

private:
    static bool isBlock(const Node& node) {
        return node.is(Kind::CBuffer) || node.is(Kind::TBuffer) || node.is(Kind::RGroup);
    }

    /// Nothing for what is no variable of this pass.
    std::optional<Draft> draftOf(const Node& node) {
        if (!node.is(Kind::Variable) || !isPending(level_, node) || isStatic(level_, node)) return std::nullopt;
        level_.context.enter(node);
        const Node& typeName = ast::Variable{node}.type();
        if (node.has(ast::kCompose) ||
            (!level_.checker.namesType(typeName) && level_.context.resolver().exists(typeName.text))) {
            declareSlot(node);
            return std::nullopt;
        }
        const std::optional<Type> type = typeName.text == "ConstantBuffer" ? level_.checker.constantBufferType(node)
                                                                           : level_.checker.variableType(node);
        Draft draft{
            &node,
            {.name = ir::Name(nameOf(level_, node)), .isStage = node.has(ast::kStage), .location = node.location}};
        if (type && holdsResources(*type)) {
            declareResourceStruct(draft, *type);
            return std::nullopt;
        }
        if (type) draft.variable.type = *type;
        if (type && classify(draft)) {
            checkInitialiser(draft);
            return draft;
        }
        level_.addBroken(node);
        return std::nullopt;
    }

    /// Each resource becomes a variable, such as `lamp.shadow`. They take the bindings from the struct's on, as in DXC.
    void declareResourceStruct(const Draft& whole, const Type& type) {
        const Node& node = *whole.node;
        const std::vector<Type> types = leavesOf(type);
        const auto isSimple = [](const Type& leaf) {
            return !leaf.element().is(TypeKind::Array) && !isResourceOf(innermost(leaf), ResourceKind::InputAttachment);
        };
        if (!std::all_of(types.begin(), types.end(),
                         [&](const Type& leaf) { return !isResource(leaf) || isSimple(leaf); }))
            return refuse(
                level_, node,
                fmt::format("a member of the type '{}' can hold neither input attachments nor arrays of arrays",
                            type.text()));
        if (!std::all_of(types.begin(), types.end(), isResource)) {
            return refuse(level_, node,
                          fmt::format("'{}' holds both resources and numbers, so only a local, a static or a parameter "
                                      "can have that type",
                                      type.text()));
        }
        std::vector<Draft> leaves;
        collectResources(whole, type, leaves);
        for (Draft& leaf : leaves) {
            if (&leaf == &leaves.front() && !classify(leaf)) return level_.addBroken(node);
            if (&leaf == &leaves.front()) continue;
            ir::Variable variable = (&leaf - 1)->variable;
            if (variable.requested.binding != kNone && !isSampledTexture(type))
                variable.requested.binding += std::max(variable.type.count(), 1U);
            variable.name = leaf.variable.name;
            variable.type = leaf.variable.type;
            variable.key = {.literal = ir::Name(defaultKey(level_, variable.name.text))};
            leaf.variable = std::move(variable);
        }
        if (isSampledTexture(type)) {
            if (leaves.front().variable.requested.binding == kNone)
                return refuse(level_, node,
                              fmt::format("'{}' is a combined image sampler, so it needs a register or a 'vk::binding'",
                                          node.text));
            for (Draft& leaf : leaves) leaf.variable.requested.isShared = true;
        } else if (holdsSampledTexture(type)) {
            return refuse(level_, node,
                          fmt::format("'{}' holds a sampled texture, so a member cannot have that type", type.text()));
        }
        checkInitialiser(leaves.front());
        level_.table.add({.kind = kVariable,
                          .name = std::string(node.text),
                          .node = &node,
                          .index = static_cast<uint32_t>(declarations_.variables.size()),
                          .value = {type, {}}});
        for (Draft& leaf : leaves) level_.addVariable(std::move(leaf.variable), &node);
    }

    static bool holdsSampledTexture(const Type& type) {
        return isSampledTexture(type) ||
               std::any_of(type.fields().begin(), type.fields().end(),
                           [](const ir::Field& field) { return holdsSampledTexture(field.type); });
    }

    static void collectResources(const Draft& whole, const Type& type, std::vector<Draft>& leaves) {
        for (const ir::Field& field : type.fields()) {
            Draft part = whole;
            part.variable.name = ir::Name(fmt::format("{}.{}", whole.variable.name.text, field.name));
            part.variable.type = field.type;
            if (isResource(field.type)) {
                leaves.push_back(std::move(part));
            } else {
                collectResources(part, field.type, leaves);
            }
        }
    }

    bool classify(Draft& draft) {
        const Node& node = *draft.node;
        ir::Variable& variable = draft.variable;
        const bool isPrivate = node.has(ast::kStream | ast::kPatchStream | ast::kGroupShared);
        const bool isResource = innermost(variable.type).is(TypeKind::Resource);
        if (!isData(variable.type) && (isPrivate || !isResource)) {
            return fail(node, fmt::format("member '{}' cannot have the type '{}'", node.text, variable.type.text()));
        }
        if (isResource && variable.type.is(TypeKind::Array) && variable.type.element().is(TypeKind::Array)) {
            return fail(node,
                        fmt::format("'{}' is an array of resources, so it can have only one dimension", node.text));
        }
        if (variable.type.is(TypeKind::Array) && isResourceOf(variable.type.element(), ResourceKind::InputAttachment))
            return fail(node, "an array of input attachments is not supported");
        if (isResourceOf(innermost(variable.type), ResourceKind::ConstantBuffer) &&
            liesElsewhereInDxc(innermost(variable.type).element())) {
            return fail(
                node,
                fmt::format("the layout '{}' cannot place the matrix of one row or column in '{}'; make it a vector",
                            spvmix::nameOf(declarations_.layout), node.text));
        }
        if (isResource) level_.checker.checkOffsets(variable.type, node.location);
        if (isSpecialisationConstant(node)) {
            if (isPrivate || !variable.type.is(TypeKind::Scalar) || ast::Variable{node}.initialiser() == nullptr)
                return fail(node,
                            fmt::format("specialisation constant '{}' must be a scalar with a default", node.text));
            variable.kind = VariableKind::SpecialisationConstant;
            applyVariableAttributes(level_, node, variable);
            return true;
        }
        variable.isPrecise = node.has(ast::kPrecise);
        variable.isCoherent = node.has(ast::kGloballyCoherent);
        if (node.has(ast::kGroupShared)) {
            variable.kind = VariableKind::GroupShared;
        } else if (isPrivate) {
            describeStream(node, variable);
        } else {
            variable.kind = isResource ? VariableKind::Resource : VariableKind::Uniform;
            applyVariableAttributes(level_, node, variable);
        }
        if (variable.kind != VariableKind::Uniform) return true;
        if (variable.type.scalarCount() == 0) {
            // DXC takes a struct without fields as a placeholder, and gives it no descriptor.
            variable.kind = VariableKind::Static;
            return level_.interface.isPlainHlsl() || fail(node, fmt::format("uniform '{}' holds no data", node.text));
        }
        variable.rowMajor = ir::storesByRows(variable.type, layoutRules(), level_.checker.isRowMajor(node));
        variable.layout = ir::layOut(variable.type, layoutRules(), variable.rowMajor);
        return true;
    }

    ir::LayoutRules layoutRules() const { return ir::rulesOf(level_.interface.declarations.layout); }

    void describeStream(const Node& node, ir::Variable& variable) {
        variable.kind = node.has(ast::kPatchStream) ? VariableKind::PatchStream : VariableKind::Stream;
        variable.interpolation = interpolationOf(node);
        if (const std::string_view semantic = semanticOf(node); !semantic.empty()) {
            variable.semanticName = level_.context.linkName(semantic);
            variable.semantic = ir::parseSemantic(variable.semanticName.literal.text);
        }
    }

    void checkInitialiser(Draft& draft) {
        const Node* initialiser = ast::Variable{*draft.node}.initialiser();
        if (initialiser == nullptr) return;
        const Type element = innermost(draft.variable.type);
        if (initialiser->is(Kind::StateBlock) && element.is(TypeKind::Resource) &&
            element.traits().kind == ResourceKind::Sampler) {
            draft.variable.samplerState = samplerState(level_, *initialiser);
            return;
        }
        if (draft.variable.kind == VariableKind::Uniform || draft.variable.kind == VariableKind::SpecialisationConstant)
            return;
        if (draft.node->has(ast::kStream | ast::kPatchStream)) {
            ignoreInitialiser(*draft.node, "stream");
            return;
        }
        level_.context.error(
            codes::kInvalidInitialiser, initialiser->location,
            fmt::format("'{}' is a resource or 'groupshared', so it cannot have an initialiser", draft.node->text));
    }

    void ignoreInitialiser(const Node& node, std::string_view what) {
        level_.context.warning(codes::kIgnoredInitialiser, node.location,
                               fmt::format("the initialiser of {} '{}' has no effect", what, node.text));
    }

    bool fail(const Node& node, std::string message) {
        level_.context.error(codes::kInvalidDeclaration, node.location, std::move(message));
        return false;
    }

    /// The type is not declared here, since a shader may have a slot of its own type.
    std::optional<ShaderRef> slotType(const Node& slot) {
        const Node& type = ast::Variable{slot}.type();
        if (type.childCount == 0) return ShaderRef::make(ir::Name(type.text), {}, {});
        const std::optional<std::vector<std::string>> texts = level_.checker.genericArguments(type);
        if (!texts) return std::nullopt;
        const std::span<const ir::GenericParameter> parameters = level_.context.resolver().parametersOf(type.text);
        std::vector<ir::LinkName> arguments;
        for (size_t i = 0; i < parameters.size() && parameters.size() == texts->size(); ++i) {
            if (parameters[i].isBoundAtLink() || level_.context.linkName((*texts)[i]).parameter != kNone) {
                level_.context.error(
                    codes::kInvalidGeneric, type.location,
                    fmt::format("the type of slot '{}' cannot depend on a 'LinkType' or a 'Semantic'", slot.text));
                return std::nullopt;
            }
            const std::optional<std::string> canonical = ir::canonicalArgument((*texts)[i], parameters[i]);
            if (canonical) arguments.push_back({ir::Name(*canonical)});
        }
        if (arguments.size() == texts->size())
            return ShaderRef::make(ir::Name(type.text), parameters, std::move(arguments));
        // Asking for it gives the error about its arguments.
        level_.context.resolve(type.text, *texts, type.location);
        return std::nullopt;
    }

    void declareSlot(const Node& node) {
        const ast::Variable variable{node};
        const Node& type = variable.type();
        const ast::Nodes sizes = variable.sizes();
        const bool isAlias = variable.initialiser() != nullptr && variable.initialiser()->is(Kind::StageAlias);
        if (!level_.context.resolver().exists(type.text)) {
            // Asking for it searches the files of other names too, and else gives the error, with a suggestion.
            const std::optional<std::vector<std::string>> arguments = level_.checker.genericArguments(type);
            if (!arguments || !level_.context.resolve(type.text, *arguments, type.location))
                return level_.addBroken(node);
        }
        const std::optional<ShaderRef> shader = slotType(node);
        if (!shader) return level_.addBroken(node);
        if (sizes.size() > 1 || (sizes.size() == 1 && (sizes[0] != nullptr || isAlias))) {
            return refuse(level_, node,
                          fmt::format("an array of slots is written '{}[]', and nothing more", node.text));
        }
        if (variable.initialiser() != nullptr && !isAlias) ignoreInitialiser(node, "slot");
        level_.table.add({.kind = kSlot,
                          .name = std::string(node.text),
                          .node = &node,
                          .index = static_cast<uint32_t>(declarations_.slots.size())});
        declarations_.slots.push_back({.name = ir::Name(node.text),
                                       .type = level_.context.classOf(*shader),
                                       .isArray = !sizes.empty(),
                                       .isStage = node.has(ast::kStage),
                                       .isRootAlias = isAlias,
                                       .location = node.location});
        for (const Node* attribute : variable.attributes())
            declarations_.slots.back().attributes.push_back(userAttribute(*attribute));
    }

    void publishOutsideBlock(Draft draft) {
        level_.checker.checkOffsets(draft.variable.layout.type, draft.node->location);
        if (draft.variable.packOffset != kNone) {
            level_.context.error(
                codes::kInvalidAttribute, draft.node->location,
                fmt::format("'{}' is no value in a 'cbuffer', so it has no 'packoffset'", draft.node->text));
        }
        publish(level_, std::move(draft));
    }

    void declareBlock(const Node& node) {
        std::vector<Draft> uniforms;
        std::vector<Draft> resources;
        for (const Node* member : ast::Aggregate{node}.members()) {
            if (isBlock(*member)) declareBlock(*member);
            std::optional<Draft> draft = draftOf(*member);
            if (!draft) continue;
            draft->variable.isStage = draft->variable.isStage || node.has(ast::kStage);
            const VariableKind kind = draft->variable.kind;
            if (kind == VariableKind::Uniform || kind == VariableKind::Resource) {
                (kind == VariableKind::Uniform ? uniforms : resources).push_back(std::move(*draft));
            } else {
                publishOutsideBlock(std::move(*draft));
            }
        }
        orderByPackOffset(uniforms);
        addBlock(node, uniforms, false);
        addBlock(node, resources, true);
    }

    void orderByPackOffset(std::vector<Draft>& uniforms) {
        const auto isBefore = [](const Draft& a, const Draft& b) {
            return a.variable.packOffset < b.variable.packOffset;
        };
        if (!std::is_sorted(uniforms.begin(), uniforms.end(), isBefore)) {
            std::stable_sort(uniforms.begin(), uniforms.end(), isBefore);
        }
        const Draft* previous = nullptr;
        for (const Draft& draft : uniforms) {
            const uint32_t offset = draft.variable.packOffset;
            if (offset == kNone) break;
            std::string fault;
            if (ir::placeMember(offset, draft.variable.layout, layoutRules()) != offset) {
                fault = layoutRules() == ir::LayoutRules::Std140 ? "is misaligned for the layout 'std140'"
                                                                 : "is misaligned, or crosses into the next register";
            } else if (previous != nullptr &&
                       previous->variable.packOffset + previous->variable.layout.extent > offset) {
                fault = fmt::format("overlaps '{}'", previous->node->text);
            }
            if (!fault.empty()) {
                level_.context.error(codes::kInvalidAttribute, draft.node->location,
                                     fmt::format("at its 'packoffset', '{}' {}", draft.node->text, fault));
            }
            previous = &draft;
        }
    }

    void addBlock(const Node& node, std::vector<Draft>& drafts, bool isResourceGroup) {
        if (drafts.empty()) return;
        const size_t dot = std::min(node.text.find('.'), node.text.size());
        ir::ParameterGroup block{
            .name = ir::Name(node.text.empty() ? "Globals" : node.text.substr(0, dot)),
            .logicalGroup = std::string(node.text.substr(std::min(dot + 1, node.text.size()))),
            .isResourceGroup = isResourceGroup,
            .variables = {static_cast<uint32_t>(declarations_.variables.size()), static_cast<uint32_t>(drafts.size())},
            .location = node.location};
        if (!isResourceGroup) applyBlockAttributes(level_, node, block);
        if (!block.needsBinding()) layOutPushConstants(drafts);
        publishBlock(std::move(block), drafts);
    }

    /// DXC packs push constants and shader records like a structured buffer.
    void layOutPushConstants(std::vector<Draft>& drafts) const {
        const std::optional<ir::LayoutRules> rules = level_.context.storageRules();
        if (!rules) return;
        for (Draft& draft : drafts) {
            ir::Variable& variable = draft.variable;
            variable.rowMajor = ir::storesByRows(variable.type, *rules, variable.rowMajor);
            variable.layout = ir::layOut(variable.type, *rules, variable.rowMajor);
        }
    }

    /// A block is kept whole, so every stage of a plain HLSL file finds its loose uniforms at the same offsets.
    void addGlobalsBlock(std::vector<Draft>& drafts) {
        if (drafts.empty()) return;
        orderByPackOffset(drafts);
        const auto first = static_cast<uint32_t>(declarations_.variables.size());
        publishBlock({.name = ir::Name("$Globals"),
                      .variables = {first, static_cast<uint32_t>(drafts.size())},
                      .location = drafts.front().node->location},
                     drafts);
    }

    /// To DXC a matrix of one row or column is a vector. Ours is an array, which a constant buffer must pad.
    bool liesElsewhereInDxc(const Type& type) const {
        const Type element = innermost(type);
        if (element.is(TypeKind::Struct)) {
            return std::any_of(element.fields().begin(), element.fields().end(),
                               [&](const ir::Field& field) { return liesElsewhereInDxc(field.type); });
        }
        const bool isRelaxed = declarations_.layout == BufferLayout::Dxc;
        return element.is(TypeKind::Matrix) && (element.rows() == 1 || element.columns() == 1) &&
               (isRelaxed ? element.scalarCount() < 4 : declarations_.layout == BufferLayout::DxcOpenGl);
    }

    void publishBlock(ir::ParameterGroup block, std::vector<Draft>& drafts) {
        for (Draft& draft : drafts) {
            if (block.needsBinding() && liesElsewhereInDxc(draft.variable.type)) {
                fail(*draft.node, fmt::format("the layout '{}' cannot place the matrix of one row or column in '{}'; "
                                              "make it a vector",
                                              spvmix::nameOf(declarations_.layout), draft.node->text));
            }
            level_.checker.checkOffsets(draft.variable.layout.type, draft.node->location);
            draft.variable.block = static_cast<uint32_t>(declarations_.blocks.size());
            publish(level_, std::move(draft));
        }
        declarations_.blocks.push_back(std::move(block));
    }

    /// Any buffer that can have a counter gets one, which a link keeps only if it is used.
    void addCounters() {
        const size_t count = declarations_.variables.size();
        for (size_t i = 0; i < count; ++i) {
            const ir::Variable& buffer = declarations_.variables[i];
            if (!hasCounter(innermost(buffer.type))) continue;
            const Type type =
                buffer.type.is(TypeKind::Array) ? Type::array(counterType(), buffer.type.count()) : counterType();
            // A key that comes from a link-time parameter gets its ending from the mixer.
            ir::LinkName key = buffer.key;
            if (key.parameter == kNone) key.literal = ir::Name(key.literal.text + ".Counter");
            const uint32_t counter =
                level_.addVariable({.name = ir::Name(buffer.name.text + ".Counter"),
                                    .kind = VariableKind::Resource,
                                    .isStage = buffer.isStage,
                                    .type = type,
                                    .location = buffer.location,
                                    .key = std::move(key),
                                    .requested = counterBinding(level_, *level_.interface.variableNodes[i], buffer)},
                                   nullptr);
            declarations_.variables[i].counter = counter;
        }
    }

    const DeclContext& level_;
    ir::Declarations& declarations_;
};

}  // namespace

uint8_t interpolationOf(const Node& variable) {
    return (variable.has(ast::kNoInterpolation) ? ir::kFlat : 0) |
           (variable.has(ast::kNoPerspective) ? ir::kNoPerspective : 0) |
           (variable.has(ast::kCentroid) ? ir::kCentroid : 0) | (variable.has(ast::kSample) ? ir::kPerSample : 0);
}

void declareVariables(const DeclContext& level, ast::Nodes members) {
    VariableDeclarer(level).run(members);
}

void declareStatics(const DeclContext& level, ast::Nodes members) {
    forEachMember(members, [&](const Node& node) {
        if (!node.is(Kind::Variable) || !isPending(level, node)) return;
        const std::optional<Type> type = level.checker.variableType(node);
        if (!type) return level.addBroken(node);
        if (!isData(*type) && !isOrHoldsResources(*type)) {
            return refuse(level, node, fmt::format("static '{}' cannot have the type '{}'", node.text, type->text()));
        }
        // Code at file level runs in whichever node calls it, so what it uses must be the root's.
        publish(level,
                {&node,
                 {.name = ir::Name(fmt::format("{}{}", level.isFile() ? kFileLevelPrefix : "", nameOf(level, node))),
                  .kind = VariableKind::Static,
                  .isStage = node.has(ast::kStage) || level.isFile(),
                  .isPrecise = node.has(ast::kPrecise),
                  .type = *type,
                  .location = node.location}},
                node.has(ast::kConst));
    });
}

}  // namespace spvmix::frontend::sema
