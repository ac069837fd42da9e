// Finds the functions that cannot stand alone, and copies them into their callers.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ir/codes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/passes/rewriter.h"
#include "ir/tac/structure.h"
#include "ir/types/handles.h"
#include "ir/types/image_formats.h"

namespace spvmix::ir::tac {
namespace {

constexpr size_t kMaxInlineDepth = 64;

/// By function: why it cannot stand alone.
using Reasons = std::vector<std::optional<DeferredError>>;

/// The function of this module that a call reaches unless something overrides it, or none.
uint32_t ownCallee(const Module& module, const Symbol& call) {
    if (call.kind == SymbolKind::DirectCall) return call.index;
    const bool isOwn = call.kind == SymbolKind::Call && call.via == kNone && call.index != kNone;
    return isOwn ? module.declarations.methods[call.index].function : kNone;
}

DeferredError unknownResource(std::string message, Location location) {
    return {std::string(codes::kUnknownResource), std::move(message), location};
}

/// Whether the call passes an image that comes from a handle, to a function that nothing can override.
bool mayPassAnyFormat(const Module& module, const Symbol& callee, const Function& caller,
                      std::span<const Operand> arguments) {
    if (module.declarations.kind != ShaderKind::PlainHlsl && callee.kind != SymbolKind::DirectCall) return false;
    return std::any_of(arguments.begin(), arguments.end(), [&](Operand argument) {
        return argument.isValue() && caller.code[argument.index].op == Op::ResourceOf &&
               isStorageImage(caller.typeOf(argument));
    });
}

class Inliner {
public:
    Inliner(const Module& module, const Reasons& reasons, Function& result)
        : module_(module), reasons_(reasons), result_(result), out_(result) {}

    std::optional<DeferredError> run(uint32_t index) {
        const Function& function = module_.functions[index];
        result_.name = function.name;
        result_.result = function.result;
        result_.location = function.location;
        result_.debugLocals = function.debugLocals;
        Frame frame(function);
        copyBody(frame, index);
        return std::move(fault_);
    }

private:
    /// One copy of a function's body.
    struct Frame {
        explicit Frame(const Function& source)
            : function(source), values(source.code.size()), symbols(source.symbols.size()) {}

        const Function& function;
        std::vector<Operand> values;
        std::vector<std::optional<Operand>> symbols;
        bool isCallee = false;
        std::vector<Operand> arguments;
        std::vector<Operand> buffers;
        uint32_t foreachDepth = 0;  // Around the call.
        std::optional<Operand> result;
        /// If it returns from anywhere but its end, it lies in a breakable construct, and `result` is a local.
        std::optional<Operand> hasReturned;
    };

    void fail(DeferredError fault) {
        if (!fault_) fault_ = std::move(fault);
    }

    Operand import(Frame& frame, Operand operand) {
        if (operand.isValue()) return frame.values[operand.index];
        if (operand.isConstant()) return out_.constant(frame.function.constants[operand.index]);
        return operand.kind == OperandKind::Symbol ? importSymbol(frame, operand.index) : operand;
    }

    Operand importSymbol(Frame& frame, uint32_t index) {
        if (frame.symbols[index]) return *frame.symbols[index];
        Symbol symbol = frame.function.symbols[index];
        if (symbol.kind == SymbolKind::BufferParameter && frame.isCallee) return frame.buffers[symbol.index];
        if (symbol.kind == SymbolKind::ForeachElement) symbol.index += frame.foreachDepth;
        if (symbol.via != kNone) {
            const Operand via = importSymbol(frame, symbol.via);
            if (via.isValue()) return counterOfElement(std::move(symbol), via);
            symbol.via = via.index;
        }
        std::vector<uint32_t> buffers;
        buffers.reserve(symbol.arguments.count);
        for (const uint32_t buffer : symbol.arguments.of(frame.function.symbolArguments))
            buffers.push_back(importSymbol(frame, buffer).index);
        return frame.symbols[index].emplace(out_.symbol(std::move(symbol), buffers));
    }

    /// The counters of an array of buffers are an array too.
    Operand counterOfElement(Symbol counter, Operand buffer) {
        const Type type = counter.type;
        const Instruction& chain = result_.code[buffer.index];
        if (!chain.isCore(spv::OpAccessChain) || result_.operandsOf(chain)[0].isValue()) {
            fail(unknownResource("a buffer that is returned, or assigned in a branch, has no counter",
                                 counter.location));
            return buffer;
        }
        const Operand array = result_.operandsOf(chain)[0];
        const Operand element = result_.operandsOf(chain)[1];
        counter.via = array.index;
        counter.type = Type::array(type, out_.typeOf(array).count());
        return out_.pointer(spv::OpAccessChain, Storage::StorageBuffer, type,
                            {out_.symbol(std::move(counter)), element});
    }

