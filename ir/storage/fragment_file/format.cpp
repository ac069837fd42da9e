// A file is a border: what is checked here, once, a link indexes without looking.
#include "ir/storage/fragment_file/format.h"

#include <fmt/core.h>

#include <algorithm>

namespace spvmix::ir::fragment_file {
namespace {

constexpr uint32_t kMaxRegionDepth = 1024;
constexpr uint32_t kMaxArguments = 255;

bool isWithin(Range range, size_t size) {
    return uint64_t{range.first} + range.count <= size;
}

bool contains(Range range, uint32_t index) {
    return index >= range.first && index < range.end();
}

template <class Items>
bool isNoneOrIn(uint32_t index, const Items& items) {
    return index == kNone || index < items.size();
}

template <class Items, class Test>
bool all(const Items& items, Test test) {
    return std::all_of(items.begin(), items.end(), test);
}

bool areBelow(std::span<const uint32_t> indices, size_t limit) {
    return all(indices, [&](uint32_t index) { return index < limit; });
}

/// Whether the owners' ranges add up to no more than `size`, so that walking them all takes no longer than that.
template <class Owners, class Owner>
bool shareNothing(const Owners& owners, Range Owner::*range, size_t size) {
    uint64_t total = 0;
    for (const Owner& owner : owners) total += (owner.*range).count;
    return total <= size;
}

class Checker {
public:
    explicit Checker(const Fragment& fragment) : f_(fragment) {}

    bool run() const {
        const size_t classes = f_.classes.size();
        return classes > 0 && f_.self().arguments.size() == f_.generics.size() && isSound(f_.location) &&
               areBelow(f_.bases, classes) && areBelow(f_.fullImports, classes) &&
               f_.methods.size() == f_.methodDetails.size() && areSound(f_.classes) && areSound(f_.dependencies) &&
               areSound(f_.blocks) && areSound(f_.variables) && areSound(f_.slots) && areSound(f_.methods) &&
               areSound(f_.methodDetails) && areSound(f_.globals) && areSound(f_.functions) &&
               areSound(f_.entryPoints) && shareNothing(f_.blocks, &ParameterGroup::variables, f_.variables.size());
    }

private:
    template <class Items>
    bool areSound(const Items& items) const {
        return all(items, [this](const auto& item) { return this->isSound(item); });
    }

    bool isClass(ClassIndex index) const { return index < f_.classes.size(); }

    bool isSound(Location location) const { return location.file == 0 || location.file < f_.files.size(); }
    bool isSound(const LinkName& name) const {
        return name.parameter == kNone ||
               (name.parameter < f_.generics.size() && f_.generics[name.parameter].isBoundAtLink());
    }
    bool isSound(const Dependency& dependency) const { return isClass(dependency.shader); }
    bool isSound(const DeclaredEntryPoint& entry) const { return entry.method < f_.methods.size(); }
    bool isSound(const Slot& slot) const {
        return isClass(slot.type) && f_.classes[slot.type].linkArguments.empty() && isSound(slot.location);
    }
    bool isSound(const ParameterGroup& block) const {
        return isWithin(block.variables, f_.variables.size()) && isSound(block.location);
    }
    bool isSound(const Method& method) const {
        return isClass(method.chainOwner) && isNoneOrIn(method.function, f_.functions) &&
               method.chainSearchBases <= f_.bases.size();
    }
    bool isSound(const Parameter& parameter) const {
        return isNoneOrIn(parameter.stream, f_.variables) && isSound(parameter.location);
    }
    bool isSound(const DeferredError& fault) const { return isSound(fault.location); }
    bool isSound(const StageRestriction& restriction) const { return isSound(restriction.location); }

    bool isSound(const ShaderRef& shader) const {
        return areSound(shader.arguments) && areBelow(shader.linkArguments, shader.arguments.size());
    }

    bool isSound(const Variable& variable) const {
        return isNoneOrIn(variable.block, f_.blocks) && isNoneOrIn(variable.counter, f_.variables) &&
               isNoneOrIn(variable.initialiser, f_.functions) && isSound(variable.key) &&
               isSound(variable.semanticName) && isSound(variable.location);
    }

    bool isSound(const MethodDetails& method) const {
        return isNoneOrIn(method.resultStream, f_.variables) && method.parameters.size() <= kMaxParts &&
               areSound(method.parameters) && isSound(method.location);
    }

    bool isSound(const Global& global) const {
        const bool hasRightLanes =
            global.value.lanes.empty() || global.value.lanes.size() == global.value.type.scalarCount();
        return hasRightLanes && (global.kind != GlobalKind::SourceFile || global.file < f_.files.size());
    }

