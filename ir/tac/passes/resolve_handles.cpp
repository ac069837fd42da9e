// Follows each handle back through values and locals to the variables that it can name. See ir/types/handles.h.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ir/codes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/passes/rewriter.h"
#include "ir/tac/structure.h"
#include "ir/types/handles.h"

namespace spvmix::ir::tac {
namespace {

/// The variables and parameters that a handle can name, by the number that stands for each in a handle.
using Candidates = std::map<uint32_t, Operand>;

/// What a pointer to a resource is made of.
struct Origin {
    Operand base;  // A symbol, a `Parameter` or a `ResourceOf`.
    std::optional<Operand> element;
};

Origin originOf(const Function& function, Operand pointer) {
    if (!pointer.isValue() || !function.code[pointer.index].isCore(spv::OpAccessChain)) return {pointer};
    const auto chain = function.operandsOf(function.code[pointer.index]);
    return {chain[0], chain[1]};
}

bool isResourceOf(const Function& function, Operand pointer) {
    return pointer.isValue() && function.code[pointer.index].op == Op::ResourceOf;
}

/// A member of the shader has the same number in every function, since a static can carry it from one to another.
uint32_t numberOfSource(const Function& function, Operand source) {
    Hash hash = combine(static_cast<Hash>(source.kind), source.index);
    if (!source.isValue()) {
        const Symbol& symbol = function.symbols[source.index];
        if (symbol.kind == SymbolKind::Variable && symbol.via == kNone) hash = combine(symbol.member, symbol.owner);
    }
    return static_cast<uint32_t>(hash);
}

class HandleTracer {
public:
    explicit HandleTracer(const Function& function) : function_(function), regions_(function.code.size()) {
        std::vector<uint32_t> open{kNone};
        for (uint32_t i = 0; i < function.code.size(); ++i) {
            const Instruction& instruction = function.code[i];
            if (instruction.op == Op::Foreach) open.push_back(i);
            if (instruction.op == Op::EndForeach) open.pop_back();
            regions_[i] = open.back();
            if (instruction.op == Op::HandleOf && open.size() == 1) outermostHandles_.push_back(i);
            if (!instruction.isCore(spv::OpStore)) continue;
            const auto operands = function.operandsOf(instruction);
            if (holdsHandles(function.typeOf(operands[1])))
                stores_.emplace(localOf(function.code, function.operands, operands[0]), i);
        }
    }

    /// Of a `ResourceOf`. Nothing if one belongs to another `foreach` body, or to another round of its own.
    std::optional<Candidates> candidatesOf(uint32_t use) {
        const Type& wanted = function_.code[use].type;
        Candidates found;
        seen_.clear();
        pending_ = {{function_.operandsOf(function_.code[use])[0], kWhole, false}};
        while (!pending_.empty()) {
            const Part part = pending_.back();
            pending_.pop_back();
            if (!part.value.isValue() || !seen_.insert({part.value.index, part.field}).second) continue;
            const Instruction& instruction = function_.code[part.value.index];
            if (instruction.op != Op::HandleOf) {
                follow(instruction, part);
                continue;
            }
            const Operand base = originOf(function_, function_.operandsOf(instruction)[0]).base;
            if (isResourceOf(function_, base)) {
                pending_.push_back({function_.operandsOf(function_.code[base.index])[0], kWhole, part.wasStored});
                continue;
            }
            const uint32_t region = regions_[part.value.index];
            if (region != kNone && !base.isValue() && part.wasStored &&
                (regions_[use] != region || part.value.index > use))
                return std::nullopt;
            const Type& type = function_.typeOf(base);
            if (canStandFor(type, wanted) || (type.is(TypeKind::Array) && canStandFor(type.element(), wanted)))
                found.emplace(numberOfSource(function_, base), base);
        }
        return found;
    }

private:
    static constexpr uint32_t kWhole = kNone;

    /// A handle, or one field of a struct that holds some.
    struct Part {
        Operand value;
        uint32_t field;
        bool wasStored;
    };

    uint32_t fieldOf(Operand pointer) const {
        const std::optional<Operand> field = originOf(function_, pointer).element;
        return field ? static_cast<uint32_t>(function_.constants[field->index].lane(0)) : kWhole;
    }

