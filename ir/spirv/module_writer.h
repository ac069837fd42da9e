// Gathers a SPIR-V 1.4 module section by section, declaring each type and constant when it is first asked for.
#pragma once

#include <array>

#include "ir/fragment/fragment.h"
#include "ir/spirv/section.h"

namespace spvmix::ir {

spv::StorageClass storageClassOf(Storage storage);

class ModuleWriter {
public:
    explicit ModuleWriter(Arena& arena);

    /// The first of `count` consecutive new ids.
    uint32_t newId(uint32_t count = 1) { return std::exchange(bound_, bound_ + count); }
    uint32_t idBound() const { return bound_; }

    uint32_t type(const Type& type) {
        if (type.kind() > TypeKind::Matrix) return compositeType(type);
        const uint32_t id = numericTypes_[numericIndex(type)];
        return id ? id : declareNumeric(type);
    }
    uint32_t pointerType(Storage storage, uint32_t pointee);
    uint32_t arrayType(uint32_t element, uint32_t count, uint32_t stride = 0);
    uint32_t functionType(uint32_t result, std::span<const uint32_t> parameters = {});

    /// Declares a type from its operands, unless it has been declared this way before.
    uint32_t internType(spv::Op opcode, std::initializer_list<uint32_t> first, std::span<const uint32_t> rest = {});

    uint32_t constant(const Constant& value) { return constant(value.type, value.lanes); }
    uint32_t scalarConstant(Scalar scalar, uint64_t bits);
    uint32_t intConstant(uint32_t value) { return scalarConstant(Scalar::Int, value); }
    uint32_t nullConstant(uint32_t type);
    /// A new one each time. `number` is its `SpecId`.
    uint32_t specialisationConstant(Scalar scalar, uint64_t bits, uint32_t number);

    /// Declares a capability that only a link adds, and so `Features` lacks.
    void requireCapability(spv::Capability capability, std::string_view extension = {});

    uint32_t glslImport();
    /// The file's `OpString`. Its text, if it has any, goes into an `OpSource`.
    uint32_t sourceFile(const SourceFile& file);

    uint32_t global(const Global& global, const Declarations& owner) {
        const uint32_t id = ids_.find(global.hash);
        return id ? id : declareGlobal(global, owner);
    }

    /// Adds a module-level `OpVariable`.
    uint32_t variable(Storage storage, uint32_t pointee, uint32_t initialiser = 0);

    void name(uint32_t id, std::string_view text) { names.addWithText(spv::OpName, {id}, text); }
    void memberName(uint32_t id, uint32_t member, std::string_view text) {
        names.addWithText(spv::OpMemberName, {id, member}, text);
    }
    template <class... Words>
    void decorate(uint32_t id, spv::Decoration decoration, Words... operands) {
        annotations.add(spv::OpDecorate, id, decoration, operands...);
    }
    /// `matrixStride` and `rowMajor`, which is as HLSL means it, count if `laidOut` is a matrix or an array of them.
    void layOutMember(uint32_t id, uint32_t member, uint32_t offset, const Type& laidOut, uint32_t matrixStride,
                      bool rowMajor);

    size_t wordCount() const;
    /// `out` has room for `wordCount()` words.
    void write(uint32_t* out) const;

    Features features;
    /// By `StreamsKind`: the structs that the placeholders stand for just now.
    std::array<uint32_t, 4> streamTypes{};

    Section capabilities;  // Beyond `features`.
    Section extensions;    // Likewise.
    Section imports;
    Section entryPoints;
    Section executionModes;
    Section sources;
    Section names;
    Section annotations;
    Section declarations;
    Section functions;

private:
    static size_t numericIndex(const Type& type) {
        const size_t matrixRows = type.is(TypeKind::Matrix) ? type.rows() : 0;
        return (static_cast<size_t>(type.scalarKind()) * 5 + matrixRows) * 5 + type.columns();
    }

    uint32_t declareNumeric(const Type& type);
    uint32_t compositeType(const Type& type);
    uint32_t declareStruct(const Type& type);
    uint32_t declareResource(const Type& type);
    uint32_t declareImage(const Type& type);
    uint32_t declareStorageBuffer(const Type& type);
    uint32_t declareConstantBuffer(const Type& type);
    uint32_t declareGlobal(const Global& global, const Declarations& owner);
    uint32_t constant(const Type& type, std::span<const uint64_t> lanes);
    uint32_t internConstant(spv::Op opcode, uint32_t type, std::span<const uint32_t> operands = {});

    Arena& arena_;
    HashTable<uint32_t> ids_;
    std::array<uint32_t, kScalarTraits.size() * 5 * 5> numericTypes_{};
    uint32_t glslImport_ = 0;
    uint32_t bound_ = 1;
};

}  // namespace spvmix::ir
