// Fragment files, one after another, with their checksums made right. The first is linked against the rest.
// Instructions are trusted (docs/fragments.md), so the module need not be valid, but reading and linking must be safe.
#include <spvmix/fragment_recorder.h>
#include <spvmix/pack.h>

#include <algorithm>
#include <cstring>

#include "ir/storage/fragment_file/format.h"
#include "ir/storage/fragment_file/fragment_file.h"
#include "tests/fuzz/targets/mutations.h"
#include "tests/fuzz/targets/promises.h"
#include "tests/fuzz/targets/seeds.h"

namespace spvmix::fuzz {
namespace {

constexpr std::string_view kSpirvMagic = "\x03\x02\x23\x07";
constexpr size_t kLargestFragmentSeed = 24 << 10;

std::string_view bytesOf(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

std::vector<uint32_t> withRightChecksum(std::string_view file) {
    using namespace ir::fragment_file;
    std::vector<uint32_t> words(file.size() / 4);
    file.copy(reinterpret_cast<char*>(words.data()), words.size() * 4);
    const size_t position = (std::min(file.find(kChecksumPrefix), file.size()) + kChecksumPrefix.size()) / 4;
    if (position + kChecksumWords <= words.size())
        std::memcpy(&words[position], checksumOf(words, position).data(), 4 * kChecksumWords);
    return words;
}

/// With two elements in each slot array, so that the loops over them are unrolled.
Composition compositionOf(const ir::Fragment& first) {
    Composition root;
    root.mix(first.self().name.text);
    for (const ir::Slot& slot : first.slots) {
        Composition element;
        element.mix(first.classes[slot.type].name.text);
        if (slot.isArray) root.append(slot.name.text, element).append(slot.name.text, element);
    }
    return root;
}

bool runFragments(std::string_view input) {
    PackWriter writer;
    Composition root;
    for (size_t count = 0; !input.empty(); ++count) {
        const std::string_view file = input.substr(0, input.find(kSpirvMagic, 1));
        input.remove_prefix(file.size());
        const std::vector<uint32_t> words = withRightChecksum(file);
        writer.addFragment({std::to_string(count), bytesOf(words)});
        if (count > 0) continue;
        const Result<ir::Fragment> first = ir::readFragment(words);
        if (!isAccepted(first)) return false;
        root = compositionOf(*first);
    }
    const Result<std::unique_ptr<FragmentSource>> source = loadFragments(*Pack::fromBytes(*writer.finish()));
    if (!isAccepted(source)) return false;
    const ShaderMixer mixer(**source);
    const Result<Program> linked = mixer.link(root, {.supplyVertexStage = true});
    if (!isAccepted(linked)) return false;
    promise(toJson(linked->reflection()).starts_with('{'), "a reflection can be printed");
    isAccepted(mixer.explain(root));
    return true;
}

void addSeed(ShaderLibrary& library, const std::string& name, Inputs& seeds) {
    const Result<Composition> root = library.load(name);
    const FragmentRecorder recorder(library);
    if (!root || !ShaderMixer(recorder).link(*root, {.supplyVertexStage = true})) return;
    std::string seed;
    for (const FragmentFile& file : recorder.files()) {
        const bool isRoot = ir::readFragment(file.words)->self().name.text == name;
        seed.insert(isRoot ? 0 : seed.size(), bytesOf(file.words));
    }
    if (seed.size() <= kLargestFragmentSeed) seeds.push_back(std::move(seed));
}

Inputs fragmentSeeds() {
    Inputs seeds;
    for (const std::string& text : textsWith({"PSMain", "CSMain", "MainPS", "MainCS"})) {
        LibraryOptions options = confinedOptions();
        options.debugInfo = text.size() % 5 == 0;
        ShaderLibrary library(options);
        const bool isPlain = mentions(text, {"MainPS", "MainCS"});
        library.setSource(isPlain ? "Fuzz.hlsl" : "Fuzz.sdsl", text);
        for (const std::string& name : isPlain ? Inputs{"Fuzz.hlsl"} : namesAfter("shader ", text))
            addSeed(library, name, seeds);
    }
    return seeds;
}

}  // namespace

const Target kFragments = {"fragments", runFragments, fragmentSeeds, mutateNumbers};

}  // namespace spvmix::fuzz
