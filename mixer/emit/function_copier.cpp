#include "mixer/emit/function_copier.h"

#include <algorithm>

#include "mixer/emit/ports.h"
#include "mixer/emit/ray_functions.h"
#include "mixer/emit/stage_variables.h"
#include "mixer/state/prefetch.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

using ir::StepKind;
using ir::SymbolKind;

void FunctionCopier::include(LinkedFunction& function, Site caller) {
    calls_.startAt(caller);
    if (!(function.emittedIn & out_.mask)) includeNew(function, nullptr);
}

void FunctionCopier::includeNew(LinkedFunction& function, const ir::Symbol* call) {
    if (out_.link.stack.isLow()) return out_.link.stack.extend([this, &function, call] { includeNew(function, call); });
    const bool isShared = function.emittedIn && !function.dependsOnStage;
    function.emittedIn |= out_.mask;
    if (out_.listsContents()) out_.included.push(&function);
    const ir::Function& code = *function.code;
    prefetchAfter(function, &ir::Function::symbols);
    if (code.dependsOnStage) declareStreamTypes(out_);

    calls_.push(function, call);
    if (!code.restrictions.empty()) checkFitsStage(function);
    if (out_.stage.stage == Stage::AnyHit && call) checkHitEnding(function, *call);
    function.hash = includeTargets(function, code.regions[0], function.body, code.hash);
    calls_.pop();
    if (!isShared) copy(function);
}

void FunctionCopier::checkFitsStage(const LinkedFunction& function) {
    const ir::Function& code = *function.code;
    for (const ir::StageRestriction& restriction : code.restrictions) {
        const Site site{function.entry, restriction.location};
        StageMask allowed = restriction.allowed;
        // As in DXC, the rays of plain HLSL cannot do what a pixel does. See ray_functions.h for those of mixins.
        const bool isAdapted = !out_.link.plainFile && (out_.mask & ir::kRayStages);
        if (!isAdapted && (allowed & maskOf(Stage::Fragment))) allowed &= ~ir::kRayStages;
        if (allowed == ir::kDerivativeStages) {
            if (isAdapted) continue;
            if (out_.link.plainFile && out_.stage.stage == Stage::Compute) {
                groupInQuads(site, restriction.operation);
                continue;
            }
            allowed = maskOf(Stage::Fragment);
        }
        if (!ir::allows(allowed, out_.stage.stage)) reportWrongStage(site, restriction.operation, allowed);
    }
}

void FunctionCopier::groupInQuads(Site site, std::string_view derivative) {
    const auto& threads = out_.stage.shape.threads;
    if (threads[0] % 4 == 0 && threads[1] == 1 && threads[2] == 1) {
        out_.derivativeGroups = spv::ExecutionModeDerivativeGroupLinearNV;
        out_.writer.requireCapability(spv::CapabilityComputeDerivativeGroupLinearNV,
                                      "SPV_NV_compute_shader_derivatives");
    } else if (threads[0] % 2 == 0 && threads[1] % 2 == 0) {
        out_.derivativeGroups = spv::ExecutionModeDerivativeGroupQuadsNV;
        out_.writer.requireCapability(spv::CapabilityComputeDerivativeGroupQuadsNV,
                                      "SPV_NV_compute_shader_derivatives");
    } else {
        reportError(
            out_.link, codes::kWrongStage, site,
            fmt::format("'{}' needs quads of threads, so 'numthreads' must be (4n, 1, 1) or have an even x and y",
                        derivative),
            calls_.describe(out_.link));
    }
}

// `IgnoreHit` ends the shader at once, so what was written to a parameter would never be copied back to the payload.
// The checker says so too, but cannot follow calls from one mixin into another.
void FunctionCopier::checkHitEnding(const LinkedFunction& function, const ir::Symbol& call) {
    const auto isCopiedBack = [](const ir::Type& parameter) {
        return parameter.is(ir::TypeKind::Pointer) && parameter.storage() == ir::Storage::Function;
    };
    const auto parameters = call.type.parameters();
    const bool endsHit = (function.barredFrom & maskOf(Stage::ClosestHit)) && !(function.barredFrom & out_.mask);
    if (!endsHit || std::none_of(parameters.begin(), parameters.end(), isCopiedBack)) return;
    reportError(out_.link, codes::kWrongStage, calls_.lastSite(),
                fmt::format("'{}' has an 'out' parameter, so it cannot reach 'IgnoreHit' or 'AcceptHitAndEndSearch'; "
                            "call those in the entry point",
                            call.name));
}

