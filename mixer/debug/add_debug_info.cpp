// Adds NonSemantic.Shader.DebugInfo.100 to the finished module. Fragments hold only `OpLine` and a table of locals, so
// nothing else in a link has to know these records, and a program without them pays nothing.
#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "mixer/debug/debug_records.h"
#include "mixer/emit/emitted_code.h"
#include "mixer/state/limits.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

/// Writes the records of one function, between its instructions.
class FunctionDescriber {
public:
    FunctionDescriber(DebugRecords& records, const CopiedFunction& copied, uint32_t expression, ir::Section& out)
        : records_(records),
          out_(out),
          source_(records.source(copied.fragment->files[copied.code->debug.location.file])),
          function_(copied.id),
          expression_(expression) {
        for (const uint32_t index : copied.code->globals) {
            const ir::Global& global = copied.fragment->globals[index];
            if (global.kind == ir::GlobalKind::SourceFile) records.source(copied.fragment->files[global.file]);
        }
        declareFunction(*copied.code);
        declareLocals(copied.code->debug);
    }

    void copy(Instruction instruction) {
        const bool isHeader = instruction.is(spv::OpFunction) || instruction.is(spv::OpFunctionParameter) ||
                              instruction.is(spv::OpLabel) || instruction.is(spv::OpVariable);
        if (!isHeader && function_) {
            enter(scopes_[0].id);
            records_.add(out_, NonSemanticShaderDebugInfo100DebugFunctionDefinition, {scopes_[0].id, function_});
            function_ = 0;
        }
        if (instruction.is(spv::OpLabel)) openScope_ = 0;  // A scope ends with its block.
        out_.append(instruction.words);
        if (instruction.is(spv::OpLine)) addLine(instruction[1], instruction[2]);
    }

private:
    /// From the first local of a block to the block's end.
    struct Scope {
        uint32_t id = 0;
        uint32_t firstLine = 0;
        uint32_t lastLine = 0;
        size_t parent = 0;
    };

    struct Local {
        uint32_t id = 0;
        uint32_t pointer = 0;
        uint32_t line = 0;
        uint32_t scope = 0;
    };

    uint32_t zero() { return records_.number(0); }

    void declareFunction(const ir::Function& code) {
        const uint32_t name = records_.text(code.name);
        const uint32_t type = records_.functionType(code.debug.type, source_, code.debug.location.line);
        const uint32_t line = records_.line(source_, code.debug.location.line);
        const uint32_t id = records_.declare(NonSemanticShaderDebugInfo100DebugFunction,
                                             {name, type, source_.id, line, zero(), source_.unit, name,
                                              records_.number(NonSemanticShaderDebugInfo100FlagIsPublic), line});
        scopes_.push_back({id, 0, UINT32_MAX});
    }

    size_t scopeAt(uint32_t line) const {
        const auto later = std::partition_point(scopes_.begin(), scopes_.end(),
                                                [&](const Scope& scope) { return scope.firstLine <= line; });
        auto index = static_cast<size_t>(std::distance(scopes_.begin(), later)) - 1;
        while (scopes_[index].lastLine < line) index = scopes_[index].parent;
        return index;
    }

    /// Call it in the order of lines.
    uint32_t scopeFor(uint32_t line, uint32_t lastLine) {
        if (lastLine == 0) return scopes_[0].id;
        const size_t outer = scopeAt(line);
        if (scopes_[outer].lastLine == lastLine) return scopes_[outer].id;
        const uint32_t id = records_.declare(NonSemanticShaderDebugInfo100DebugLexicalBlock,
                                             {source_.id, records_.line(source_, line), zero(), scopes_[outer].id});
        scopes_.push_back({id, line, lastLine, outer});
        return id;
    }

    void declareLocals(const ir::FunctionDebugInfo& debug) {
        std::vector<ir::DebugLocal> sorted = debug.locals;
        // What an include declares inside the function counts as declared at its start.
        for (ir::DebugLocal& local : sorted) {
            if (local.location.file == debug.location.file) continue;
            local.location = debug.location;
            local.lastLine = 0;
        }
        std::stable_sort(sorted.begin(), sorted.end(),
                         [](const auto& a, const auto& b) { return a.location.line < b.location.line; });
        for (const ir::DebugLocal& local : sorted) {
            const uint32_t line = local.location.line;
            const uint32_t type = records_.type(local.type, source_, line);
            if (!type) continue;
            const uint32_t scope = scopeFor(line, local.lastLine);
            const uint32_t id =
                records_.declare(NonSemanticShaderDebugInfo100DebugLocalVariable,
                                 {records_.text(local.name), type, source_.id, records_.line(source_, line), zero(),
                                  scope, records_.number(NonSemanticShaderDebugInfo100FlagIsLocal)});
            // The ids of a copied function follow each other, from its own on.
            locals_.push_back({id, function_ + local.id, line, scope});
        }
    }

