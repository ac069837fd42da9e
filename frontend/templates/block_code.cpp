#include "frontend/templates/block_code.h"

#include <set>
#include <spirv/unified1/spirv.hpp>
#include <unordered_set>

namespace spvmix::frontend::templates {
namespace {

void linearise(const ir::ResolvedFragment& mixin, std::unordered_set<const ir::Fragment*>& seen,
               std::vector<const ir::Fragment*>& order) {
    if (!seen.insert(mixin.fragment.get()).second) return;
    for (const ir::ResolvedFragment* base : mixin.bases) linearise(*base, seen, order);
    order.push_back(mixin.fragment.get());
}

bool discardsOrWritesResource(const ir::Fragment& fragment, const ir::Function& function) {
    std::unordered_set<uint32_t> bufferPointers;
    for (size_t at = 0; at < function.words.size(); at += function.words[at] >> spv::WordCountShift) {
        const uint32_t* words = &function.words[at];
        const uint32_t opcode = words[0] & spv::OpCodeMask;
        if (opcode == spv::OpAccessChain) {
            const ir::Type& pointer = fragment.globals[function.globals[words[1] - function.localCount]].value.type;
            if (pointer.storage() == ir::Storage::StorageBuffer) bufferPointers.insert(words[2]);
        }
        const bool isAtomicWrite = opcode >= spv::OpAtomicStore && opcode <= spv::OpAtomicXor;
        if (opcode == spv::OpKill || opcode == spv::OpImageWrite || isAtomicWrite) return true;
        if (opcode == spv::OpStore && bufferPointers.contains(words[1])) return true;
    }
    return false;
}

class CodeReader {
public:
    explicit CodeReader(BlockCode& code) : code_(code) {}

    void run(size_t mixin, uint32_t function) {
        reach(mixin, function);
        while (!open_.empty()) {
            const Place place = open_.back();
            open_.pop_back();
            read(place.first, code_.mixins[place.first]->functions[place.second]);
        }
    }

private:
    using Place = std::pair<size_t, uint32_t>;  // A mixin, and one of its functions.

    void reach(size_t mixin, uint32_t function) {
        if (function != ir::kNone && reached_.emplace(mixin, function).second) open_.emplace_back(mixin, function);
    }

    void read(size_t mixin, const ir::Function& function) {
        const ir::Fragment& fragment = *code_.mixins[mixin];
        code_.hasEffect |= discardsOrWritesResource(fragment, function);
        for (const ir::Use& use : function.uses) code_.hasEffect |= ir::isWrite(use.access);
        for (const ir::StageRestriction& operation : function.restrictions)
            code_.restrictions.push_back({&fragment, &operation});
        for (const ir::Symbol& symbol : function.symbols) {
            if (symbol.kind > ir::SymbolKind::DirectCall || !symbol.isInCode) continue;
            if (symbol.via != ir::kNone) {
                code_.hasEffect = true;  // What fills a slot is not known here.
            } else if (symbol.kind == ir::SymbolKind::DirectCall) {
                reach(mixin, symbol.index);
            } else {
                followCall(symbol.member, symbol.kind == ir::SymbolKind::BaseCall ? mixin : code_.mixins.size());
            }
        }
    }

    /// To the last method of each chain that has the signature, among the first `count` mixins.
    void followCall(ir::Hash signature, size_t count) {
        std::set<ir::Hash> chainOwners;
        for (size_t mixin = count; mixin-- > 0;) {
            const ir::Fragment& fragment = *code_.mixins[mixin];
            for (const ir::Method& method : fragment.methods) {
                if (method.signature == signature &&
                    chainOwners.insert(fragment.classes[method.chainOwner].shape).second)
                    reach(mixin, method.function);
            }
        }
    }

    BlockCode& code_;
    std::set<Place> reached_;
    std::vector<Place> open_;
};

}  // namespace

BlockCode readBlockCode(const ir::ResolvedFragment& block, size_t entry) {
    BlockCode code;
    std::unordered_set<const ir::Fragment*> seen;
    linearise(block, seen, code.mixins);
    CodeReader(code).run(code.mixins.size() - 1, block.fragment->methods[entry].function);
    return code;
}

}  // namespace spvmix::frontend::templates