// `discard` ends an any-hit shader too. Materials discard in methods with 'out' parameters, which does no harm unless
// such a method is given the payload.
void FunctionCopier::checkPayloadCopies(const LinkedFunction& function, const ir::Region& region,
                                        const BoundRegion& bound) {
    const auto symbols = region.symbols.of(function.code->symbols);
    const LinkedVariable* payload = nullptr;
    for (size_t i = 0; i < symbols.size(); ++i) {
        const SymbolKind kind = symbols[i].kind;
        if (!symbols[i].isInCode || kind >= SymbolKind::Slot || kind <= SymbolKind::DirectCall) continue;
        if (bound.targets[i].variable->is(ir::VariableKind::IncomingRayPayload)) payload = bound.targets[i].variable;
    }
    if (payload == nullptr) return;
    const auto isCopy = [&](const ir::Type& parameter) {
        return parameter.is(ir::TypeKind::Pointer) && parameter.storage() == ir::Storage::Function &&
               parameter.element().spirvHash() == payload->type().spirvHash();
    };
    for (size_t i = 0; i < symbols.size(); ++i) {
        const ir::Symbol& call = symbols[i];
        if (!call.isInCode || call.kind > SymbolKind::DirectCall) continue;
        // Of all operations, only `discard` works in a closest-hit shader and not in a miss shader.
        const StageMask barred = bound.targets[i].function->barredFrom;
        const bool discards = (barred & maskOf(Stage::Miss)) && !(barred & maskOf(Stage::ClosestHit));
        const auto parameters = call.type.parameters();
        if (!discards || std::none_of(parameters.begin(), parameters.end(), isCopy)) continue;
        reportError(out_.link, codes::kWrongStage, {function.entry, call.location},
                    fmt::format("'{}' can discard, which would lose what it wrote to the payload; discard in the "
                                "entry point",
                                call.name));
    }
}

inline ir::Hash FunctionCopier::includeTargets(const LinkedFunction& function, const ir::Region& region,
                                               const BoundRegion& bound, ir::Hash hash) {
    const Target* target = bound.targets;
    for (const ir::Symbol& symbol : region.symbols.of(function.code->symbols)) {
        const Target bindsTo = *target++;
        if (!symbol.isInCode || symbol.kind >= SymbolKind::Slot) continue;
        if (symbol.kind <= SymbolKind::DirectCall) {
            if (!(bindsTo.function->emittedIn & out_.mask)) includeNew(*bindsTo.function, &symbol);
            hash = ir::combine(hash, bindsTo.function->hash);
        } else {
            hash = ir::combine(hash, includeVariable(function, symbol, *bindsTo.variable));
        }
    }
    if (out_.stage.stage == Stage::AnyHit) checkPayloadCopies(function, region, bound);
    return bound.unrolled ? includeLoops(function, bound, hash) : hash;
}

ir::Hash FunctionCopier::includeLoops(const LinkedFunction& function, const BoundRegion& bound, ir::Hash hash) {
    if (out_.link.stack.isLow()) return out_.link.stack.extend([&] { return includeLoops(function, bound, hash); });
    for (const Unrolled* loop = bound.unrolled; loop; loop = loop->next) {
        for (size_t i = 0; i < loop->copies.size(); ++i) {
            if (LinkedFunction* guard = loop->guards ? loop->guards[i] : nullptr) {
                if (!(guard->emittedIn & out_.mask)) includeNew(*guard, &function.code->symbols[0]);
                hash = ir::combine(hash, guard->hash);
            }
            hash = includeTargets(function, function.code->regions[loop->region], loop->copies[i],
                                  ir::combine(hash, loop->region));
        }
    }
    return hash;
}

uint32_t FunctionCopier::includeVariable(const LinkedFunction& user, const ir::Symbol& symbol,
                                         LinkedVariable& variable) {
    if (symbol.kind == SymbolKind::FieldIndex) return variable.fieldIndex[symbol.index];
    if (symbol.kind == SymbolKind::InputPort) {
        checkInputPort(user, symbol, variable);
        return variable.ordinal;
    }
    if (variable.is(ir::VariableKind::TaskPayload) ||
        (variable.is(ir::VariableKind::GroupShared) && symbol.name.starts_with("mesh."))) {
        if (!(out_.mask & ir::kMeshStages))
            reportWrongStage({user.entry, symbol.location}, "mesh output", ir::kMeshStages);
    } else if (variable.is(ir::VariableKind::GroupShared) && !traitsOf(out_.stage.stage).hasSharedMemory)
        reportWrongStage({user.entry, symbol.location}, "groupshared " + symbol.name, maskOf(Stage::Compute));
    if (variable.buffer && variable.buffer->isShaderRecord)
        checkRecord({user.entry, symbol.location}, *variable.buffer);
    out_.use(variable);
    return variable.ordinal;
}

