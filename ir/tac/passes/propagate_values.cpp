// Rebuilds a function in one walk, remembering what each local, each pointer and each operation is known to give.
//
// A fact holds while the scope that established it is open, so it dominates its uses and never leaves a `foreach`.
// A store in a branch replaces the fact about its local with one that ends with the branch. On entering a loop or a
// `foreach`, facts about whatever it writes are dropped. Memory other than locals may alias, since streams merge by
// semantic, so any effect ends every fact about it.
#include <algorithm>

#include "ir/tac/fold.h"
#include "ir/tac/opcodes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/passes/peephole.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

/// A store to a part of a larger local stays a store, as each would copy the whole value.
constexpr uint64_t kLargestRebuiltLocal = 32;

bool isReadOnly(Storage storage) {
    return storage == Storage::Uniform || storage == Storage::UniformConstant || storage == Storage::PushConstant ||
           storage == Storage::ShaderRecord;
}

class Propagator {
public:
    explicit Propagator(Function& function)
        : function_(function),
          builder_(function),
          oldCode_(std::exchange(function.code, {})),
          oldOperands_(std::exchange(function.operands, {})),
          replacements_(oldCode_.size()) {
        function.code.reserve(oldCode_.size());
        function.operands.reserve(oldOperands_.size());
        facts_.reserve(oldCode_.size());
        operands_.reserve(8);
    }

    void run() {
        for (position_ = 0; position_ < oldCode_.size(); ++position_) {
            const Instruction& old = oldCode_[position_];
            if (old.op == Op::Nop) continue;
            operands_.clear();
            for (const Operand operand : old.operands.of(oldOperands_)) {
                operands_.push_back(operand.isValue() ? replacements_[operand.index] : operand);
            }
            builder_.setLocation(old.location);
            builder_.setSpelling(old.spelling);
            const uint32_t firstNew = builder_.position();
            const Operand replacement = replacements_[position_] = rebuild(old);
            // An earlier value has other users, who may need all of its bits.
            builder_.hint(replacement, replacement.index >= firstNew ? old.hints : old.hints & ~kRelaxed);
        }
    }

private:
    struct Fact {
        Operand value;  // A literal stands for the zero that a local starts with.
        uint32_t scope = kNone;
    };

    Operand rebuild(const Instruction& old) {
        if (isControl(old.op)) return control(old);
        if (old.op == Op::Local) return local(old);
        if (old.isCore(spv::OpLoad)) return load(old);
        if (old.isCore(spv::OpStore)) return store(old);
        if (old.isCore(spv::OpAccessChain)) joinChains();

        const Purity purity = traitsOf(old).purity;
        if (purity == Purity::Pure) return compute(old.op, old.code, old.type, old.storage, old.hints);
        if (purity == Purity::Effects) {
            ++epoch_;
            for (const Operand operand : operands_) forget(localOf(function_.code, function_.operands, operand));
        }
        return add(old.op, old.code, old.type, old.storage);
    }

    Operand add(Op op, uint32_t code, const Type& type, Storage storage = Storage::None) {
        const Operand result = builder_.add(op, type, operands_, code);
        function_.code.back().storage = storage;
        return result;
    }

    Fact& factFor(Hash key) {
        uint32_t& index = factIndex_[key];
        if (index == kNone) {
            index = static_cast<uint32_t>(facts_.size());
            facts_.emplace_back();
        }
        return facts_[index];
    }

    Fact& contentOf(uint32_t local) { return factFor(combine(spv::OpVariable, local)); }

    void forget(uint32_t local) {
        if (local != kNone) contentOf(local).scope = kNone;
    }

    Operand control(const Instruction& old) {
        if (old.op == Op::Loop || old.op == Op::Foreach) enterRepetition();
        if (old.op == Op::Foreach || old.op == Op::EndForeach)
            regionStart_ = static_cast<uint32_t>(function_.code.size());
        scopes_.pass(old.op);
        return add(old.op, old.code, old.type);
    }

    void enterRepetition() {
        const uint32_t end = endOf(oldCode_, position_);
        repetitionEnd_ = std::max(repetitionEnd_, end);
        for (uint32_t i = position_; i < end; ++i) {
            const Instruction& old = oldCode_[i];
            if (isControl(old.op) || traitsOf(old).purity != Purity::Effects) continue;
            for (const Operand operand : old.operands.of(oldOperands_)) {
                const uint32_t local = localOf(oldCode_, oldOperands_, operand);
                if (local < position_) forget(replacements_[local].index);
            }
        }
        ++epoch_;
    }

    /// In a loop, a local holds whatever the last round left in it.
    Operand local(const Instruction& old) {
        const Operand result = add(Op::Local, old.code, old.type, Storage::Function);
        if (position_ >= repetitionEnd_) contentOf(result.index) = {operands_.empty() ? Operand() : operands_[0], 0};
        return result;
    }

    std::optional<Operand> knownContent(uint32_t local) {
        const Fact fact = contentOf(local);
        if (!scopes_.isOpen(fact.scope)) return std::nullopt;
        if (fact.value.kind == OperandKind::Literal) return builder_.constant({function_.code[local].type, {}});
        return fact.value;
    }

