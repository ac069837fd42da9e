#include "ir/storage/fragment_file/imports.h"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace spvmix::ir::fragment_file {
namespace {

Hash keyOfField(const Function& function, const Symbol& index) {
    const Symbol& stream = function.symbols[index.via];
    return combine(stream.member, stream.type.hash(), index.index);
}

bool isAtomic(uint32_t opcode) {
    return opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor;
}

Storage usualStorageOf(const Type& type) {
    if (type.is(TypeKind::Array)) return usualStorageOf(type.element());
    if (!type.is(TypeKind::Resource)) return Storage::Private;
    return type.traits().kind == ResourceKind::StorageBuffer ? Storage::StorageBuffer : Storage::UniformConstant;
}

bool holdsUniforms(Storage storage) {
    return storage == Storage::Uniform || storage == Storage::PushConstant || storage == Storage::ShaderRecord;
}

}  // namespace

Imports::Imports(const Fragment& fragment, ModuleWriter& module) : fragment_(fragment), module_(module) {
    const auto dependsOnStage = [](const Function& function) { return function.dependsOnStage; };
    if (std::any_of(fragment.functions.begin(), fragment.functions.end(), dependsOnStage)) declarePlaceholders();
}

void Imports::declarePlaceholders() {
    std::array<std::vector<Field>, 4> fields;
    for (const Function& function : fragment_.functions) {
        for (const Symbol& symbol : function.symbols) {
            if (symbol.kind != SymbolKind::FieldIndex || !symbol.isInCode) continue;
            uint32_t& position = fieldPositions_[keyOfField(function, symbol)];
            if (position != kNone) continue;
            position = static_cast<uint32_t>(fields[symbol.index].size());
            fields[symbol.index].push_back({function.symbols[symbol.via].name, function.symbols[symbol.via].type});
        }
    }
    for (size_t kind = 0; kind < fields.size(); ++kind) {
        const std::string name = Type::streams(static_cast<StreamsKind>(kind)).text();
        module_.streamTypes[kind] = module_.type(Type::structure(name, std::move(fields[kind])));
    }
}

std::vector<Imports::Usage> Imports::findUsages(const Function& function) const {
    std::vector<Usage> usages(function.symbols.size());
    const std::span<const uint32_t> words = function.words;
    for (size_t at = 0; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const auto instruction = words.subspan(at, words[at] >> spv::WordCountShift);
        const uint32_t opcode = instruction[0] & spv::OpCodeMask;
        const bool interpolates = opcode == spv::OpExtInst && instruction[4] >= GLSLstd450InterpolateAtCentroid &&
                                  instruction[4] <= GLSLstd450InterpolateAtOffset;
        if (opcode == spv::OpTraceRayKHR || opcode == spv::OpExecuteCallableKHR) {
            usages[instruction.back() - function.firstSymbolId()] = {
                opcode == spv::OpTraceRayKHR ? Storage::RayPayload : Storage::CallableData};
        }
        if (opcode != spv::OpAccessChain && !isAtomic(opcode) && !interpolates) continue;

        const uint32_t pointer = instruction[interpolates ? 5 : (opcode == spv::OpAtomicStore ? 1 : 3)];
        if (pointer < function.firstSymbolId()) continue;
        const uint32_t symbol = pointer - function.firstSymbolId();
        const Usage usage = opcode == spv::OpAccessChain ? usageInChain(function, function.symbols[symbol], instruction)
                                                         : Usage{interpolates ? Storage::Input : Storage::Workgroup};
        usages[symbol] = {usage.storage, usage.isRowMajor || usages[symbol].isRowMajor};
    }
    return usages;
}

LayoutRules Imports::rulesIn(Storage storage) const {
    const LayoutRules usual = rulesOf(fragment_.layout);
    return storage != Storage::Uniform ? storageRulesOf(fragment_.layout, false).value_or(usual) : usual;
}

/// A matrix that SPIR-V holds as an array has another type when it is row-major, and only the chain's result shows it.
Imports::Usage Imports::usageInChain(const Function& function, const Symbol& base,
                                     std::span<const uint32_t> chain) const {
    const Type& result = fragment_.globals[function.globals[chain[1] - function.localCount]].value.type;
    Usage usage{result.storage()};
    if (!holdsUniforms(usage.storage)) return usage;

    Type reached = layOut(base.type, rulesIn(usage.storage)).type;
    constexpr size_t kWordsUpToMember = 5;
    for (size_t i = kWordsUpToMember; i < chain.size(); ++i) {
        if (reached.is(TypeKind::Struct)) return usage;
        reached = reached.is(TypeKind::Scalar) ? Type() : reached.element();
    }
    usage.isRowMajor = reached.spirvHash() != result.element().spirvHash();
    return usage;
}

std::string Imports::nameOf(const Function& function, const Symbol& symbol) const {
    const auto via = [&] { return nameOf(function, function.symbols[symbol.via]); };
    switch (symbol.kind) {
        case SymbolKind::BaseCall: return "base." + symbol.name;
        case SymbolKind::DirectCall: return fragment_.functions[symbol.index].name;
        case SymbolKind::BufferParameter: return fmt::format("{}.{}", function.name, symbol.name);
        case SymbolKind::MemberIndex: return via() + ".member";
        case SymbolKind::FieldIndex: return via() + ".field";
        case SymbolKind::InputPort: return via() + ".input";
        case SymbolKind::Counter: return via() + ".counter";
        case SymbolKind::SlotElement: return fmt::format("{}[{}]", via(), symbol.index);
        case SymbolKind::ForeachElement: return fmt::format("element{}", symbol.index);
        default: break;
    }
    return fmt::format("{}.{}", symbol.via != kNone ? via() : fragment_.classes[symbol.owner].name.text, symbol.name);
}