void FunctionCopier::checkRecord(Site site, const LinkedBuffer& record) {
    if (!(out_.mask & ir::kRayStages)) return reportWrongStage(site, record.name, ir::kRayStages);
    if (!record_) record_ = &record;
    if (record_ == &record) return;
    reportError(out_.link, codes::kEntrySignature, site,
                fmt::format("'{}' can have only one shader record, but uses '{}' and '{}'", out_.stage.name,
                            record_->name, record.name));
}

void FunctionCopier::copy(LinkedFunction& function) {
    const ir::Function& code = *function.code;
    const ir::Fragment& fragment = *function.entry->fragment;
    prefetchToCopy(calls_.outward(0), calls_.outward(1));
    ids_.clear();
    uint32_t* id = ids_.extend(code.firstSymbolId() + code.symbols.size()) + code.localCount;
    renumber({0, code.localCount});
    for (const uint32_t global : code.globals) *id++ = out_.writer.global(fragment.globals[global], fragment);

    function.id = ids_[0];
    out_.writer.name(function.id, code.name);
    out_.writer.features.add(code.features);
    if (code.hasDebugInfo) out_.link.debugFunctions.push({&code, &fragment, function.id});
    const size_t start = out_.writer.functions.size();
    copyRegion(function, code.regions[0], function.body);
    if ((out_.mask & ir::kRayStages) && !code.restrictions.empty()) adaptToRays(out_, function, start);
}

void FunctionCopier::renumber(ir::Range locals) {
    uint32_t next = out_.writer.newId(locals.count);
    for (uint32_t& id : locals.of(ids_)) id = next++;
}

void FunctionCopier::copyRegion(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound) {
    if (out_.link.stack.isLow()) return out_.link.stack.extend([&] { copyRegion(function, region, bound); });
    const ir::Function& code = *function.code;
    mapSymbols(code, region, bound);
    if (!code.nonUniformIds.empty() || !code.preciseIds.empty() || !code.relaxedIds.empty())
        noteMarkedLocals(code, region);
    for (const ir::Step& step : region.steps.of(code.steps)) {
        if (step.kind == StepKind::Copy) {
            relocate(code, step);
        } else if (step.kind == StepKind::Foreach) {
            if (const Unrolled* loop = bound.loopOf(step.a)) copyLoop(function, *loop);
        } else {
            expand(step);
        }
    }
}

void FunctionCopier::copyLoop(const LinkedFunction& function, const Unrolled& loop) {
    const ir::Region& body = function.code->regions[loop.region];
    ir::ModuleWriter& writer = out_.writer;
    for (size_t i = 0; i < loop.copies.size(); ++i) {
        const LinkedFunction* guard = loop.guards ? loop.guards[i] : nullptr;
        const uint32_t merge = guard ? writer.newId(2) : 0;
        if (guard) {
            const uint32_t holds =
                out_.value(spv::OpFunctionCall, writer.type(ir::Type::scalar(Scalar::Bool)), guard->id);
            writer.functions.add(spv::OpSelectionMerge, merge, spv::SelectionControlMaskNone);
            writer.functions.add(spv::OpBranchConditional, holds, merge + 1, merge);
            writer.functions.add(spv::OpLabel, merge + 1);
        }
        renumber(body.locals);
        copyRegion(function, body, loop.copies[i]);
        if (!guard) continue;
        writer.functions.add(spv::OpBranch, merge);
        writer.functions.add(spv::OpLabel, merge);
    }
}

void FunctionCopier::mapSymbols(const ir::Function& code, const ir::Region& region, const BoundRegion& bound) {
    uint32_t* ids = ids_.data() + code.firstSymbolId() + region.symbols.first;
    const std::span<const ir::Symbol> symbols = region.symbols.of(code.symbols);
    for (size_t i = 0; i < symbols.size(); ++i) {
        const ir::Symbol& symbol = symbols[i];
        const Target target = bound.targets[i];
        if (!symbol.isInCode || symbol.kind >= SymbolKind::Slot) continue;
        if (symbol.kind <= SymbolKind::DirectCall) {
            ids[i] = target.function->id;
        } else if (symbol.kind == SymbolKind::MemberIndex) {
            ids[i] = out_.writer.intConstant(target.variable->member);
        } else if (symbol.kind == SymbolKind::FieldIndex) {
            ids[i] = out_.writer.intConstant(target.variable->fieldIndex[symbol.index]);
        } else if (symbol.kind == SymbolKind::InputPort) {
            ids[i] = interpolatedInput(out_, *target.variable);
        } else {
            ids[i] = target.variable->id;
        }
    }
}

