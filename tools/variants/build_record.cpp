// The first line is `SETTINGS STAGES`. A line for each search follows, and then `f NAME` for each stored fragment.
#include "tools/variants/build_record.h"

#include <fmt/core.h>
#include <spvmix/internal/compiler_identity.h>

#include <charconv>
#include <map>

namespace spvmix::tools {
namespace {

constexpr size_t kHashDigits = 16;

uint64_t hexAt(std::string_view line, size_t at) {
    const std::string_view digits = line.substr(std::min(at, line.size()), kHashDigits);
    uint64_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
    return number;
}

ir::Hash hashOf(const EffectParameters& parameters);

ir::Hash hashOf(const EffectValue& value) {
    if (const auto* flag = value.as<bool>()) return ir::combine(1, *flag);
    if (const auto* integer = value.as<int64_t>()) return ir::combine(2, *integer);
    if (const auto* real = value.as<double>()) return ir::combine(3, ir::hashBytes(fmt::format("{}", *real)));
    if (const auto* text = value.as<std::string>()) return ir::combine(4, ir::hashBytes(*text));
    if (const auto* composition = value.as<Composition>()) return ir::combine(5, ir::hashBytes(toJson(*composition)));
    if (const auto* parameters = value.as<EffectParameters>()) return ir::combine(6, hashOf(*parameters));
    if (value.isNull()) return 0;
    ir::Hash hash = 7;
    for (const EffectValue& element : *value.as<EffectValue::List>()) hash = ir::combine(hash, hashOf(element));
    return hash;
}

ir::Hash hashOf(const EffectParameters& parameters) {
    ir::Hash sum = 0;  // Their order does not matter.
    for (const std::string& key : parameters.keys()) {
        const EffectValue* value = parameters.find(key);
        sum += ir::combine(ir::hashBytes(key), value ? hashOf(*value) : 0);
    }
    return sum;
}

}  // namespace

std::string BuildRecord::text() const {
    std::string text = fmt::format("{:016x} {:x}\n", settings, stages);
    for (const std::string_view search : searches) text.append(search).append("\n");
    for (const std::string_view fragment : fragments) text.append("f ").append(fragment).append("\n");
    return text;
}

std::optional<BuildRecord> BuildRecord::parse(std::string_view text) {
    BuildRecord buildRecord{.settings = hexAt(text, 0), .stages = static_cast<StageMask>(hexAt(text, kHashDigits + 1))};
    if (!text.ends_with('\n')) return std::nullopt;
    for (text.remove_prefix(text.find('\n') + 1); !text.empty(); text.remove_prefix(text.find('\n') + 1)) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (line.starts_with("f ")) {
            buildRecord.fragments.push_back(line.substr(2));
        } else if (line.size() >= frontend::kSearchPrefixLength) {
            buildRecord.searches.push_back(line);
        } else {
            return std::nullopt;
        }
    }
    return buildRecord;
}

ir::Hash hashSettings(const BuildOptions& options, const BuildTarget& subject, ir::Hash file) {
    const TargetOptions& target = options.target;
    std::string text =
        fmt::format("{} {} {} {} {} {} {} {} {} {} {}\n{}\n{}\n", frontend::compilerIdentity(), builderIdentity(),
                    nameOf(target.target), static_cast<int>(target.optimisation), target.strip, target.splitStages,
                    nameOf(options.library.layout), options.setPerGroup, subject.hasDebugInfo, subject.storesFragments,
                    subject.hasSides(), subject.effect, subject.composition ? toJson(*subject.composition) : "");
    text += fmt::format("{} {}\n", options.noDemote, options.fixedImageFormats);
    text += fmt::format("{} {} {} {} {} {} {} {} {}\n", target.namesBuffers, target.invertY, target.dxPositionW,
                        target.zeroBasedInstance, target.zeroBasedVertex, target.strictFloats, target.hlslDecorations,
                        target.spirvMinorVersion, target.entryPointName);
    for (const std::string& extension : target.extensions) text += extension + '\n';
    text += subject.load.pass + '\n';
    if (subject.mixins) file = subject.mixins->fileHash;
    if (subject.hostLayout) text += toJson(*subject.hostLayout);
    std::map<std::string_view, std::string_view> macros;  // Of two with one name, the later wins.
    for (const Composition::Macro& macro : subject.load.macros) macros[macro.name] = macro.value;
    for (const auto& [name, value] : macros) text += fmt::format("{}={}\n", name, value);
    for (const Axis& axis : subject.axes) {
        text += fmt::format("{} {} {}\n", axis.name, static_cast<int>(axis.kind), static_cast<int>(axis.side));
        // The variants of one side shape the interface that both share.
        for (uint64_t i = 0; axis.side != Side::Both && i < axis.count; ++i) text += axis.label(i) + ",";
    }
    return ir::combine(ir::hashBytes(text), file, hashOf(subject.load.parameters));
}

ir::Hash hashSettings(ir::Hash ofSubject, const Variant& variant) {
    for (size_t i = 0; i < variant.choices().size(); ++i) {
        const Axis& axis = variant.subject().axes[i];
        if (axis.kind != Axis::Kind::Parameter) continue;
        ofSubject = ir::combine(ofSubject, hashOf(axis.values[variant.choices()[i]]));
    }
    return ofSubject;
}

std::string recordNameOf(const Variant& variant) {
    return variant.subject().name + '\t' + variant.fullKey();
}

}  // namespace spvmix::tools
