// Where the host wants parameters: which group is which descriptor set, what a shared buffer or set holds, and which
// group is push constants. A program that does not fit is not linked.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/reflection.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

/// The places that the host has chosen. A plain value.
struct HostLayout {
    /// A uniform of a buffer, or a field of a struct in one.
    struct Member {
        std::string key;        ///< As in reflection. For a field, its name.
        std::string type;       ///< As reflection spells it, such as "float4x4" or "Light[4]".
        uint32_t offset = 0;    ///< In bytes, from the start of the buffer or of the struct.
        bool rowMajor = false;  ///< For matrices, as HLSL means it.
        uint32_t stride = 0;    ///< Between an array's elements. If 0, it is not checked.
        /// If any are given, each field of the program's struct must be among them.
        std::vector<Member> fields;
        Composition::Origin origin;
    };

    /// A descriptor of a set, other than the group's own buffer.
    struct Resource {
        std::string key;
        ResourceKind kind = ResourceKind::Texture;
        uint32_t binding = 0;
        uint32_t count = 1;  ///< The most elements that a program may declare, or 0 for any number.
        Composition::Origin origin;
    };

    /// The `cbuffer` and `rgroup` blocks of one name; "Globals" is what lies outside any block. A group that lists
    /// members or resources is fixed: it takes those keys from wherever they are declared, and holds nothing else.
    struct Group {
        std::string name;
        std::optional<uint32_t> set;      ///< Only push constants can do without.
        std::optional<uint32_t> binding;  ///< Of its buffer. By default 0 if it lists members, and otherwise any.
        bool isPushConstant = false;      ///< Its uniforms are the push constants. Its resources stay descriptors.
        uint32_t size = 0;                ///< Of its buffer in every program. If 0, what each program needs.
        std::vector<Member> members;      ///< They need a `size`.
        std::vector<Resource> resources;
        Composition::Origin origin;

        /// The binding of its buffer, if the layout decides it.
        std::optional<uint32_t> bufferBinding() const {
            return members.empty() || isPushConstant ? binding : binding.value_or(0);
        }
    };

    std::vector<Group> groups;
};

/// Reads a layout file's bytes. `fileName` is for diagnostics. A link checks that its parts agree with each other.
Result<HostLayout> parseHostLayout(std::string_view json, std::string_view fileName = {});

/// Writes a layout as the JSON that `parseHostLayout` reads. Layouts that mean the same give the same text.
std::string toJson(const HostLayout& layout);

}  // namespace spvmix
