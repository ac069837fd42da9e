#include "tools/server/served_build.h"

#include <fmt/core.h>
#include <spvmix/transition.h>

#include <tuple>

#include "support/os/files.h"
#include "tools/codes.h"
#include "tools/protocol/values.h"
#include "tools/server/served_sources.h"
#include "tools/variants/run_build.h"

namespace spvmix::tools {
namespace {

std::optional<PackVariant> counterpart(const std::optional<Pack>& pack, const PackVariant& variant) {
    return pack ? pack->findByKey(variant.shader, variant.stage, variant.key) : std::nullopt;
}

Json describe(const PackVariant& variant, std::string_view change) {
    return {{"shader", variant.shader}, {"stage", nameOf(variant.stage)}, {"key", variant.key}, {"change", change}};
}

Json describeChange(const PackVariant& before, const PackVariant& after) {
    Json object = describe(after, "changed");
    const Result<Program> old = decodeProgram({}, before.reflection);
    const Result<Program> now = decodeProgram({}, after.reflection);
    if (!old || !now) return object;
    const Transition transition = compare(old->reflection(), now->reflection());
    // An edit to a method can change thousands of variants, and the interface of none.
    if (!transition.summary.empty()) object["transition"] = Json::parse(toJson(transition));
    return object;
}

}  // namespace

ServedBuild::ServedBuild(BuildOptions options, const std::atomic<bool>& isStopping) : options_(std::move(options)) {
    options_.progress = [&isStopping, host = std::move(options_.progress)](size_t done, size_t total) {
        return !isStopping && (!host || host(done, total));
    };
}

Built ServedBuild::update() {
    if (options_.inputs.empty()) return {};
    // A pack on disk is compared with itself, as something else may have replaced it.
    options_.previous = lastGood_ && options_.output.empty() ? &*lastGood_ : nullptr;
    const frontend::DiskSnapshot read(options_.library);
    Built result{runBuild(options_, read)};
    explainMissingIncludes(result.diagnostics);
    if (hasErrors(result.diagnostics)) result.failure = toText(result.diagnostics) + std::to_string(read.hash());
    result.isOvertaken = read.isOutOfDate();
    compiledCount_ += result.compiledCount;
    if (result.pack) {
        lastGood_ = result.pack;
        options_.force = false;
    }
    return result;
}

bool ServedBuild::isOutput(const std::filesystem::path& path) const {
    // A file that has no name yet shows as '#' and its inode.
    return path.filename() == options_.output.filename() || path.extension() == ".tmp" ||
           pathText(path.filename()).starts_with('#');
}

bool hasSameVariants(const Pack& a, const Pack& b) {
    const auto content = [](const PackVariant& variant) {
        return std::tuple(variant.shader, variant.stage, variant.key, variant.code, variant.reflection);
    };
    if (a.variantCount() != b.variantCount()) return false;
    for (size_t i = 0; i < a.variantCount(); ++i) {
        if (content(a.variant(i)) != content(b.variant(i))) return false;
    }
    return true;
}

Json describeChanges(const std::optional<Pack>& before, const std::optional<Pack>& after) {
    Json changes = Json::array();
    for (size_t i = 0; after && i < after->variantCount(); ++i) {
        const PackVariant now = after->variant(i);
        const std::optional<PackVariant> old = counterpart(before, now);
        if (!old) {
            changes.push_back(describe(now, "added"));
        } else if (old->code != now.code || old->reflection != now.reflection) {
            changes.push_back(describeChange(*old, now));
        }
    }
    for (size_t i = 0; before && i < before->variantCount(); ++i) {
        const PackVariant old = before->variant(i);
        if (!counterpart(after, old)) changes.push_back(describe(old, "removed"));
    }
    return changes;
}

Json describeVariant(const std::optional<Pack>& pack, const VariantRequest& request) {
    const std::optional<PackVariant> variant =
        counterpart(pack, {.shader = request.shader, .stage = request.stage, .key = request.key});
    if (!variant) {
        const std::string message = fmt::format("the server has built no {} stage of '{}' with the key '{}'",
                                                nameOf(request.stage), request.shader, request.key);
        return resultOf({makeError(codes::kVariantNotBuilt, message)});
    }
    const Result<Program> program = decodeProgram(variant->words(), variant->reflection);
    Json result = resultOf(program.diagnostics);
    if (program) result["program"] = programToJson(*program, request.isPacked);
    result["target"] = pack->target();
    if (variant->words().empty()) result["text"] = variant->code;
    if (!variant->targetBindings.empty()) result["targetBindings"] = Json::parse(variant->targetBindings);
    return result;
}

}  // namespace spvmix::tools
