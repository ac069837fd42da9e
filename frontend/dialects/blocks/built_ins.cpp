// The mixins that every pass may use, whatever the sources hold.
#include "frontend/dialects/blocks/mixins.h"
#include "ir/types/stage_traits.h"

namespace spvmix::frontend::surfaces {
namespace {

constexpr std::string_view kBuiltInSource = R"(shader __Pass {};
shader __Vertex { void VSMain() {} };
shader __Fragment { void PSMain() {} };

shader __Constant<MemberName Base, MemberName Entry, MemberName T, MemberName Value, Semantic To> : Base
{
    stream T Default : To;
    override void Entry() { base.Entry(); streams.Default = Value; }
};

shader __Copy<MemberName Base, MemberName Entry, MemberName T, Semantic From, Semantic To> : Base
{
    stream T Original : From;
    stream T Copy : To;
    override void Entry() { base.Entry(); streams.Copy = streams.Original; }
};
)";

Composition::Mixin writer(const char* name, Stage stage, std::string type, std::string source, std::string to) {
    return {name,
            {std::string(stageBase(stage)), std::string(stageMethod(stage)), std::move(type), std::move(source),
             std::move(to)}};
}

}  // namespace

std::string_view builtInSource() {
    return kBuiltInSource;
}

std::string_view stageBase(Stage stage) {
    return stage == Stage::Vertex ? "__Vertex" : "__Fragment";
}

std::string_view stageMethod(Stage stage) {
    return ir::traitsOf(stage).entryMethod;
}

Composition::Mixin constantMixin(Stage stage, std::string type, std::string value, std::string to) {
    return writer("__Constant", stage, std::move(type), std::move(value), std::move(to));
}

Composition::Mixin copyMixin(Stage stage, std::string type, std::string from, std::string to) {
    return writer("__Copy", stage, std::move(type), std::move(from), std::move(to));
}

}  // namespace spvmix::frontend::surfaces