    void copyBody(Frame& frame, uint32_t index) {
        const Function& function = frame.function;
        active_.push_back(index);
        result_.faults.insert(result_.faults.end(), function.faults.begin(), function.faults.end());
        std::vector<bool> returnsFrom;  // For each open loop and `switch`.
        std::vector<Operand> operands;
        for (uint32_t i = 0; i < function.code.size() && !fault_; ++i) {
            const Instruction& instruction = function.code[i];
            const Op op = instruction.op;
            if (op == Op::Call) {
                frame.values[i] = copyCall(frame, instruction);
                continue;
            }
            operands.clear();
            for (const Operand operand : function.operandsOf(instruction)) operands.push_back(import(frame, operand));
            if (frame.isCallee && op == Op::Parameter) {
                frame.values[i] = frame.arguments[i];
                out_.hint(frame.values[i], instruction.hints);
            } else if (frame.isCallee && op == Op::Return) {
                copyReturn(frame, operands);
                std::fill(returnsFrom.begin(), returnsFrom.end(), true);
            } else if (!frame.isCallee || op != Op::Local || !operands.empty()) {
                frame.values[i] = out_.copy(instruction, operands);
            }

            if (op == Op::Foreach) ++foreachDepth_;
            if (op == Op::EndForeach) --foreachDepth_;
            if (op == Op::Loop || op == Op::Switch) returnsFrom.push_back(false);
            if (op != Op::EndLoop && op != Op::EndSwitch) continue;
            if (returnsFrom.back()) out_.breakIf(out_.load(*frame.hasReturned));
            returnsFrom.pop_back();
        }
        active_.pop_back();
    }

    void copyReturn(Frame& frame, std::span<const Operand> value) {
        if (!frame.hasReturned) {
            if (!value.empty()) frame.result = value[0];
            return;
        }
        if (!value.empty()) out_.store(*frame.result, value[0]);
        out_.store(*frame.hasReturned, out_.truth(true));
        out_.add(Op::Break);
    }

    Operand copyCall(Frame& frame, const Instruction& call) {
        const auto given = frame.function.operandsOf(call);
        const Symbol& symbol = frame.function.symbols[given[0].index];
        std::vector<Operand> arguments;
        std::vector<Operand> buffers;
        for (size_t i = 1; i < given.size(); ++i)
            (i + call.code < given.size() ? arguments : buffers).push_back(import(frame, given[i]));
        for (const uint32_t buffer : symbol.arguments.of(frame.function.symbolArguments))
            buffers.push_back(importSymbol(frame, buffer));

        const uint32_t callee = ownCallee(module_, symbol);
        const bool canInline = callee != kNone && std::find(active_.begin(), active_.end(), callee) == active_.end();
        const bool passesPointers = call.code != 0 || std::any_of(buffers.begin(), buffers.end(),
                                                                  [](Operand buffer) { return buffer.isValue(); });
        if (!canInline && passesPointers) {
            fail(unknownResource(fmt::format("'{}' cannot be inlined here, so it takes only a buffer that is declared "
                                             "alone: pass the array and an index",
                                             symbol.name),
                                 call.location));
            return {};
        }
        bool passesOtherFormat = (call.hints & kOtherFormat) != 0;
        for (size_t i = 0; i < arguments.size(); ++i)
            passesOtherFormat =
                passesOtherFormat || differInFormat(out_.typeOf(arguments[i]), frame.function.typeOf(given[i + 1]));
        if (!canInline && passesOtherFormat) {
            fail(otherFormatFault(symbol, call.location));
            return {};
        }
        const bool isWanted = canInline && (reasons_[callee] || mayPassAnyFormat(module_, symbol, result_, arguments));
        if (!passesPointers && !passesOtherFormat && !isWanted) {
            arguments.insert(arguments.begin(), importSymbol(frame, given[0].index));
            return out_.copy(call, arguments);
        }
        if (active_.size() > kMaxInlineDepth || out_.isTooLarge() || ++inlinedCalls_ > kMaxExpandedInstructions) {
            fail({std::string(codes::kInlineLimit),
                  fmt::format("inlining '{}' goes more than {} calls deep, or gives more than {} instructions",
                              symbol.name, kMaxInlineDepth, kMaxExpandedInstructions),
                  call.location});
            return {};
        }
        if (symbol.kind == SymbolKind::Call && module_.declarations.kind != ShaderKind::PlainHlsl) {
            Symbol promise = symbol;
            promise.isInlined = true;
            out_.symbol(std::move(promise));
        }
        Frame inner(module_.functions[callee]);
        inner.isCallee = true;
        inner.arguments = std::move(arguments);
        inner.buffers = std::move(buffers);
        inner.foreachDepth = foreachDepth_;
        return copyCallee(inner, callee);
    }

