// A stage outputs what the next one takes, plus the system values that it hands to the pipeline. It takes what it
// reads, plus the outputs that it does not write: those pass through it.
#include "mixer/stages/declared_ports.h"
#include "mixer/stages/stream_output.h"
#include "mixer/stages/system_values.h"
#include "mixer/state/limits.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

using ir::SystemValue;

constexpr uint32_t kColourTargets = 8;

bool isPatch(const LinkedVariable& stream) {
    return stream.is(ir::VariableKind::PatchStream) || ruleFor(stream.semantic.systemValue).producer == Producer::Hull;
}

/// Whether a mesh stage has a value of it for each primitive, rather than for each vertex.
bool isOfPrimitive(const LinkedVariable& stream) {
    using enum SystemValue;
    const SystemValue value = stream.semantic.systemValue;
    return value == PrimitiveId || value == CullPrimitive || value == RenderTargetArrayIndex ||
           value == ViewportArrayIndex || value == ShadingRate || (value == None && isPatch(stream));
}

class InterfaceBuilder {
public:
    /// `next` is null for the last stage.
    InterfaceBuilder(Link& link, LinkedStage& stage, const LinkedStage* next)
        : link_(link), stage_(stage), next_(next), at_(indexOf(stage.stage)) {
        for (size_t row = 0; row < at_; ++row) {
            const LinkedStage& other = link.stages[row];
            if (other.exists && (traitsOf(stage.stage).earlier & maskOf(other.stage))) earlier_.push(other.stage);
        }
    }

    void build() {
        if (link_.plainFile && !isSupplied()) return adoptDeclaredPorts();
        addOutputs();
        for (LinkedVariable* stream : link_.streams)
            if (needsValue(*stream)) addInput(*stream);
        if (stage_.stage == Stage::Vertex && link_.options.previous) keepLocations();
        numberInputs();
        stage_.inputs = inputs_.span();
        stage_.outputs = outputs_.span();
        listFields();
    }

private:
    bool isLastBeforeRasteriser() const {
        return next_ ? next_->stage == Stage::Fragment : traitsOf(stage_.stage).isBeforeRasteriser;
    }
    bool isSupplied() const { return !stage_.main.method; }

    void adoptDeclaredPorts() {
        stage_.inputs = declaredInputs(link_, stage_.stage);
        for (const Port& port : stage_.inputs) {
            checkType(port);
            port.stream->flags[at_] |= kInput;
        }
        for (const Port& port : declaredOutputs(link_, stage_.stage)) {
            addOutput(port);
            if (port.isBuiltIn() || stage_.stage == Stage::Fragment) {
                checkSystemOutput(port);
            } else {
                checkType(port);
            }
        }
        stage_.outputs = outputs_.span();
    }

    /// What all the stages that feed this one do with a stream.
    uint8_t earlierFlags(const LinkedVariable& stream) const {
        uint8_t flags = 0;
        for (const Stage stage : earlier_) flags |= stream.flags[indexOf(stage)];
        return flags;
    }
    bool isWrittenByNow(const LinkedVariable& stream) const {
        return (earlierFlags(stream) | stream.flags[at_]) & kWritten;
    }

