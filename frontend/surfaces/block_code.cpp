#include "frontend/surfaces/block_code.h"

#include <set>
#include <spirv/unified1/spirv.hpp>
#include <unordered_map>
#include <unordered_set>

namespace spvmix::frontend::surfaces {
namespace {

void linearise(const ir::ResolvedFragment& mixin, std::unordered_set<const ir::Fragment*>& seen,
               std::vector<const ir::Fragment*>& order) {
    if (!seen.insert(mixin.fragment.get()).second) return;
    for (const ir::ResolvedFragment* base : mixin.bases) linearise(*base, seen, order);
    order.push_back(mixin.fragment.get());
}

struct Writes {
    bool discardsOrWritesResource = false;
    std::unordered_set<uint32_t> variables;  // The ids of those that it stores to, in whole or in part.
};

Writes findWrites(const ir::Fragment& fragment, const ir::Function& function) {
    Writes writes;
    std::unordered_set<uint32_t> bufferPointers;
    std::unordered_map<uint32_t, uint32_t> roots;  // Of access chains.
    const auto rootOf = [&](uint32_t pointer) { return roots.contains(pointer) ? roots.at(pointer) : pointer; };
    for (size_t at = 0; at < function.words.size(); at += function.words[at] >> spv::WordCountShift) {
        const uint32_t* words = &function.words[at];
        const uint32_t opcode = words[0] & spv::OpCodeMask;
        if (opcode == spv::OpAccessChain) {
            const ir::Type& pointer = fragment.globals[function.globals[words[1] - function.localCount]].value.type;
            if (pointer.storage() == ir::Storage::StorageBuffer) bufferPointers.insert(words[2]);
            roots.emplace(words[2], rootOf(words[3]));
        }
        if (opcode == spv::OpStore) writes.variables.insert(rootOf(words[1]));
        const bool isAtomicWrite = opcode >= spv::OpAtomicStore && opcode <= spv::OpAtomicXor;
        writes.discardsOrWritesResource |= opcode == spv::OpDemoteToHelperInvocationEXT ||
                                           opcode == spv::OpImageWrite || isAtomicWrite ||
                                           (opcode == spv::OpStore && bufferPointers.contains(words[1]));
    }
    return writes;
}

class CodeReader {
public:
    explicit CodeReader(BlockCode& code) : code_(code) {}

    void run(size_t mixin, uint32_t function) {
        reach(mixin, function);
        while (!open_.empty()) {
            const Place place = open_.back();
            open_.pop_back();
            read(place);
        }
    }

private:
    using Place = std::pair<size_t, uint32_t>;  // A mixin, and one of its functions.

    void reach(size_t mixin, uint32_t function) {
        if (function != ir::kNone && reached_.emplace(mixin, function).second) open_.emplace_back(mixin, function);
    }

    void read(const Place& place) {
        const size_t mixin = place.first;
        const ir::Fragment& fragment = *code_.mixins[mixin];
        const ir::Function& function = fragment.functions[place.second];
        const Writes writes = findWrites(fragment, function);
        code_.hasEffect |= writes.discardsOrWritesResource;
        // What a method with errors would do is not known, and the link must reach it to report them.
        code_.hasEffect |= !function.faults.empty();
        for (const ir::Use& use : function.uses) code_.hasEffect |= ir::isWrite(use.access);
        for (const ir::StageRestriction& operation : function.restrictions)
            code_.restrictions.push_back({&fragment, &operation});
        for (uint32_t i = 0; i < function.symbols.size(); ++i) {
            const ir::Symbol& symbol = function.symbols[i];
            if (symbol.kind > ir::SymbolKind::Variable || !symbol.isInCode) continue;
            if (symbol.via != ir::kNone) {
                code_.hasEffect = true;  // What fills a slot is not known here.
            } else if (symbol.kind == ir::SymbolKind::Variable) {
                followStatic(place, symbol, writes.variables.contains(function.firstSymbolId() + i));
            } else if (symbol.kind == ir::SymbolKind::DirectCall) {
                reach(mixin, symbol.index);
            } else {
                followCall(symbol.member, symbol.kind == ir::SymbolKind::BaseCall ? mixin : code_.mixins.size());
            }
        }
    }

    /// Notes the variable if it is a static, and goes on to its initialiser.
    void followStatic(const Place& user, const ir::Symbol& symbol, bool isWritten) {
        const ir::Hash owner = code_.mixins[user.first]->classes[symbol.owner].compileKey;
        const ir::Hash identity = ir::combine(owner, symbol.member);
        for (size_t mixin = 0; mixin < code_.mixins.size(); ++mixin) {
            if (code_.mixins[mixin]->classes[ir::kOwnClass].compileKey != owner) continue;
            for (const ir::Variable& variable : code_.mixins[mixin]->variables) {
                if (variable.kind != ir::VariableKind::Static || variable.name.hash != symbol.member) continue;
                code_.usedStatics.insert(identity);
                if (isWritten && user != Place(mixin, variable.initialiser)) code_.writtenStatics.insert(identity);
                reach(mixin, variable.initialiser);
            }
        }
    }

    /// Follows a call to the last method of each chain that has the signature, among the first `count` mixins.
    void followCall(ir::Hash signature, size_t count) {
        std::set<ir::Hash> chainOwners;
        for (size_t mixin = count; mixin-- > 0;) {
            const ir::Fragment& fragment = *code_.mixins[mixin];
            for (const ir::Method& method : fragment.methods) {
                if (method.signature == signature &&
                    chainOwners.insert(fragment.classes[method.chainOwner].compileKey).second)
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

}  // namespace spvmix::frontend::surfaces