void Imports::placeSymbols(const Function& function, std::vector<uint32_t>& ids) {
    const std::vector<Usage> usages = findUsages(function);
    HashIndex repeats;
    for (size_t i = 0; i < function.symbols.size(); ++i) {
        const Symbol& symbol = function.symbols[i];
        if (!symbol.isInCode) {
            ids.push_back(0);
            continue;
        }
        const std::string name = nameOf(function, symbol);
        const Hash detail = symbol.kind == SymbolKind::FieldIndex ? keyOfField(function, symbol) : symbol.type.hash();
        const Hash key =
            combine(hashBytes(name), detail, static_cast<uint64_t>(usages[i].storage), usages[i].isRowMajor);
        uint32_t& repeat = repeats[key];
        repeat = repeat == kNone ? 0 : repeat + 1;
        uint32_t& id = ids_[combine(key, repeat)];
        if (id == kNone) id = declare(function, symbol, usages[i], name);
        ids.push_back(id);
    }
}

uint32_t Imports::declare(const Function& function, const Symbol& symbol, Usage usage, std::string_view name) {
    if (symbol.kind <= SymbolKind::DirectCall) {
        std::vector<uint32_t> parameters;
        for (const Type& parameter : symbol.type.parameters()) parameters.push_back(module_.type(parameter));
        return declareFunction(name, module_.type(symbol.type.element()), parameters);
    }
    const bool isField = symbol.kind == SymbolKind::FieldIndex;
    if (!isField && symbol.kind != SymbolKind::MemberIndex) return declareVariable(symbol, usage, name);

    const uint32_t type = module_.type(Type::scalar(Scalar::Int));
    const uint32_t id = module_.newId();
    module_.declarations.add(spv::OpConstant, type, id,
                             isField ? fieldPositions_.find(keyOfField(function, symbol)) : 0);
    module_.name(id, name);
    return id;
}

uint32_t Imports::declareFunction(std::string_view name, uint32_t result, std::span<const uint32_t> parameters) {
    const uint32_t id = module_.newId();
    module_.functions.add(spv::OpFunction, result, id, spv::FunctionControlMaskNone,
                          module_.functionType(result, parameters));
    for (const uint32_t parameter : parameters)
        module_.functions.add(spv::OpFunctionParameter, parameter, module_.newId());
    module_.functions.add(spv::OpFunctionEnd);
    addLinkage(id, name, spv::LinkageTypeImport);
    return id;
}

/// The fragment's own push constants may follow other rules than its layout's, as those of plain HLSL do.
Type Imports::storedType(const Symbol& uniform, Usage usage) const {
    if (usage.storage != Storage::Uniform && uniform.owner == kOwnClass && uniform.via == kNone) {
        for (const Variable& own : fragment_.variables) {
            if (own.kind == VariableKind::Uniform && own.name.text == uniform.name) return own.layout.type;
        }
    }
    return layOut(uniform.type, rulesIn(usage.storage), usage.isRowMajor).type;
}

/// A uniform is the only member of a struct. That is no `ParameterGroup` yet: its offset is known once it is linked.
uint32_t Imports::declareVariable(const Symbol& symbol, Usage usage, std::string_view name) {
    Type type = symbol.type;
    if (symbol.kind == SymbolKind::Counter) {
        type = Type::resource({.kind = ResourceKind::StorageBuffer, .isWritable = true}, Type::scalar(Scalar::UInt));
    } else if (holdsUniforms(usage.storage)) {
        type = Type::structure(fmt::format("{}.block", name), {{symbol.name, storedType(symbol, usage)}});
    }
    const uint32_t id =
        module_.variable(usage.storage != Storage::None ? usage.storage : usualStorageOf(type), module_.type(type));
    addLinkage(id, name, spv::LinkageTypeImport);
    return id;
}

uint32_t Imports::stepFunction(const Step& step, uint32_t result, std::span<const uint32_t> parameters) {
    constexpr std::array kNames{"",          "", "loadStreams", "storeStreams", "convertStreams", "combineStreams",
                                "emitVertex"};
    uint32_t& id = ids_[combine(static_cast<Hash>(step.kind), step.opcode, module_.functionType(result, parameters))];
    if (id != kNone) return id;
    const std::string detail = step.opcode == 0 ? "" : fmt::format(".op{}", step.opcode);
    id =
        declareFunction(fmt::format("spvmix.{}{}", kNames[static_cast<size_t>(step.kind)], detail), result, parameters);
    return id;
}

void Imports::addLinkage(uint32_t id, std::string_view name, spv::LinkageType linkage) {
    module_.name(id, name);
    module_.annotations.addWithText(spv::OpDecorate, {id, spv::DecorationLinkageAttributes}, name,
                                    std::array{static_cast<uint32_t>(linkage)});
}

}  // namespace spvmix::ir::fragment_file
