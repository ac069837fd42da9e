// Declares the records of NonSemantic.Shader.DebugInfo.100 that functions share: sources and types.
#pragma once

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <span>
#include <string_view>
#include <unordered_map>

#include "ir/spirv/module_writer.h"

namespace spvmix::mixer {

class DebugRecords {
public:
    using Kind = NonSemanticShaderDebugInfo100Instructions;

    struct Source {
        uint32_t file = 0;  // The `OpString` that an `OpLine` names it by.
        uint32_t id = 0;
        uint32_t unit = 0;
        uint32_t lastLine = UINT32_MAX;
    };

    explicit DebugRecords(ir::ModuleWriter& writer);

    /// Every number in a record is the id of a constant.
    uint32_t number(uint32_t value) { return writer_.scalarConstant(Scalar::UInt, value); }
    /// The nearest line that the source has. A `#line` directive can name others, which the validator refuses.
    uint32_t line(const Source& source, uint32_t value);
    uint32_t text(std::string_view text);

    uint32_t add(ir::Section& section, Kind kind, std::initializer_list<uint32_t> operands,
                 std::span<const uint32_t> more = {});
    uint32_t declare(Kind kind, std::initializer_list<uint32_t> operands, std::span<const uint32_t> more = {}) {
        return add(writer_.declarations, kind, operands, more);
    }

    const Source& source(const ir::SourceFile& file);
    /// Null unless `source` has been given that file.
    const Source* findSource(uint32_t file) const;

    /// 0 unless it is made of numbers alone. A fragment does not say where a struct is declared, so it gets the place
    /// of its first user.
    uint32_t type(const ir::Type& type, const Source& source, uint32_t line) { return describe(type, source, line).id; }
    uint32_t functionType(const ir::Type& function, const Source& source, uint32_t line);

private:
    struct Described {
        uint32_t id = 0;
        uint32_t bits = 0;
    };

    Described describe(const ir::Type& type, const Source& source, uint32_t line);
    Described describeScalar(const ir::Type& type);
    Described describeElements(const ir::Type& type, const Source& source, uint32_t line);
    Described describeStruct(const ir::Type& type, const Source& source, uint32_t line);

    ir::ModuleWriter& writer_;
    uint32_t set_;
    uint32_t void_;
    std::unordered_map<ir::Hash, uint32_t> texts_;
    std::unordered_map<uint32_t, Source> sources_;
    std::unordered_map<ir::Hash, Described> types_;
};

}  // namespace spvmix::mixer