    void addOutputs() {
        for (const Port& wanted : next_ ? next_->inputs : std::span<Port>()) {
            if (wanted.isBuiltIn()) continue;
            addOutput({wanted.stream, spv::BuiltInMax, wanted.location,
                       stage_.stage == Stage::TessControl && !wanted.isPatch, wanted.isPatch});
        }
        if (isSupplied()) return addOutput({&suppliedPosition(), spv::BuiltInPosition});

        for (LinkedVariable* stream : link_.streams) {
            if (stream->semantic.systemValue == SystemValue::None) continue;
            if (stream->semantic.systemValue == SystemValue::Unknown && stream->flags[at_] & kWritten) {
                fail(codes::kUnknownSystemValue, stream->site(),
                     fmt::format("stream '{}' is written, but {}", stream->declaration->name.text,
                                 describeUnknown(stream->semanticName)),
                     *stream);
            }
            const SystemValueRule rule = ruleFor(stream->semantic.systemValue);
            if (!produces(*stream, rule)) continue;
            const bool isTarget = rule.output == spv::BuiltInMax;
            addOutput(
                {stream, rule.output, isTarget ? stream->semantic.index : 0, false, rule.producer == Producer::Hull});
            checkSystemOutput(outputs_.back());
        }
        const auto isPosition = [](const Port& port) { return port.builtIn == spv::BuiltInPosition; };
        if (isLastBeforeRasteriser() && link_.position && std::none_of(outputs_.begin(), outputs_.end(), isPosition)) {
            addOutput({link_.position, spv::BuiltInPosition});
            checkSystemOutput(outputs_.back());
        }
        if (isLastBeforeRasteriser() && !link_.position && !findStreamOutput(stage_)) {
            warn(codes::kNoPosition, stage_.main.site(),
                 "no stream has the semantic 'SV_Position', so nothing will be drawn");
        }
    }

    bool produces(const LinkedVariable& stream, const SystemValueRule& rule) const {
        const bool writes = stream.flags[at_] & kWritten;
        switch (rule.producer) {
            case Producer::Hull: return stage_.stage == Stage::TessControl && writes;
            case Producer::LastBeforeRasteriser: return isLastBeforeRasteriser() && isWrittenByNow(stream);
            case Producer::Geometry:
                return (stage_.stage == Stage::Geometry || stage_.stage == Stage::Mesh) &&
                       (stream.flags[indexOf(Stage::Fragment)] & kInput);
            case Producer::Pixel: return stage_.stage == Stage::Fragment && writes;
            case Producer::Nobody: break;
        }
        return stage_.stage == Stage::Mesh && rule.output == spv::BuiltInCullPrimitiveEXT && writes;
    }

    void addOutput(const Port& port) {
        port.stream->flags[at_] |= kOutput;
        outputs_.push(port);
        if (stage_.stage == Stage::Mesh && !link_.plainFile) placeInMesh(outputs_.back());
    }

    void placeInMesh(Port& port) {
        const LinkedVariable& stream = *port.stream;
        port.isArrayed = true;
        port.isPerPrimitive = isOfPrimitive(stream);
        if (!port.isPerPrimitive) return;
        const std::vector<ir::Parameter>& parameters = stage_.main.method->details().parameters;
        const auto holdsIt = [](const ir::Parameter& each) { return each.role == ir::ParameterRole::MeshPrimitives; };
        if (std::any_of(parameters.begin(), parameters.end(), holdsIt) &&
            !(stream.fieldOf & 1U << indexOf(ir::StreamsKind::Output)))
            return;
        fail(codes::kEntrySignature, stage_.main.site(),
             fmt::format("stream '{}' has a value for each primitive, so it must be written to a parameter such as "
                         "'out primitives Constants faces[1]'",
                         stream.declaration->name.text),
             stream);
    }

    // An attribute named POSITION that passes straight through to the rasteriser.
    LinkedVariable& suppliedPosition() {
        static const ir::Variable declaration{
            .name = ir::Name("Position"), .kind = ir::VariableKind::Stream, .type = ir::Type::vector(Scalar::Float, 4)};
        LinkedVariable& stream = *link_.arena.make(LinkedVariable{.declaration = &declaration});
        stream.semanticName = "POSITION";
        stream.semantic.systemValue = SystemValue::Position;
        return *link_.streams.push(&stream);
    }

    bool needsValue(const LinkedVariable& stream) const {
        const uint8_t flags = stream.flags[at_];
        // The hull stage can read its own outputs back only if they are varyings, so the domain stage declares them.
        const bool hullReadsBack =
            stage_.stage == Stage::TessEval && (stream.flags[indexOf(Stage::TessControl)] & kReadAsOutput);
        return flags & kRead || (flags & kOutput && !(flags & kWritten)) || hullReadsBack || keepsEarlierValue(stream);
    }

