#include "ir/tac/emit/word_writer.h"

#include <algorithm>

namespace spvmix::ir::tac {
namespace {

constexpr uint32_t kGlobalTag = 1U << 30;
constexpr uint32_t kSymbolTag = 1U << 31;

Hash hashWords(std::span<const uint32_t> words) {
    return hashBytes({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace

template <class Make>
uint32_t GlobalTable::intern(Hash key, Make make) {
    uint32_t& index = index_[key];
    if (index == kNone) {
        index = static_cast<uint32_t>(globals_.size());
        globals_.push_back(make());
        lastPlaces_.push_back(kNone);
    }
    return index;
}

uint32_t GlobalTable::type(const Type& type, Storage pointer) {
    return intern(combine(static_cast<Hash>(pointer), type.spirvHash()), [&] {
        Type full = pointer == Storage::None ? type : Type::pointer(pointer, type);
        return Global{.hash = full.spirvHash(), .kind = GlobalKind::Type, .value = {std::move(full), {}}};
    });
}

uint32_t GlobalTable::constant(const Constant& value) {
    const Hash hash = hashConstant(value.type, value.lanes);
    return intern(hash, [&] { return Global{.hash = hash, .kind = GlobalKind::Constant, .value = value}; });
}

uint32_t GlobalTable::other(GlobalKind kind, uint32_t file) {
    return intern(combine(spv::OpString, static_cast<uint64_t>(kind), file),
                  [&] { return Global{.kind = kind, .file = file}; });
}

uint32_t GlobalTable::placeIn(ir::Function& function, uint32_t global) {
    uint32_t& place = lastPlaces_[global];
    if (place >= function.globals.size() || function.globals[place] != global) {
        place = static_cast<uint32_t>(function.globals.size());
        function.globals.push_back(global);
    }
    return place;
}

Id WordWriter::global(uint32_t index) {
    out_.dependsOnStage = out_.dependsOnStage || globals_[index].value.type.dependsOnStage();
    return {kGlobalTag | globals_.placeIn(out_, index)};
}

Id WordWriter::symbol(uint32_t index) {
    symbols_[index].isInCode = true;
    out_.dependsOnStage = out_.dependsOnStage || symbols_[index].kind == SymbolKind::FieldIndex;
    return {kSymbolTag | index};
}

void WordWriter::endCopy() {
    const uint32_t firstWord = copied_.words.end();
    const uint32_t firstRelocation = copied_.relocations.end();
    if (firstWord == position()) return;
    copied_.words = {firstWord, position() - firstWord};
    copied_.relocations = {firstRelocation, static_cast<uint32_t>(out_.relocations.size()) - firstRelocation};
    steps_.emplace_back(openRegions_.empty() ? 0 : openRegions_.back(), copied_);
}

void WordWriter::addStep(Step step) {
    endCopy();
    step.words = {position(), 0};
    out_.dependsOnStage = out_.dependsOnStage || step.kind != StepKind::Foreach;
    steps_.emplace_back(openRegions_.empty() ? 0 : openRegions_.back(), step);
}

void WordWriter::enterRegion(uint32_t region) {
    addStep({.kind = StepKind::Foreach, .a = region});
    openRegions_.push_back(region);
    out_.regions[region].locals.first = out_.localCount;
}

void WordWriter::leaveRegion() {
    endCopy();
    Range& locals = out_.regions[openRegions_.back()].locals;
    locals.count = out_.localCount - locals.first;
    openRegions_.pop_back();
}

uint32_t WordWriter::settled(uint32_t tagged) const {
    if ((tagged & kSymbolTag) != 0) return out_.firstSymbolId() + (tagged ^ kSymbolTag);
    return (tagged & kGlobalTag) != 0 ? out_.localCount + (tagged ^ kGlobalTag) : tagged;
}

void WordWriter::settleSteps() {
    if (out_.regions.size() > 1) {
        std::stable_sort(steps_.begin(), steps_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    }
    out_.steps.reserve(steps_.size());
    for (auto& [region, step] : steps_) {
        Range& range = out_.regions[region].steps;
        if (range.count++ == 0) range.first = static_cast<uint32_t>(out_.steps.size());
        step.a = settled(step.a);
        step.b = settled(step.b);
        out_.steps.push_back(step);
    }
}

Hash WordWriter::contentHash() const {
    Hash hash = combine(hashWords(out_.words), hashWords(out_.nonUniformIds), hashWords(out_.preciseIds));
    if (!out_.relaxedIds.empty()) hash = combine(hash, hashWords(out_.relaxedIds));
    for (const Step& step : out_.steps) {
        hash = combine(hash, static_cast<uint64_t>(step.kind), static_cast<uint64_t>(step.from),
                       static_cast<uint64_t>(step.to), step.opcode, step.words.end(), step.result, step.a, step.b);
    }
    for (const DebugLocal& local : out_.debug.locals) hash = combine(hash, hashBytes(local.name));
    for (const uint32_t global : out_.globals) hash = combine(hash, globals_[global].hash);
    return hash;
}

void WordWriter::finish() {
    endCopy();
    out_.regions[0].locals = {0, out_.localCount};
    for (const uint32_t position : out_.relocations) out_.words[position] = settled(out_.words[position]);
    settleSteps();
    out_.hash = contentHash();
}

}  // namespace spvmix::ir::tac
