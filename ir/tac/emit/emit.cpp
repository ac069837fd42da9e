// Turns three-address code into SPIR-V words. Markers become blocks and merge instructions; the rest maps one to one.
#include "ir/tac/emit/emit.h"

#include <algorithm>

#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

uint32_t loopControlOf(uint8_t hints) {
    if ((hints & kUnroll) != 0) return spv::LoopControlUnrollMask;
    return (hints & kDontUnroll) != 0 ? spv::LoopControlDontUnrollMask : spv::LoopControlMaskNone;
}

uint32_t selectionControlOf(uint8_t hints) {
    if ((hints & kFlatten) != 0) return spv::SelectionControlFlattenMask;
    return (hints & kBranch) != 0 ? spv::SelectionControlDontFlattenMask : spv::SelectionControlMaskNone;
}

class Emitter {
public:
    Emitter(Function& function, GlobalTable& globals, bool sourceLines, ir::Function& out)
        : function_(function),
          out_(out),
          writer_(globals, function.symbols, out),
          ids_(function.code.size()),
          sourceLines_(sourceLines) {}

    void run() {
        emitHeader();
        emitVariables();
        for (position_ = 0; position_ < function_.code.size(); ++position_) {
            const Instruction& instruction = function_.code[position_];
            if (instruction.op == Op::Nop || instruction.op == Op::Parameter || instruction.op == Op::Local) continue;
            addRequirements(function_, instruction, out_);
            if (sourceLines_ && isOpen_) emitLine(instruction.location);
            if (isControl(instruction.op)) {
                emitControl(instruction);
            } else if (instruction.op >= Op::LoadStreams) {
                emitStep(instruction);
            } else {
                emitOperation(instruction);
            }
        }
        if (isOpen_) emitReturn({});
        writer_.begin(spv::OpFunctionEnd);
        writer_.finish();
    }

private:
    struct Construct {
        const Instruction* opener = nullptr;
        Id merge;
        Id header;                 // Of a loop.
        Id continuing;             // Of a loop.
        bool owesMerge = false;    // A loop whose `While` will end its header.
        uint32_t falseTarget = 0;  // Of an `if`: the position of that word.
    };

    Id idOf(Operand operand) {
        if (operand.isValue()) return ids_[operand.index];
        return operand.isConstant() ? writer_.constant(function_.constants[operand.index])
                                    : writer_.symbol(operand.index);
    }

    Operand firstOf(const Instruction& instruction) const { return function_.operands[instruction.operands.first]; }

    void emitHeader() {
        std::vector<Type> parameters;
        for (const Instruction& instruction : function_.code) {
            if (instruction.op != Op::Parameter) break;
            const bool isPointer = instruction.storage != Storage::None;
            parameters.push_back(isPointer ? Type::pointer(instruction.storage, instruction.type) : instruction.type);
        }
        const size_t count = parameters.size();
        const Id result = writer_.type(function_.result);
        const Type signature = Type::function(function_.result, std::move(parameters));
        const Id type = writer_.type(signature);
        out_.hasDebugInfo = sourceLines_ && function_.location.line != 0;
        if (out_.hasDebugInfo) out_.debug = {function_.location, signature};
        writer_.begin(spv::OpFunction, result, writer_.newLocal(), spv::FunctionControlMaskNone, type);
        for (uint32_t i = 0; i < count; ++i) beginValue(spv::OpFunctionParameter, i);
        label(writer_.newLocal());
    }

    /// Finds for each local whether it can be read before a store to all of it.
    std::vector<bool> findLocalsReadFirst() const {
        std::vector<bool> isReadFirst(function_.code.size());
        std::vector<uint32_t> storedIn(function_.code.size(), kNone);
        Scopes scopes;
        for (const Instruction& instruction : function_.code) {
            if (instruction.op == Op::Nop) continue;
            scopes.pass(instruction.op);
            for (const Operand operand : function_.operandsOf(instruction)) {
                if (!operand.isValue() || scopes.isOpen(storedIn[operand.index])) continue;
                if (instruction.isCore(spv::OpStore)) {
                    storedIn[operand.index] = scopes.current();
                } else {
                    isReadFirst[operand.index] = true;
                }
            }
        }
        return isReadFirst;
    }

