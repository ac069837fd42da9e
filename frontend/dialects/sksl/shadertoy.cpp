// The conventions of Shadertoy and of Skia's playground: inputs that need no declaration, and `mainImage`.
#include "frontend/dialects/sksl/translator.h"

namespace spvmix::frontend::sksl {

Value Translator::filledIn(std::string_view name, Location location) {
    const sema::LookupResult found = scope_.find(name, sema::kVariable);
    Symbol uniform;
    uniform.is = Symbol::Is::Global;
    uniform.type.type = found.declarations().variables[found.member->index].type;
    uniform.owner = &found.declarations();
    uniform.ownerClass = scope_.classOf(*found.owner.ref);
    uniform.index = found.member->index;
    code_->setLocation(location);
    return load(referenceTo(uniform), location);
}

std::optional<Value> Translator::playgroundInput(std::string_view name, Location location) {
    constexpr double kFrameRate = 60;
    if (name == "iTime") return filledIn("uTime", location);
    if (name == "iResolution")
        return code_->construct(floatType(3), {filledIn("uSize", location), code_->number(floatType(1), 1)});
    if (name == "iMouse") return code_->zero(floatType(4));
    if (name == "iTimeDelta") return code_->number(floatType(1), 1 / kFrameRate);
    if (name != "iFrame") return std::nullopt;
    return code_->convert(code_->multiply(filledIn("uTime", location), code_->number(floatType(1), kFrameRate)),
                          intType());
}

// Shadertoy counts y from the bottom, and ignores alpha.
void Translator::callMainImage(Operand frag) {
    const std::vector<Signature>& overloads = signatures_["mainImage"];
    const Signature& main = overloads.back();
    const Location location = main.node->location;
    if (overloads.size() != 1 || !main.isDefined() || !main.result.is(TypeKind::Void) || main.parameters.size() != 2 ||
        !(main.parameters[0].type == floatType(4)) || main.directions[0] == ir::Direction::In ||
        !(main.parameters[1].type == floatType(2)) || main.directions[1] != ir::Direction::In) {
        fail(sksl_codes::kInvalidMain, location,
             "'mainImage' must be defined once, as 'void mainImage(out vec4 fragColor, in vec2 fragCoord)'");
        return;
    }
    const RValue fromTop(floatType(2), frag);
    const RValue height = code_->part(filledIn("uSize", location), 1);
    const RValue fromBottom =
        code_->construct(floatType(2), {code_->part(fromTop, 0), code_->subtract(height, code_->part(fromTop, 1))});
    const Symbol colour = local(*main.node, main.parameters[0], code_->zero(floatType(4)));
    emitCall(main, {colour.pointer, fromBottom.id}, location);
    const RValue written = load(referenceTo(colour), location);
    const RValue opaque = code_->construct(floatType(4), {code_->part(written, 0), code_->part(written, 1),
                                                          code_->part(written, 2), code_->number(floatType(1), 1)});
    code_->mark(Op::Return, {opaque.id});
}

}  // namespace spvmix::frontend::sksl
