// Copies a module, adding an output variable and a store to it wherever the stage hands on a vertex.
#include "runtime/program/point_size.h"

#include <bit>
#include <initializer_list>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "runtime/program/module_needs.h"

namespace spvmix::runtime {
namespace {

class PointSizeWriter {
public:
    PointSizeWriter(std::span<const uint32_t> header, Stage stage) : out_(header.begin(), header.end()), stage_(stage) {
        variable_ = newId();
        one_ = newId();
        if (stage == Stage::Geometry) add(spv::OpCapability, {spv::CapabilityGeometryPointSize});
        if (stage == Stage::TessEval) add(spv::OpCapability, {spv::CapabilityTessellationPointSize});
    }

    void copy(std::span<const uint32_t> instruction) {
        const auto word = [&](size_t index) { return index < instruction.size() ? instruction[index] : 0; };
        const uint32_t opcode = word(0) & spv::OpCodeMask;
        const bool isType = opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeFunction;
        if (isType && !std::exchange(isDecorated_, true))
            add(spv::OpDecorate, {variable_, spv::DecorationBuiltIn, spv::BuiltInPointSize});
        if (opcode == spv::OpTypeFloat && word(2) == 32) float_ = word(1);
        if (opcode == spv::OpFunction && std::exchange(function_, word(2)) == 0) declare();
        const bool handsOnVertex = stage_ == Stage::Geometry
                                       ? opcode == spv::OpEmitVertex || opcode == spv::OpEmitStreamVertex
                                       : opcode == spv::OpReturn && function_ == entry_;
        if (handsOnVertex) add(spv::OpStore, {variable_, one_});

        const size_t start = out_.size();
        out_.insert(out_.end(), instruction.begin(), instruction.end());
        if (opcode != spv::OpEntryPoint || stageOfModel(word(1)) != stage_) return;
        entry_ = word(2);
        out_.push_back(variable_);
        out_[start] += 1U << spv::WordCountShift;
    }

    std::vector<uint32_t> finish() { return std::move(out_); }

private:
    uint32_t newId() {
        constexpr size_t kBound = 3;
        return out_[kBound]++;
    }

    void add(spv::Op opcode, std::initializer_list<uint32_t> operands) {
        out_.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
        out_.insert(out_.end(), operands);
    }

    void declare() {
        if (float_ == 0) {
            float_ = newId();
            add(spv::OpTypeFloat, {float_, 32});
        }
        const uint32_t pointer = newId();
        add(spv::OpTypePointer, {pointer, spv::StorageClassOutput, float_});
        add(spv::OpVariable, {pointer, variable_, spv::StorageClassOutput});
        add(spv::OpConstant, {float_, one_, std::bit_cast<uint32_t>(1.0F)});
    }

    std::vector<uint32_t> out_;
    Stage stage_;
    uint32_t variable_ = 0;
    uint32_t one_ = 0;
    uint32_t float_ = 0;
    uint32_t entry_ = 0;
    uint32_t function_ = 0;
    bool isDecorated_ = false;
};

}  // namespace

std::vector<uint32_t> withPointSize(std::span<const uint32_t> words, Stage stage) {
    PointSizeWriter writer(words.first(kModuleHeaderWords), stage);
    forEachInstruction(words, [&](std::span<const uint32_t> instruction) { writer.copy(instruction); });
    return writer.finish();
}

}  // namespace spvmix::runtime
