// Constructors, which are also SkSL's only explicit conversions.
#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {
namespace {

/// A scalar gives the diagonal. A matrix gives its own elements, and the identity's where it has none.
RValue diagonalOrResized(Emitter& code, const Type& type, const RValue& source) {
    const bool isScalar = source.type.is(TypeKind::Scalar);
    const RValue diagonal = isScalar ? code.withScalar(source, Scalar::Float) : code.number(floatType(), 1);
    std::vector<RValue> scalars;
    for (uint32_t column = 0; column < type.count(); ++column) {
        for (uint32_t row = 0; row < type.element().count(); ++row) {
            if (!isScalar && column < source.type.count() && row < source.type.element().count()) {
                scalars.push_back(code.part(code.part(source, column), row));
            } else {
                scalars.push_back(row == column ? diagonal : code.zero(floatType()));
            }
        }
    }
    return code.assemble(type, scalars);
}

}  // namespace

Value Translator::construct(const Node& node, const SkType& type) {
    std::vector<Value> arguments;
    bool isValid = true;
    for (const Node* argument : ast::CallExpr(node).arguments()) {
        isValid = arguments.emplace_back(computed(*argument)) && isValid;
    }
    if (!isValid) return {};
    code_->setLocation(node.location);
    if (type.is(TypeKind::Void)) return fail(codes::kInvalidInitialiser, node.location, "'void' has no constructor");
    if (type.type.isNumeric()) return constructNumeric(node, type, arguments);

    if (arguments.size() != type.type.count()) {
        return fail(codes::kInvalidInitialiser, node.location,
                    fmt::format("the constructor of '{}' takes {} arguments, not {}", type.text(), type.type.count(),
                                arguments.size()));
    }
    std::vector<RValue> parts;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const SkType part = type.is(TypeKind::Array) ? SkType{type.type.element(), type.precision}
                                                     : fieldTypes_.at(type.type.hash())[i];
        isValid =
            parts.emplace_back(convert(arguments[i], part, ast::CallExpr(node).arguments()[i]->location)) && isValid;
    }
    return isValid ? Value(code_->construct(type.type, parts), type.precision) : Value();
}

Value Translator::constructNumeric(const Node& node, const SkType& type, std::span<const Value> arguments) {
    uint64_t count = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Type& given = arguments[i].type;
        if (!given.isNumeric() || (given.is(TypeKind::Matrix) && arguments.size() > 1)) {
            return fail(codes::kInvalidInitialiser, ast::CallExpr(node).arguments()[i]->location,
                        fmt::format("a '{}' cannot be part of a '{}'", arguments[i].skType().text(), type.text()));
        }
        count += given.scalarCount();
    }
    if (arguments.size() == 1 && type.is(TypeKind::Matrix) && !arguments[0].type.is(TypeKind::Vector)) {
        return {diagonalOrResized(*code_, type.type, arguments[0]), type.precision};
    }
    if (count == 1) return {code_->convert(arguments[0], type.type), type.precision};
    if (count == type.type.scalarCount()) {
        return {code_->assemble(type.type, std::vector<RValue>(arguments.begin(), arguments.end())), type.precision};
    }
    Diagnostic& error = scope_.error(codes::kInvalidInitialiser, node.location,
                                     fmt::format("a '{}' is made of {} scalar{}, not {}", type.text(),
                                                 type.type.scalarCount(), type.is(TypeKind::Scalar) ? "" : "s", count));
    if (arguments.size() == 1 && count > type.type.scalarCount())
        error.notes.push_back({"use a swizzle to drop components", {}});
    return {};
}

}  // namespace spvmix::frontend::sksl