    /// Appends, as literals, the indices that lead from `local` to `pointer`. False unless all are constant and valid.
    bool appendPath(uint32_t local, Operand pointer) {
        const auto chain = function_.operandsOf(function_.code[pointer.index]);
        Type type = function_.code[local].type;
        if (chain[0] != Operand::value(local)) return false;
        for (const Operand step : chain.subspan(1)) {
            if (!step.isConstant() || builder_.constantOf(step).lane(0) >= type.count()) return false;
            operands_.push_back(Operand::literal(static_cast<uint32_t>(builder_.constantOf(step).lane(0))));
            type = type.part(operands_.back().index);
        }
        return true;
    }

    Hash keyOfLoad(Operand pointer) const {
        const bool isFixed = pointer.isValue() ? isReadOnly(function_.code[pointer.index].storage)
                                               : function_.typeOf(pointer).is(TypeKind::Resource);
        return combine(spv::OpLoad, static_cast<uint64_t>(pointer.kind), pointer.index, isFixed ? 0 : epoch_);
    }

    Operand load(const Instruction& old) {
        const Operand pointer = operands_[0];
        const uint32_t local = localOf(function_.code, function_.operands, pointer);
        if (local == kNone) {
            Fact& fact = factFor(keyOfLoad(pointer));
            if (!scopes_.isOpen(fact.scope)) fact = {add(Op::Core, spv::OpLoad, old.type), scopes_.current()};
            return fact.value;
        }

        const bool isWhole = pointer.index == local;
        if (const std::optional<Operand> content = knownContent(local)) {
            if (isWhole) return *content;
            operands_ = {*content};
            if (appendPath(local, pointer)) return compute(Op::Core, spv::OpCompositeExtract, old.type);
            operands_ = {pointer};
        }
        const Operand result = add(Op::Core, spv::OpLoad, old.type);
        if (isWhole) contentOf(local) = {result, scopes_.current()};
        return result;
    }

    Operand store(const Instruction& old) {
        Operand pointer = operands_[0];
        Operand value = operands_[1];
        const uint32_t local = localOf(function_.code, function_.operands, pointer);
        if (local == kNone) {
            ++epoch_;
            factFor(keyOfLoad(pointer)) = {value, scopes_.current()};
            return add(Op::Core, spv::OpStore, old.type);
        }

        const Type type = function_.code[local].type;
        const bool isSmall = type.scalarCount() <= kLargestRebuiltLocal && !type.is(TypeKind::Array);
        const std::optional<Operand> content = knownContent(local);
        if (pointer.index != local && content && isSmall) {
            operands_ = {value, *content};
            if (appendPath(local, pointer)) {
                value = compute(Op::Core, spv::OpCompositeInsert, type);
                pointer = Operand::value(local);
            }
        }
        const bool isWhole = pointer.index == local;
        if (isWhole && content == value) return {};
        contentOf(local) = {value, isWhole ? scopes_.current() : kNone};
        operands_ = {pointer, value};
        return add(Op::Core, spv::OpStore, old.type);
    }

    /// A region has symbols of its own, so a chain that may start at one is not continued from another region.
    void joinChains() {
        const Operand base = operands_[0];
        if (!base.isValue() || !function_.code[base.index].isCore(spv::OpAccessChain)) return;
        if (base.index < regionStart_ || function_.code[base.index].hints != 0) return;
        const auto chain = function_.operandsOf(function_.code[base.index]);
        operands_.insert(operands_.erase(operands_.begin()), chain.begin(), chain.end());
    }

    Operand compute(Op op, uint32_t code, const Type& type, Storage storage = Storage::None, uint8_t hints = 0) {
        if (op == Op::Core && (hints & kNonUniform) == 0) {
            Operation operation{code, type, operands_};
            if (const std::optional<Operand> same = simplify(function_, builder_, operation)) return *same;
            code = operation.code;
        }
        if (std::optional<Constant> folded = fold(function_, op, code, type, operands_))
            return builder_.constant(std::move(*folded));

        Hash key = combine(type.hash(), static_cast<uint64_t>(op) << 8 | hints, code);
        for (const Operand operand : operands_)
            key = combine(key, static_cast<uint64_t>(operand.kind) << 32 | operand.index);
        Fact& fact = factFor(key);
        if (!scopes_.isOpen(fact.scope)) fact = {add(op, code, type, storage), scopes_.current()};
        return fact.value;
    }

    Function& function_;
    Builder builder_;
    std::vector<Instruction> oldCode_;
    std::vector<Operand> oldOperands_;
    std::vector<Operand> replacements_;  // What each old instruction became.
    uint32_t position_ = 0;              // In the old code.
    uint32_t repetitionEnd_ = 0;         // In the old code: of the latest outermost loop or `foreach`.
    uint32_t regionStart_ = 0;           // In the new code: the latest marker of a `foreach`.
    std::vector<Operand> operands_;      // Of the instruction being made.

    Scopes scopes_;
    HashIndex factIndex_;
    std::vector<Fact> facts_;
    uint32_t epoch_ = 1;  // Changes whenever memory other than locals may have.
};

}  // namespace

void propagateValues(Function& function) {
    Propagator(function).run();
    linkMarkers(function);
}

}  // namespace spvmix::ir::tac