    void enter(uint32_t scope) {
        if (std::exchange(openScope_, scope) != scope)
            records_.add(out_, NonSemanticShaderDebugInfo100DebugScope, {scope});
    }

    /// A local is declared when the code first gets to its line, so that a debugger does not show it earlier.
    void addLine(uint32_t file, uint32_t line) {
        const DebugRecords::Source* source = records_.findSource(file);
        if (!source) return;
        const bool isOwnFile = file == source_.file;
        for (; isOwnFile && declared_ < locals_.size() && locals_[declared_].line <= line; ++declared_) {
            const Local& local = locals_[declared_];
            enter(local.scope);
            records_.add(out_, NonSemanticShaderDebugInfo100DebugDeclare, {local.id, local.pointer, expression_});
        }
        enter(scopes_[isOwnFile ? scopeAt(line) : 0].id);
        const uint32_t number = records_.line(*source, line);
        records_.add(out_, NonSemanticShaderDebugInfo100DebugLine, {source->id, number, number, zero(), zero()});
    }

    DebugRecords& records_;
    ir::Section& out_;
    const DebugRecords::Source& source_;
    uint32_t function_;  // 0 once its definition has been written.
    uint32_t expression_;
    std::vector<Scope> scopes_;  // In the order of their first lines. The first is the function.
    std::vector<Local> locals_;  // In the order of their lines.
    size_t declared_ = 0;
    uint32_t openScope_ = 0;
};

/// Streams, statics and shared memory. A debugger finds uniforms and resources by their bindings.
void describeGlobals(const Link& link, DebugRecords& records) {
    for (const NodeMixin* entry : link.entries) {
        for (size_t index = 0; entry->variables && index < entry->fragment->variables.size(); ++index) {
            const LinkedVariable* variable = entry->variables[index];
            const ir::Variable& declared = entry->fragment->variables[index];
            // Streams with one semantic are one variable, which the first of them names.
            if (!variable || !variable->id || variable->entry != entry || variable->declaration != &declared) continue;
            if (!variable->isStream() && !variable->is(ir::VariableKind::Static) &&
                !variable->is(ir::VariableKind::GroupShared))
                continue;
            const std::vector<ir::SourceFile>& files = entry->fragment->files;
            if (declared.location.file >= files.size() || files[declared.location.file].text.empty()) continue;
            const DebugRecords::Source& source = records.source(files[declared.location.file]);
            const uint32_t type = records.type(declared.type, source, declared.location.line);
            if (!type) continue;
            const uint32_t name = records.text(declared.name.text);
            records.declare(
                NonSemanticShaderDebugInfo100DebugGlobalVariable,
                {name, type, source.id, records.line(source, declared.location.line), records.number(0), source.unit,
                 name, variable->id, records.number(NonSemanticShaderDebugInfo100FlagIsDefinition)});
        }
    }
}

void describeFunctions(Link& link, DebugRecords& records, ir::ModuleWriter& writer) {
    const uint32_t expression = records.declare(NonSemanticShaderDebugInfo100DebugExpression, {});
    ir::Section described(link.arena, 2 * writer.functions.size());
    std::span<const CopiedFunction> waiting = link.debugFunctions.span();
    std::optional<FunctionDescriber> describer;
    forEachInstruction(writer.functions, [&](Instruction instruction) {
        if (instruction.is(spv::OpFunction)) describer.reset();
        if (instruction.is(spv::OpFunction) && !waiting.empty() && waiting.front().id == instruction[2]) {
            describer.emplace(records, waiting.front(), expression, described);
            waiting = waiting.subspan(1);
        }
        if (describer) return describer->copy(instruction);
        described.append(instruction.words);
    });
    writer.functions = described;
}

}  // namespace

void addDebugInfo(Link& link, ir::ModuleWriter& writer) {
    if (link.debugFunctions.empty() || link.options.debugLinesOnly || link.errorCount) return;
    ir::withStack(ir::kWalkStackBytes, [&] {
        DebugRecords records(writer);
        describeFunctions(link, records, writer);
        describeGlobals(link, records);
    });
    if (writer.idBound() <= kMaxIdBound) return;
    reportError(link, codes::kLinkLimit, {},
                fmt::format("with debug information, the program needs more than {} ids", kMaxIdBound));
}

}  // namespace spvmix::mixer
