// Gives symbols a form that stands alone in a module: functions and variables are `Linkage` imports, indices are
// constants, and each `Streams` placeholder is a struct of the fields that the fragment mentions.
#pragma once

#include "ir/spirv/module_writer.h"
#include "ir/storage/fragment_file/format.h"
#include "support/hash_index.h"

namespace spvmix::ir::fragment_file {

class Imports {
public:
    Imports(const Fragment& fragment, ModuleWriter& module);

    /// Appends an id for each of the function's symbols. No two are the same, so that the reader can tell them apart.
    void placeSymbols(const Function& function, std::vector<uint32_t>& ids);

    /// The function that stands for a late step. The types are ids.
    uint32_t stepFunction(const Step& step, uint32_t result, std::span<const uint32_t> parameters);

    void addLinkage(uint32_t id, std::string_view name, spv::LinkageType linkage);

private:
    /// How the code uses a variable, which is all that says where it lives.
    struct Usage {
        Storage storage = Storage::None;
        bool isRowMajor = false;
    };

    void declarePlaceholders();
    std::vector<Usage> findUsages(const Function& function) const;
    Usage usageInChain(const Function& function, const Symbol& base, std::span<const uint32_t> chain) const;
    std::string nameOf(const Function& function, const Symbol& symbol) const;
    uint32_t declare(const Function& function, const Symbol& symbol, Usage usage, std::string_view name);
    uint32_t declareFunction(std::string_view name, uint32_t result, std::span<const uint32_t> parameters);
    LayoutRules rulesIn(Storage storage) const;
    Type storedType(const Symbol& uniform, Usage usage) const;
    uint32_t declareVariable(const Symbol& symbol, Usage usage, std::string_view name);

    const Fragment& fragment_;
    ModuleWriter& module_;
    HashIndex ids_;
    HashIndex fieldPositions_;
};

}  // namespace spvmix::ir::fragment_file
