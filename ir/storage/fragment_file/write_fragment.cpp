// Writes a fragment's functions as they are, with ids of the module, and fills the gaps that late steps leave.
#include <fmt/core.h>

#include "ir/storage/fragment_file/fragment_file.h"
#include "ir/storage/fragment_file/imports.h"
#include "ir/storage/fragment_file/table_archives.h"

namespace spvmix::ir {
namespace fragment_file {
namespace {

class FragmentWriter {
public:
    explicit FragmentWriter(const Fragment& fragment)
        : fragment_(fragment), set_(module_.newId()), imports_(fragment, module_) {}

    std::vector<uint32_t> run() {
        module_.capabilities.add(spv::OpCapability, spv::CapabilityLinkage);
        module_.extensions.addWithText(spv::OpExtension, {}, "SPV_KHR_non_semantic_info");
        module_.imports.addWithText(spv::OpExtInstImport, {set_}, fmt::format("{}{}", kSetPrefix, kVersion));
        module_.sources.addWithText(spv::OpString, {module_.newId()},
                                    std::string(kChecksumPrefix).append(4 * kChecksumWords, '0'));

        std::vector<Placement> placements;
        for (const Function& function : fragment_.functions) writeFunction(function, placements.emplace_back());
        module_.functions.append(definitions_.span());
        writeTables(fragment_, placements, set_, arena_, module_);

        std::vector<uint32_t> words(module_.wordCount());
        module_.write(words.data());
        addChecksum(words);
        return words;
    }

private:
    static void addChecksum(std::vector<uint32_t>& words) {
        size_t at = 5;
        while ((words[at] & spv::OpCodeMask) != spv::OpString) at += words[at] >> spv::WordCountShift;
        at += 2 + kChecksumPrefix.size() / 4;
        std::memcpy(&words[at], checksumOf(words, at).data(), 4 * kChecksumWords);
    }

    void writeFunction(const Function& function, Placement& placement) {
        for (const uint32_t global : function.globals)
            placement.others.push_back(module_.global(fragment_.globals[global], fragment_));
        imports_.placeSymbols(function, placement.others);
        placement.firstLocal = module_.newId(function.localCount);
        function_ = &function;
        placement_ = &placement;

        module_.features.add(function.features);
        imports_.addLinkage(idOf(0), function.name, spv::LinkageTypeExport);
        for (const uint32_t local : function.nonUniformIds) module_.decorate(idOf(local), spv::DecorationNonUniform);
        for (const uint32_t local : function.preciseIds) module_.decorate(idOf(local), spv::DecorationNoContraction);
        for (const uint32_t local : function.relaxedIds) module_.decorate(idOf(local), spv::DecorationRelaxedPrecision);
        auto visit = [this](const Step& step, bool isEnd) { writeStep(step, isEnd); };
        walkSteps(function.steps, function.regions, 0, visit);
    }

    uint32_t idOf(uint32_t index) const {
        return index < function_->localCount ? placement_->firstLocal + index
                                             : placement_->others[index - function_->localCount];
    }

    void writeStep(const Step& step, bool isEnd) {
        if (step.kind == StepKind::Copy) {
            definitions_.append(step.words.of(function_->words));
            uint32_t* copy = definitions_.end() - step.words.count;
            for (const uint32_t position : step.relocations.of(function_->relocations)) {
                copy[position - step.words.first] = idOf(function_->words[position]);
            }
        } else if (step.kind == StepKind::Foreach) {
            const uint32_t region = module_.scalarConstant(Scalar::UInt, step.a);
            definitions_.add(spv::OpExtInst, module_.type({}), module_.newId(), set_,
                             isEnd ? Record::EndForeach : Record::Foreach, region);
        } else {
            writeLateStep(step);
        }
    }

    void writeLateStep(const Step& step) {
        const auto typeOf = [&](StreamsKind kind, bool isScalar) {
            return module_.type(isScalar ? Type::scalar(Scalar::Float) : Type::streams(kind));
        };
        std::vector<uint32_t> arguments;
        std::vector<uint32_t> parameters;
        if (step.kind == StepKind::CombineStreams) {
            arguments = {idOf(step.a), idOf(step.b)};
            parameters = {typeOf(step.to, step.isScalarA), typeOf(step.to, step.isScalarB)};
        } else if (step.kind != StepKind::LoadStreams) {
            arguments = {idOf(step.a)};
            parameters = {typeOf(step.from, false)};
        }
        const uint32_t type = hasResult(step) ? typeOf(step.to, false) : module_.type({});
        const uint32_t result = hasResult(step) ? idOf(step.result) : module_.newId();
        definitions_.addWithList(spv::OpFunctionCall, {type, result, imports_.stepFunction(step, type, parameters)},
                                 arguments);
    }

    const Fragment& fragment_;
    Arena arena_{512 << 10};
    ModuleWriter module_{arena_};
    uint32_t set_;
    Imports imports_;
    Section definitions_{arena_, 4096};  // Apart until the end, as they must follow the imported functions.
    const Function* function_ = nullptr;
    const Placement* placement_ = nullptr;
};

}  // namespace
}  // namespace fragment_file

std::vector<uint32_t> writeFragment(const Fragment& fragment) {
    return fragment_file::FragmentWriter(fragment).run();
}

}  // namespace spvmix::ir