    Operand zeroed(const Type& type) {
        const Operand local = out_.local(type);
        out_.store(local, out_.constant({type, {}}));
        return local;
    }

    Operand copyCallee(Frame& frame, uint32_t index) {
        const std::vector<Instruction>& code = frame.function.code;
        const Type& type = frame.function.result;
        // A local starts at zero in each call.
        for (uint32_t i = 0; i < code.size(); ++i)
            if (code[i].op == Op::Local && code[i].operands.count == 0) frame.values[i] = zeroed(code[i].type);
        const auto firstReturn =
            std::find_if(code.begin(), code.end(), [](const Instruction& each) { return each.op == Op::Return; });
        if (code.end() - firstReturn > 1) {
            frame.hasReturned = zeroed(Type::scalar(Scalar::Bool));
            if (!type.is(TypeKind::Void)) frame.result = zeroed(type);
            out_.beginBreakable();
        }
        copyBody(frame, index);
        if (frame.hasReturned) out_.add(Op::EndSwitch);
        if (type.is(TypeKind::Void)) return {};
        if (!frame.result) return out_.constant({type, {}});
        return frame.hasReturned ? out_.load(*frame.result) : *frame.result;
    }

    const Module& module_;
    const Reasons& reasons_;
    Function& result_;
    Rewriter out_;
    std::vector<uint32_t> active_;  // The functions being copied.
    uint32_t foreachDepth_ = 0;
    size_t inlinedCalls_ = 0;
    std::optional<DeferredError> fault_;
};

bool handsOutResources(const Function& function) {
    for (const Instruction& instruction : function.code) {
        if (instruction.op != Op::Parameter) break;
        if (holdsHandles(instruction.type)) return true;
    }
    return holdsHandles(function.result);
}

Operand baseOfChain(const Function& function, Operand pointer) {
    while (pointer.isValue() && function.code[pointer.index].isCore(spv::OpAccessChain))
        pointer = function.operandsOf(function.code[pointer.index])[0];
    return pointer;
}

bool usesStaticHandles(const Function& function) {
    return std::any_of(function.symbols.begin(), function.symbols.end(), [](const Symbol& symbol) {
        return symbol.kind == SymbolKind::Variable && holdsHandles(symbol.type);
    });
}

/// Adds the variables that the function may leave in a static. Gives a fault if other functions could not name one.
std::optional<DeferredError> collectStaticSources(const Function& function, std::vector<Symbol>& sources) {
    const auto storesInStatic = [&](const Instruction& instruction) {
        if (!instruction.isCore(spv::OpStore) || !holdsHandles(function.typeOf(function.operandsOf(instruction)[1])))
            return false;
        return !baseOfChain(function, function.operandsOf(instruction)[0]).isValue();
    };
    if (!usesStaticHandles(function) || std::none_of(function.code.begin(), function.code.end(), storesInStatic))
        return std::nullopt;
    for (const Instruction& instruction : function.code) {
        if (instruction.op != Op::HandleOf) continue;
        const Operand base = baseOfChain(function, function.operandsOf(instruction)[0]);
        if (base.isValue() && function.code[base.index].op == Op::ResourceOf) continue;
        if (base.isValue() || function.symbols[base.index].kind != SymbolKind::Variable ||
            function.symbols[base.index].via != kNone) {
            return unknownResource("a static cannot keep a resource of a slot, or one that another shader passes",
                                   instruction.location);
        }
        const Symbol& source = function.symbols[base.index];
        const auto isSame = [&](const Symbol& other) {
            return other.member == source.member && other.owner == source.owner;
        };
        if (std::none_of(sources.begin(), sources.end(), isSame)) sources.push_back(source);
    }
    return std::nullopt;
}

/// Puts a handle of each source at the function's start, where `resolveHandles` looks for what a static may hold.
void offerStaticSources(Function& function, std::span<const Symbol> sources) {
    const std::vector<Instruction> old = std::exchange(function.code, {});
    const auto body =
        std::find_if(old.begin(), old.end(), [](const Instruction& each) { return each.op != Op::Parameter; });
    function.code.assign(old.begin(), body);
    for (Operand& operand : function.operands)
        if (operand.isValue() && operand.index >= function.code.size())
            operand.index += static_cast<uint32_t>(sources.size());
    Builder builder(function);
    for (const Symbol& source : sources) builder.add(Op::HandleOf, handleType(), {builder.symbol(source)});
    function.code.insert(function.code.end(), body, old.end());
}

class CallExpander {
public:
    explicit CallExpander(Module& module) : module_(module), reasons_(module.functions.size()) {}