    bool hasSoundDebugInfo(const Function& function) const {
        const FunctionDebugInfo& debug = function.debug;
        const auto isOwn = [&](const DebugLocal& local) { return local.id < function.localCount; };
        return !function.hasDebugInfo || (debug.location.file < f_.files.size() && debug.type.is(TypeKind::Function) &&
                                          std::all_of(debug.locals.begin(), debug.locals.end(), isOwn));
    }

    bool isSound(const Function& function) const {
        const bool hasSoundLists =
            function.localCount > 0 && !function.regions.empty() &&
            shareNothing(function.regions, &Region::uses, function.uses.size()) &&
            areBelow(function.globals, f_.globals.size()) && areBelow(function.nonUniformIds, function.localCount) &&
            areBelow(function.preciseIds, function.localCount) && areBelow(function.relaxedIds, function.localCount) &&
            areSound(function.restrictions) && areSound(function.faults) && hasSoundDebugInfo(function);
        if (!hasSoundLists) return false;

        // Regions own their symbols and steps in order, and each is entered from exactly one before it.
        std::vector<uint32_t> parents(function.regions.size(), kNone);
        std::vector<uint32_t> depths(function.regions.size());
        uint32_t symbolCount = 0;
        uint32_t stepCount = 0;
        for (uint32_t i = 0; i < function.regions.size(); ++i) {
            const Region& region = function.regions[i];
            if (i > 0) {
                if (parents[i] == kNone || !contains(function.regions[parents[i]].symbols, region.slot)) return false;
                depths[i] = depths[parents[i]] + 1;
            }
            const bool isNext =
                region.symbols.first == symbolCount && (region.steps.count == 0 || region.steps.first == stepCount);
            if (!isNext || depths[i] > kMaxRegionDepth || !isSoundRegion(function, i, depths[i], parents)) return false;
            symbolCount += region.symbols.count;
            stepCount += region.steps.count;
        }
        return symbolCount == function.symbols.size() && stepCount == function.steps.size();
    }

    bool isSoundRegion(const Function& function, uint32_t index, uint32_t depth, std::vector<uint32_t>& parents) const {
        const Region& region = function.regions[index];
        if (!isWithin(region.steps, function.steps.size()) || !isWithin(region.symbols, function.symbols.size()) ||
            !isWithin(region.uses, function.uses.size()) || !isWithin(region.locals, function.localCount)) {
            return false;
        }
        for (const Use& use : region.uses.of(function.uses)) {
            if (use.access != Access::Foreach) {
                if (!contains(region.symbols, use.target)) return false;
            } else if (use.target <= index || use.target >= parents.size() ||
                       std::exchange(parents[use.target], index) != kNone) {
                return false;
            }
        }
        for (uint32_t i = region.symbols.first; i < region.symbols.end(); ++i) {
            if (!isSoundSymbol(function, function.symbols[i], {region.symbols.first, i - region.symbols.first}, depth))
                return false;
        }
        uint32_t lastEntered = index;
        return all(region.steps.of(function.steps), [&](const Step& step) {
            if (step.kind != StepKind::Foreach) return isWithin(step.relocations, function.relocations.size());
            return step.a > std::exchange(lastEntered, step.a) && step.a < parents.size() && parents[step.a] == index;
        });
    }

    bool isSoundSymbol(const Function& function, const Symbol& symbol, Range earlier, uint32_t depth) const {
        const auto isEarlier = [&](uint32_t other) { return contains(earlier, other); };
        const bool isSoundForAnyKind =
            isClass(symbol.owner) && isSound(symbol.location) && (symbol.via == kNone || isEarlier(symbol.via)) &&
            symbol.arguments.count <= kMaxArguments && isWithin(symbol.arguments, function.symbolArguments.size()) &&
            all(symbol.arguments.of(function.symbolArguments), isEarlier);
        if (!isSoundForAnyKind) return false;
        switch (symbol.kind) {
            case SymbolKind::Call:
            case SymbolKind::BaseCall: return isNoneOrIn(symbol.index, f_.methods);
            case SymbolKind::DirectCall: return symbol.index < f_.functions.size();
            case SymbolKind::FieldIndex:
                return symbol.via != kNone && symbol.index <= static_cast<uint32_t>(StreamsKind::Constants);
            case SymbolKind::MemberIndex:
            case SymbolKind::Counter:
            case SymbolKind::InputPort:
            case SymbolKind::SlotElement: return symbol.via != kNone;
            case SymbolKind::ForeachElement: return symbol.index < depth;
            default: return true;
        }
    }

    const Fragment& f_;
};

Hash hashWords(std::span<const uint32_t> words) {
    return hashBytes({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace

std::string checksumOf(std::span<const uint32_t> words, size_t position) {
    return fmt::format("{:016x}",
                       combine(hashWords(words.first(position)), hashWords(words.subspan(position + kChecksumWords))));
}

bool isConsistent(const Fragment& fragment) {
    return Checker(fragment).run();
}

}  // namespace spvmix::ir::fragment_file