    // A write to one component, or in a branch, leaves the rest as an earlier stage had it. Vertex attributes are
    // never asked for on this account, as the mesh need not have them.
    bool keepsEarlierValue(const LinkedVariable& stream) const {
        const uint8_t flags = stream.flags[at_];
        if (!(flags & kMayReadOld) && (!(flags & kOutput) || flags & kReplaced)) return false;
        const SystemValue value = stream.semantic.systemValue;
        const bool isVarying = (value == SystemValue::None || value == SystemValue::Position) && !isPatch(stream);
        const bool isHeldBefore = earlierFlags(stream) & (kRead | kWritten);
        return isVarying && isHeldBefore && (isFlat(stream.type()) || !contains(stream.type(), Scalar::Bool));
    }

    void addInput(LinkedVariable& stream) {
        const SystemValueRule rule = ruleFor(stream.semantic.systemValue);
        const bool isTessellation = stage_.stage == Stage::TessControl || stage_.stage == Stage::TessEval;
        Port port{.stream = &stream, .isPatch = isTessellation && isPatch(stream)};
        if (rule.givenTo & maskOf(stage_.stage)) {
            port.builtIn = inputBuiltIn(stream);
        } else if ((port.isPatch && stage_.stage == Stage::TessControl) || !canBeFed(stream, rule)) {
            return;
        } else {
            port.isArrayed = !port.isPatch && (isTessellation || stage_.stage == Stage::Geometry);
            port.isPerPrimitive = link_.has(Stage::Mesh) && isOfPrimitive(stream);
        }
        checkType(port);
        stream.flags[at_] |= kInput;
        inputs_.push(port);
    }

    // If not, and that is no error, the stream starts at zero.
    bool canBeFed(const LinkedVariable& stream, const SystemValueRule& rule) {
        const SystemValue value = stream.semantic.systemValue;
        const std::string& name = stream.declaration->name.text;
        if (value == SystemValue::Unknown) {
            fail(codes::kBadVarying, stream.site(), describeUnknown(stream.semanticName), stream);
            return false;
        }
        const bool isAttribute =
            value == SystemValue::Position || (value == SystemValue::None && stream.semantic.identity);
        const bool hasInputs = stage_.stage == Stage::Vertex || traitsOf(stage_.stage).earlier != 0;
        if (hasInputs && (isAttribute || (earlierFlags(stream) & kWritten))) return true;
        for (const Stage earlier : earlier_)
            if (rule.givenTo & maskOf(earlier)) return true;

        if (rule.producer == Producer::Pixel && !rule.givenTo) return false;
        const bool isOwed = stage_.stage == Stage::Mesh && !(stream.flags[at_] & kRead);
        if (isOwed || (stage_.stage == Stage::Fragment && link_.has(Stage::Mesh) && value == SystemValue::None)) {
            fail(codes::kUnwrittenStream, stream.firstRead,
                 fmt::format("stream '{}' is needed after the mesh stage, which does not write it", name), stream);
        } else if (value != SystemValue::None) {
            fail(codes::kWrongStage, stream.firstRead,
                 fmt::format("stream '{}' is read, but the {} stage does not have '{}'", name,
                             traitsOf(stage_.stage).title, stream.semanticName),
                 stream);
        } else if (!hasInputs) {
            fail(codes::kUnwrittenStream, stream.firstRead,
                 fmt::format("stream '{}' is read before it is written, and the {} stage has no inputs", name,
                             traitsOf(stage_.stage).title),
                 stream);
        } else if (link_.stage(Stage::Vertex).main.method) {
            fail(codes::kUnwrittenStream, stream.firstRead,
                 fmt::format("stream '{}' is read in the {} stage before anything writes it, and has no semantic to "
                             "make it a vertex input",
                             name, traitsOf(stage_.stage).title),
                 stream);
        } else {
            warn(codes::kUnwrittenStream, stream.firstRead,
                 fmt::format("stream '{}' is read before anything writes it, and has no semantic", name));
            return !link_.has(Stage::Vertex);  // The host brings a vertex stage of its own.
        }
        return false;
    }

