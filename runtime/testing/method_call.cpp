#include "runtime/testing/method_call.h"

#include <spvmix/internal/outline.h>

#include <algorithm>

#include "runtime/failure.h"
#include "support/ascii.h"

namespace spvmix::runtime {

bool addMethodCall(ShaderLibrary& library, Composition& root, std::string_view call) {
    const std::string_view name = trimmed(call.substr(0, call.find('(')));
    const mixer::Outline outline = require(mixer::outlineOf(library, root, {}));
    const auto isNamed = [&](const mixer::Outline::Method& method) { return method.name == name && method.width > 0; };
    if (outline.isPlainHlsl || root.pass || std::ranges::none_of(outline.methods, isNamed)) return false;

    std::string bases;
    for (const Composition::Mixin& mixin : root.mixins) bases += (bases.empty() ? "" : ", ") + mixin.text();
    // The call decides among overloads, so the compiler picks the way to widen its result. The target holds integers
    // only if every overload returns them.
    const auto allReturn = [&](std::string_view scalar) {
        return std::ranges::all_of(outline.methods, [&](const mixer::Outline::Method& method) {
            return !isNamed(method) || method.result.starts_with(scalar);
        });
    };
    const std::string_view scalar = allReturn("uint") ? "uint" : allReturn("int") ? "int" : "float";
    // Entry points with semantics need not agree in type with the mixin's own streams, and win over its entry points.
    library.setSource("SpvmixCall.sdsl",
                      fmt::format(R"(shader SpvmixCall : {0}
{{
    {1}4 SpvmixWiden({1} v) {{ return {1}4(v, 0, 0, 1); }}
    {1}4 SpvmixWiden({1}2 v) {{ return {1}4(v, 0, 1); }}
    {1}4 SpvmixWiden({1}3 v) {{ return {1}4(v, 1); }}
    {1}4 SpvmixWiden({1}4 v) {{ return v; }}
    {2}
    {1}4 PSMain() : SV_Target0
    {{
        return SpvmixWiden({3}{4});
    }}
}};
)",
                                  bases, scalar,
                                  (outline.stages & maskOf(Stage::Vertex)) != 0
                                      ? "float4 VSMain(float4 p : POSITION) : SV_Position { return p; }"
                                      : "",
                                  call, call.find('(') == std::string_view::npos ? "()" : ""));
    root.mix("SpvmixCall");
    return true;
}

}  // namespace spvmix::runtime
