// Every edit asks this of every program, so it compares in place rather than through JSON.
#include "runtime/reload/same_program.h"

#include <spvmix/render_state.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace spvmix::runtime {
namespace {

auto fieldsOf(const ArrayDimension& x) {
    return std::tuple(x.count, x.stride);
}
auto fieldsOf(const ValueType& x) {
    return std::tuple(x.scalar, x.rows, x.columns, x.rowMajor, x.matrixStride, x.dimensions, x.structName, x.fields());
}
auto fieldsOf(const StructField& x) {
    return std::tie(x.name, x.offset, x.type);
}
auto fieldsOf(const Attribute& x) {
    return std::tie(x.name, x.arguments);
}
auto fieldsOf(const BufferMember& x) {
    return std::tie(x.key, x.name, x.logicalGroup, x.offset, x.type, x.isColour, x.defaultValue, x.attributes);
}
auto fieldsOf(const ConstantBuffer& x) {
    return std::tie(x.name, x.set, x.binding, x.size, x.members);
}
// The code settles the rest of a resource, and all of an entry point.
auto fieldsOf(const Resource& x) {
    return std::tie(x.key, x.name, x.group, x.logicalGroup, x.isComparison, x.element, x.samplerState, x.attributes);
}
auto fieldsOf(const Varying& x) {
    return std::tie(x.semantic, x.location, x.type);
}
auto fieldsOf(const ShaderInfo& x) {
    return std::tie(x.name, x.attributes);
}
auto fieldsOf(const Reflection& x) {
    return std::tie(x.vertexInputs, x.colourTargets, x.constantBuffers, x.pushConstants, x.resources, x.shaders,
                    x.pass);
}

template <class T>
bool areEqual(const T& a, const T& b) {
    if constexpr (std::is_pointer_v<T>) {
        return a && b ? areEqual(*a, *b) : a == b;
    } else if constexpr (std::is_same_v<T, double>) {
        return a == b || (std::isnan(a) && std::isnan(b));
    } else if constexpr (requires { a == b; }) {
        return a == b;
    } else if constexpr (requires { a.begin(); }) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), areEqual<typename T::value_type>);
    } else {
        const auto first = fieldsOf(a), second = fieldsOf(b);
        return [&]<size_t... Index>(std::index_sequence<Index...>) {
            return (areEqual(std::get<Index>(first), std::get<Index>(second)) && ...);
        }
        (std::make_index_sequence<std::tuple_size_v<decltype(first)>>());
    }
}

}  // namespace

bool isSame(const Program& a, const Program& b) {
    return std::equal(a.words().begin(), a.words().end(), b.words().begin(), b.words().end()) &&
           areEqual(a.reflection(), b.reflection());
}

}  // namespace spvmix::runtime
