#include "mixer/debug/debug_records.h"

#include <algorithm>
#include <vector>

namespace spvmix::mixer {

namespace {

/// The start of a text, as far as one `OpString` holds it. It does not end inside a character.
std::string_view firstPiece(std::string_view text) {
    size_t length = std::min(text.size(), (ir::Section::kMaxWords - 3) * 4);
    for (int back = 0; back < 3 && length < text.size() && (text[length] & 0xC0) == 0x80; ++back) --length;
    return text.substr(0, length);
}

uint32_t limitedBits(uint64_t bits) {
    return static_cast<uint32_t>(std::min<uint64_t>(bits, UINT32_MAX));
}

}  // namespace

DebugRecords::DebugRecords(ir::ModuleWriter& writer) : writer_(writer), set_(writer.newId()), void_(writer.type({})) {
    writer.extensions.addWithText(spv::OpExtension, {}, "SPV_KHR_non_semantic_info");
    writer.imports.addWithText(spv::OpExtInstImport, {set_}, "NonSemantic.Shader.DebugInfo.100");
}

uint32_t DebugRecords::line(const Source& source, uint32_t value) {
    return number(std::clamp(value, 1U, source.lastLine));
}

uint32_t DebugRecords::text(std::string_view text) {
    uint32_t& id = texts_[ir::hashBytes(text)];
    if (id) return id;
    id = writer_.newId();
    writer_.sources.addWithText(spv::OpString, {id}, text);
    return id;
}

uint32_t DebugRecords::add(ir::Section& section, Kind kind, std::initializer_list<uint32_t> operands,
                           std::span<const uint32_t> more) {
    std::vector<uint32_t> all(operands);
    all.insert(all.end(), more.begin(), more.end());
    const uint32_t id = writer_.newId();
    section.addWithList(spv::OpExtInst, {void_, id, set_, static_cast<uint32_t>(kind)}, all);
    return id;
}

const DebugRecords::Source& DebugRecords::source(const ir::SourceFile& file) {
    const uint32_t name = writer_.sourceFile(file);
    Source& source = sources_[name];
    if (source.id) return source;
    source.file = name;
    if (file.text.empty()) source.id = declare(NonSemanticShaderDebugInfo100DebugSource, {name});
    for (std::string_view rest = file.text; !rest.empty(); rest.remove_prefix(firstPiece(rest).size())) {
        const uint32_t piece = text(firstPiece(rest));
        if (source.id) {
            declare(NonSemanticShaderDebugInfo100DebugSourceContinued, {piece});
        } else {
            source.id = declare(NonSemanticShaderDebugInfo100DebugSource, {name, piece});
            source.lastLine = 1 + static_cast<uint32_t>(std::count(file.text.begin(), file.text.end() - 1, '\n'));
        }
    }
    constexpr uint32_t kDwarfVersion = 4;
    source.unit = declare(NonSemanticShaderDebugInfo100DebugCompilationUnit,
                          {number(NonSemanticShaderDebugInfo100Version), number(kDwarfVersion), source.id,
                           number(spv::SourceLanguageHLSL)});
    return source;
}

const DebugRecords::Source* DebugRecords::findSource(uint32_t file) const {
    const auto found = sources_.find(file);
    return found == sources_.end() ? nullptr : &found->second;
}

uint32_t DebugRecords::functionType(const ir::Type& function, const Source& source, uint32_t line) {
    std::vector<uint32_t> parameters;
    for (const ir::Type& parameter : function.parameters()) {
        const ir::Type value = parameter.is(ir::TypeKind::Pointer) ? parameter.element() : parameter;
        if (const uint32_t id = type(value, source, line)) parameters.push_back(id);
    }
    const uint32_t result = type(function.element(), source, line);
    return declare(NonSemanticShaderDebugInfo100DebugTypeFunction, {number(0), result ? result : void_}, parameters);
}

DebugRecords::Described DebugRecords::describe(const ir::Type& type, const Source& source, uint32_t line) {
    if (const auto known = types_.find(type.hash()); known != types_.end()) return known->second;
    Described described;
    if (type.is(ir::TypeKind::Scalar)) {
        described = describeScalar(type);
    } else if (type.isNumeric() || type.is(ir::TypeKind::Array)) {
        described = describeElements(type, source, line);
    } else if (type.is(ir::TypeKind::Struct)) {
        described = describeStruct(type, source, line);
    }
    return types_[type.hash()] = described;
}

DebugRecords::Described DebugRecords::describeScalar(const ir::Type& type) {
    const ir::ScalarTraits& traits = ir::traitsOf(type.scalarKind());
    uint32_t encoding = traits.isSigned ? NonSemanticShaderDebugInfo100Signed : NonSemanticShaderDebugInfo100Unsigned;
    if (traits.isFloat) encoding = NonSemanticShaderDebugInfo100Float;
    if (type.scalarKind() == Scalar::Bool) encoding = NonSemanticShaderDebugInfo100Boolean;
    const uint32_t bits = 8U * traits.bytes;
    return {declare(NonSemanticShaderDebugInfo100DebugTypeBasic,
                    {text(type.text()), number(bits), number(encoding), number(0)}),
            bits};
}

DebugRecords::Described DebugRecords::describeElements(const ir::Type& type, const Source& source, uint32_t line) {
    const Described element = describe(type.element(), source, line);
    if (!element.id || type.count() == 0) return {};
    const uint32_t count = number(type.count());
    const uint32_t bits = limitedBits(uint64_t{element.bits} * type.count());
    if (type.isNativeMatrix()) {
        const uint32_t isByColumns = writer_.scalarConstant(Scalar::Bool, 0);  // Each vector is a row of the source.
        return {declare(NonSemanticShaderDebugInfo100DebugTypeMatrix, {element.id, count, isByColumns}), bits};
    }
    const Kind kind = type.is(ir::TypeKind::Vector) ? NonSemanticShaderDebugInfo100DebugTypeVector
                                                    : NonSemanticShaderDebugInfo100DebugTypeArray;
    return {declare(kind, {element.id, count}), bits};
}

DebugRecords::Described DebugRecords::describeStruct(const ir::Type& type, const Source& source, uint32_t line) {
    const uint32_t isPublic = number(NonSemanticShaderDebugInfo100FlagIsPublic);
    std::vector<uint32_t> members;
    uint32_t bits = 0;
    for (const ir::Field& field : type.fields()) {
        const Described part = describe(field.type, source, line);
        if (!part.id) return {};
        members.push_back(declare(NonSemanticShaderDebugInfo100DebugTypeMember,
                                  {text(field.name), part.id, source.id, this->line(source, line), number(0),
                                   number(bits), number(part.bits), isPublic}));
        bits = limitedBits(uint64_t{bits} + part.bits);
    }
    const uint32_t name = text(type.structName());
    return {declare(NonSemanticShaderDebugInfo100DebugTypeComposite,
                    {name, number(NonSemanticShaderDebugInfo100Structure), source.id, this->line(source, line),
                     number(0), source.unit, name, number(bits), isPublic},
                    members),
            bits};
}

}  // namespace spvmix::mixer