    void follow(const Instruction& instruction, const Part& part) {
        const auto operands = function_.operandsOf(instruction);
        const auto add = [&](Operand value, uint32_t field) { pending_.push_back({value, field, part.wasStored}); };
        if (instruction.isCore(spv::OpCompositeConstruct)) add(operands[part.field], kWhole);
        if (instruction.isCore(spv::OpCompositeExtract)) add(operands[0], operands[1].index);
        if (instruction.isCore(spv::OpCompositeInsert)) {
            const bool isThis = operands[2].index == part.field;
            add(operands[isThis ? 0 : 1], isThis ? kWhole : part.field);
        }
        if (!instruction.isCore(spv::OpLoad)) return;
        const uint32_t local = localOf(function_.code, function_.operands, operands[0]);
        if (local == kNone) {
            for (const uint32_t handle : outermostHandles_) add(Operand::value(handle), kWhole);
            return;
        }
        const uint32_t field = part.field != kWhole ? part.field : fieldOf(operands[0]);
        for (auto [store, end] = stores_.equal_range(local); store != end; ++store) {
            const auto stored = function_.operandsOf(function_.code[store->second]);
            const uint32_t target = fieldOf(stored[0]);
            if (target == kWhole || target == field)
                pending_.push_back({stored[1], target == kWhole ? field : kWhole, true});
        }
    }

    const Function& function_;
    std::vector<uint32_t> regions_;  // By instruction: the innermost `Foreach`, or none.
    std::vector<uint32_t> outermostHandles_;
    std::multimap<uint32_t, uint32_t> stores_;  // Of handles, by local.
    std::set<std::pair<uint32_t, uint32_t>> seen_;
    std::vector<Part> pending_;
};

class HandleResolver {
public:
    explicit HandleResolver(Function& function)
        : function_(function),
          old_(function),
          out_(function),
          values_(old_.code.size()),
          isDeferred_(old_.code.size()) {}

    std::optional<DeferredError> run() {
        HandleTracer tracer(old_);
        function_.code.clear();
        function_.operands.clear();
        for (uint32_t i = 0; i < old_.code.size(); ++i) {
            const Instruction& instruction = old_.code[i];
            if (instruction.op == Op::Nop) continue;
            out_.setLocation(instruction.location);
            if (instruction.op == Op::ResourceOf) {
                std::optional<Candidates> found = tracer.candidatesOf(i);
                if (!found)
                    return fault(codes::kUnknownResource,
                                 "a resource that is chosen in a 'foreach' can be used only in the same round", i);
                candidates_[i] = std::move(*found);
            }
            rewrite(i);
            if (unassigned_ != kNone)
                return fault(
                    codes::kUnknownResource,
                    fmt::format("nothing in this shader assigns this '{}'", old_.code[unassigned_].type.text()),
                    unassigned_);
            if (otherFormat_)
                return otherFormatFault(old_.symbols[old_.operandsOf(instruction)[0].index], instruction.location);
            if (isTooLarge())
                return fault(
                    codes::kInlineLimit,
                    fmt::format("choosing among resources gives more than {} instructions", kMaxExpandedInstructions),
                    i);
        }
        linkMarkers(function_);
        return std::nullopt;
    }

private:
    using Choices = std::map<uint32_t, Operand>;  // From a `ResourceOf` to one of its candidates.

    bool isTooLarge() const { return function_.code.size() > old_.code.size() + kMaxExpandedInstructions; }

    DeferredError fault(std::string_view code, std::string message, uint32_t at) const {
        return {std::string(code), std::move(message), old_.code[at].location};
    }

    bool isDeferred(Operand operand) const { return operand.isValue() && isDeferred_[operand.index]; }
    Operand valueOf(Operand operand) const { return operand.isValue() ? values_[operand.index] : operand; }

    Operand fieldOfHandle(uint32_t resourceOf, uint32_t field) {
        return out_.core(spv::OpCompositeExtract, Type::scalar(Scalar::UInt),
                         {valueOf(old_.operandsOf(old_.code[resourceOf])[0]), Operand::literal(field)});
    }

    Operand makeHandle(Operand pointer) {
        const Type word = Type::scalar(Scalar::UInt);
        const auto [base, element] = originOf(old_, pointer);
        const bool isIndirect = isResourceOf(old_, base);
        if (isIndirect && !element) return valueOf(old_.operandsOf(old_.code[base.index])[0]);
        Operand index = element ? valueOf(*element) : out_.word(0);
        if (const Type& type = out_.typeOf(index); type != word) {
            const spv::Op widen = ir::traitsOf(type.scalarKind()).bytes == 4 ? spv::OpBitcast : spv::OpUConvert;
            index = out_.core(widen, word, {index});
        }
        return out_.core(spv::OpCompositeConstruct, handleType(),
                         {isIndirect ? fieldOfHandle(base.index, 0) : out_.word(numberOfSource(old_, base)), index});
    }