    void checkType(const Port& port) {
        const ir::Type type = port.valueType();
        const bool isConverted = port.isBuiltIn() ? type != typeOf(port) : contains(type, Scalar::Bool);
        const bool isAttribute = stage_.stage == Stage::Vertex && !port.isBuiltIn();
        ir::Type innermost = type;
        while (innermost.is(ir::TypeKind::Array)) innermost = innermost.element();
        if ((!isConverted || isFlat(type)) && (!isAttribute || innermost.isNumeric())) return;
        fail(codes::kBadVarying, port.stream->site(),
             fmt::format("stream '{}' cannot enter or leave the {} stage with type '{}'",
                         port.stream->declaration->name.text, traitsOf(stage_.stage).title, type.text()),
             *port.stream);
    }

    void checkSystemOutput(const Port& added) {
        checkType(added);
        const LinkedVariable& stream = *added.stream;
        const uint64_t end = added.location + locationsOf(stream.type());
        const bool isColour =
            isFlat(stream.type()) || (stream.type().is(ir::TypeKind::Array) && isFlat(stream.type().element()));
        if (!added.isBuiltIn() && (end > kColourTargets || !isColour)) {
            fail(codes::kBadVarying, stream.site(),
                 fmt::format("'{}' must be a scalar or vector for one of the {} colour targets", stream.semanticName,
                             kColourTargets),
                 stream);
        }
        if (added.builtIn == spv::BuiltInPrimitiveShadingRateKHR &&
            (stage_.stage == Stage::TessEval || stage_.stage == Stage::TessControl))
            fail(codes::kWrongStage, stream.site(),
                 fmt::format("the tessellation stages cannot write '{}'", stream.semanticName), stream);
        // Padding a position would make its w zero, and so draw nothing.
        if (added.builtIn == spv::BuiltInPosition && stream.type().scalarCount() != 4) {
            fail(codes::kBadVarying, stream.site(),
                 fmt::format("'{}' needs four components to reach the rasteriser, but is a '{}'", stream.semanticName,
                             stream.type().text()),
                 stream);
        }
        if ((added.builtIn == spv::BuiltInFragDepth || added.builtIn == spv::BuiltInPointSize) &&
            stream.type().scalarCount() != 1) {
            fail(codes::kBadVarying, stream.site(),
                 fmt::format("'{}' must be a scalar, not a '{}'", stream.semanticName, stream.type().text()), stream);
        }
        if (added.builtIn == spv::BuiltInClipDistance || added.builtIn == spv::BuiltInCullDistance) return;
        for (const Port& other : outputs_.span().first(outputs_.size() - 1)) {
            const bool overlaps =
                added.isBuiltIn() ||
                (other.location < end && added.location < other.location + locationsOf(other.stream->type()));
            if (other.builtIn != added.builtIn || !overlaps) continue;
            if (!added.isBuiltIn() && other.stream->declaration->blendIndex != stream.declaration->blendIndex) continue;
            reportError(link_, codes::kSemanticConflict, stream.site(),
                        fmt::format("'{}' and '{}' are both written, but are one output of the {} stage",
                                    stream.semanticName, other.stream->semanticName, traitsOf(stage_.stage).title),
                        {{"the other is declared here", locate(link_, other.stream->site())}});
        }
    }

    bool claim(Port& port, uint64_t location) {
        const uint64_t end = location + locationsOf(port.stream->type());
        if (end > kMaxLocations ||
            std::find(taken_.begin() + location, taken_.begin() + end, true) != taken_.begin() + end)
            return false;
        std::fill(taken_.begin() + location, taken_.begin() + end, true);
        port.location = static_cast<uint32_t>(location);
        return true;
    }

    void keepLocations() {
        for (Port& port : inputs_) {
            if (port.isBuiltIn()) continue;
            const std::string_view semantic = normaliseSemantic(port.stream->semanticName, link_.arena);
            for (const Varying& before : link_.options.previous->vertexInputs)
                if (before.semantic == semantic && claim(port, before.location)) break;
        }
    }