    void emitVariables() {
        std::vector<bool> isReadFirst;
        for (uint32_t i = 0; i < function_.code.size(); ++i) {
            const Instruction& local = function_.code[i];
            if (local.op != Op::Local) continue;
            if (isReadFirst.empty()) isReadFirst = findLocalsReadFirst();
            beginValue(spv::OpVariable, i);
            writer_.add(spv::StorageClassFunction);
            if (!isReadFirst[i] && !function_.debugLocalOf(local)) continue;
            writer_.add(local.operands.count != 0 ? idOf(firstOf(local)) : writer_.constant({local.type, {}}));
        }
    }

    void emitLine(Location location) {
        if (location.line == 0 || (location.line == line_.line && location.file == line_.file)) return;
        line_ = location;
        writer_.begin(spv::OpLine, writer_.other(GlobalKind::SourceFile, location.file), location.line,
                      location.column);
    }

    void beginValue(spv::Op opcode, uint32_t index) {
        const Instruction& instruction = function_.code[index];
        ids_[index] = writer_.newLocal();
        writer_.begin(opcode, writer_.type(instruction.type, instruction.storage), ids_[index]);
        if (const DebugLocal* named = out_.hasDebugInfo ? function_.debugLocalOf(instruction) : nullptr)
            out_.debug.locals.emplace_back(*named).id = ids_[index].tagged;
        if ((instruction.hints & kNonUniform) != 0) out_.nonUniformIds.push_back(ids_[index].tagged);
        if ((instruction.hints & kPrecise) != 0) out_.preciseIds.push_back(ids_[index].tagged);
        if ((instruction.hints & kRelaxed) != 0) out_.relaxedIds.push_back(ids_[index].tagged);
    }

    void emitOperation(const Instruction& instruction) {
        if (instruction.op == Op::Call) {
            beginValue(spv::OpFunctionCall, position_);
        } else if (instruction.op == Op::Glsl) {
            beginValue(spv::OpExtInst, position_);
            writer_.add(writer_.other(GlobalKind::GlslImport));
            writer_.add(instruction.code);
        } else if (instruction.type.is(TypeKind::Void)) {
            writer_.begin(static_cast<spv::Op>(instruction.code));
        } else {
            beginValue(static_cast<spv::Op>(instruction.code), position_);
        }
        for (const Operand operand : function_.operandsOf(instruction)) {
            if (operand.kind == OperandKind::Literal) {
                writer_.add(operand.index);
            } else {
                writer_.add(idOf(operand));
            }
        }
        // These end their block in SPIR-V, so what follows them goes into one that nothing reaches.
        if (instruction.isCore(spv::OpIgnoreIntersectionKHR) || instruction.isCore(spv::OpTerminateRayKHR))
            label(writer_.newLocal());
    }

    void emitStep(const Instruction& instruction) {
        constexpr std::array kKinds{StepKind::LoadStreams, StepKind::StoreStreams, StepKind::ConvertStreams,
                                    StepKind::CombineStreams, StepKind::EmitVertex};
        Step step{.kind = kKinds[static_cast<size_t>(instruction.op) - static_cast<size_t>(Op::LoadStreams)]};
        const auto operands = function_.operandsOf(instruction);
        if (!operands.empty()) {
            const Type& type = function_.typeOf(operands[0]);
            step.a = idOf(operands[0]).tagged;
            step.isScalarA = !type.is(TypeKind::Streams);
            if (!step.isScalarA) step.from = type.streamsKind();
        }
        if (instruction.op == Op::CombineStreams) {
            step.b = idOf(operands[1]).tagged;
            step.isScalarB = !function_.typeOf(operands[1]).is(TypeKind::Streams);
            step.opcode = static_cast<uint16_t>(instruction.code);
        }
        if (instruction.op == Op::EmitVertex) step.opcode = static_cast<uint16_t>(instruction.code);
        if (instruction.type.is(TypeKind::Streams)) {
            ids_[position_] = writer_.newLocal();
            step.result = ids_[position_].tagged;
            step.to = instruction.type.streamsKind();
        }
        writer_.addStep(step);
    }

    void label(Id id) {
        writer_.begin(spv::OpLabel, id);
        isOpen_ = true;
        line_ = {};
    }