    void run() {
        for (uint32_t i = 0; i < reasons_.size(); ++i) {
            const Function& function = module_.functions[i];
            if (!handsOutResources(function)) continue;
            reasons_[i] = unknownResource(
                fmt::format("'{}' hands out a resource, so it is inlined, and only its own shader can call it",
                            function.name),
                function.location);
        }
        for (uint32_t i = 0; i < reasons_.size(); ++i) {
            const Function& function = module_.functions[i];
            if (!reasons_[i] &&
                (hasCallsToInline(function) || hasVaryingOffsets(function) || usesStaticHandles(function)))
                pending_.push_back(i);
        }
        if (!pending_.empty()) expandPending();
        for (uint32_t i = 0; i < reasons_.size(); ++i)
            if (reasons_[i]) abandon(module_.functions[i], std::move(*reasons_[i]));
    }

private:
    bool hasCallsToInline(const Function& function) const {
        return std::any_of(function.code.begin(), function.code.end(), [&](const Instruction& call) {
            if (call.op != Op::Call) return false;
            const Symbol& symbol = function.symbols[function.operandsOf(call)[0].index];
            const uint32_t callee = ownCallee(module_, symbol);
            return call.code != 0 || (call.hints & kOtherFormat) != 0 ||
                   (callee != kNone &&
                    (reasons_[callee] || mayPassAnyFormat(module_, symbol, function, function.operandsOf(call))));
        });
    }

    /// A function that turns out to need its callers is inlined in its turn.
    void expandPending() {
        std::vector<std::vector<uint32_t>> callers(reasons_.size());
        for (uint32_t i = 0; i < reasons_.size(); ++i) {
            for (const Symbol& symbol : module_.functions[i].symbols)
                if (const uint32_t callee = ownCallee(module_, symbol); callee != kNone) callers[callee].push_back(i);
        }
        std::vector<std::optional<Function>> expanded(reasons_.size());
        std::vector<bool> isPending(reasons_.size());
        std::vector<uint32_t> lastCause(reasons_.size(), kNone);
        for (const uint32_t index : pending_) isPending[index] = true;
        for (size_t next = 0; next < pending_.size(); ++next) {
            const uint32_t index = pending_[next];
            isPending[index] = false;
            if (!expand(index, expanded[index].emplace())) continue;
            // The callers of a function that is inlined copy its calls too.
            std::vector<uint32_t> affected = callers[index];
            for (size_t i = 0; i < affected.size(); ++i) {
                const uint32_t caller = affected[i];
                if (std::exchange(lastCause[caller], index) == index) continue;
                if (reasons_[caller]) {
                    affected.insert(affected.end(), callers[caller].begin(), callers[caller].end());
                } else if (!isPending[caller]) {
                    isPending[caller] = true;
                    pending_.push_back(caller);
                }
            }
        }
        std::vector<Symbol> sources;
        for (uint32_t i = 0; i < reasons_.size(); ++i) {
            if (!expanded[i] || reasons_[i]) continue;
            module_.functions[i] = std::move(*expanded[i]);
            collectStaticSources(module_.functions[i], sources);
        }
        for (Function& function : module_.functions)
            if (usesStaticHandles(function)) offerStaticSources(function, sources);
    }

    /// True if the function cannot stand alone.
    bool expand(uint32_t index, Function& result) {
        if (std::optional<DeferredError> fault = Inliner(module_, reasons_, result).run(index)) {
            abandon(result, std::move(*fault));
            return false;
        }
        std::vector<Symbol> sources;
        reasons_[index] = collectStaticSources(result, sources);
        if (!reasons_[index] && hasVaryingOffsets(result)) {
            Function trial = result;
            linkMarkers(trial);
            foldFunction(trial);
            reasons_[index] = settleOffsets(trial);
        }
        return reasons_[index].has_value();
    }

    Module& module_;
    Reasons reasons_;
    std::vector<uint32_t> pending_;
};

}  // namespace

DeferredError otherFormatFault(const Symbol& call, Location location) {
    return unknownResource(
        fmt::format("'{}' cannot be inlined here, so it takes only an image in its parameter's format", call.name),
        location);
}

void checkImageAtomics(Function& function) {
    for (const Instruction& instruction : function.code) {
        if (!instruction.isCore(spv::OpImageTexelPointer)) continue;
        const ImageFormat* format =
            findImageFormat(function.typeOf(function.operandsOf(instruction)[0]).traits().format);
        if (format == nullptr || format->format == spv::ImageFormatR32i || format->format == spv::ImageFormatR32ui ||
            format->has64BitChannels())
            continue;
        function.faults.push_back(
            unknownResource(fmt::format("an atomic operation cannot work on an image in the format '{}'", format->name),
                            instruction.location));
    }
}

void inlineCalls(Module& module) {
    CallExpander(module).run();
}

}  // namespace spvmix::ir::tac