    /// Pointers, images and samplers that come from a handle are made anew beside each instruction that uses them.
    void rewrite(uint32_t index) {
        const Instruction& instruction = old_.code[index];
        const auto operands = old_.operandsOf(instruction);
        if (instruction.op == Op::HandleOf) {
            values_[index] = makeHandle(operands[0]);
            return;
        }
        const bool isOpaque = instruction.storage != Storage::None || instruction.type.is(TypeKind::Resource) ||
                              instruction.type.is(TypeKind::SampledImage);
        const bool usesDeferred =
            std::any_of(operands.begin(), operands.end(), [&](Operand operand) { return isDeferred(operand); });
        isDeferred_[index] = instruction.op == Op::ResourceOf || (isOpaque && usesDeferred);
        Choices choices;
        if (!isDeferred_[index]) values_[index] = chooseAndCopy(index, choices);
    }

    uint32_t findUnchosen(uint32_t index, const Choices& choices) const {
        if (old_.code[index].op == Op::ResourceOf) return choices.contains(index) ? kNone : index;
        for (const Operand operand : old_.operandsOf(old_.code[index])) {
            const uint32_t found = isDeferred(operand) ? findUnchosen(operand.index, choices) : kNone;
            if (found != kNone) return found;
        }
        return kNone;
    }

    Operand chooseAndCopy(uint32_t index, Choices& choices) {
        const uint32_t open = findUnchosen(index, choices);
        if (open == kNone) return copy(index, choices);
        const Candidates& candidates = candidates_.at(open);
        if (candidates.empty()) unassigned_ = open;
        if (candidates.empty() || isTooLarge()) return {};
        const Type& type = old_.code[index].type;
        const bool hasResult = !type.is(TypeKind::Void);
        const bool isCertain = candidates.size() == 1;
        Operand result = hasResult && !isCertain ? out_.local(type) : Operand();
        if (!isCertain) out_.add(Op::Switch, {}, {fieldOfHandle(open, 0)});
        for (const auto& [number, source] : candidates) {
            if (!isCertain)
                out_.add(number == candidates.rbegin()->first ? Op::Default : Op::Case, {}, {Operand::literal(number)});
            choices[open] = source;
            const Operand value = chooseAndCopy(index, choices);
            choices.erase(open);
            if (isCertain) return value;
            if (hasResult) out_.store(result, value);
            out_.add(Op::Break);
        }
        out_.add(Op::EndSwitch);
        return hasResult ? out_.load(result) : result;
    }

    Operand copy(uint32_t index, const Choices& choices) {
        const Instruction& instruction = old_.code[index];
        if (instruction.op == Op::ResourceOf) {
            const Operand source = valueOf(choices.at(index));
            if (out_.typeOf(source).kind() == instruction.type.kind()) return source;
            return out_.pointer(spv::OpAccessChain, instruction.storage, out_.typeOf(source).element(),
                                {source, fieldOfHandle(index, 1)});
        }
        std::vector<Operand> operands;
        operands.reserve(instruction.operands.count);
        for (const Operand operand : old_.operandsOf(instruction))
            operands.push_back(isDeferred(operand) ? copy(operand.index, choices) : valueOf(operand));
        for (size_t i = 1; instruction.op == Op::Call && i < operands.size(); ++i)
            if (differInFormat(out_.typeOf(operands[i]), old_.typeOf(old_.operandsOf(instruction)[i])))
                otherFormat_ = true;
        return out_.copy(instruction, operands);
    }

    Function& function_;
    const Function old_;
    Rewriter out_;
    std::vector<Operand> values_;  // What each old instruction became.
    std::vector<bool> isDeferred_;
    std::map<uint32_t, Candidates> candidates_;  // By `ResourceOf`.
    uint32_t unassigned_ = kNone;
    bool otherFormat_ = false;  // A call got an image that its parameter cannot take.
};

}  // namespace

std::optional<DeferredError> resolveHandles(Function& function) {
    const auto isAboutHandles = [](const Instruction& each) {
        return each.op == Op::HandleOf || each.op == Op::ResourceOf;
    };
    if (std::none_of(function.code.begin(), function.code.end(), isAboutHandles)) return std::nullopt;
    std::optional<DeferredError> fault = HandleResolver(function).run();
    if (!fault) foldFunction(function);
    return fault;
}

}  // namespace spvmix::ir::tac