    template <class... Operands>
    void endBlock(spv::Op opcode, Operands... operands) {
        if (std::exchange(isOpen_, false)) writer_.begin(opcode, operands...);
    }

    void fallInto(Id id) {
        endBlock(spv::OpBranch, id);
        label(id);
    }

    bool isDirectlyInForeach() const { return !open_.empty() && open_.back().opener->op == Op::Foreach; }

    /// Whether nothing can follow this jump or construct.
    bool isDeadEnd(const Instruction& instruction) const {
        if (!opensConstruct(instruction.op) || instruction.op == Op::Foreach) return isJump(instruction.op);
        return function_.code[endOf(function_.code, position_)].code == kNeverReached;
    }

    /// The next copy of a `foreach` body needs a reachable block to start in, so a dead end there is put in `if
    /// (true)`.
    void emitControl(const Instruction& instruction) {
        if (isDirectlyInForeach() && isDeadEnd(instruction)) {
            open_.back().merge = writer_.newLocal();
            branchOn(writer_.constant(Constant::splat(Type::scalar(Scalar::Bool), 1)), open_.back().merge, 0);
        }
        emitMarkerOrJump(instruction);
        if (isDirectlyInForeach() && !isOpen_) label(open_.back().merge);
    }

    void emitMarkerOrJump(const Instruction& instruction) {
        switch (instruction.op) {
            case Op::If: return emitIf(instruction);
            case Op::Else: return emitElse();
            case Op::Loop: return emitLoop(instruction);
            case Op::While: return emitWhile(instruction);
            case Op::Continuing: return fallInto(open_.back().continuing);
            case Op::Switch: return emitSwitch(instruction);
            case Op::Case:
            case Op::Default: return fallInto(ids_[position_]);
            case Op::EndIf:
            case Op::EndLoop:
            case Op::EndSwitch: return emitMerge(instruction);
            case Op::Foreach:
                open_.push_back({.opener = &instruction});
                line_ = {};
                return writer_.enterRegion(instruction.code);
            case Op::EndForeach:
                open_.pop_back();
                line_ = {};
                return writer_.leaveRegion();
            case Op::Discard: return emitDiscard();
            default: return emitJump(instruction);
        }
    }

    /// A demotion always ends its block, so that a link can put `OpKill` in the place of it and the branch after it.
    void emitDiscard() {
        const auto next = std::find_if(function_.code.begin() + position_ + 1, function_.code.end(),
                                       [](const Instruction& later) { return later.op != Op::Nop; });
        const bool isLast =
            next == function_.code.end() || isJump(next->op) || dividesConstruct(next->op) || closesConstruct(next->op);
        if (isLast && !isDirectlyInForeach()) return writer_.begin(spv::OpDemoteToHelperInvocationEXT);

        const Id merge = writer_.newLocal();
        branchOn(writer_.constant(Constant::splat(Type::scalar(Scalar::Bool), 1)), merge, 0);
        writer_.begin(spv::OpDemoteToHelperInvocationEXT);
        fallInto(merge);
    }

    /// Starts a selection, whose false side leads straight to `merge`. Gives the position of that target.
    uint32_t branchOn(Id condition, Id merge, uint8_t hints) {
        const Id taken = writer_.newLocal();
        writer_.begin(spv::OpSelectionMerge, merge, selectionControlOf(hints));
        endBlock(spv::OpBranchConditional, condition, taken, merge);
        const uint32_t falseTarget = writer_.position() - 1;
        label(taken);
        return falseTarget;
    }

    void emitIf(const Instruction& instruction) {
        const Id merge = writer_.newLocal();
        open_.push_back({.opener = &instruction,
                         .merge = merge,
                         .falseTarget = branchOn(idOf(firstOf(instruction)), merge, instruction.hints)});
    }

    void emitElse() {
        const Id otherwise = writer_.newLocal();
        writer_.replace(open_.back().falseTarget, otherwise);
        endBlock(spv::OpBranch, open_.back().merge);
        label(otherwise);
    }