    void numberInputs() {
        uint32_t next = 0;
        for (Port& port : inputs_) {
            if (port.isBuiltIn() || port.location != ir::kNone) continue;
            while (next < kMaxLocations && !claim(port, next)) ++next;
            if (next < kMaxLocations) continue;
            fail(codes::kLinkLimit, port.stream->site(),
                 fmt::format("the {} stage's inputs need more than {} locations", traitsOf(stage_.stage).title,
                             kMaxLocations),
                 *port.stream);
            return;
        }
    }

    void listFields() {
        if (isSupplied()) return;
        using enum ir::StreamsKind;
        const auto list = [&](ir::StreamsKind kind, auto isField) {
            ir::ArenaVector<LinkedVariable*> fields(link_.arena, 0);
            for (LinkedVariable* stream : link_.streams) {
                const uint8_t flags = stream->flags[at_];
                if ((flags & kTouched && stream->fieldOf & 1U << indexOf(kind)) || isField(*stream, flags))
                    fields.push(stream);
            }
            stage_.fields[indexOf(kind)] = fields.span();
            if (fields.size() > kMaxStructMembers)
                reportError(link_, codes::kLinkLimit, stage_.main.site(),
                            fmt::format("the stage copies more than {} streams", kMaxStructMembers));
        };
        const bool isHull = stage_.stage == Stage::TessControl;
        const bool hasPatches = isHull || stage_.stage == Stage::TessEval;
        // A snapshot that is only ever read field by field needs no other fields.
        list(Streams, [&](auto& stream, uint8_t flags) {
            return link_.copiesWholeStreams && flags && !(isHull && isPatch(stream));
        });
        list(Input, [&](auto& stream, uint8_t flags) {
            return flags & kInput && !(hasPatches && isPatch(stream)) &&
                   !(ruleFor(stream.semantic.systemValue).givenTo & maskOf(stage_.stage));
        });
        const bool isMesh = stage_.stage == Stage::Mesh;
        list(Output, [&](auto& stream, uint8_t flags) {
            return flags & kOutput && !(isHull && isPatch(stream)) && !(isMesh && isOfPrimitive(stream));
        });
        list(Constants,
             [&](auto& stream, uint8_t flags) { return isMesh && flags & kOutput && isOfPrimitive(stream); });
    }

    void warn(std::string_view code, Site site, std::string message) {
        report(link_, makeWarning(code, std::move(message), locate(link_, site)));
    }

    void fail(std::string_view code, Site site, std::string message, const LinkedVariable& stream) {
        const bool isElsewhere =
            site.entry && (site.entry != stream.entry || site.location.line != stream.declaration->location.line);
        std::vector<Note> notes;
        if (code == codes::kUnwrittenStream && isWrittenByNow(stream))
            notes.push_back({"'+=', an 'inout' argument and a store to some components, such as '.xy', also read it"});
        if (isElsewhere) notes.push_back({"it is declared here", locate(link_, stream.site())});
        reportError(link_, code, site.entry ? site : stream.site(), std::move(message), std::move(notes));
    }

    Link& link_;
    LinkedStage& stage_;
    const LinkedStage* next_;
    size_t at_;
    ir::ArenaVector<Stage> earlier_{link_.arena, 4};  // Those of the program that feed this one.
    ir::ArenaVector<Port> inputs_{link_.arena};
    ir::ArenaVector<Port> outputs_{link_.arena};
    std::array<bool, kMaxLocations> taken_{};
};

}  // namespace

void deriveInterfaces(Link& link) {
    const LinkedStage* next = requestStreamOutput(link);
    for (size_t at = kStageCount; at-- > 0 && !link.errorCount;) {
        LinkedStage& stage = link.stages[at];
        if (!stage.exists) continue;
        const bool feedsNext = next && (traitsOf(next->stage).earlier & maskOf(stage.stage));
        InterfaceBuilder(link, stage, feedsNext ? next : nullptr).build();
        // A plain file may have an amplification stage beside a vertex stage.
        if (stage.stage != Stage::Task) next = &stage;
    }
    describeStreamOutput(link);
}

}  // namespace spvmix::mixer