void FunctionCopier::relocate(const ir::Function& code, const ir::Step& step) {
    const uint32_t* ids = ids_.data();
    const uint32_t* from = code.words.data();
    const uint32_t first = step.words.first;
    uint32_t* to = out_.writer.functions.extend(step.words.count);
    std::memcpy(to, from + first, step.words.count * sizeof(uint32_t));
#pragma GCC unroll 4
    for (const uint32_t at : step.relocations.of(code.relocations)) to[at - first] = ids[from[at]];
}

void FunctionCopier::expand(const ir::Step& step) {
    switch (step.kind) {
        case StepKind::LoadStreams: convertStreams(out_, {}, step.to, ids_[step.result]); break;
        case StepKind::StoreStreams: storeStreams(out_, {ids_[step.a], step.from}); break;
        case StepKind::ConvertStreams:
            convertStreams(out_, {ids_[step.a], step.from}, step.to, ids_[step.result]);
            break;
        case StepKind::CombineStreams: combineStreams(out_, step, ids_[step.a], ids_[step.b], ids_[step.result]); break;
        case StepKind::EmitVertex:
            if (out_.link.plainFile) return emitAppendedVertex(out_, step.opcode);
            writeOutputs(out_, {ids_[step.a], step.from});
            out_.writer.functions.add(spv::OpEmitVertex);
            break;
        case StepKind::Copy:
        case StepKind::Foreach: break;
    }
}

void FunctionCopier::noteMarkedLocals(const ir::Function& code, const ir::Region& region) {
    // Regions are in text order, so the last one that has an id is the innermost.
    const auto defines = [&](uint32_t local) {
        const auto has = [&](const ir::Region& other) { return local - other.locals.first < other.locals.count; };
        const auto innermost = std::find_if(code.regions.rbegin(), code.regions.rend() - 1, has);
        return &*innermost == &region;
    };
    for (const uint32_t local : code.nonUniformIds)
        if (defines(local)) out_.link.nonUniformIds.push(ids_[local]);
    for (const uint32_t local : code.preciseIds)
        if (defines(local)) out_.link.preciseIds.push(ids_[local]);
    for (const uint32_t local : code.relaxedIds)
        if (defines(local)) out_.writer.decorate(ids_[local], spv::DecorationRelaxedPrecision);
}

void FunctionCopier::checkInputPort(const LinkedFunction& user, const ir::Symbol& port, const LinkedVariable& stream) {
    const Site site{user.entry, port.location};
    const bool isPerVertex = port.type.is(ir::TypeKind::Array);
    if (out_.stage.stage != Stage::Fragment) {
        // An interpolation has been reported as an operation.
        if (isPerVertex) reportWrongStage(site, "GetAttributeAtVertex", maskOf(Stage::Fragment));
        return;
    }
    const auto refuse = [&](std::string_view problem) {
        const std::string_view name = out_.link.plainFile ? stream.semanticName : std::string_view(port.name);
        reportError(out_.link, codes::kNotInterpolated, site,
                    fmt::format("{} '{}' {}", out_.link.plainFile ? "input" : "stream", name, problem));
    };
    if (!interpolatedInput(out_, stream)) {
        refuse(out_.link.plainFile ? "must come from the vertices of an earlier stage, with the type that it has there"
                                   : "is not interpolated from an earlier stage here: it is a system value, or the "
                                     "pixel stage writes it first");
    } else if (isPerVertex && traitsOf(stream.type().scalarKind()).isFloat && !(stream.interpolation & ir::kFlat)) {
        refuse("must be 'nointerpolation' for 'GetAttributeAtVertex'");
    } else if (!isPerVertex && stream.isReadPerVertex) {
        refuse("is read at each vertex, so it cannot be interpolated too");
    }
}

void FunctionCopier::reportWrongStage(Site site, std::string_view what, StageMask allowed) {
    std::string stages;
    for (const ir::StageTraits& traits : ir::kStages)
        if (allowed & maskOf(traits.stage)) stages += fmt::format("{}{}", stages.empty() ? "" : " or ", traits.title);
    reportError(out_.link, codes::kWrongStage, site,
                fmt::format("'{}' works only in the {} stage, but the {} stage reaches it", what, stages,
                            traitsOf(out_.stage.stage).title),
                calls_.describe(out_.link));
}

}  // namespace spvmix::mixer