    void emitLoop(const Instruction& instruction) {
        const auto firstControl = std::find_if(function_.code.begin() + position_ + 1, function_.code.end(),
                                               [](const Instruction& next) { return next.op >= Op::If; });
        const Construct loop{.opener = &instruction,
                             .merge = writer_.newLocal(),
                             .header = writer_.newLocal(),
                             .continuing = writer_.newLocal(),
                             .owesMerge = firstControl->op == Op::While};
        open_.push_back(loop);
        fallInto(loop.header);
        if (loop.owesMerge) return;
        writer_.begin(spv::OpLoopMerge, loop.merge, loop.continuing, loopControlOf(instruction.hints));
        fallInto(writer_.newLocal());
    }

    void emitWhile(const Instruction& instruction) {
        Construct& loop = open_.back();
        if (std::exchange(loop.owesMerge, false)) {
            writer_.begin(spv::OpLoopMerge, loop.merge, loop.continuing, loopControlOf(loop.opener->hints));
        }
        const Id body = writer_.newLocal();
        endBlock(spv::OpBranchConditional, idOf(firstOf(instruction)), body, loop.merge);
        label(body);
    }

    /// Targets are listed in text order, which is what SPIR-V asks of cases that fall through.
    void emitSwitch(const Instruction& instruction) {
        const std::vector<Instruction>& code = function_.code;
        const Id merge = writer_.newLocal();
        Id fallback = merge;
        for (uint32_t i = instruction.next; code[i].op != Op::EndSwitch; i = code[i].next) {
            ids_[i] = writer_.newLocal();
            if (code[i].op == Op::Default) fallback = ids_[i];
        }
        writer_.begin(spv::OpSelectionMerge, merge, selectionControlOf(instruction.hints));
        endBlock(spv::OpSwitch, idOf(firstOf(instruction)), fallback);
        for (uint32_t i = instruction.next; code[i].op != Op::EndSwitch; i = code[i].next) {
            if (code[i].op == Op::Default) continue;
            for (const Operand value : function_.operandsOf(code[i])) {
                writer_.add(value.index);
                writer_.add(ids_[i]);
            }
        }
        open_.push_back({.opener = &instruction, .merge = merge});
    }

    void emitMerge(const Instruction& instruction) {
        const Construct construct = open_.back();
        open_.pop_back();
        if (instruction.op == Op::EndLoop && instruction.operands.count != 0) {
            endBlock(spv::OpBranchConditional, idOf(firstOf(instruction)), construct.header, construct.merge);
        } else if (instruction.op == Op::EndLoop) {
            endBlock(spv::OpBranch, construct.header);
        }
        fallInto(construct.merge);
        if (instruction.code == kNeverReached) endBlock(spv::OpUnreachable);
    }

    void emitJump(const Instruction& instruction) {
        if (instruction.op == Op::Return) return emitReturn(function_.operandsOf(instruction));
        const bool isBreak = instruction.op == Op::Break;
        const auto target = std::find_if(open_.rbegin(), open_.rend(), [&](const Construct& construct) {
            return construct.opener->op == Op::Loop || (isBreak && construct.opener->op == Op::Switch);
        });
        endBlock(spv::OpBranch, isBreak ? target->merge : target->continuing);
    }

    void emitReturn(std::span<const Operand> value) {
        if (function_.result.is(TypeKind::Void)) return endBlock(spv::OpReturn);
        endBlock(spv::OpReturnValue, value.empty() ? writer_.constant({function_.result, {}}) : idOf(value[0]));
    }

    const Function& function_;
    ir::Function& out_;
    WordWriter writer_;
    std::vector<Id> ids_;  // By instruction: its result, or the label of a case.
    std::vector<Construct> open_;
    uint32_t position_ = 0;
    bool isOpen_ = false;  // Whether the current block still lacks its last instruction.
    bool sourceLines_;
    Location line_;
};

}  // namespace

void emit(Function& function, GlobalTable& globals, bool sourceLines, ir::Function& out) {
    out.name = std::move(function.name);
    out.words.reserve(function.operands.size() + 3 * function.code.size() + 16);
    out.relocations.reserve(out.words.capacity());
    out.globals.reserve(16);
    Emitter(function, globals, sourceLines, out).run();
    out.symbols.assign(std::make_move_iterator(function.symbols.begin()),
                       std::make_move_iterator(function.symbols.end()));
    out.symbolArguments.assign(function.symbolArguments.begin(), function.symbolArguments.end());
}

}  // namespace spvmix::ir::tac
