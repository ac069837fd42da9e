// The textures, buffers and samplers of one case: made from its header, and compared with it afterwards.
#pragma once

#include <spvmix/live_program.h>

#include <map>

#include "runtime/testing/comparison.h"
#include "runtime/testing/rays.h"

namespace spvmix::runtime {

class CaseResources {
public:
    /// Takes the `texture.`, `buffer.`, `sampler.`, `scene.` and `expect.` parameters.
    CaseResources(const Reflection& reflection, CaseHeader& header);

    bool expectsContent() const;
    void bind(const Device& device, LiveProgram& program);
    void compare(const Device& device, Comparison& comparison) const;

private:
    struct Element {
        std::optional<Literal> content;
        std::optional<Literal> expected;
        std::optional<RayScene> scene;
        std::optional<Buffer> buffer;
        std::optional<Texture> texture;
    };

    Element& find(std::string_view name, std::string_view what, std::initializer_list<ResourceKind> kinds);

    const Reflection& reflection_;
    std::map<std::pair<std::string_view, uint32_t>, Element> elements_;  ///< By key and index.
};

}  // namespace spvmix::runtime
