#include "frontend/sema/names/type_scope.h"

#include "frontend/types/conversions.h"

namespace spvmix::frontend::sema {

ir::Hash TemplateArgument::hash() const {
    if (!isType) return ir::combine(1, ir::convertLane(value.type.scalarKind(), Scalar::Int64, value.lane(0)));
    const Type element = innermost(value.type);
    const Type numeric = element.is(TypeKind::Resource) ? element.element() : element;
    return ir::combine(value.type.hash(), numeric.isLowPrecision(), numeric.enumeration());
}

std::string TemplateArgument::text() const {
    if (!isType) return value.text();
    const uint16_t enumeration = value.type.enumeration();
    return enumeration == 0 ? frontend::describe(value.type) : "enum" + std::to_string(enumeration);
}

ScopedLookup findInside(const TypeScope& scope, std::string_view name, bool isTemplate) {
    for (auto each = scope.names.rbegin(); each != scope.names.rend(); ++each) {
        if (each->name == name && (each->is == ScopedName::Is::Template) == isTemplate) return {&*each, &scope};
    }
    for (const Type& base : scope.type.bases()) {
        const TypeScope* inherited = scopeOfStruct(base);
        if (const ScopedLookup found = inherited != nullptr ? findInside(*inherited, name, isTemplate) : ScopedLookup())
            return found;
    }
    return {};
}

}  // namespace spvmix::frontend::sema
